"""The heap, the parts of an object, and the making of new ones."""

from typing import Final, NoReturn

from sim.backends.objects.assembly.markers import (
    below,
    call_own,
    inline,
    odd_of_eight,
    outside_of_eight,
    rare,
    zero_bytes,
)
from sim.backends.objects.words import (
    COMPARED_SHIFT,
    CONSTANT,
    DICT,
    FALSE,
    FROZEN,
    KIND,
    LIST,
    LIST_HEAD,
    MISSING,
    MOST_FIELDS,
    OWN_EQUALITY,
    PURE,
    RANGE,
    RECORD,
    SET,
    SIZE_SHIFT,
    STANDS_IN,
    TUPLE,
    TUPLE_HEAD,
    UNIQUE,
    UNNAMED,
    VALUES,
    VARIETY,
    VIEW,
    Word,
)
from sim.contract.play import Moves, Rng
from sim.contract.records import Array, Link, Record, array

DEEPEST: Final = 900
SLACK: Final = 4
FEW_KEYS: Final = 8
"""The least room of a dict or a set."""
CACHE_BITS: Final = 8
TOO_FULL: Final = "the game's lists and other objects have outgrown their memory; raise Game(max_megabytes=...)"
IS_CACHED: Final = "what a cached function gave cannot be changed, since later games get it too; change a copy"
IS_CONSTANT: Final = "rules and constants cannot be changed during a game; change a copy, such as list(CARDS)"


class Roots(Record):
    """What the collector keeps for one state, or for one bot."""

    value: Word
    offered: Word
    """The state's legal actions, if they have been listed."""
    codes: Word
    """The engine's number for each of those."""
    memory: Word
    """In a real game, each seat's belief about the secrets. In a view, that of its own seat."""
    next_memory: Word
    """After the action that is about to be taken."""
    samples: Word
    """In training, for each secret field, what a seat last thought it might hold; see `beliefs.pooled`."""


class Power(Record):
    base: float
    exponent: float
    result: float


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
    deferred: Word
    """The first of the cells that lay too deep to be copied at once."""
    visits: int
    """See `end_visit`."""
    cache: Word
    """0, or a dict of what cached functions gave."""
    is_reduced: bool
    """It is smaller than the game may need, so any failure counts."""

    problem: int
    """The address of a message, after a failure."""
    raised: Word
    raised_with: int
    is_caught: bool
    """See `raising`."""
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

    first_constant: int
    constant_bytes: int
    """Where all the objects lie that are CONSTANT."""
    constants: int
    """The address of the constants of the program that is running: the game's, or a bot's."""
    rng: Link[Rng]
    may_draw: bool
    answer: int
    answer_constants: int
    """The address of `protocols.answer` in the program that ran last, if that has any use for it."""
    moves: Link[Moves]
    tally: int
    labels: int
    """For each trait and event, a dict from its labels to their places in `counts`."""
    counts: int
    """The address of the real game's counts, or 0 while a bot only imagines one."""
    pool: Word
    decks: int
    deck_size: int
    """For a game with a Deck: its cards; and the address of the places among them of each seat's, in turn."""
    deck_copies: int
    imagining: int
    """While a seat imagines the set-up, its number from 1. It does not know the others' decks."""
    players: int
    rules: Word
    has_story: bool
    tracer: Word
    """0, or the address of a `Tracer` while secret items are followed."""
    powers: Array[Power] = array(1 << CACHE_BITS)
    """A direct-mapped cache."""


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
    x = allocate(h, LIST_HEAD + table_size(FEW_KEYS))
    x.header, x.count, x.cells, x.room = header, 0, x - 1 + 8 * LIST_HEAD, FEW_KEYS
    zero_bytes(x.cells + 24 * FEW_KEYS, 8 * FEW_KEYS)
    return x


@inline
def table_size(room: int) -> int:
    """In words, without its head."""
    return 4 * room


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
def set_answer(h: Heap, address: int) -> None:
    h.answer, h.answer_constants = address, h.constants


@rare
def asked(h: Heap, question: int, a: Word, b: Word) -> Word:
    constants, h.constants = h.constants, h.answer_constants
    descend(h)
    found = call_own(h.answer, h, question << 2, a, b, 0, 0)
    h.constants = constants
    if found == MISSING:
        raise
    ascend(h)
    return found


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
