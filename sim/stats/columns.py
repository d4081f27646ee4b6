"""The columns of a tally: whole-number sums, kept apart for a fixed number of batches of deals.

Deal d adds to batch d mod BATCHES. The spread between batches gives every interval, so games that share a deal
count as one observation, and two variants played on the same deals pair up batch by batch. A study's folder
stores these sums, so no column may move.
"""

from typing import Final

from sim.contract.play import MAX_KINDS
from sim.contract.records import MAX_PLAYERS

BATCHES: Final = 512
LENGTH_BATCHES: Final = 32

ENDINGS: Final = ("win", "shared", "none", "deadlock", "timeout")
WIN, SHARED, NONE, DEADLOCKED, TIMED_OUT = range(len(ENDINGS))

GAMES: Final = 0
ACTIONS: Final = 1
ROUNDS: Final = 2
ENDED: Final = 3
SEAT_WINS: Final = ENDED + len(ENDINGS)
USES: Final = SEAT_WINS + MAX_PLAYERS
BOT_WINS: Final = USES + MAX_KINDS
TEAM_WINS: Final = BOT_WINS + MAX_PLAYERS
FIRST_WINS, FIRST_SEAT_BEGINS = TEAM_WINS, TEAM_WINS + 1
"""In a game without teams: the wins of whoever takes the first decision, and the games in which that is seat 1."""
TENSION: Final = TEAM_WINS + MAX_PLAYERS

TENSIONS: Final = ("choices", "forced", "lead_changes", "comeback", "early_leader_wins", "decided_at", "last_turn")
CHOICES, FORCED, LEAD_CHANGES, COMEBACK, EARLY_LEADER_WINS, DECIDED_AT, LAST_TURN = range(len(TENSIONS))
MEASURES: Final = TENSION + 2 * len(TENSIONS)
"""From TENSION on, a figure has two columns: its total, and how often it was noted, both in UNITs."""

EXACT_BITS: Final = 11
FINE_BITS: Final = 7
BINS: Final = (1 << EXACT_BITS) + (25 - EXACT_BITS << FINE_BITS)

SCORES: Final = 2
"""The histograms of scores follow those of actions and rounds."""

SEAT_EXAMPLE: Final = len(ENDINGS)
EXAMPLES: Final = SEAT_EXAMPLE + MAX_PLAYERS
"""The first game with each ending is kept, and the first that each seat won."""
NO_EXAMPLE: Final = 1 << 62


def bin_of(length: int) -> int:
    """Lengths under 2,048 have a bin each. Above that, each doubling has 128."""
    bits = length.bit_length()
    if bits <= EXACT_BITS:
        return length
    fine = (length >> bits - 1 - FINE_BITS) - (1 << FINE_BITS)
    return (1 << EXACT_BITS) + (bits - 1 - EXACT_BITS << FINE_BITS) + fine


def score_bin(score: int) -> int:
    """Scores below zero take the odd bins."""
    return 2 * bin_of(abs(score)) - (score < 0)


def bin_start(index: int) -> int:
    """The shortest length in a bin."""
    if index < 1 << EXACT_BITS:
        return index
    doublings, fine = divmod(index - (1 << EXACT_BITS), 1 << FINE_BITS)
    return (1 << FINE_BITS) + fine << doublings + EXACT_BITS - FINE_BITS
