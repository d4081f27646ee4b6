"""Smuggler: both choose at once. The smuggler (seat 1) takes the road or the river; the warden (seat 2) watches one.

An unwatched road always gets through, an unwatched river half the time, and a watched way never. With best play the
smuggler wins exactly 1/3: it takes the road 1/3 of the time, and the warden watches the road 2/3 of the time.
"""

from enum import IntEnum

from sim import I8, BaseRules, BaseState, Game, Moves, Rng, declare_winner, pack, unpack

SMUGGLER, WARDEN = range(2)


class Kind(IntEnum):
    ROAD = 0
    RIVER = 1
    WATCH_ROAD = 2
    WATCH_RIVER = 3


class Way(IntEnum):
    UNKNOWN = 0
    ROAD = 1
    RIVER = 2


class State(BaseState):
    way: I8


def legal(s: State, rules: BaseRules, moves: Moves) -> None:
    if s.player == SMUGGLER:
        moves.add(pack(Kind.ROAD))
        moves.add(pack(Kind.RIVER))
    else:
        moves.add(pack(Kind.WATCH_ROAD))
        moves.add(pack(Kind.WATCH_RIVER))


def apply(s: State, rules: BaseRules, action: int, rng: Rng) -> None:
    kind = unpack(action)[0]
    way = Way.ROAD if kind in (Kind.ROAD, Kind.WATCH_ROAD) else Way.RIVER
    if s.player == SMUGGLER:
        s.way = way
        s.player = WARDEN
    else:
        gets_through = way != s.way and (s.way == Way.ROAD or rng.below(2) == 0)
        declare_winner(s, SMUGGLER if gets_through else WARDEN)


def hide(s: State, rules: BaseRules, seat: int) -> None:
    if seat == WARDEN:
        s.way = Way.UNKNOWN


def refill(s: State, rules: BaseRules, seat: int, rng: Rng) -> None:
    if seat == WARDEN and s.player == WARDEN:
        s.way = Way.ROAD if rng.below(2) == 0 else Way.RIVER


GAME = Game(
    name="smuggler",
    summary="One secret choice each, where best play is a mixture",
    rules=BaseRules,
    state=State,
    legal=legal,
    apply=apply,
    kinds=Kind,
    hide=hide,
    refill=refill,
    secret=(Kind.ROAD, Kind.RIVER),
)
