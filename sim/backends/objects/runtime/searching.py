"""The search for an item in a list or a tuple."""

from typing import Final

from sim.backends.objects.assembly.markers import (
    apart,
    equal_of_eight,
    inline,
    lowest_bit,
    odd_of_eight,
    outside_of_eight,
)
from sim.backends.objects.runtime.comparing import same
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.tags import compared_of, fields, is_object, is_unique, kind, size_of, variety
from sim.backends.objects.words import (
    BY_VALUE,
    CONSTANT,
    NAMED,
    PURE,
    RECORD,
    Word,
)

AT_ONCE: Final = 56
"""The items that are compared before it stops for a match. A wrong guess at where it will stop costs more than that."""


@inline
def search(h: Heap, items: Word, item: Word) -> int:
    """A few numbers and texts are compared at once, with no branch that depends on them. So are a few cards."""
    cells, within = items.cells, (1 << (items.count & 15)) - 1
    if items.count == 0:
        return -1
    if item & 1:
        is_plain = is_unique(item) and not outside_of_eight(cells, h.first_constant, h.constant_bytes) & within
    else:
        is_plain = not odd_of_eight(cells) & within
    if items.count > 8 or not is_plain:
        return search_from(h, items, item, 0)
    found = equal_of_eight(cells, item) & within
    return int(lowest_bit(found) | -(found == 0))


def search_from(h: Heap, items: Word, item: Word, start: int) -> int:
    if item & 1 and not is_unique(item):
        return search_by_value(h, items, item, start)
    for first in range(start, items.count, AT_ONCE):
        cells, count, found, doubtful = items.cells + 8 * first, min(items.count - first, AT_ONCE), 0, 0
        for at in range(0, count, 8):
            some = cells + 8 * at
            found |= equal_of_eight(some, item) << at
            doubtful |= (
                outside_of_eight(some, h.first_constant, h.constant_bytes) if item & 1 else odd_of_eight(some)
            ) << at
        if doubtful & (1 << count) - 1:
            return search_by_value(h, items, item, first)
        if found & (1 << count) - 1 or count < AT_ONCE:
            return int(first + lowest_bit(found) | -(found & (1 << count) - 1 == 0))
    return -1


@apart
def search_by_value(h: Heap, items: Word, item: Word, start: int) -> int:
    """Most cards are told from the one that is sought by a single number or text."""
    cells, field = items.cells, telling_field(item) if not h.tracer else -1
    if field < 0:
        for at in range(start, items.count):
            if same(h, cells[at], item):
                return at
        return -1
    header, sought = item.header | CONSTANT | PURE, fields(item)[field]
    for at in range(start, items.count):
        x = cells[at]
        is_alike = is_object(x) and x.header | CONSTANT | PURE == header
        if not (is_alike and fields(x)[field] != sought and fields(x)[field] & 1 == 0) and same(h, x, item):
            return at
    return -1


@inline
def telling_field(x: Word) -> int:
    """The place of one with a number or a text, in which two records of its class must agree to be equal; or -1."""
    if kind(x) != RECORD or (variety(x) and variety(x) != NAMED):
        return -1
    for at in range(compared_of(x) if x.header & BY_VALUE else size_of(x)):
        if fields(x)[at] & 1 == 0:
            return at
    return -1


def occurrences(h: Heap, items: Word, item: Word) -> int:
    found = 0
    for at in range(items.count):
        found += same(h, items.cells[at], item)
    return found
