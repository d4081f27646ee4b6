"""RMSProp with one scale for each row, for the rows that a batch touched; and rows for the keys that it missed.

The view's inputs are updated as if each had its mean taken away (LeCun and others, 1998). Otherwise the many that are
nearly always there would all move with the same noise, and drown the few that tell positions apart.
The dense layers take their steps from `muon`.
"""

import math
from typing import Final

from sim.backends.low_level import word_at
from sim.backends.vectors import LANES, Lanes, Vector, lane_sum, load, store, zeros
from sim.contract.play import Rng, start_stream
from sim.contract.primitives import members
from sim.contract.records import I32, Array, Link, Record, array
from sim.learning.muon import PERIOD, Layer, step_layer
from sim.learning.network import BIAS, FIRST_ROW
from sim.learning.policy import NetworkRecord
from sim.learning.shard import SHARDS, Shard, Tuning
from sim.learning.vocabulary import MOST_ROWS, slot_for

EPSILON: Final = 1e-6
MEMORY: Final = 200
"""The updates of a row over which its squared gradient is averaged."""
AVERAGE_EVERY: Final = 8
"""Batches, at least, between two moves of a row of the magnet."""
WAITING: Final = 1 << 13
FIRST_SPREADS: Final = (0.1, 0.1, 0.01, 1.0)
"""Of a new row's weights, by its key's sort."""
PARTS: Final = 4
"""Of the rows, for threads to share."""
BLOCK: Final = 8
"""Words of `touched` that one thread takes together, so that no two write to one cache line: one dense layer."""


class Moments(Record):
    square: float
    updates: I32
    averaged: I32
    """The batch in which its magnet last moved."""


class ShardLink(Record):
    shard: Link[Shard]


class Optimiser(Record):
    shards: Array[ShardLink] = array(SHARDS)
    tuning: Link[Tuning]
    network: Link[NetworkRecord]
    magnet: Link[Array[Lanes]]
    moments: Link[Array[Moments]]
    keys: Link[Array[int]]
    """By row."""
    rows: int
    batches: int
    """Before this stage."""
    novelty: float
    """What a new row's first spread is multiplied by."""
    seed: int
    rng: Rng
    layers: Array[Layer] = array(BIAS // LANES)
    waiting: Array[int] = array(WAITING)
    """The keys that have been missed once, direct-mapped."""


def update(t: Optimiser, part: int) -> None:
    """Add up the shards' gradients and apply them, for one part of the rows."""
    on_view, passes = zeros(), 0
    for linked in t.shards:
        on_view, passes = on_view + load(linked.shard.gradient.on_view), passes + linked.shard.gradient.passes
    for block in range(part * BLOCK, t.rows + 7 >> 3, PARTS * BLOCK):
        for word in range(block, block + BLOCK):
            rows = 0
            for linked in t.shards:
                rows |= word_at(linked.shard.gradient.touched, word)
            for bit in members(rows):
                update_row(t, 8 * word + (bit >> 3), on_view, passes)
        if 8 * block < BIAS and t.shards[0].shard.batches % PERIOD == 0:
            step_layer(t.layers[block // BLOCK], t.network.weights, 8 * block, t.tuning.dense_rate)
    if part == 0:
        for linked in t.shards:
            misses = linked.shard.desk.encoder.misses
            for at in range(misses.count):
                admit(t, misses.keys[at])
            misses.count = 0


def update_row(t: Optimiser, row: int, on_view: Vector, passes: int) -> None:
    tuning, moments, total, size = t.tuning, t.moments[row], zeros(), 0.0
    for linked in t.shards:
        gradient = linked.shard.gradient
        if gradient.touched[row]:
            total, size = total + load(gradient.rows[row]), size + gradient.sizes[row]
    weights = load(t.network.weights[row]) * (1 - tuning.rate * tuning.decay)
    if row < BIAS:
        pending = t.layers[row // LANES].gradient[row % LANES]
        store(pending, load(pending) + total)
    else:
        moments.updates = min(moments.updates + 1, MEMORY)
        moments.square += (lane_sum(total * total) * (1 / LANES) - moments.square) / moments.updates
        weights += (total - on_view * (size / passes)) * (tuning.rate / math.sqrt(moments.square + EPSILON))
    store(t.network.weights[row], weights)
    since = t.batches + t.shards[0].shard.batches - moments.averaged
    if since >= min(AVERAGE_EVERY, tuning.averaging / AVERAGE_EVERY):
        magnet = load(t.magnet[row])
        store(t.magnet[row], magnet + (weights - magnet) * min(since / tuning.averaging, 1.0))
        moments.averaged += since


def admit(t: Optimiser, key: int) -> None:
    vocabulary, at = t.network.vocabulary, key >> 8 & WAITING - 1
    if t.waiting[at] != key:
        t.waiting[at] = key
        return
    if vocabulary.slots[slot_for(vocabulary, key)] or t.rows == MOST_ROWS:
        return
    start_stream(t.rng, key ^ t.seed)
    for lane in range(LANES):
        t.network.weights[t.rows].values[lane] = (2 * t.rng.fraction() - 1) * FIRST_SPREADS[key & 3] * t.novelty
    store(t.magnet[t.rows], load(t.network.weights[t.rows]))
    t.keys[t.rows] = key
    vocabulary.slots[slot_for(vocabulary, key)] = key & -MOST_ROWS | t.rows
    t.rows += 1
    if 3 * t.rows > vocabulary.mask:
        enlarge(t)


def enlarge(t: Optimiser) -> None:
    vocabulary = t.network.vocabulary
    vocabulary.mask = 2 * vocabulary.mask + 1
    for at in range(vocabulary.mask + 1):
        vocabulary.slots[at] = 0
    for row in range(FIRST_ROW, t.rows):
        vocabulary.slots[slot_for(vocabulary, t.keys[row])] = t.keys[row] & -MOST_ROWS | row
