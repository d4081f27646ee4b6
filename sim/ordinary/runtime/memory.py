"""The heap: making objects, copying them, and collecting the garbage.

Objects are taken one after another from one half of the heap. Between two calls of an author's code, once enough have
piled up, those that a state still reaches are copied to the other half (a semispace collector).
"""

from typing import Final, NoReturn

from sim.contract.play import Moves, Rng
from sim.contract.records import Array, Link, Record
from sim.ordinary.assembly.markers import below, inline, move_bytes, rare
from sim.ordinary.words import (
    BIG,
    COMPARED_SHIFT,
    CONSTANT,
    DICT,
    FALSE,
    FROZEN,
    KIND,
    LIST,
    LIST_HEAD,
    MOST_FIELDS,
    MOVED,
    PURE,
    RECORD,
    SIZE_SHIFT,
    STANDS_IN,
    TABLE_HEAD,
    TUPLE,
    TUPLE_HEAD,
    Word,
)

NURSERY: Final = 128 << 10
"""Bytes that are used between two collections, at least. They stay in the processor's cache."""
EARLY_NURSERY: Final = 8 << 10
DEEPEST: Final = 900
SLACK: Final = 4
TOO_FULL: Final = "the game's lists and other objects have outgrown their memory; raise Game(max_megabytes=...)"
IS_CONSTANT: Final = "rules and constants cannot be changed during a game; change a copy, such as list(CARDS)"


class Roots(Record):
    """What the collector keeps for one state, or for one bot."""

    value: Word
    offered: Word
    """The state's legal actions, if they have been listed."""
    codes: Word
    """The engine's number for each of those."""
    pools: Word
    """In a view, the items that were blanked, by the pool that they are dealt from."""


class Heap(Record):
    top: int
    limit: int
    start: int
    spare: int
    """The start of the other half."""
    due: int
    made: int
    """Bytes of garbage, in all."""
    roots: Link[Array[Roots]]
    roots_used: int
    trail: int
    """While copying, where to note the next object whose header must be put back. It is 0 while collecting."""

    problem: int
    """The address of a message, after a failure."""
    site: int
    """The number of the author's line at which it happened."""
    laps: int
    loop: int
    """Of the loops that were under way then and that need not end, the line of the one with the most `laps`."""
    depth: int
    saw_set_order: bool

    texts: int
    text_count: int
    texts_due: int
    first_letters: int
    lasting_letters: int
    letters: int
    letters_end: int

    constants: int
    """The address of the constants of the program that is running: the game's, or a bot's."""
    rng: Link[Rng]
    moves: Link[Moves]
    tally: int
    labels: int
    """For each trait and event, a dict from its labels to their places in `counts`."""
    counts: int
    """The address of the real game's counts, or 0 while a bot only imagines one."""
    players: int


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
def ordinal(sort: int) -> int:
    """Of a kind, for hashes. Stored bots know actions and texts by those, so it must never change."""
    return (sort >> 1) + 1


@inline
def can_change(x: Word, wanted: int) -> bool:
    """Only a record can have another flag in its lowest byte and not be frozen. A whole byte is quicker to test."""
    return is_object(x) and x.header & (KIND | CONSTANT | FROZEN if wanted == RECORD else 255) == wanted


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
    return fields(x)[0] if is_object(x) and x.header & STANDS_IN else x


@rare
def wrong_type(h: Heap, x: Word) -> NoReturn:
    if is_object(x) and x.header & CONSTANT and kind(x) != TUPLE:
        raise TypeError(IS_CONSTANT)
    raise TypeError("this cannot be done with a value of this type")


@inline
def descend(h: Heap) -> None:
    h.depth += 1
    if h.depth > DEEPEST:
        raise RecursionError("maximum recursion depth exceeded")


@inline
def ascend(h: Heap) -> None:
    h.depth -= 1


@inline
def allocate(h: Heap, words: int) -> Word:
    start = h.top
    if start + 8 * words > h.limit:
        raise MemoryError(TOO_FULL)
    h.top = start + 8 * words
    return start + 1


@inline
def new_list(h: Heap, room: int, header: int = LIST) -> Word:
    x = allocate(h, LIST_HEAD + room)
    x.header, x.count, x.cells, x.room = header, 0, x - 1 + 8 * LIST_HEAD, room
    return x


@inline
def new_tuple(h: Heap, count: int, header: int = TUPLE | FROZEN) -> Word:
    x = allocate(h, TUPLE_HEAD + count)
    x.header, x.count, x.cells = header, count, x - 1 + 8 * TUPLE_HEAD
    return x


@inline
def new_table(h: Heap, header: int) -> Word:
    x = allocate(h, TABLE_HEAD + 2 * SLACK)
    x.header, x.count, x.cells, x.room, x.hashed = header, 0, x - 1 + 8 * TABLE_HEAD, SLACK, 0
    return x


@inline
def new_record(h: Heap, header: int) -> Word:
    x = allocate(h, 1 + (header >> SIZE_SHIFT & MOST_FIELDS))
    x.header = header
    return x


@inline
def copy_cells(target: Word, source: Word, count: int) -> None:
    """Four at a time, so that the usual short list takes no guess at its length. Both must have room for that.

    Each is read by itself: a wider read of words that have just been written would wait for them to reach the cache.
    """
    for at in range(0, count, 4):
        target[at] = source[at]
        target[at + 1] = source[at + 1]
        target[at + 2] = source[at + 2]
        target[at + 3] = source[at + 3]


@inline
def is_shared(x: Word) -> bool:
    return not is_object(x) or x.header & (CONSTANT | PURE) != 0


@inline
def copied(h: Heap, x: Word) -> Word:
    if is_object(x) and not x.header & (CONSTANT | PURE if h.trail else CONSTANT):
        return x.header >> 8 if x.header & KIND == MOVED else copy_object(h, x)
    return x


def copy_object(h: Heap, x: Word) -> Word:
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
        head, room = TABLE_HEAD, x.room * (4 if x.hashed else 2)
    new: Word = h.top + 1
    h.top += 8 * (head + room)
    if h.top > h.limit:
        return x
    new.header, x.header, target = header, new << 8 | MOVED, new - 1 + 8 * head
    if h.trail:
        trail: Word = h.trail
        trail[0], h.trail = x, trail + 8
    if sort < RECORD:
        new.count, new.cells = count, target
    if sort == LIST:
        new.room = room
    elif TUPLE < sort <= DICT:
        new.room, new.hashed = x.room, x.hashed
        if x.hashed:
            move_bytes(target + 16 * x.room, cells + 16 * x.room, 16 * x.room)
        for at in range(x.room, x.room + (count if sort == DICT else 0)):
            target[at] = copied(h, cells[at])
    elif sort > RECORD:
        move_bytes(target, cells, 8 * room)
    for at in range(count):
        target[at] = copied(h, cells[at])
    return new


def all_shared(cells: Word, count: int) -> bool:
    at = 0
    while at < count and is_shared(cells[at]):
        at += 1
    return at == count


@inline
def begin_copy(h: Heap) -> None:
    h.trail = h.spare


def end_copy(h: Heap) -> None:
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
    room, h.made = h.limit - h.start, h.made + h.top - h.start
    h.start, h.spare, h.trail = h.spare, h.start, 0
    h.top, h.limit = h.start, h.start + room
    for at in range(h.roots_used):
        roots = h.roots[at]
        roots.value, roots.offered = copied(h, roots.value), copied(h, roots.offered)
        roots.codes, roots.pools = copied(h, roots.codes), copied(h, roots.pools)
    h.made -= h.top - h.start
    h.due = h.start + min(NURSERY + 4 * (h.top - h.start), room // 2)
