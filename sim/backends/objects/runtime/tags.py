"""What kind of value a word is, and where an object's parts lie."""

from typing import Final, NoReturn

from sim.backends.objects.assembly.markers import (
    below,
    inline,
    odd_of_eight,
    outside_of_eight,
    rare,
)
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.words import (
    COMPARED_SHIFT,
    CONSTANT,
    DICT,
    FALSE,
    FROZEN,
    KIND,
    LIST,
    MOST_FIELDS,
    OWN_EQUALITY,
    PURE,
    RANGE,
    RECORD,
    SET,
    SIZE_SHIFT,
    STANDS_IN,
    TUPLE,
    UNIQUE,
    UNNAMED,
    VALUES,
    VARIETY,
    VIEW,
    Word,
)

IS_CACHED: Final = "what a cached function gave cannot be changed, since later games get it too; change a copy"
IS_CONSTANT: Final = "rules and constants cannot be changed during a game; change a copy, such as list(CARDS)"


@inline
def is_object(x: Word) -> bool:
    return bool(x & 3 == 1)


@inline
def is_text(x: Word) -> bool:
    return bool(x & 7 == 2)


@inline
def kind(x: Word) -> int:
    """0 if it is no object."""
    return int(x.header & KIND) if is_object(x) else 0


@inline
def is_sequence(x: Word) -> bool:
    return is_object(x) and x.header & LIST != 0


@inline
def is_container(x: Word) -> bool:
    return is_object(x) and x.header & RECORD == 0


@inline
def variety(x: Word) -> int:
    return int(x.header & VARIETY) if is_object(x) else 0


@inline
def is_tuple(x: Word) -> bool:
    """Or a NamedTuple, but not a range."""
    return is_object(x) and x.header & (KIND | RANGE) == TUPLE


@inline
def is_unnamed(x: Word) -> bool:
    return is_object(x) and x.header & (KIND | VARIETY) == RECORD | UNNAMED


@inline
def is_view(x: Word) -> bool:
    return is_object(x) and x.header & (KIND | VIEW) == RECORD | VIEW


@inline
def has_own_equality(x: Word) -> bool:
    return is_object(x) and x.header & (KIND | VARIETY) == RECORD | OWN_EQUALITY


@inline
def acts_as_set(x: Word) -> bool:
    return kind(x) == SET or (is_view(x) and variety(x) != VALUES)


@inline
def ordinal(sort: int) -> int:
    """Of a kind, for hashes. Stored bots know actions and texts by those, so it must never change."""
    return (sort >> 1) + 1


@inline
def can_change(x: Word, wanted: int) -> bool:
    """Only a record can have another flag in its lowest byte and not be frozen. A whole byte is quicker to test."""
    return is_object(x) and x.header & (KIND | CONSTANT | FROZEN | PURE if wanted == RECORD else 255) == wanted


@inline
def is_unique(x: Word) -> bool:
    return is_object(x) and x.header & UNIQUE == UNIQUE and x.header & KIND <= RECORD


@inline
def first_of_eight(count: int) -> int:
    """A bit for each of so many cells, but at most eight."""
    return (1 << min(count, 8)) - 1


@inline
def objects_of_eight(h: Heap, cells: Word, count: int) -> int:
    """Of those, the ones that hold an object which was made in play."""
    outside = outside_of_eight(cells, h.first_constant, h.constant_bytes)
    return int(odd_of_eight(cells) & outside & first_of_eight(count))


@inline
def class_of(x: Word) -> int:
    return int(x.class_number) if is_object(x) else 0


@inline
def fields(x: Word) -> Word:
    return x + 7


@inline
def size_of(record: Word) -> int:
    return int(record.header >> SIZE_SHIFT & MOST_FIELDS)


@inline
def compared_of(record: Word) -> int:
    return int(record.header >> COMPARED_SHIFT & MOST_FIELDS)


@inline
def values_of(table: Word) -> Word:
    return table.cells + 8 * table.room


@inline
def as_truth(condition: int) -> Word:
    return FALSE + 4 * (condition != 0)


@inline
def plain(x: Word) -> Word:
    """The number or the text that a truth value or an enum's member acts as."""
    if x & 3 == 3:
        return x & 4
    return unwrapped(x)


@inline
def unwrapped(x: Word) -> Word:
    """The same for a member alone."""
    return fields(x)[0] if is_object(x) and x.header & STANDS_IN else x


@inline
def is_box(h: Heap, x: Word) -> bool:
    """See `tracing`. No other constant lies among the objects that are collected."""
    return is_object(x) and x.header & CONSTANT != 0 and below(x - h.start, h.limit - h.start)


@inline
def original(h: Heap, x: Word) -> Word:
    return x.original if is_box(h, x) else x


@inline
def compared(h: Heap, x: Word) -> Word:
    """The original, with a note on a box that the game has asked what it is."""
    if is_box(h, x):
        x.is_compared = True
    return original(h, x)


@rare
def wrong_type(h: Heap, x: Word) -> NoReturn:
    if is_object(x) and x.header & CONSTANT and kind(x) != TUPLE:
        raise TypeError(IS_CONSTANT)
    if is_object(x) and x.header & (PURE | FROZEN) == PURE:
        raise TypeError(IS_CACHED)
    raise TypeError("this cannot be done with a value of this type")


@inline
def parts_of(x: Word) -> Word:
    """The cells of a record or a container; for a dict, those of its values."""
    return fields(x) if kind(x) == RECORD else values_of(x) if kind(x) == DICT else x.cells


@inline
def is_leaf(h: Heap, x: Word) -> bool:
    """A short record or tuple which holds nothing that was made in play, as a tile or an action mostly is."""
    if kind(x) != RECORD and kind(x) != TUPLE:
        return False
    return part_count(x) <= 8 and not objects_of_eight(h, fields(x) if kind(x) == RECORD else x.cells, part_count(x))


@inline
def part_count(x: Word) -> int:
    return size_of(x) if kind(x) == RECORD else int(x.count)
