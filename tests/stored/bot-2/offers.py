"""A fair game of skill, in which each rule can plant one fault.

On each turn a player takes the number on offer, or gambles on a die. The higher total wins.
"""

import math
from enum import IntEnum

from sim import (
    DEADLOCK,
    Array,
    BaseParams,
    BaseRules,
    BaseState,
    Bot,
    Game,
    Measure,
    array,
    declare_winner,
    pack,
    rule,
)

ROLE = Measure("win.by.role", "Wins by role", ["knight", "thief", "monk"])


class Kind(IntEnum):
    TAKE = 0
    GAMBLE = 1


class Rules(BaseRules):
    turns: int = rule(6, "Turns each", 1, 20)
    sides: int = rule(6, "Sides of the gamble's die; 0 bans it", 0, 20)
    head_start: int = rule(0, "Points that the first seat starts with", 0, 50)
    first_bonus: bool = rule(False, "The first seat starts with three points", origin="invented")
    knight: int = rule(0, "Points that the knight starts with", 0, 50)
    luck: int = rule(0, "The most points that the deal gives", 0, 1000)
    snowball: int = rule(0, "Points for whoever leads after each round", 0, 50)
    finale: int = rule(0, "Points that the last turn wins or loses, at even odds", 0, 1000)
    jam: int = rule(0, "Games in a hundred that end in deadlock", 0, 100)
    margin: int = rule(-1, "Totals this close share the win; at -1 a tie is tossed for", -1, 50)


class State(BaseState):
    score: Array[int] = array(2)
    role: Array[int] = array(2)
    offer: int


def setup(s, rules, rng):
    for seat in range(2):
        s.role[seat] = rng.below(3)
        s.score[seat] = rng.below(rules.luck + 1) + rules.knight * (s.role[seat] == 0)
    s.score[0] += rules.head_start + 3 * rules.first_bonus
    s.offer = rng.roll(6)
    if rng.below(100) < rules.jam:
        s.player = DEADLOCK


def legal(s, rules, moves):
    moves.add(pack(Kind.TAKE))
    moves.add(pack(Kind.GAMBLE), when=rules.sides > 0)


def apply(s, rules, action, rng):
    die = rng.roll(max(rules.sides, 1))
    s.score[s.player] += s.offer if action == pack(Kind.TAKE) else die
    s.offer = rng.roll(6)
    s.player = 1 - s.player
    if s.player == 1:
        return
    if s.score[0] != s.score[1]:
        s.score[s.score[1] > s.score[0]] += rules.snowball
    if s.round == rules.turns:
        lead = s.score[0] - s.score[1] + rules.finale * (2 * rng.below(2) - 1)
        if abs(lead) <= rules.margin:
            declare_winner(s, 0)
            declare_winner(s, 1)
        else:
            declare_winner(s, rng.below(2) if lead == 0 else int(lead < 0))


def evaluate(s, rules, values):
    lead = s.score[0] - s.score[1] + (max(s.offer, 3.5) - 4.25 if s.player == 0 else -max(s.offer, 3.5))
    values[0] = 0.5 + math.tanh(lead / 6) / 2
    values[1] = 1 - values[0]


def record(s, rules, tally):
    for seat in range(2):
        tally.note_win(ROLE, seat, s.role[seat])


class Params(BaseParams):
    least: int = rule(4, "The lowest offer to take, whatever the rules are", 1, 7)


def choose(s, rules, me, moves, rng):
    return pack(Kind.TAKE if s.offer >= me.least else Kind.GAMBLE)


BOTS = (
    Bot(name="heuristic", choose=choose, params=Params),
    Bot(name="bold", choose=choose, params=Params, preset={"least": 7}),
)

GAME = Game(
    name="offers",
    rules=Rules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    kinds=Kind,
    evaluate=evaluate,
    measures=[ROLE],
    record=record,
)
