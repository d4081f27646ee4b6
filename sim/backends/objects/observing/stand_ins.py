"""A field's value with a row in the place of each card that is only a name or a number; see `lookup_rows`."""

from typing import Final

from sim.backends.objects.assembly.markers import inline
from sim.backends.objects.runtime.comparing import find
from sim.backends.objects.runtime.lists import copy_of
from sim.backends.objects.runtime.memory import Heap, class_of, is_container, is_text, kind, values_of
from sim.backends.objects.runtime.tables import duplicate
from sim.backends.objects.words import CONSTANT, DICT, NONE, RECORD, SET, TUPLE, Word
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
    if place < 0 and is_text(x):
        own = entry_for(h, lookups, NONE)
        place = find(h, own.cells[0], x) if own else -1
    return values_of(own.cells[0])[place] if place >= 0 else x


@inline
def looked_up(h: Heap, lookups: Word, field: Word, x: Word, use: int) -> Word:
    return with_rows(h, lookups, entry_for(h, lookups, field), x, use, 0) if lookups else x


def with_rows(h: Heap, lookups: Word, own: Word, x: Word, use: int, depth: int) -> Word:
    """Only a container that has such a card is copied."""
    if not is_container(x):
        return row_for(h, lookups, own, x)
    if x.header & CONSTANT or class_of(x) or depth > DEEPEST or not x.count:
        return x
    if kind(x) < TUPLE and kind(x.cells[0]) == RECORD:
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
