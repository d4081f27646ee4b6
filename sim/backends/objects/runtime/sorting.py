"""Stable sorts of a list's cells by their keys."""

from typing import Final

from sim.backends.objects.assembly.markers import as_bits, below, inline, move_bytes, shift_down
from sim.backends.objects.runtime.memory import Heap, allocate
from sim.backends.objects.runtime.numbers import is_short, short_real
from sim.backends.objects.runtime.ordering import sorts_before
from sim.backends.objects.runtime.tags import is_tuple, plain
from sim.backends.objects.words import Word

SHORT_RUN: Final = 12
MOST_COUNTED: Final = 48
MOST_PARTS: Final = 7


def sort_by(h: Heap, items: Word, keys: Word) -> None:
    if items.count < 2:
        return
    if items.count <= MOST_COUNTED and not h.tracer and not h.answer:
        ranks = allocate(h, 2 * items.count) - 1
        if pack_tuples(keys, ranks) if is_tuple(keys.cells[0]) else pack_numbers(keys, ranks):
            counting_sort(items.cells, ranks, items.count)
            return
    merge_sort(h, items.cells, keys.cells, items.count)


@inline
def pack_numbers(keys: Word, packed: Word) -> bool:
    """Write for each key a number that has its place in the order, if that can be done."""
    for at in range(keys.count):
        key = plain(keys.cells[at])
        if not is_short(key) or short_real(key) != short_real(key):
            return False
        bits = as_bits(short_real(key) + 0.0)
        packed[at] = bits ^ shift_down(bits >> 63, 1)
    return True


@inline
def pack_tuples(keys: Word, packed: Word) -> bool:
    """Likewise, for tuples of one length that hold small whole numbers."""
    parts = keys.cells[0].count
    if not 0 < parts <= MOST_PARTS:
        return False
    width = 62 // parts
    for at in range(keys.count):
        key, total = keys.cells[at], 0
        if not is_tuple(key) or key.count != parts:
            return False
        for part in range(parts):
            number = plain(key.cells[part])
            if number & 3 or not below((number >> 2) + (1 << width - 1), 1 << width):
                return False
            total = (total << width) + (number >> 2)
        packed[at] = total
    return True


@inline
def counting_sort(items: Word, ranks: Word, count: int) -> None:
    """Each item's place is the number of those that go before it. No branch depends on the keys."""
    held = ranks + 8 * count
    for at in range(count):
        held[at] = items[at]
    for at in range(count):
        place, rank = 0, ranks[at]
        for other in range(count):
            place += ranks[other] < rank + (other < at)
        items[place] = held[at]


def merge_sort(h: Heap, items: Word, keys: Word, count: int) -> None:
    if count <= SHORT_RUN:
        for end in range(1, count):
            item, key, at = items[end], keys[end], end
            while at > 0 and sorts_before(h, key, keys[at - 1]):
                items[at], keys[at] = items[at - 1], keys[at - 1]
                at -= 1
            items[at], keys[at] = item, key
        return
    half = count >> 1
    merge_sort(h, items, keys, half)
    merge_sort(h, items + 8 * half, keys + 8 * half, count - half)
    early_items, early_keys, early, late = allocate(h, half) - 1, allocate(h, half) - 1, 0, half
    move_bytes(early_items, items, 8 * half)
    move_bytes(early_keys, keys, 8 * half)
    while early < half:
        at = early + late - half
        if late < count and sorts_before(h, keys[late], early_keys[early]):
            items[at], keys[at], late = items[late], keys[late], late + 1
        else:
            items[at], keys[at], early = early_items[early], early_keys[early], early + 1
