"""When to stop playing. Every look is at a number of deals that the deals before it fix, never the clock."""

import math
from typing import Final

FIRST_LOOK: Final = 256


def next_look(deals: int, half_width: float, wanted: float) -> int | None:
    """How many deals to have at the next look, or None once the interval is narrow enough.

    Stopping depends on the interval's width, not on where it lies, so its coverage holds. The floor of FIRST_LOOK
    keeps a lucky early run of equal results from passing for precision.
    """
    if deals < FIRST_LOOK:
        return FIRST_LOOK
    if half_width <= wanted:
        return None
    return math.ceil(deals * min(max(1.01 * (half_width / wanted) ** 2, 1.02), 8))


def doubling_looks(most: int) -> list[int]:
    """The looks of a sequential test, ending at `most` deals. Each is allowed an equal part of the error rate."""
    looks = [most]
    while looks[0] // 2 >= 2 * FIRST_LOOK:
        looks.insert(0, looks[0] // 2)
    return looks
