"""Backpropagation: from the pushes on the values and logits of a game's decisions, to a push on each row of weights.

It goes through all the decisions for one part of the table at a time. Neighbouring decisions use much the same rows,
and only one part's rows fit in the processor's nearest cache.
"""

from typing import Final

from sim.backends.vectors import (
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
from sim.learning.network import (
    BANKS,
    LEAK,
    SECOND_BIAS,
    SECOND_LAYER,
    VALUE_HEADS,
    Input,
    Option,
    Pass,
    embedding,
)

ROWS_IN_A_WORD: Final = 16
NEGLIGIBLE: Final = 1e-5


class Step(Record):
    """One decision of a training."""

    p: Pass
    top_push: Lanes
    bank_push: Lanes
    """On the bank of the first layer that is in hand."""
    value_pushes: Array[float] = array(MAX_PLAYERS)
    seat: int
    chosen: int
    judged: bool
    """What came of it is known, so it has pushes."""


class Stretch(Record):
    """The part of one game that lies in one batch."""

    steps: Link[Array[Step]]
    inputs: Link[Array[Input]]
    options: Link[Array[Option]]
    later: Array[Lanes] = array(MAX_PLAYERS)
    """For each seat, the sum of the pushes on a bank of the first layer."""


class Gradient(Record):
    """The direction in which the weights should move. One bit of `touched` marks each row that is not zero."""

    rows: Link[Array[Lanes]]
    touched: Link[Array[I32]]


def add_to(gradient: Gradient, row: int, vector: Vector) -> None:
    store(gradient.rows[row], load(gradient.rows[row]) + vector)
    gradient.touched[row >> 4] |= 1 << (row & ROWS_IN_A_WORD - 1)


def backpropagate(weights: Array[Lanes], gradient: Gradient, stretch: Stretch, taken: int, players: int) -> None:
    steps = stretch.steps
    for index in range(taken - 1, -1, -1):
        if steps[index].judged:
            push_heads(gradient, stretch.options, steps[index], players)
    for index in range(taken - 1, -1, -1):
        if steps[index].judged:
            push_top(weights, gradient, stretch.options, steps[index], players)
    for bank in range(BANKS):
        for index in range(taken - 1, -1, -1):
            if steps[index].judged:
                push_second_layer(weights, gradient, steps[index], bank)
        for seat in range(players):
            store(stretch.later[seat], zeros())
        for index in range(taken - 1, -1, -1):
            if steps[index].judged:
                push_first_layer(gradient, stretch, steps[index], bank)


def push_heads(gradient: Gradient, options: Array[Option], step: Step, players: int) -> None:
    """The rows of the values, and of the actions' features."""
    top = step.p.layers.top
    for place in range(players):
        add_to(gradient, VALUE_HEADS + place, load(top) * step.value_pushes[place])
    for index in range(step.p.first_option, step.p.end_option):
        option = options[index]
        if abs(option.push) > NEGLIGIBLE:
            each = load(top) * option.push
            for action_feature in range(option.action_features):
                add_to(gradient, option.rows[action_feature], each)


def push_top(weights: Array[Lanes], gradient: Gradient, options: Array[Option], step: Step, players: int) -> None:
    push = zeros()
    for place in range(players):
        push += load(weights[VALUE_HEADS + place]) * step.value_pushes[place]
    for index in range(step.p.first_option, step.p.end_option):
        if abs(options[index].push) > NEGLIGIBLE:
            push += embedding(weights, 0, options[index]) * options[index].push
    push = where_positive(load(step.p.layers.top), push, push * LEAK)
    store(step.top_push, push)
    add_to(gradient, SECOND_BIAS, push)


def push_second_layer(weights: Array[Lanes], gradient: Gradient, step: Step, bank: int) -> None:
    push, hidden = load(step.top_push), step.p.layers.hidden[bank]
    store(step.bank_push, zeros())
    for unit in members(positive_lanes(load(hidden))):
        row = SECOND_LAYER + bank * LANES + unit
        step.bank_push.values[unit] = lane_sum(load(weights[row]) * push)
        add_to(gradient, row, push * hidden.values[unit])


def push_first_layer(gradient: Gradient, stretch: Stretch, step: Step, bank: int) -> None:
    """An input stays in the first layer's sum, so it also gets the pushes of the seat's later decisions."""
    push, inputs = load(step.bank_push) + load(stretch.later[step.seat]), stretch.inputs
    store(stretch.later[step.seat], push)
    for index in range(step.p.first_input, step.p.end_input):
        add_to(gradient, inputs[index].row + bank, push * inputs[index].size)
