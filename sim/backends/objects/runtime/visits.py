"""Walks over all that an object holds, which must end though objects hold each other, as a map's places do."""

from typing import Final

from sim.backends.objects.assembly.markers import inline, rare
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.words import VISITING, Word

MOST_VISITS: Final = 8192
DEEPEST_VISIT: Final = 2000
"""What lies deeper is left out, so that the stack cannot overflow."""


@inline
def begin_walk(h: Heap) -> None:
    h.visits, h.trail = MOST_VISITS, h.spare


@inline
def begin_visit(h: Heap, x: Word) -> bool:
    if x.header & VISITING or h.depth > DEEPEST_VISIT:
        return False
    x.header |= VISITING
    h.depth += 1
    return True


@inline
def end_visit(h: Heap, x: Word) -> None:
    """An object is visited once for each path to it, and a map has more paths than could ever be counted.

    So once a walk's visits are used up, each object is visited at most once more.
    """
    h.depth -= 1
    if h.visits == 1:
        keep_mark(h, x)
    else:
        x.header &= ~VISITING
        h.visits -= h.visits > 0


@rare
def keep_mark(h: Heap, x: Word) -> None:
    trail: Word = h.trail
    trail[0], h.trail = x, trail + 8


@inline
def end_walk(h: Heap) -> None:
    trail: Word = h.spare
    for at in range((h.trail - h.spare) >> 3):
        trail[at].header &= ~VISITING
    h.visits = 0
