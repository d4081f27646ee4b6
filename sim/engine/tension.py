"""How the lead moves during a game, and how much choice its players have. The formulas are in docs/statistics.md."""

import math
from typing import Final

from sim.backends.abi import GameCode, Shared
from sim.backends.low_level import call
from sim.contract.measures import UNIT
from sim.contract.play import OVER, winning_sides
from sim.contract.primitives import clear
from sim.contract.records import I8, MAX_PLAYERS, Array, BaseState, Link, Record, array
from sim.contract.rules import BaseRules
from sim.stats import columns

LEVEL: Final = -1
NOBODY: Final = MAX_PLAYERS
"""The game itself leads when the likeliest end is that nobody wins."""
MARGIN: Final = 1e-9
UNKNOWN, EVALUATED, SCORED, JUDGED = range(4)
"""What says who leads: the game's `evaluate`, else its score, else the learned bot's latest values."""


class Tension(Record):
    source: int
    decisions: int
    choices: int
    forced: int
    turns: int
    counts_rounds: bool
    moved: int
    """The seats that have had a turn since the last reading."""
    leaders: Link[Array[I8]]
    """The side ahead at each reading: a team, NOBODY or LEVEL."""
    values: Array[float] = array(MAX_PLAYERS)


def start_tension(t: Tension, shared: Shared) -> None:
    clear(shared.values)
    t.decisions = t.choices = t.forced = t.turns = t.moved = 0


def note_choice(t: Tension, choices: int) -> None:
    t.decisions += 1
    t.choices += choices
    t.forced += choices == 1


def is_reading_due(t: Tension, s: BaseState, actor: int, old_round: int) -> bool:
    """A score knows nothing of whose turn it is, so it is read only once the turn has gone round the table."""
    t.moved |= 1 << actor
    if t.source != SCORED:
        return t.source != UNKNOWN and s.player != actor
    return (s.player != actor and t.moved >> s.player & 1 != 0) or (t.counts_rounds and s.round != old_round)


def follow_lead(t: Tension, game: GameCode, s: BaseState, rules: BaseRules, shared: Shared) -> None:
    if t.source == EVALUATED:
        call(game.evaluate, s, rules, t.values)
    elif t.source == SCORED:
        call(game.scores, s, rules, t.values)
    for seat in range(rules.players * (t.source != EVALUATED)):
        t.values[seat] = (
            shared.values[seat] if t.source == JUDGED else -t.values[seat] if game.low_wins else t.values[seat]
        )
    leader, top, unclaimed, seen = LEVEL, -math.inf, 1.0, 0
    for seat in range(rules.players):
        if not seen >> s.team[seat] & 1:
            seen |= 1 << s.team[seat]
            unclaimed -= t.values[seat]
            if t.values[seat] > top + MARGIN:
                leader, top = s.team[seat], t.values[seat]
            elif t.values[seat] > top - MARGIN:
                leader = LEVEL
    t.leaders[t.turns] = NOBODY if game.teams and t.source != SCORED and unclaimed > top + MARGIN else leader
    t.turns, t.moved = t.turns + 1, 0


def add(sums: Array[int], start: int, figure: int, total: int, times: int) -> None:
    sums[start + 2 * figure] += total
    sums[start + 2 * figure + 1] += times * UNIT


def sum_up_tension(t: Tension, s: BaseState, sums: Array[int], start: int) -> None:
    add(sums, start, columns.CHOICES, t.choices * UNIT, t.decisions)
    add(sums, start, columns.FORCED, t.forced * UNIT, t.decisions)
    if t.turns == 0:
        return
    victor = LEVEL
    if s.player == OVER and winning_sides(s) == 1:
        victor = s.team[s.winners.bit_length() - 1]
    changes, last, lead_taken = 0, LEVEL, 0
    for turn in range(t.turns):
        leader = t.leaders[turn]
        if leader != LEVEL:
            changes += last != LEVEL and leader != last
            last = leader
        if leader != victor:
            lead_taken = turn + 1
    if last == LEVEL and t.source != EVALUATED:
        return  # as with a score that is only counted at the end
    add(sums, start, columns.LEAD_CHANGES, changes * UNIT, 1)
    if victor == LEVEL:
        return
    early, halfway = t.leaders[t.turns // 3], t.leaders[t.turns // 2]
    if early != LEVEL:
        add(sums, start, columns.EARLY_LEADER_WINS, (early == victor) * UNIT, 1)
    add(sums, start, columns.COMEBACK, (halfway != LEVEL and halfway != victor) * UNIT, 1)
    add(sums, start, columns.DECIDED_AT, lead_taken * UNIT // t.turns, 1)
    add(sums, start, columns.LAST_TURN, (t.leaders[t.turns - 1] != victor) * UNIT, 1)
