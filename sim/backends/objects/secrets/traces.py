"""The record of one run of the set-up or of an action: where each secret item went, and who saw it.

The items that it begins with have their slots' numbers for tokens.
"""

from typing import Final

from sim.backends.objects.assembly.markers import inline
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.tags import kind, part_count, parts_of
from sim.backends.objects.runtime.tracing import (
    NO_TOKEN,
    Tracer,
)
from sim.backends.objects.secrets.slots import (
    Slots,
    alike,
    place_at,
    slot_count,
)
from sim.backends.objects.words import (
    CONSTANT,
    MISSING,
    RECORD,
    TUPLE,
    Word,
)
from sim.contract.records import Link, Record

NEW: Final = NO_TOKEN
"""The source of an item that was in no slot before, or that has changed."""
NOWHERE, SHUFFLED = -1, -2
DEEPEST_PART: Final = 3
TRACE_WORDS: Final = 27
SET_UP: Final = MISSING
"""In place of an action."""


class Trace(Record):
    tracer: Tracer
    before: Link[Slots]
    after: Link[Slots]
    state: Word
    """As a bystander sees it afterwards."""
    look: int
    """A hash of that."""
    items: Word
    """By slot afterwards."""
    sources: Word
    """Likewise, its token."""
    goes_to: Word
    """By token: the slot where it now lies, if any other is only a copy; or NOWHERE, or SHUFFLED."""
    revealed: Word
    """By token, the seats that `reveal` has shown it."""
    compared: Word
    """By slot before: whether its item was compared with anything."""
    named: int
    """A token that the action names, and that has left its place; or NO_TOKEN."""
    is_confided: int
    """Whether the action names a card of the seat's own that `reveal` shows to some others only."""
    rolls: int
    """Whether it used chance, other than to shuffle."""
    is_exact: int
    action: Word


@inline
def as_trace(address: Word) -> Trace:
    return address  # type: ignore[no-any-return]


@inline
def stays(t: Trace, token: int, slot: int) -> bool:
    return 0 <= token < slot_count(t.before) and place_at(t.before, token).key == place_at(t.after, slot).key


@inline
def is_shown(t: Trace, token: int) -> bool:
    """To a seat that did not see it before."""
    return bool(t.tracer.seen.cells[token] & ~place_at(t.before, token).viewers)


def first_out(t: Trace, number: int) -> int:
    inputs = t.tracer.shuffles.cells[number]
    return int(inputs.cells[inputs.count - 1])


def end_out(t: Trace, number: int) -> int:
    """Of the tokens that came out of a shuffle. Before the first shuffle, that is the end of those in the slots."""
    if number < 0:
        return slot_count(t.before)
    return int(
        first_out(t, number) + t.tracer.shuffles.cells[number].count - 1 if t.is_exact else t.tracer.values.count
    )


def is_made(t: Trace, number: int, token: int) -> bool:
    """Whether a card that went into a shuffle came from no slot and no earlier shuffle."""
    return token >= end_out(t, number - 1)


def names(h: Heap, action: Word, item: Word, depth: int = DEEPEST_PART) -> bool:
    if alike(h, action, item):
        return True
    is_card = kind(action) == RECORD and action.header & CONSTANT and depth < DEEPEST_PART
    if depth and (0 < kind(action) <= TUPLE or kind(action) == RECORD) and not is_card:
        cells = parts_of(action)
        for at in range(part_count(action)):
            if names(h, cells[at], item, depth - 1):
                return True
    return False
