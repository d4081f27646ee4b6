"""Which row of the weights each input has. An input is known by a key, the 64-bit hash of its name.

A key gets a row when a training has met it twice in a short while. A key without a row has no effect.
"""

from typing import Final

from sim.backends.observation import joined
from sim.contract.primitives import stride
from sim.contract.records import Array, Link, Record

OF_STATE, OF_PART, OF_NAME, OF_GATE = range(4)
"""A key's sort, in its lowest bits. It sets the spread of the row's first weights."""
ROW_BITS: Final = 17
MOST_ROWS: Final = 1 << ROW_BITS
MOST_MISSES: Final = 1 << 13


class Vocabulary(Record):
    slots: Link[Array[int]]
    """A hash table. A slot has a key's high bits, and its row in the low ones."""
    mask: int


class Misses(Record):
    """The keys that had no row."""

    keys: Link[Array[int]]
    count: int
    room: int
    """0 outside a training."""


def key_for(path: int, word: int, sort: int) -> int:
    return joined(stride(path, sort), word) & ~3 | sort


def slot_for(vocabulary: Vocabulary, key: int) -> int:
    """Its own, or the empty one for it."""
    at = key >> ROW_BITS & vocabulary.mask
    while (vocabulary.slots[at] ^ key) >> ROW_BITS and vocabulary.slots[at]:
        at = at + 1 & vocabulary.mask
    return at


def row_for(vocabulary: Vocabulary, key: int) -> int:
    """Or 0. Nearly every key is in one of two slots, and a branch between those would be a guess."""
    at = key >> ROW_BITS & vocabulary.mask
    first, second = vocabulary.slots[at] ^ key, vocabulary.slots[at + 1 & vocabulary.mask] ^ key
    found = first ^ (first ^ second) & -int(second >> ROW_BITS == 0)
    if found >> ROW_BITS:
        found = vocabulary.slots[slot_for(vocabulary, key)] ^ key
    return (found ^ key) & MOST_ROWS - 1


def note_miss(misses: Misses, key: int) -> None:
    if misses.count < misses.room:
        misses.keys[misses.count] = key
        misses.count += 1
