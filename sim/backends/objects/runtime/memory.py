"""The heap, and the making of new objects."""

from typing import Final

from sim.backends.objects.assembly.markers import (
    call_own,
    inline,
    rare,
    zero_bytes,
)
from sim.backends.objects.words import (
    FROZEN,
    LIST,
    LIST_HEAD,
    MISSING,
    MOST_FIELDS,
    SIZE_SHIFT,
    TUPLE,
    TUPLE_HEAD,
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
