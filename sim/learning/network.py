"""The network: a sparse sum of input rows into 128 rectified units, then 64, then values and a logit for each action.

Every weight lies in one table of 64-lane rows, so the optimiser and the .bot file need to know nothing of layers.
"""

from typing import Final

from sim.compiler.vectors import F32, LANES, Lanes, Vector, lane_sum, load, positive_lanes, store, where_positive, zeros
from sim.contract.primitives import members
from sim.contract.records import I16, I32, MAX_PLAYERS, Array, Link, Record, array

BANKS: Final = 2
"""The first layer is this many vectors wide, so each input has as many rows."""
MOST_ASPECTS: Final = 10
"""An action is a sum of rows, its aspects: one for its kind, one for each detail, and so on."""
LEAK: Final = 0.05

# The table, in order.
ASPECT_ROWS: Final = 4096
SECOND_LAYER: Final = ASPECT_ROWS
SECOND_BIAS: Final = SECOND_LAYER + BANKS * LANES
VALUE_HEADS: Final = SECOND_BIAS + 1
FIRST_LAYER: Final = VALUE_HEADS + MAX_PLAYERS


class Input(Record):
    row: I32
    size: F32


class Option(Record):
    """One legal action."""

    logit: float
    drift: float
    """In training, how far its logit is above the magnet's."""
    prior: float
    """Its odds before any training."""
    chance: float
    rank: I16
    aspects: I16
    rows: Array[I16] = array(MOST_ASPECTS)


class Layers(Record):
    hidden: Array[Lanes] = array(BANKS)
    """Before it is rectified."""
    top: Lanes


class Pass(Record):
    """One pass through the network. Its inputs and options are runs within two long arrays."""

    layers: Layers
    values: Array[float] = array(MAX_PLAYERS)
    """Each seat's share of the win, counted round the table from the seat to move."""
    first_input: int
    end_input: int
    first_option: int
    end_option: int


class Gradient(Record):
    """The direction in which the weights should move. One bit of `touched` marks each row that is not zero."""

    rows: Link[Array[Lanes]]
    touched: Link[Array[I32]]


ROWS_IN_A_WORD: Final = 16


def exp(x: float) -> float:
    """By a Taylor series and repeated squaring, since the last bit of `math.exp` differs between machines."""
    small = min(max(x, -48.0), 48.0) * (1 / 256)
    power = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
    for _ in range(8):
        power *= power
    return power


def forward(weights: Array[Lanes], base: int, inputs: Array[Input], p: Pass, layers: Layers) -> None:
    """Add the pass's inputs to the first layer, and work out the second. `base` is the network's first row."""
    top = load(weights[base + SECOND_BIAS])
    for bank in range(BANKS):
        hidden = load(layers.hidden[bank])
        for index in range(p.first_input, p.end_input):
            hidden += load(weights[base + inputs[index].row + bank]) * inputs[index].size
        store(layers.hidden[bank], hidden)
        for unit in members(positive_lanes(hidden)):
            top += load(weights[base + SECOND_LAYER + bank * LANES + unit]) * layers.hidden[bank].values[unit]
    store(layers.top, where_positive(top, top, top * LEAK))


def judge(weights: Array[Lanes], base: int, p: Pass, players: int) -> None:
    """Fill in the values. A network of zeros gives each seat a fair share."""
    for place in range(players):
        odds_against = max(players - 1, 1) * exp(
            -lane_sum(load(p.layers.top) * load(weights[base + VALUE_HEADS + place]))
        )
        p.values[place] = 1 / (1 + odds_against)


def embedding(weights: Array[Lanes], base: int, option: Option) -> Vector:
    total = load(weights[base + option.rows[0]])
    for aspect in range(1, option.aspects):
        total += load(weights[base + option.rows[aspect]])
    return total


def logit(weights: Array[Lanes], base: int, layers: Layers, option: Option) -> float:
    return lane_sum(load(layers.top) * embedding(weights, base, option))


def add_to(gradient: Gradient, row: int, vector: Vector) -> None:
    store(gradient.rows[row], load(gradient.rows[row]) + vector)
    gradient.touched[row >> 4] |= 1 << (row & ROWS_IN_A_WORD - 1)


def push_value(weights: Array[Lanes], gradient: Gradient, p: Pass, place: int, push: float) -> Vector:
    """Backpropagate a push on one value's logit as far as the top layer, and return the push on that."""
    add_to(gradient, VALUE_HEADS + place, load(p.layers.top) * push)
    return load(weights[VALUE_HEADS + place]) * push


def push_option(weights: Array[Lanes], gradient: Gradient, p: Pass, option: Option, push: float) -> Vector:
    """The same for one action's logit."""
    each = load(p.layers.top) * push
    for aspect in range(option.aspects):
        add_to(gradient, option.rows[aspect], each)
    return embedding(weights, 0, option) * push


def push_layers(
    weights: Array[Lanes], gradient: Gradient, inputs: Array[Input], p: Pass, push: Vector, later: Layers
) -> None:
    """Backpropagate a push on the top layer through both layers.

    An input stays in the first layer's sum, so it also gets the pushes of the seat's `later` decisions.
    """
    scratch = later.top
    push = where_positive(load(p.layers.top), push, push * LEAK)
    add_to(gradient, SECOND_BIAS, push)
    for bank in range(BANKS):
        store(scratch, zeros())
        for unit in members(positive_lanes(load(p.layers.hidden[bank]))):
            row = SECOND_LAYER + bank * LANES + unit
            scratch.values[unit] = lane_sum(load(weights[row]) * push)
            add_to(gradient, row, push * p.layers.hidden[bank].values[unit])
        below = load(scratch) + load(later.hidden[bank])
        store(later.hidden[bank], below)
        for index in range(p.first_input, p.end_input):
            add_to(gradient, inputs[index].row + bank, below * inputs[index].size)
