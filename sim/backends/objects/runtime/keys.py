"""The word by which a dict or a set knows a key, and the search for that word. Equal keys have equal words.

A number, a text or None is its own word. So is a constant that equals only itself, such as an enum's member. A few
small numbers in a tuple, as a place on a board is, are packed into one. Any other key has a hash, which it may share.
"""

from typing import Final

from sim.backends.objects.assembly.markers import below, inline, is_likely, lowest_bit, shift_down
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.memory import Heap, ascend, descend
from sim.backends.objects.runtime.numbers import order_numbers, real_of, truncated
from sim.backends.objects.runtime.tags import (
    acts_as_set,
    class_of,
    compared,
    compared_of,
    fields,
    has_own_equality,
    is_object,
    is_view,
    kind,
    plain,
    variety,
)
from sim.backends.objects.words import (
    BOUND,
    BY_VALUE,
    CONSTANT,
    FLOAT,
    FROZEN,
    KIND,
    MISSING,
    NAMED,
    OWN_HASH,
    RANGE,
    RECORD,
    SET,
    TUPLE,
    VARIETY,
    Word,
)
from sim.contract.primitives import GAMMA
from sim.contract.records import I32, Array

PACKED, HASHED = 3, 7
"""The lowest bits of such words."""
ANY_KEY: Final = HASHED
"""The word of a key that only its own methods can tell from others."""
MOST_PACKED, PART_BITS = 3, 19


@inline
def known_word(key: Word) -> int:
    """Or MISSING, if it must be worked out."""
    if key & 1 == 0:
        return int(key)
    return int(key.key_word if is_object(key) and key.header & CONSTANT else MISSING)


@inline
def key_word(h: Heap, key: Word) -> int:
    word = known_word(key)
    return word if is_likely(word != MISSING) else new_word(h, key)


def new_word(h: Heap, key: Word) -> int:
    x = key if is_likely(h.tracer == 0) else compared(h, key)
    word = tuple_word(h, x) if kind(x) == TUPLE else other_word(h, plain(x))
    if is_object(key) and below(key - h.first_constant, h.constant_bytes):
        key.key_word = word
    return word


@inline
def tuple_word(h: Heap, key: Word) -> int:
    total, packed, too_wide = 0, 1, (key.count > MOST_PACKED) | (variety(key) == RANGE)
    descend(h)
    for at in range(key.count):
        part = key_word(h, key.cells[at])
        shifted = part + (2 << PART_BITS)
        total, packed = (total ^ part) * GAMMA + 1, packed << PART_BITS | shifted >> 2
        too_wide |= shifted & ~((1 << PART_BITS) - 1 << 2)
    ascend(h)
    return total | HASHED if too_wide else packed << 4 | PACKED


def other_word(h: Heap, key: Word) -> int:
    """A record that can change is known only by its class."""
    sort, total = kind(key), 0
    if sort == 0 or has_own_equality(key):
        return ANY_KEY if sort else int(key)
    if sort == FLOAT and abs(real_of(h, key)) < 1e70:
        rounded = truncated(h, real_of(h, key))
        return key_word(h, rounded) if order_numbers(h, rounded, key) == 0 else digest(h, key) | HASHED
    if sort >= FLOAT:
        return digest(h, key) | HASHED
    if sort == RECORD and not key.header & BY_VALUE and not acts_as_set(key):
        return int(key) if key.header & CONSTANT and variety(key) != BOUND else class_of(key) << 3 | HASHED
    if key.header & (KIND | VARIETY) == RECORD | OWN_HASH:
        return ANY_KEY
    if not key.header & FROZEN or is_view(key):
        raise TypeError("a list, a dict, a set or a dataclass that is not frozen cannot be a key")
    cells = fields(key) if sort == RECORD else key.cells
    descend(h)
    for at in range(key.count if sort != RECORD else 1 if variety(key) == NAMED else compared_of(key)):
        total = total + mix(0, key_word(h, cells[at])) if sort == SET else mix(total, key_word(h, cells[at]))
    ascend(h)
    return total | HASHED


@inline
def words_of(table: Word) -> Word:
    return table.cells + 16 * table.room


@inline
def slots_of_table(table: Word) -> Array[I32]:
    """Twice as many as there is room for keys. Each has 0, or one more than a key's place."""
    return table.cells + 24 * table.room  # type: ignore[no-any-return]


@inline
def first_slot(table: Word, word: int) -> int:
    return int(shift_down(word * GAMMA, 63 - lowest_bit(table.room)))


@inline
def place_of_word(table: Word, word: int) -> int:
    """That of a key which has it, or -1."""
    slots, words, slot = slots_of_table(table), words_of(table), first_slot(table, word)
    while slots[slot] and words[slots[slot] - 1] != word:
        slot = slot + 1 & 2 * table.room - 1
    return slots[slot] - 1


@inline
def index_word(table: Word, place: int) -> None:
    slots, slot = slots_of_table(table), first_slot(table, words_of(table)[place])
    while slots[slot]:
        slot = slot + 1 & 2 * table.room - 1
    slots[slot] = place + 1
