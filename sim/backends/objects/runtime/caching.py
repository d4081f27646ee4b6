"""`functools.cache`. What a function gave lasts from game to game, so no game may be able to tell that it does."""

from typing import Final

from sim.backends.objects.runtime.comparing import find, same
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.memory import Heap, ascend, descend, new_table, new_tuple
from sim.backends.objects.runtime.tables import put
from sim.backends.objects.runtime.tags import fields, is_object, kind, size_of, values_of
from sim.backends.objects.words import BY_VALUE, CONSTANT, DICT, FLOAT, FROZEN, MISSING, PURE, RECORD, RNG, TALLY, Word

NOT_NOW: Final = 1
"""Stands for the address of the counts while a cached function runs."""
CAN_CHANGE: Final = (
    "a cached function is given something that can change, so it could give an old answer;"
    " remove the cache, or give it numbers, text, tuples and frozen dataclasses"
)


def key_of(h: Heap, function: int, args: Word) -> Word:
    """Unlike equality, a digest tells 1 from 1.0 and True."""
    need_unchanging(h, args)
    return mix(digest(h, args), h.constants + function) << 2


def need_unchanging(h: Heap, x: Word) -> None:
    if x == RNG or x == TALLY:
        raise TypeError(CAN_CHANGE)
    if not is_object(x) or kind(x) >= FLOAT:
        return
    if x.header & CONSTANT and kind(x) == RECORD and x.header & (FROZEN | BY_VALUE) != BY_VALUE:
        return
    if not x.header & FROZEN:
        raise TypeError(CAN_CHANGE)
    cells = fields(x) if kind(x) == RECORD else x.cells
    descend(h)
    for at in range(size_of(x) if kind(x) == RECORD else x.count):
        need_unchanging(h, cells[at])
    ascend(h)


def recalled(h: Heap, key: Word, args: Word) -> Word:
    """Or MISSING."""
    place = find(h, h.cache, key) if h.cache else -1
    if place < 0 or not same(h, values_of(h.cache)[place].cells[0], args):
        return MISSING
    return values_of(h.cache)[place].cells[1]


def swap_counts(h: Heap, counts: int) -> int:
    before, h.counts = h.counts, counts
    return before


def remember(h: Heap, key: Word, args: Word, result: Word) -> None:
    seal(h, result)
    entry, h.cache = new_tuple(h, 2), h.cache if h.cache else new_table(h, DICT)
    entry.cells[0], entry.cells[1] = args, result
    put(h, h.cache, key, entry)


def seal(h: Heap, x: Word) -> None:
    if not is_object(x) or x.header & (CONSTANT | PURE):
        return
    x.header |= PURE
    cells = fields(x) if kind(x) == RECORD else x.cells
    descend(h)
    for at in range(size_of(x) if kind(x) == RECORD else x.count):
        seal(h, cells[at])
        if kind(x) == DICT:
            seal(h, values_of(x)[at])
    ascend(h)
