"""The step of a dense layer: its gradient, made nearly orthogonal (Muon: Jordan and others, 2024).

A few directions, such as that of the value, have most of a gradient. Here all the others move as far as they do.
"""

import math
from typing import Final

from sim.backends.vectors import LANES, Lanes, Vector, lane_sum, load, store, zeros
from sim.contract.records import Array, Record, array

PERIOD: Final = 8
"""The batches whose gradients make one step."""
ITERATIONS: Final = 4
LINEAR, CUBIC, QUINTIC = 3.4445, -4.775, 2.0315
"""Each Newton-Schulz iteration puts every singular value through this polynomial, which draws it toward 1."""


class Layer(Record):
    gradient: Array[Lanes] = array(LANES)
    """Since its last step."""
    gram: Array[Lanes] = array(LANES)
    factor: Array[Lanes] = array(LANES)


def product(row: Lanes, matrix: Array[Lanes]) -> Vector:
    total = zeros()
    for at in range(LANES):
        total += load(matrix[at]) * row.values[at]
    return total


def orthogonalise(layer: Layer) -> None:
    rows, gram, square = layer.gradient, layer.gram, 1e-6
    for row in rows:
        square += lane_sum(load(row) * load(row))
    for row in rows:
        store(row, load(row) * (1 / math.sqrt(square)))
    for _ in range(ITERATIONS):
        for lane in range(LANES):
            total = zeros()
            for row in rows:
                total += load(row) * row.values[lane]
            store(gram[lane], total)
        for lane in range(LANES):
            store(layer.factor[lane], load(gram[lane]) * CUBIC + product(gram[lane], gram) * QUINTIC)
        for row in rows:
            store(row, load(row) * LINEAR + product(row, layer.factor))


def step_layer(layer: Layer, weights: Array[Lanes], first_row: int, rate: float) -> None:
    """It moves about as far as RMSProp would in a period, at this rate, if the gradients were all noise."""
    orthogonalise(layer)
    for unit in range(LANES):
        row = weights[first_row + unit]
        store(row, load(row) + load(layer.gradient[unit]) * (rate * math.sqrt(PERIOD * LANES)))
        store(layer.gradient[unit], zeros())
