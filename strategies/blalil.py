"""Bots for Blalil. Every weight is in expected points."""

import math
from enum import IntEnum

from sim import BaseParams, Bot, Moves, Rng, members, rule, unpack
from sim.games.blalil.evaluation import card_fork, card_hope, hand_fork, share
from sim.games.blalil.hidden import credence
from sim.games.blalil.rules import OnlyChanges, Rules
from sim.games.blalil.scroll import BLANK
from sim.games.blalil.state import Face, Kind, Phase, Seat, State, Tracker
from sim.games.blalil.trackers import steps_left

NEVER = -math.inf
NUDGE = 0.3
"""How much likelier a tracker is to be the one recorded, for moving when it would have waited."""
CUSTOM = 1e-10
"""On an edge both votes mean one step. It names the way that the step goes, so that the table does not tie."""
URGE = 0.5
"""The chance that a rival who wants the other way trumps, before the last step. On the last, it is certain."""
ALLY_URGE = 0.5
"""An ally is this much as likely to."""
LEAST_GAIN, LEAST_EARLY_GAIN = 0.01, 0.2
"""What a trump must add to the chance of getting its way: on the last step, and while it could still be kept."""


class Aim(IntEnum):
    POINTS = 0
    CENTRE = 1
    EDGE = 2
    ANY = 3


class Timing(IntEnum):
    CRUCIAL = 0
    FIRST = 1
    LAST = 2


class Params(BaseParams):
    aim: Aim = rule("points", "What it drafts by: expected points, nearness to the centre or an edge, or chance")
    whim: float = rule(0.25, "Share by which taste raises or lowers a card's worth in the draft", 0, 1)
    trump_at: Timing = rule("crucial", "When it trumps: when a wrong step would lose its card, at once, or last")
    eager: float = rule(0.75, "Share of crucial steps, before the last, on which it weighs a trump", 0, 1)
    hopeless: float = rule(0.5, "It may change a card worth at most this share of a random one", 0, 1)
    foresight: float = rule(0.7, "Weight of its cards for later stages", 0, 2)


def choose(view: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> int:
    if view.phase == Phase.DRAFT:
        for index in range(len(moves)):
            taste = 1 + me.whim * (2 * rng.fraction() - 1)
            moves.weigh(index, taste * draft_worth(view, rules, me, unpack(moves[index])[1]))
    else:
        weigh_votes(view, rules, me, moves, rng)
    return moves.best(rng)


def draft_worth(s: State, rules: Rules, me: Params, card: int) -> float:
    """A card is worth more if it lies on from the one before, since the votes for that one lead toward it."""
    if me.aim == Aim.ANY:
        return 1.0
    if me.aim != Aim.POINTS:
        # Each row doubles the weight, so that taste does not override the aim.
        distance = abs(card - rules.middle)
        return float(1 << (distance if me.aim == Aim.EDGE else rules.rows - distance))
    worth = rules.worth[s.stage][card]
    afresh = worth[0][rules.middle >> 1]
    if s.stage == 0:
        return afresh
    previous = s.seats[s.player].cards[s.stage - 1]
    return (afresh + worth[rules.sections[s.stage].moment - 1][previous >> 1]) / 2


def weigh_votes(s: State, rules: Rules, me: Params, moves: Moves, rng: Rng) -> None:
    seat = s.seats[s.player]
    weighed, fall, backing = -1, 0.0, 0.0
    for index in range(len(moves)):
        kind, tracker, face, _ = unpack(moves[index])
        if tracker != weighed:
            up, down = hand_fork(s, rules, s.trackers[tracker], seat, me.foresight)
            weighed, fall = tracker, share(s, tracker) * (down - up)
            backing = backing_worth(s, rules, me, tracker, (up + down) / 2) if s.live == 2 else 0.0
        if kind == Kind.STEER:
            weight = fall / 2 if face == Face.DOWN else -fall / 2
        elif kind == Kind.TRUMP:
            weight = backing + trump_worth(s, rules, me, tracker, fall, rng)
        elif kind == Kind.CHANGE:
            weight = change_worth(s, rules, me) + (backing if rules.only_changes == OnlyChanges.ROLL else 0.0)
        else:
            weight = backing + rules.sway * (fall if kind == Kind.DOWN else -fall)
            weight += CUSTOM * (s.trackers[tracker].row == (0 if kind == Kind.DOWN else rules.rows - 1))
        moves.weigh(index, weight)


def backing_worth(s: State, rules: Rules, me: Params, tracker: int, hope: float) -> float:
    """A tracker that nobody names waits, so any vote helps it in the race with the other."""
    up, down = hand_fork(s, rules, s.trackers[1 - tracker], s.seats[s.player], me.foresight)
    return NUDGE * (hope - (up + down) / 2) / (1 << rules.players - 1)


def trump_worth(s: State, rules: Rules, me: Params, index: int, fall: float, rng: Rng) -> float:
    """A trump is kept for a step that the card cannot afford to lose, or the last, and used if a vote would not do."""
    seat, tracker = s.seats[s.player], s.trackers[index]
    last = steps_left(s, rules, tracker) <= seat.trumps
    due = last or me.trump_at == Timing.FIRST
    if not due and me.trump_at == Timing.CRUCIAL:
        up, down = card_fork(s, rules, tracker, s.stage, seat.cards[s.stage])
        # A step that is crucial to one player often is to another, and those who always trump then always clash.
        due = (up == 0) != (down == 0) and rng.fraction() < me.eager
    if not due or fall == 0:
        return NEVER
    gain = trump_gain(s, rules, tracker, fall > 0, 1.0 if last else URGE)
    if gain < (LEAST_GAIN if last else LEAST_EARLY_GAIN) and me.trump_at != Timing.FIRST:
        return NEVER
    return (rules.sway + max(gain, 0.0)) * abs(fall) + 1e-9


def trump_gain(s: State, rules: Rules, tracker: Tracker, down: bool, urge: float) -> float:
    """What a trump adds to the chance of this step going its way, over a vote.

    It rescues a vote that would be lost, and turns a foe's lone trump into a roll. It does the same to an ally's.
    """
    margin, variance = 1.0, 0.05
    no_trump, foe_alone, ally_alone = 1.0, 0.0, 0.0
    for player in range(rules.players):
        if player == s.player:
            continue
        ally, foe = sides(s, rules, s.seats[player], tracker, down)
        margin += ally - foe
        variance += ally + foe - (ally - foe) ** 2
        if s.seats[player].trumps:
            ally_trumps, foe_trumps = ally * urge * ALLY_URGE, foe * urge
            holds = 1 - ally_trumps - foe_trumps
            foe_alone = foe_alone * holds + no_trump * foe_trumps
            ally_alone = ally_alone * holds + no_trump * ally_trumps
            no_trump *= holds
    outvoted = 1 / (1 + math.exp(1.7 * margin / math.sqrt(variance)))  # the logistic stand-in for a normal tail
    return no_trump * outvoted + (foe_alone - ally_alone) / 2


def sides(s: State, rules: Rules, rival: Seat, tracker: Tracker, down: bool) -> tuple[float, float]:
    """The chances that a rival votes on this tracker for that way, and against it, going by its earlier votes."""
    ally = foe = total = 0.0
    for card in members(rules.sections[s.stage].outcomes):
        odds = credence(rival, card) * (1.0 if rival.changed >> s.stage & 1 else rules.appeal[s.stage][card])
        if_up, if_down = card_fork(s, rules, tracker, s.stage, card)
        total += odds * s.live
        if if_up != if_down and (if_down > if_up) == down:
            ally += odds
        elif if_up != if_down:
            foe += odds
    return ally / total, foe / total


def change_worth(s: State, rules: Rules, me: Params) -> float:
    held, fresh = card_hope(s, rules, s.seats[s.player].cards[s.stage]), card_hope(s, rules, BLANK)
    return fresh - held if held <= me.hopeless * fresh else NEVER


STYLES: dict[str, tuple[str, dict[str, object]]] = {
    "heuristic": ("Drafts by expected points, votes toward its cards, times its trump, changes a hopeless card", {}),
    "centrist": ("The heuristic, drafting the cards nearest the middle", {"aim": "centre"}),
    "gambler": ("The heuristic, drafting the cards nearest an edge", {"aim": "edge"}),
}
BOTS = tuple(
    Bot(name=name, summary=summary, choose=choose, params=Params, preset=preset, version=3)
    for name, (summary, preset) in STYLES.items()
)
