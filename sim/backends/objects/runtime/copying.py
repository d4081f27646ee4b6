"""Copies of states, and the collection of garbage.

Objects are taken one after another from one half of the heap. Between two calls of an author's code, once enough have
piled up, those that a state still reaches are copied to the other half (a semispace collector).
"""

from typing import Final

from sim.backends.objects.assembly.markers import (
    below,
    copy_eight,
    inline,
    lowest_bit,
    rare,
)
from sim.backends.objects.runtime.memory import DEEPEST, SLACK, TOO_FULL, Heap, table_size
from sim.backends.objects.runtime.tags import fields, is_object, objects_of_eight, size_of
from sim.backends.objects.words import (
    BIG,
    CONSTANT,
    DICT,
    FROZEN,
    KIND,
    LIST,
    LIST_HEAD,
    MOVED,
    PURE,
    RECORD,
    TUPLE,
    TUPLE_HEAD,
    Word,
)

NURSERY: Final = 128 << 10
"""Bytes that are used between two collections, at least. They stay in the processor's cache."""
EARLY_NURSERY: Final = 8 << 10


@inline
def is_shared(x: Word) -> bool:
    return not is_object(x) or x.header & (CONSTANT | PURE) != 0


@inline
def copied(h: Heap, x: Word, depth: int = 0) -> Word:
    if is_object(x) and not x.header & (CONSTANT | PURE if h.trail else CONSTANT):
        return x.header >> 8 if x.header & KIND == MOVED else copy_object(h, x, depth)
    return x


def copy_object(h: Heap, x: Word, depth: int) -> Word:
    """The original's header is replaced by the address of its copy, so that what was shared stays shared."""
    header, sort = x.header, x.header & KIND
    count = x.count if sort < RECORD else size_of(x) if sort == RECORD else 0
    cells = x.cells if sort < RECORD else fields(x)
    if h.trail:
        if header & FROZEN and all_shared(cells, count):
            x.header = header | PURE
            return x
    elif not below(x - h.spare, h.limit - h.start):
        return x
    head, room = 1, count if sort <= RECORD else 4 if sort == BIG else 1
    if sort == LIST:
        head, room = LIST_HEAD, min(x.room, count + SLACK)
    elif sort == TUPLE:
        head = TUPLE_HEAD
    elif sort <= DICT:
        head, room = LIST_HEAD, table_size(x.room)
    new: Word = h.top + 1
    h.top += 8 * (head + room)
    if h.top > h.limit:
        return x
    new.header, x.header, target = header, new << 8 | MOVED, new - 1 + 8 * head
    if h.trail:
        trail: Word = h.trail
        trail[0], h.trail = x, trail + 8
    for at in range(0, count if sort <= TUPLE else room, 8):
        copy_eight(target + 8 * at, cells + 8 * at)
    if sort < RECORD:
        new.count, new.cells = count, target
    if sort == LIST:
        new.room = room
    elif TUPLE < sort <= DICT:
        new.room = x.room
        copy_items(h, target + 8 * x.room, count if sort == DICT else 0, depth)
    copy_items(h, target, count, depth)
    return new


@inline
def copy_items(h: Heap, cells: Word, count: int, depth: int) -> None:
    """Replace each by its copy. Most are numbers, texts and constants, which are passed over eight at a time."""
    if depth > DEEPEST:
        defer(h, cells, count)
        return
    for first in range(0, count, 8):
        some = cells + 8 * first
        left = objects_of_eight(h, some, count - first)
        while left:
            some[lowest_bit(left)] = copied(h, some[lowest_bit(left)], depth + 1)
            left &= left - 1


@rare
def defer(h: Heap, cells: Word, count: int) -> None:
    """A long chain of objects would overflow the stack."""
    note: Word = h.top
    h.top += 24
    if h.top <= h.limit:
        note[0], note[1], note[2], h.deferred = cells, count, h.deferred, note


@rare
def copy_deferred(h: Heap) -> None:
    while h.deferred:
        note = h.deferred
        h.deferred = note[2]
        copy_items(h, note[0], note[1], 0)


def all_shared(cells: Word, count: int) -> bool:
    at = 0
    while at < count and is_shared(cells[at]):
        at += 1
    return at == count


@inline
def begin_copy(h: Heap) -> None:
    h.trail = h.spare


def end_copy(h: Heap) -> None:
    if h.deferred:
        copy_deferred(h)
    trail: Word = h.spare
    for at in range((h.trail - h.spare) >> 3):
        trail[at].header = (trail[at].header >> 8).header
    if h.top > h.limit:
        raise MemoryError(TOO_FULL)


def deep_copy(h: Heap, x: Word) -> Word:
    begin_copy(h)
    new = copied(h, x)
    end_copy(h)
    return new


@inline
def hasten(h: Heap) -> None:
    """Between games next to nothing is alive. Collecting early then is cheap, and keeps to the nearest cache."""
    if h.top > h.due - NURSERY + EARLY_NURSERY:
        h.due = h.start


def collect(h: Heap) -> None:
    """When a quarter of the heap is alive, what cached functions gave is forgotten."""
    room, h.made = h.limit - h.start, h.made + h.top - h.start
    h.start, h.spare, h.trail = h.spare, h.start, 0
    h.top, h.limit = h.start, h.start + room
    for at in range(h.roots_used):
        roots = h.roots[at]
        roots.value, roots.offered = copied(h, roots.value), copied(h, roots.offered)
        roots.codes, roots.memory = copied(h, roots.codes), copied(h, roots.memory)
        roots.next_memory, roots.samples = copied(h, roots.next_memory), copied(h, roots.samples)
    h.cache = copied(h, h.cache)
    if h.deferred:
        copy_deferred(h)
    alive = h.top - h.start
    h.made, h.due = h.made - alive, h.start + min(NURSERY + 4 * alive, room // 2)
    if alive > room // 4:
        h.cache = 0
        if h.is_reduced or alive > room:
            raise MemoryError(TOO_FULL)
