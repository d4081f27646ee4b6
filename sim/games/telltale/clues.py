"""What the table can tell about a player's objectives. All of it is public, so it is kept in the state.

A clue is a quarter of a unit of log odds. Clues are no part of the rules: only bots and `refill` read them.
"""

import math

from sim import members
from sim.games.telltale.rules import FIRST_SECONDARY, PRIMARIES, Rules
from sim.games.telltale.state import PRIMARY, Seat, State

STRONGEST = 32
ODDS = tuple(math.exp(clues / 4) for clues in range(-STRONGEST, STRONGEST + 1))
PUSH_CLUES = 9
STEP_CLUES = 5
"""For each step that a turn takes the pieces toward a fate's scene, or away from it."""
TEST_CLUES = (5, 4, 3, 2, 2, 6, 3, 2, 5)
"""The same for each test of a secondary. Those that only count pieces are often served by accident."""
VETO_CLUES = 6


def suspect(seat: Seat, objective: int, clues: int) -> None:
    seat.clues[objective] = max(-STRONGEST, min(seat.clues[objective] + clues, STRONGEST))


def read_turn(s: State, rules: Rules, changed: int) -> None:
    """Draw clues from the objectives whose gaps the teller has changed."""
    seat = s.seats[s.teller]
    explained = serves(s, changed & (seat.revealed | s.supported | s.fulfilled))
    for objective in range(FIRST_SECONDARY, FIRST_SECONDARY + len(rules.secondaries)):
        # Someone who held it would have kept at it, so suspicion fades.
        seat.clues[objective] -= 1 if seat.clues[objective] > 0 else 0
    for objective in members(changed):
        nearer = s.before.gaps[objective] - s.story.gaps[objective]
        clues = STEP_CLUES if objective < FIRST_SECONDARY else TEST_CLUES[rules.goals[objective].sort]
        if explained and nearer > 0 and s.story.gaps[objective] > 0:
            clues //= 2
        suspect(seat, objective, clues * nearer)


def serves(s: State, objectives: int) -> bool:
    """Whether the turn brought one of these objectives nearer."""
    return any(s.story.gaps[objective] < s.before.gaps[objective] for objective in members(objectives))


def odds(seat: Seat, objective: int) -> float:
    return ODDS[seat.clues[objective] + STRONGEST]


def unrevealed(seat: Seat, rules: Rules, sought: int) -> int:
    """How many objectives of this sort the seat still keeps secret."""
    if sought == PRIMARY:
        return int(seat.revealed & PRIMARIES == 0)
    return rules.secondaries_each - (seat.revealed & ~PRIMARIES).bit_count()


def candidates(s: State, rules: Rules, player: int, sought: int) -> int:
    """The objectives that the player may be hiding, for all that the table knows.

    A secondary that has held without being claimed is in nobody's hand.
    """
    deck = rules.every_primary if sought == PRIMARY else rules.every_secondary
    return deck & ~(s.revealed | s.passed | s.seats[player].missed)


def total_odds(seat: Seat, objectives: int) -> tuple[float, float]:
    """The sum of the odds of these objectives, and the greatest."""
    total, greatest = 0.0, 0.0
    for objective in members(objectives):
        each = odds(seat, objective)
        total, greatest = total + each, max(greatest, each)
    return total, greatest


def likelihood(own: float, total: float, hidden: int, possible: int) -> float:
    """The chance that a card of these odds is among the `hidden` that are drawn from the `possible` ones."""
    if hidden >= possible:
        return 1.0
    rest = (total - own) * (possible - hidden) / (possible - 1)
    return hidden * own / (hidden * own + rest)


def best_chance(s: State, rules: Rules, viewer: int, player: int, sought: int) -> float:
    """The chance that the viewer's best guess at the player is right."""
    seat = s.seats[player]
    possible = candidates(s, rules, player, sought) & ~s.seats[viewer].objectives
    total, greatest = total_odds(seat, possible)
    return likelihood(greatest, total, unrevealed(seat, rules, sought), possible.bit_count())


def belief(s: State, rules: Rules, viewer: int, player: int, objective: int) -> float:
    """The chance, to the viewer, that the player holds this objective."""
    seat, sought = s.seats[player], int(PRIMARIES >> objective & 1 == 0)
    if seat.revealed >> objective & 1:
        return 1.0
    possible = candidates(s, rules, player, sought) & ~s.seats[viewer].objectives
    hidden = unrevealed(seat, rules, sought)
    if hidden == 0 or possible >> objective & 1 == 0:
        return 0.0
    return likelihood(odds(seat, objective), total_odds(seat, possible)[0], hidden, possible.bit_count())
