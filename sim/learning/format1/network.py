"""The network: a sparse sum of input rows into 128 rectified units, then 64, then values and a logit for each action.

Every weight lies in one table of 64-lane rows, so the optimiser and the .bot file need to know nothing of layers.
"""

from typing import Final

from sim.backends.vectors import LANES, Lanes, Vector, lane_sum, load, positive_lanes, store, where_positive
from sim.contract.primitives import members
from sim.contract.records import I16, MAX_PLAYERS, Array, Record, array
from sim.learning.network import Input, exp

BANKS: Final = 2
"""The first layer is this many vectors wide, so each input has as many rows."""
MOST_ACTION_FEATURES: Final = 10
"""An action is a sum of rows, its features: one for its kind, one for each detail, and so on."""
LEAK: Final = 0.05

# The table, in order.
ACTION_FEATURE_ROWS: Final = 4096
SECOND_LAYER: Final = ACTION_FEATURE_ROWS
SECOND_BIAS: Final = SECOND_LAYER + BANKS * LANES
VALUE_HEADS: Final = SECOND_BIAS + 1
FIRST_LAYER: Final = VALUE_HEADS + MAX_PLAYERS


class Option(Record):
    """One legal action."""

    logit: float
    prior: float
    """Its odds before any training."""
    chance: float
    rank: I16
    action_features: I16
    rows: Array[I16] = array(MOST_ACTION_FEATURES)


class Layers(Record):
    hidden: Array[Lanes] = array(BANKS)
    """Before it is rectified."""
    top: Lanes


class Pass(Record):
    layers: Layers
    values: Array[float] = array(MAX_PLAYERS)
    """Each seat's share of the win, counted round the table from the seat to move."""


def forward(weights: Array[Lanes], inputs: Array[Input], count: int, layers: Layers) -> None:
    """Add the inputs to the first layer, and work out the second."""
    top = load(weights[SECOND_BIAS])
    for bank in range(BANKS):
        hidden = load(layers.hidden[bank])
        for index in range(count):
            hidden += load(weights[inputs[index].row + bank]) * inputs[index].size
        store(layers.hidden[bank], hidden)
        for unit in members(positive_lanes(hidden)):
            top += load(weights[SECOND_LAYER + bank * LANES + unit]) * layers.hidden[bank].values[unit]
    store(layers.top, where_positive(top, top, top * LEAK))


def judge(weights: Array[Lanes], p: Pass, players: int) -> None:
    """Fill in the values. A network of zeros gives each seat a fair share."""
    for place in range(players):
        odds_against = max(players - 1, 1) * exp(-lane_sum(load(p.layers.top) * load(weights[VALUE_HEADS + place])))
        p.values[place] = 1 / (1 + odds_against)


def embedding(weights: Array[Lanes], option: Option) -> Vector:
    total = load(weights[option.rows[0]])
    for action_feature in range(1, option.action_features):
        total += load(weights[option.rows[action_feature]])
    return total


def logit(weights: Array[Lanes], layers: Layers, option: Option) -> float:
    return lane_sum(load(layers.top) * embedding(weights, option))
