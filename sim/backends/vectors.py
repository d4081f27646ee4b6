"""Vectors of 64 single-precision numbers, for the learned bot's network. This is not public.

Compiled code keeps a vector in SIMD registers, and these NumPy versions give the same bits. `+`, `-`, `*` and `/` work
lane by lane, with a vector or a number on the right. No operation is fused or reordered, so every processor rounds
alike, whatever the width of its registers.
"""

from typing import Annotated, Any, Final, cast

from sim.contract.records import Array, Record, array

LANES: Final = 64

F32 = Annotated[float, "f"]
Vector = Any


class Lanes(Record):
    """A vector's place in memory."""

    values: Array[F32] = array(LANES)


def _numpy() -> Any:
    """Imported late, since every start-up imports this module."""
    import numpy

    return numpy


def zeros() -> Vector:
    return _numpy().zeros(LANES, "f")


def load(source: Lanes) -> Vector:
    return _numpy().frombuffer(cast(Any, source)._bytes, "f").copy()


def store(target: Lanes, vector: Vector) -> None:
    cast(Any, target)._bytes[:] = vector.tobytes()


def where_positive(test: Vector, chosen: Vector, otherwise: Vector) -> Vector:
    return _numpy().where(test > 0, chosen, otherwise)


def positive_lanes(vector: Vector) -> int:
    """One bit for each lane that is above zero, but for the last lane, whose bit would be the sign."""
    return sum(1 << lane for lane in range(LANES - 1) if vector[lane] > 0)


def lane_sum(vector: Vector) -> float:
    """The halves are added until one lane is left."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])


VECTOR_PRIMITIVES: Final = (zeros, load, store, where_positive, positive_lanes, lane_sum)
