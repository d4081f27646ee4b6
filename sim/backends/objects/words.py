"""Every value is one word of 64 bits, whose lowest bits say what it is.

    …n 00    the whole number n, of 62 bits
    …  01    an object, at that address less 1
    … 010    text, as a hash; see `text_word`
    … 110    None, and the stand-ins for `rng` and `tally`
    …  11    False, True, and the mark of a missing value

An object begins with a header: its kind, its flags, a record's number of fields, and the number of its class.

    list     header  count  cells  room            `cells` points to its items, which at first follow it
    tuple    header  count  cells
    table    header  count  cells  room            a dict or a set: `room` keys, their values, their words, an index
    record   header  fields…
    float    header  bits
    big      header  four words                    a whole number beyond 62 bits
    view     header  dict                          a record of no class: the dict's keys, values or items
    walk     0  0  cells  table  items  size  view    a loop over anything but a list; see `other_walk`

A constant also has two words before its header, where its word as a key and its digest are kept.
"""

from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:
    Word = Any
else:
    Word = int

SMALL: Final = 1 << 61
"""Whole numbers from minus this up to this fit in a word."""
BIG_BITS: Final = 250

FALSE, NONE, TRUE, MISSING, RNG, TALLY = 3, 6, 7, 11, 14, 22

OFFSETS: Final = {
    "is_compared": -40, "original": -32, "token": -24, "key_word": -16, "digest": -8, "header": 0, "class_number": 4,
    "count": 8, "bits": 8, "cells": 16, "room": 24, "table": 24, "items": 32, "size": 40, "view": 48,
}  # fmt: skip
LIST_HEAD, TUPLE_HEAD = 4, 3
"""In words. A table's is as a list's."""

KIND: Final = 15
LIST, TUPLE, SET, DICT, RECORD, FLOAT, BIG, MOVED = 1, 3, 4, 6, 8, 10, 12, 14
"""Only a sequence's is odd, and only a container's is under 8. So either is told by one bit."""

CONSTANT: Final = 1 << 4
"""It belongs to the rules or to the top of a file, so it is never changed, copied or moved."""
FROZEN: Final = 1 << 5
PURE: Final = 1 << 6
"""Neither it nor anything that it holds can change, so copies of a state can share it.

Unless it is also FROZEN or CONSTANT, it is part of what a cached function gave.
"""
UNIQUE: Final = CONSTANT | PURE
"""A record or a tuple with both equals no other constant. So among constants, its address is enough to find it."""
BY_VALUE: Final = 1 << 7
"""A record that equals another of its class with equal fields."""
ORDERED: Final = 1 << 8
STANDS_IN: Final = 1 << 9
"""A member of an IntEnum or a StrEnum, which acts as the value in its first field."""
VISITING: Final = 1 << 10
"""Set while a walk is inside it, so that a circle of references ends."""
MEMBER: Final = 1 << 11
"""Of an enum; or a function or a class. There is only one of it."""

VARIETY: Final = 15 << 12
MOVES, DEQUE, RANGE = 1 << 12, 2 << 12, 12 << 12
"""Two varieties of list, and one of tuple. Only a deque's has its second bit set."""
COUNTER, OF_INTS, OF_FLOATS, OF_LISTS, OF_SETS, OF_DICTS = (n << 12 for n in range(4, 10))
"""A Counter, and each defaultdict."""
IN_ORDER, OF_OWN = 2 << 12, 10 << 12
"""An OrderedDict; and a defaultdict with another factory, whose number is where a record's size would be."""
OWN_EQUALITY: Final = 2 << 12
"""A record whose class has an `__eq__`. All such have one hash, so that their `__hash__` is never needed."""
OWN_HASH: Final = 4 << 12
"""Likewise, a dataclass that is compared by its fields, and has only its own `__hash__`."""
EQUALITY, ORDER, DEFAULT = range(3)
"""What the runtime can ask of `protocols.answer`."""
KEYS, VALUES, ITEMS, VIEW = 3 << 12, 13 << 12, 15 << 12, 1 << 12
"""The views of a dict, and the bit that no other record has."""
UNNAMED: Final = 14 << 12
"""A combination of flags that is no member. There can be several of it."""
BOUND: Final = 12 << 12
"""A method with its object. It equals any other of the same name and the very same object."""
CLOSURE: Final = 6 << 12
NAMED: Final = 10 << 12
"""A sheet's row. Its digest is that of its first field, its key, so bots know it when its numbers have changed."""

SIZE_SHIFT: Final = 16
COMPARED_SHIFT: Final = 24
"""How many of a record's fields, from the first on, count when it is compared."""
MOST_FIELDS: Final = 255
CLASS_SHIFT: Final = 32

RESUMABLE: Final = 2
"""The number of the class of generators. Any other class's is hashed from its name."""
RESUME, AT, SAVED = range(3)
GENERATOR, OPTIONS, IS_SECRET = range(3)
"""The fields of a generator, and of a story; see `generators`."""
PREFIX_SHIFT: Final = 49
PREFIX_LETTERS: Final = 2
LAST_ASCII: Final = 127
LETTER_MIXER: Final = 0x1E37_79B9_7F4B
TEXT_HASH: Final = (1 << PREFIX_SHIFT - 3) - 1


def text_word(text: str) -> int:
    """Its first letters, which settle most comparisons, above a hash of them all. The runtime's `text_of` agrees."""
    prefix = mixed = 0
    for place, letter in enumerate(map(ord, text[:PREFIX_LETTERS])):
        prefix |= min(letter, LAST_ASCII) << 7 * (PREFIX_LETTERS - 1 - place)
        if letter >= LAST_ASCII:
            break
    for letter in map(ord, text):
        mixed = ((mixed ^ letter) + 1) * LETTER_MIXER & TEXT_HASH
        mixed ^= mixed >> 23
    return prefix << PREFIX_SHIFT | mixed << 3 | 2


class Missing:
    """The type of the one value that is written as MISSING."""


ABSENT: Final[Any] = Missing()

UNSEEN: Final = "?"
"""What a secret looks like in a view."""
UNSEEN_WORD: Final = text_word(UNSEEN)
EMPTY_TEXT: Final = text_word("")


def immediate(value: Any) -> int | None:
    """The word of a value that needs no object."""
    if value is None or value is ABSENT:
        return NONE if value is None else MISSING
    if type(value) is bool:
        return TRUE if value else FALSE
    if type(value) is int and -SMALL <= value < SMALL:
        return value << 2
    return text_word(value) if type(value) is str else None
