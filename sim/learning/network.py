"""The network. Every weight lies in one table of 64-lane rows, and each decision is written on a tape.

    the view's inputs  → the context: 64 sums, which give 128 hidden units, one for each sign
    each entity        → 64 units, from its own inputs and the context. It is a card, or all that lies at one index
    the top            ← the hidden units, and the entities that are pooled
    each legal action  → 64 units, from its own inputs, the top, and the entities that it names → a logit

An entity is linked to the pool or to an action through a gate, which is a weight for each lane. An action's units, and
an entity's on their way to the pool, are squared once rectified (So and others, 2021). That gives products of inputs,
such as a card's rank by the round, which are slow to learn otherwise.
"""

import math
from typing import Final

from sim.backends.vectors import (
    F32,
    LANES,
    Lanes,
    Vector,
    lane_sum,
    load,
    positive_lanes,
    store,
    where_positive,
    zeros,
)
from sim.contract.primitives import members
from sim.contract.records import I32, MAX_PLAYERS, Array, Link, Record, array

LEAK: Final = 0.05
POOLING: Final = 0.25
CONTEXT: Final = 0.5
STRAIGHT: Final = 0.7
"""What the view's sums are multiplied by, on their way to the context and to the hidden units."""
SPREAD: Final = 0.5
"""That of a layer once it is normalised."""

# The table, in order. The first five are dense layers.
FROM_HIDDEN, FROM_POOL, TO_QUERY, TO_SUMMARY = 0, 2 * LANES, 3 * LANES, 4 * LANES
BIAS: Final = 5 * LANES
VALUE, LOGIT, SHARES = BIAS + 1, BIAS + 2, BIAS + 3
VIEW_BIAS: Final = SHARES + MAX_PLAYERS
FIRST_ROW: Final = VIEW_BIAS + 1

# A step's vectors, and an entity's.
HIDDEN, POOL, TOP, QUERY, STEP_VECTORS = 0, 2, 3, 4, 5
LAYER, SUMMARY, ENTITY_VECTORS = range(3)


class Input(Record):
    row: I32
    size: F32


class Gate(Record):
    entity: I32
    row: I32


class Entity(Record):
    first_input: I32
    end_input: I32
    vectors: I32
    has_summary: bool
    """That is worked out when an action first needs it."""


class Option(Record):
    """One legal action. Its first inputs, up to `end_name`, are multiplied by the top and bypass its own layer."""

    logit: float
    prior: float
    """The logarithm of its odds before any training."""
    chance: float
    scale: float
    drift: float
    """In training, how far its logit is above the magnet's; or the chance that a teacher gives it."""
    push: float
    """In training, how much higher its logit should be."""
    first_input: I32
    end_name: I32
    end_input: I32
    first_gate: I32
    end_gate: I32
    vector: I32
    """That of its own layer, or -1 if it has none."""
    is_skipped: bool
    """A pass leaves its logit as it was."""


class Pass(Record):
    """One pass through the network. Its parts are runs on a tape."""

    first_input: int
    end_input: int
    first_entity: int
    end_entity: int
    first_gate: int
    end_gate: int
    first_option: int
    end_option: int
    is_normalised: bool
    """Whether the hidden units and the top are. An option's layer always is."""
    squares: bool
    scales: Array[float] = array(2)
    value: float
    shares: Array[float] = array(MAX_PLAYERS)
    """Each seat's share of the win, counted round the table from the seat to move."""


class Tape(Record):
    inputs: Link[Array[Input]]
    gates: Link[Array[Gate]]
    entities: Link[Array[Entity]]
    options: Link[Array[Option]]
    vectors: Link[Array[Lanes]]
    """Only those of the latest pass, so that they stay in the processor's cache."""
    input_count: int
    gate_count: int
    entity_count: int
    option_count: int
    vector_count: int


def rewind(tape: Tape) -> None:
    tape.input_count = tape.gate_count = tape.entity_count = tape.option_count = tape.vector_count = 0


def exp(x: float) -> float:
    """By a Taylor series and repeated squaring, since the last bit of `math.exp` differs between machines."""
    small = min(max(x, -48.0), 48.0) * (1 / 256)
    power = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
    for _ in range(8):
        power *= power
    return power


def rectified(vector: Vector) -> Vector:
    return where_positive(vector, vector, zeros())


def activated(vector: Vector, squares: bool) -> Vector:
    return rectified(vector) * vector if squares else rectified(vector)


def leaky(vector: Vector) -> Vector:
    return where_positive(vector, vector, vector * LEAK)


def normalise(target: Lanes, vector: Vector, is_wanted: bool) -> float:
    """Layer norm. It returns what the vector was multiplied by, or 0 if it was stored as it is."""
    if not is_wanted:
        store(target, vector)
        return 0.0
    centred = vector - lane_sum(vector) * (1 / LANES)
    scale = SPREAD / math.sqrt(lane_sum(centred * centred) * (1 / LANES) + 1e-3)
    store(target, centred * scale)
    return scale


def sum_of(weights: Array[Lanes], inputs: Array[Input], first: int, end: int) -> Vector:
    total = zeros()
    for at in range(first, end):
        total += load(weights[inputs[at].row]) * inputs[at].size
    return total


def dense(weights: Array[Lanes], first_row: int, layer: Lanes) -> Vector:
    """Of the rectified layer."""
    total = zeros()
    for unit in members(positive_lanes(load(layer))):
        total += load(weights[first_row + unit]) * layer.values[unit]
    return total


def forward(weights: Array[Lanes], tape: Tape, p: Pass, players: int) -> None:
    """Work out the values, and each option's logit."""
    inputs, vectors = tape.inputs, tape.vectors
    context = sum_of(weights, inputs, p.first_input, p.end_input) + load(weights[VIEW_BIAS])
    p.scales[0] = normalise(vectors[HIDDEN], context * STRAIGHT, p.is_normalised)
    store(vectors[HIDDEN + 1], load(vectors[HIDDEN]) * -1.0)
    context *= CONTEXT

    for index in range(p.first_entity, p.end_entity):
        entity = tape.entities[index]
        own = sum_of(weights, inputs, entity.first_input, entity.end_input)
        store(vectors[entity.vectors + LAYER], own + context)
        store(vectors[entity.vectors + SUMMARY], own)
        entity.has_summary = False
    pool = zeros()
    for index in range(p.first_gate, p.end_gate):
        gate = tape.gates[index]
        layer = load(vectors[tape.entities[gate.entity].vectors + LAYER])
        pool += activated(layer, p.squares) * (load(weights[gate.row]) + 1.0)
    store(vectors[POOL], pool * POOLING)

    top = load(weights[BIAS])
    for layer in range(TOP):
        top += dense(weights, FROM_HIDDEN + layer * LANES, vectors[layer])
    p.scales[1] = normalise(vectors[TOP], top, p.is_normalised)
    store(vectors[QUERY], dense(weights, TO_QUERY, vectors[TOP]) + context)
    top = leaky(load(vectors[TOP]))
    p.value = lane_sum(top * load(weights[VALUE]))
    for place in range(players):
        p.shares[place] = 1 / (1 + max(players - 1, 1) * exp(-lane_sum(top * load(weights[SHARES + place]))))
    for index in range(p.first_option, p.end_option):
        if not tape.options[index].is_skipped:
            find_logit(weights, tape, p, tape.options[index])


def summary_of(weights: Array[Lanes], tape: Tape, entity: Entity) -> Vector:
    summary = tape.vectors[entity.vectors + SUMMARY]
    if not entity.has_summary:
        store(summary, load(summary) + dense(weights, TO_SUMMARY, tape.vectors[entity.vectors + LAYER]))
        entity.has_summary = True
    return load(summary)


def find_logit(weights: Array[Lanes], tape: Tape, p: Pass, option: Option) -> None:
    """For an option of the latest pass."""
    inputs, vectors, lanes = tape.inputs, tape.vectors, zeros()
    if option.vector >= 0:
        total = load(vectors[QUERY]) + sum_of(weights, inputs, option.end_name, option.end_input)
        for each in range(option.first_gate, option.end_gate):
            gate = tape.gates[each]
            total += summary_of(weights, tape, tape.entities[gate.entity]) * load(weights[gate.row])
        option.scale = normalise(vectors[option.vector], total, True)
        lanes = activated(load(vectors[option.vector]), p.squares) * load(weights[LOGIT])
    names = sum_of(weights, inputs, option.first_input, option.end_name)
    option.logit = lane_sum(leaky(load(vectors[TOP])) * names + lanes)


def find_chances(tape: Tape, p: Pass, sharpness: float) -> None:
    options, highest, total = tape.options, -math.inf, 0.0
    for index in range(p.first_option, p.end_option):
        highest = max(highest, options[index].logit + options[index].prior)
    for index in range(p.first_option, p.end_option):
        options[index].chance = exp(sharpness * (options[index].logit + options[index].prior - highest))
        total += options[index].chance
    for index in range(p.first_option, p.end_option):
        options[index].chance *= 1 / total
