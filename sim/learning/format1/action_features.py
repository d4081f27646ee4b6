"""What the network is told of each legal action: its numbers, the heuristic's opinion, and where it would lead."""

from typing import Final

from sim.backends.abi import World, copy_state
from sim.backends.low_level import call
from sim.contract.play import KIND_SHIFT, MAX_KINDS, Moves, start_stream, unpack
from sim.contract.primitives import local_floats, local_ints
from sim.contract.records import Array
from sim.contract.rules import BaseRules
from sim.learning.effects import find_best_weights
from sim.learning.format1.network import ACTION_FEATURE_ROWS, Option
from sim.learning.senses import magnitude, payoff, seat_at, signed_magnitude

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


def add_advice(options: Array[Option], moves: Moves, advised: int) -> None:
    """Each action's rank in the heuristic's liking, and its gap from the best. Ties share their rank's prior."""
    best, alike = local_floats(RANKS), local_ints(RANKS)
    find_best_weights(best, RANKS, moves, advised)
    for index in range(len(moves)):
        option, weight, gap = options[index], moves._weights[index], 0
        if index != advised:
            option.rank = 1 + sum(best[rank] > weight for rank in range(1, RANKS - 1))
            gap = min(1 + magnitude(moves._weights[advised] - weight), GAPS - 1)
        alike[option.rank] += 1
        add(option, RANK_ROWS + option.rank)
        add(option, GAP_ROWS + (moves[index] >> KIND_SHIFT) * GAPS + gap)
    for index in range(len(moves)):
        options[index].prior = PRIOR[options[index].rank] / alike[options[index].rank]


def add_outcomes(options: Array[Option], moves: Moves, advised: int, world: World, rules: BaseRules, luck: int) -> None:
    """What the likelier actions gain by the game's evaluation: on the heuristic's choice, or else on the present.

    `world.state` is a guess at the whole state, and `world.values` is its evaluation.
    """
    seat, tried = world.state.player, 0
    usual = worth_after(world, rules, moves[advised], luck) if advised >= 0 else world.values[seat]
    for index in range(len(moves)):
        option = options[index]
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
