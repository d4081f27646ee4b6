"""The letters of each text. A text's word is only a hash, so they are kept in a table beside the heap."""

from typing import Final

from sim.backends.objects.assembly.markers import inline, move_bytes, rare, shift_down, zero_bytes
from sim.backends.objects.runtime.copying import collect
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.numbers import index_of
from sim.backends.objects.runtime.tags import is_text, plain
from sim.backends.objects.words import (
    CONSTANT,
    FROZEN,
    LAST_ASCII,
    LETTER_MIXER,
    PREFIX_LETTERS,
    PREFIX_SHIFT,
    TEXT_HASH,
    TUPLE,
    TUPLE_HEAD,
    VISITING,
    Word,
)
from sim.contract.primitives import GAMMA

TEXT_BITS: Final = 16
TEXT_SLOTS: Final = 1 << TEXT_BITS
"""Each has two words: a text, and a tuple of its letters' numbers."""
LETTER_BYTES: Final = 16 << 20
TEXTS_BETWEEN: Final = 4096
"""New ones, before those that are no longer used are forgotten."""


def slot_of(h: Heap, text: Word) -> Word:
    """Its place in the table, or the empty one for it."""
    slots: Word = h.texts
    at = shift_down(text * GAMMA, 64 - TEXT_BITS)
    while slots[2 * at] != 0 and slots[2 * at] != text:
        at = at + 1 & TEXT_SLOTS - 1
    return slots + 16 * at


def letters_of(h: Heap, text: Word) -> Word:
    if not is_text(plain(text)):
        raise TypeError("text is needed here")
    return slot_of(h, plain(text))[1]


def text_of(h: Heap, letters: Word) -> Word:
    return text_from(h, letters.cells, letters.count)


def text_from(h: Heap, letters: Word, count: int) -> Word:
    prefix = mixed = 0
    for at in range(min(count, PREFIX_LETTERS)):
        prefix |= min(letters[at] >> 2, LAST_ASCII) << 7 * (PREFIX_LETTERS - 1 - at)
        if letters[at] >> 2 >= LAST_ASCII:
            break
    for at in range(count):
        mixed = ((mixed ^ index_of(h, letters[at])) + 1) * LETTER_MIXER & TEXT_HASH
        mixed ^= mixed >> 23
    text = prefix << PREFIX_SHIFT | mixed << 3 | 2
    slot = slot_of(h, text)
    if slot[0] == 0:
        slot[1] = keep(h, letters, count)
        slot[0] = slot[1].digest = text
    elif order_letters(slot[1].cells, slot[1].count, letters, count) != 0:
        raise OverflowError("two of the game's texts have the same hash; reword one of them")
    return text


def keep(h: Heap, letters: Word, count: int) -> Word:
    size = 8 * (1 + TUPLE_HEAD + count)
    if 4 * h.text_count > 3 * TEXT_SLOTS or h.letters + size > h.letters_end:
        raise MemoryError("the game holds too many different texts; keep tuples in its state, and word them in `show`")
    kept: Word = h.letters + 9
    kept.header, kept.count, kept.cells = TUPLE | FROZEN | CONSTANT, count, kept - 1 + 8 * TUPLE_HEAD
    move_bytes(kept.cells, letters, 8 * count)
    h.letters, h.text_count = h.letters + size, h.text_count + 1
    if h.text_count > h.texts_due:
        h.due = 0
    return kept


@inline
def tidy(h: Heap) -> None:
    """Objects may move, so no word may be held across this but in `h.roots`."""
    if h.top > h.due:
        collect_all(h)


@rare
def collect_all(h: Heap) -> None:
    collect(h)
    if h.text_count > h.texts_due:
        forget_texts(h)


def forget_texts(h: Heap) -> None:
    """Keep those of the image, and those that any word in the heap may be."""
    heap: Word = h.start
    for at in range((h.top - h.start) >> 3):
        if is_text(heap[at]) and slot_of(h, heap[at])[0]:
            slot_of(h, heap[at])[1].header |= VISITING
    zero_bytes(h.texts, 16 * TEXT_SLOTS)
    old: Word = h.first_letters + 9
    end, h.letters, h.text_count = h.letters, h.first_letters, 0
    while old < end:
        size = 8 * (1 + TUPLE_HEAD + old.count)
        if old < h.lasting_letters or old.header & VISITING:
            move_bytes(h.letters, old - 9, size)
            kept: Word = h.letters + 9
            kept.header, kept.cells = kept.header & ~VISITING, kept - 1 + 8 * TUPLE_HEAD
            slot = slot_of(h, kept.digest)
            slot[0], slot[1], h.letters, h.text_count = kept.digest, kept, h.letters + size, h.text_count + 1
        old += size
    h.texts_due = h.text_count + TEXTS_BETWEEN


def order_letters(a: Word, count: int, b: Word, other_count: int) -> int:
    for at in range(min(count, other_count)):
        if a[at] != b[at]:
            return -1 if a[at] < b[at] else 1
    return (count > other_count) - (count < other_count)


def order_texts(h: Heap, a: Word, b: Word) -> int:
    if a == b or (a ^ b) >> PREFIX_SHIFT:
        return int((a > b) - (a < b))
    first, second = letters_of(h, a), letters_of(h, b)
    return order_letters(first.cells, first.count, second.cells, second.count)


def position_of(h: Heap, text: Word, part: Word, start: Word = 0) -> Word:
    """Where `part` first stands in the text, or -1."""
    within, sought = letters_of(h, text), letters_of(h, part)
    first = index_of(h, start)
    for at in range(first if first >= 0 else max(first + within.count, 0), within.count - sought.count + 1):
        if order_letters(within.cells + 8 * at, sought.count, sought.cells, sought.count) == 0:
            return at << 2
    return -4
