"""Backpropagation: from the pushes on one decision's values and logits, to a push on each row of weights."""

from sim.backends.low_level import word_at
from sim.backends.vectors import F32, LANES, Lanes, Vector, lane_sum, load, positive_lanes, store, where_positive, zeros
from sim.contract.primitives import members
from sim.contract.records import I8, MAX_PLAYERS, Array, Link, Record, array
from sim.learning.network import (
    BIAS,
    CONTEXT,
    ENTITY_VECTORS,
    FROM_HIDDEN,
    FROM_POOL,
    HIDDEN,
    LAYER,
    LEAK,
    LOGIT,
    POOL,
    POOLING,
    SHARES,
    SPREAD,
    STRAIGHT,
    SUMMARY,
    TO_QUERY,
    TO_SUMMARY,
    TOP,
    VALUE,
    VIEW_BIAS,
    Input,
    Option,
    Pass,
    Tape,
    activated,
    leaky,
    rectified,
    sum_of,
)


class Pushes(Record):
    """How much higher each output should be; for a share, before its sigmoid."""

    value: float
    shares: Array[float] = array(MAX_PLAYERS)


class Gradient(Record):
    """The direction in which the weights should move."""

    rows: Link[Array[Lanes]]
    touched: Link[Array[I8]]
    """1 for each row that may not be zero."""
    entities: Link[Array[Lanes]]
    """Scratch space, laid out as their vectors are."""
    units: Link[Lanes]
    sizes: Link[Array[F32]]
    """For each of the view's inputs, its sum over the passes of this batch."""
    on_view: Link[Lanes]
    passes: int


def clear_gradient(gradient: Gradient, rows: int) -> None:
    """The thread that fills it does this, and so gets its usual rows back from the other cores' caches in one go."""
    for word in range(rows + 7 >> 3):
        for bit in members(word_at(gradient.touched, word)):
            row = 8 * word + (bit >> 3)
            store(gradient.rows[row], zeros())
            gradient.touched[row], gradient.sizes[row] = 0, 0.0
    gradient.passes = 0
    store(gradient.on_view, zeros())


def add_to(gradient: Gradient, row: int, vector: Vector) -> None:
    store(gradient.rows[row], load(gradient.rows[row]) + vector)
    gradient.touched[row] = 1


def spread(gradient: Gradient, inputs: Array[Input], first: int, end: int, push: Vector) -> None:
    for at in range(first, end):
        add_to(gradient, inputs[at].row, push * inputs[at].size)


def through_norm(layer: Lanes, scale: float, push: Vector) -> Vector:
    if scale == 0:
        return push
    along = lane_sum(push * load(layer)) * (1 / (LANES * SPREAD * SPREAD))
    return (push - load(layer) * along - lane_sum(push) * (1 / LANES)) * scale


def through_dense(weights: Array[Lanes], gradient: Gradient, first_row: int, layer: Lanes, push: Vector) -> Vector:
    store(gradient.units, zeros())
    for unit in members(positive_lanes(load(layer))):
        gradient.units.values[unit] = lane_sum(load(weights[first_row + unit]) * push)
        add_to(gradient, first_row + unit, push * layer.values[unit])
    return load(gradient.units)


def through_activation(layer: Vector, push: Vector, squares: bool) -> Vector:
    return rectified(layer) * push * 2.0 if squares else where_positive(layer, push, zeros())


def push_entity(gradient: Gradient, p: Pass, entity: int, vector: int, push: Vector) -> None:
    target = gradient.entities[(entity - p.first_entity) * ENTITY_VECTORS + vector]
    store(target, load(target) + push)


def through_option(weights: Array[Lanes], gradient: Gradient, tape: Tape, p: Pass, option: Option) -> Vector:
    """It returns the push on the query."""
    layer = tape.vectors[option.vector]
    add_to(gradient, LOGIT, activated(load(layer), p.squares) * option.push)
    push = through_norm(
        layer, option.scale, through_activation(load(layer), load(weights[LOGIT]) * option.push, p.squares)
    )
    spread(gradient, tape.inputs, option.end_name, option.end_input, push)
    for index in range(option.first_gate, option.end_gate):
        gate = tape.gates[index]
        push_entity(gradient, p, gate.entity, SUMMARY, push * load(weights[gate.row]))
        add_to(gradient, gate.row, push * load(tape.vectors[tape.entities[gate.entity].vectors + SUMMARY]))
    return push


def through_entities(weights: Array[Lanes], gradient: Gradient, tape: Tape, p: Pass, on_pool: Vector) -> Vector:
    """It returns the push on the context."""
    for index in range(p.first_gate, p.end_gate):
        gate = tape.gates[index]
        layer = load(tape.vectors[tape.entities[gate.entity].vectors + LAYER])
        add_to(gradient, gate.row, on_pool * activated(layer, p.squares))
        push = through_activation(layer, on_pool * (load(weights[gate.row]) + 1.0), p.squares)
        push_entity(gradient, p, gate.entity, LAYER, push)
    on_context = zeros()
    for index in range(p.first_entity, p.end_entity):
        entity, at = tape.entities[index], (index - p.first_entity) * ENTITY_VECTORS
        push, on_summary = load(gradient.entities[at + LAYER]), load(gradient.entities[at + SUMMARY])
        if positive_lanes(on_summary * on_summary):
            push += through_dense(weights, gradient, TO_SUMMARY, tape.vectors[entity.vectors + LAYER], on_summary)
        if positive_lanes(push * push):
            spread(gradient, tape.inputs, entity.first_input, entity.end_input, push + on_summary)
            on_context += push
    return on_context


def backpropagate(weights: Array[Lanes], gradient: Gradient, tape: Tape, p: Pass, pushes: Pushes, players: int) -> None:
    inputs, vectors = tape.inputs, tape.vectors
    for index in range((p.end_entity - p.first_entity) * ENTITY_VECTORS):
        store(gradient.entities[index], zeros())
    top = leaky(load(vectors[TOP]))
    on_top, on_query = load(weights[VALUE]) * pushes.value, zeros()
    add_to(gradient, VALUE, top * pushes.value)
    for place in range(players):
        on_top += load(weights[SHARES + place]) * pushes.shares[place]
        add_to(gradient, SHARES + place, top * pushes.shares[place])
    for index in range(p.first_option, p.end_option):
        option = tape.options[index]
        if option.push:
            on_top += sum_of(weights, inputs, option.first_input, option.end_name) * option.push
            spread(gradient, inputs, option.first_input, option.end_name, top * option.push)
            if option.vector >= 0:
                on_query += through_option(weights, gradient, tape, p, option)

    on_top = where_positive(top, on_top, on_top * LEAK)
    on_top += through_dense(weights, gradient, TO_QUERY, vectors[TOP], on_query)
    on_top = through_norm(vectors[TOP], p.scales[1], on_top)
    add_to(gradient, BIAS, on_top)
    on_pool = through_dense(weights, gradient, FROM_POOL, vectors[POOL], on_top) * POOLING
    on_context = (on_query + through_entities(weights, gradient, tape, p, on_pool)) * CONTEXT
    on_hidden = through_dense(weights, gradient, FROM_HIDDEN, vectors[HIDDEN], on_top)
    on_hidden -= through_dense(weights, gradient, FROM_HIDDEN + LANES, vectors[HIDDEN + 1], on_top)
    on_context += through_norm(vectors[HIDDEN], p.scales[0], on_hidden) * STRAIGHT
    spread(gradient, inputs, p.first_input, p.end_input, on_context)
    add_to(gradient, VIEW_BIAS, on_context)
    store(gradient.on_view, load(gradient.on_view) + on_context)
    gradient.passes += 1
    for at in range(p.first_input, p.end_input):
        gradient.sizes[inputs[at].row] += inputs[at].size
