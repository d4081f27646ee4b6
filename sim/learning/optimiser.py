"""Adam, applied only to the rows that a batch touched, and the moving average that is both magnet and result."""

from typing import Final

from sim.backends.vectors import Lanes, load, roots, store, zeros
from sim.contract.primitives import members
from sim.contract.records import I32, Array, Link, Record, array
from sim.learning.gradient import ROWS_IN_A_WORD
from sim.learning.selfplay import SHARDS, Shard, Tuning

MOMENTUM: Final = 0.9
EPSILON: Final = 0.01
AVERAGING: Final = 0.02
"""How far a row of the magnet moves toward the weights at each of its updates."""
MEMORY: Final = 500
"""The updates of a row over which its squared gradient is averaged."""
TINY: Final = 1e-15
"""Keeps a moment that is dying away from becoming a subnormal number, which some processors are slow at."""


class ShardLink(Record):
    shard: Link[Shard]


class Optimiser(Record):
    shards: Array[ShardLink] = array(SHARDS)
    tuning: Link[Tuning]
    weights: Link[Array[Lanes]]
    magnet: Link[Array[Lanes]]
    means: Link[Array[Lanes]]
    squares: Link[Array[Lanes]]
    updates: Link[Array[I32]]
    words: int


def update(t: Optimiser, part: int, parts: int) -> None:
    """Add up the shards' gradients and apply them, for one part of the rows."""
    for word in range(part, t.words, parts):
        rows = 0
        for linked in t.shards:
            rows |= linked.shard.gradient.touched[word]
        for row in members(rows):
            update_row(t, word, row)
        for linked in t.shards:
            if linked.shard.gradient.touched[word]:
                linked.shard.gradient.touched[word] = 0


def update_row(t: Optimiser, word: int, bit: int) -> None:
    row, tuning, total = word * ROWS_IN_A_WORD + bit, t.tuning, zeros() + TINY
    for linked in t.shards:
        gradient = linked.shard.gradient
        if gradient.touched[word] >> bit & 1:
            total += load(gradient.rows[row])
            store(gradient.rows[row], zeros())
    t.updates[row] = min(t.updates[row] + 1, MEMORY)
    mean, square = load(t.means[row]), load(t.squares[row])
    mean += (total - mean) * (1 - MOMENTUM)
    square += (total * total - square) * (1 / t.updates[row])
    weights = load(t.weights[row]) + mean * tuning.rate / (roots(square) + EPSILON)
    magnet = load(t.magnet[row])
    store(t.means[row], mean)
    store(t.squares[row], square)
    store(t.weights[row], weights)
    store(t.magnet[row], magnet + (weights - magnet) * AVERAGING)
