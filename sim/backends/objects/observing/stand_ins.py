"""A field's value with one of `lookup_rows` in the place of each card that is a name, a number or a plain value."""

from typing import Final

from sim.backends.objects.assembly.markers import inline
from sim.backends.objects.runtime.comparing import find
from sim.backends.objects.runtime.lists import copy_of
from sim.backends.objects.runtime.memory import Heap, new_tuple
from sim.backends.objects.runtime.tables import duplicate
from sim.backends.objects.runtime.tags import (
    class_of,
    is_container,
    is_object,
    is_text,
    kind,
    part_count,
    parts_of,
    size_of,
    values_of,
)
from sim.backends.objects.words import CONSTANT, DICT, MEMBER, MISSING, NONE, RECORD, SET, STANDS_IN, TRUE, TUPLE, Word
from sim.backends.observation import word_for
from sim.backends.usage import BY_SEAT, DEEPEST, USE_BITS

NAME_KEY: Final = word_for("name")
SHORT: Final = 3
"""A tuple of up to so many items is a record, such as a seat with its card, and no pile."""


@inline
def entry_for(h: Heap, lookups: Word, field: Word) -> Word:
    """Or 0."""
    place = find(h, lookups, field)
    return values_of(lookups)[place] if place >= 0 else 0


def row_for(h: Heap, lookups: Word, own: Word, x: Word) -> Word:
    """`own` is the entry of the field that it lies in, or 0. Any other value is given back as it is."""
    place = find(h, own.cells[0], x) if own and (x & 3 == 0 or is_text(x)) else -1
    is_a_value = (
        (kind(x) == TUPLE or DICT <= kind(x) <= RECORD) and not x.header & (MEMBER | STANDS_IN) and part_count(x) > 0
    )
    if place < 0 and (is_text(x) or is_a_value):
        own = entry_for(h, lookups, TRUE if is_a_value else NONE)
        place = find(h, own.cells[0], key_of(h, x) if is_a_value else x) if own else -1
    return values_of(own.cells[0])[place] if place >= 0 else x


def key_of(h: Heap, x: Word) -> Word:
    """Its class or its first key, the number of its parts, and those of them that are numbers, texts or members."""
    key, parts, count = new_tuple(h, part_count(x) + 2), parts_of(x), 2
    key.cells[0], key.cells[1] = (
        x.cells[0] if kind(x) == DICT and is_text(x.cells[0]) else class_of(x) << 2,
        part_count(x) << 2,
    )
    for at in range(part_count(x)):
        part = parts[at]
        if (not is_object(part) and part != MISSING) or (
            kind(part) == RECORD and part.header & MEMBER and size_of(part)
        ):
            key.cells[count], count = part, count + 1
    key.count = count
    return key


@inline
def looked_up(h: Heap, lookups: Word, field: Word, x: Word, use: int) -> Word:
    return with_rows(h, lookups, entry_for(h, lookups, field), x, use, 0) if lookups else x


def with_rows(h: Heap, lookups: Word, own: Word, x: Word, use: int, depth: int) -> Word:
    """Only a container that has such a card is copied."""
    row = row_for(h, lookups, own, x)
    if row != x or not is_container(x) or x.header & CONSTANT or class_of(x) or depth > DEEPEST or not x.count:
        return row
    if kind(x) < TUPLE and kind(x.cells[0]) == RECORD and not entry_for(h, lookups, TRUE):
        return x
    new, is_short = x, kind(x) == TUPLE and x.count <= SHORT
    for at in range(x.count):
        item = x.cells[at]
        is_a_seat = kind(x) >= SET and use & BY_SEAT
        mine = 0 if is_a_seat or (is_short and own and item & 3 == 0 and not own.cells[1] >> 2 + at & 1) else own
        row = with_rows(h, lookups, mine, item, use >> USE_BITS, depth + 1)
        if row != item:
            new = copied(h, x) if new == x else new
            new.cells[at] = row
        if kind(x) == DICT and item != NAME_KEY:
            value = with_rows(h, lookups, own if row == item else 0, values_of(x)[at], use >> USE_BITS, depth + 1)
            if value != values_of(x)[at]:
                new = copied(h, x) if new == x else new
                values_of(new)[at] = value
    return new


def copied(h: Heap, x: Word) -> Word:
    new = duplicate(h, x, x.header) if kind(x) >= SET else copy_of(h, x)
    new.header = x.header
    return new
