"""What the network is told of each legal action: its numbers, the heuristic's opinion, and where it would lead."""

import math
from typing import Final

from sim.backends.abi import World, copy_state
from sim.backends.low_level import call
from sim.contract.play import KIND_SHIFT, MAX_KINDS, OVER, Moves, start_stream, unpack, winning_sides
from sim.contract.primitives import local_floats, local_ints
from sim.contract.records import Array, BaseState
from sim.contract.rules import BaseRules
from sim.learning.network import ACTION_FEATURE_ROWS, Option

PRIOR: Final = (1.0, 0.08, 0.04, 0.02, 0.012, 0.008, 0.02)
"""The odds that an untrained bot takes the heuristic's choice, its next best and so on. The last is for all others."""
RANKS: Final = len(PRIOR)
RANKS_TRIED: Final = 5
MOST_TRIED: Final = 16
"""Actions that are tried out and evaluated at one decision."""
GAPS: Final = 16
GAINS: Final = 25

# The features that are few enough to have rows of their own, after one for each kind. The rest share rows by a hash.
RANK_ROWS: Final = MAX_KINDS
GAP_ROWS: Final = RANK_ROWS + RANKS
GAIN_ROWS: Final = GAP_ROWS + MAX_KINDS * GAPS
HASHED_ROWS: Final = GAIN_ROWS + GAINS


def seat_at(mover: int, place: int, players: int) -> int:
    """The seat that is so many places round the table from the mover."""
    return mover + place - (players if mover + place >= players else 0)


def magnitude(number: float) -> int:
    """0 for next to nothing, and one more for each doubling from 1/64 on."""
    return int(abs(number) * 64).bit_length() if abs(number) < 1e9 else 37


def signed_magnitude(number: float) -> int:
    return magnitude(number) if number > 0 else -magnitude(number)


def add(option: Option, row: int) -> None:
    option.rows[option.action_features] = row
    option.action_features += 1


def add_hashed(option: Option, action_feature: int, key: int) -> None:
    """Multiplicative hashing, in numbers small enough for plain Python to agree."""
    mixed = (key * 8 + action_feature & 0xFFFF_FFFF) * 0x2C1B_3C6D & 0xFFFF_FFFF
    mixed = (mixed ^ mixed >> 15) * 0x297A_2D39 & 0xFFFF_FFFF
    add(option, HASHED_ROWS + (mixed * (ACTION_FEATURE_ROWS - HASHED_ROWS) >> 32))


def add_numbers(option: Option, action: int, seat: int, players: int) -> None:
    """The features that an action has in any game. Its first detail may be a seat, so it is also counted from ours."""
    kind, a, b, _ = unpack(action)
    option.action_features, option.rank, option.prior = 0, 0, 1.0
    add(option, kind)
    add_hashed(option, 1, kind << 8 | a)
    add_hashed(option, 2, kind << 8 | b)
    add_hashed(option, 3, action)
    if a < players:
        add_hashed(option, 4, kind << 8 | seat_at(a, players - seat, players))


def add_advice(options: Array[Option], first: int, moves: Moves, advised: int) -> None:
    """Each action's rank in the heuristic's liking, and its gap from the best. Ties share their rank's prior."""
    best, alike = local_floats(RANKS), local_ints(RANKS)
    for rank in range(RANKS):
        best[rank] = -math.inf
    for index in range(len(moves)):
        weight = moves._weights[index] if index != advised else -math.inf
        for rank in range(1, RANKS - 1):
            best[rank], weight = max(best[rank], weight), min(best[rank], weight)
    for index in range(len(moves)):
        option, weight, gap = options[first + index], moves._weights[index], 0
        if index != advised:
            option.rank = 1 + sum(best[rank] > weight for rank in range(1, RANKS - 1))
            gap = min(1 + magnitude(moves._weights[advised] - weight), GAPS - 1)
        alike[option.rank] += 1
        add(option, RANK_ROWS + option.rank)
        add(option, GAP_ROWS + (moves[index] >> KIND_SHIFT) * GAPS + gap)
    for index in range(first, first + len(moves)):
        options[index].prior = PRIOR[options[index].rank] / alike[options[index].rank]


def add_outcomes(
    options: Array[Option], first: int, moves: Moves, advised: int, world: World, rules: BaseRules, luck: int
) -> None:
    """What the likelier actions gain by the game's evaluation: on the heuristic's choice, or else on the present.

    `world.state` is a guess at the whole state, and `world.values` is its evaluation.
    """
    seat, tried = world.state.player, 0
    usual = worth_after(world, rules, moves[advised], luck) if advised >= 0 else world.values[seat]
    for index in range(len(moves)):
        option = options[first + index]
        if index != advised and option.rank < RANKS_TRIED and tried < MOST_TRIED:
            gain = signed_magnitude(16 * (worth_after(world, rules, moves[index], luck) - usual))
            add(option, GAIN_ROWS + GAINS // 2 + min(max(gain, -(GAINS // 2)), GAINS // 2))
            add_hashed(option, 5, (moves[index] >> KIND_SHIFT) << 8 | gain + 64 >> 1)
            tried += 1


def worth_after(world: World, rules: BaseRules, action: int, luck: int) -> float:
    s, seat = world.view, world.state.player
    copy_state(world.game, s, world.state)
    start_stream(world.streams.chance, luck)
    call(world.game.apply, s, rules, action, world.streams.chance)
    if s.player < 0:
        return payoff(s, seat, 0 if world.game.teams else rules.players)
    call(world.game.evaluate, s, rules, world.values)
    return world.values[seat]


def payoff(s: BaseState, seat: int, rivals: int) -> float:
    """Its share of the win. Two rivals split a draw, but a game that never ends is lost by all."""
    if s.player != OVER:
        return 0.0
    if s.winners == 0:
        return 0.5 if rivals == 2 else 0.0
    return (s.winners >> seat & 1) / winning_sides(s)
