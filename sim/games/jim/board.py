"""The geometry of the board.

Circles are numbered clockwise, ring by ring from the outside, and a set of circles is one bit for each:

    outer   0  1  2 | 3  4  5 | ...
    middle   15 16  |  17 18  | ...
    inner     25    |   26    | ...
"""

from dataclasses import dataclass
from functools import lru_cache

OUTER, MIDDLE, INNER = RINGS = range(3)
MAX_REALITIES = 6
MAX_CIRCLES = 60


@dataclass(frozen=True)
class Circle:
    ring: int
    reality: int
    place: int
    """Counted round the whole ring."""


@dataclass(frozen=True, eq=False)
class Board:
    circles: tuple[Circle, ...]
    touching: tuple[tuple[int, ...], ...]

    @lru_cache(maxsize=1024)  # noqa: B019  (boards are few, and cached themselves)
    def mask(self, rings: tuple[int, ...], realities: int = -1) -> int:
        """The circles in these rings, and in the realities whose bits are set."""
        return sum(
            1 << number
            for number, circle in enumerate(self.circles)
            if circle.ring in rings and realities >> circle.reality & 1
        )


@lru_cache(maxsize=16)
def make_board(realities: int, widths: tuple[int, int, int]) -> Board:
    """`widths` is the number of circles that one reality has in each ring."""
    circles = [
        Circle(ring, place // width, place) for ring, width in enumerate(widths) for place in range(width * realities)
    ]

    def touch(a: Circle, b: Circle) -> bool:
        if a.ring == b.ring:
            size = widths[a.ring] * realities
            return (a.place - b.place) % size in (1, size - 1)
        # A circle's arc runs from place / width to (place + 1) / width.
        wide_a, wide_b = widths[a.ring], widths[b.ring]
        overlap = a.place * wide_b < (b.place + 1) * wide_a and b.place * wide_a < (a.place + 1) * wide_b
        return abs(a.ring - b.ring) == 1 and overlap

    touching = tuple(tuple(number for number, b in enumerate(circles) if touch(a, b)) for a in circles)
    return Board(tuple(circles), touching)
