"""Gives secret items an identity for the length of one call, so that two equal cards can be told apart.

Each gets a number, its *token*. An item that can change is known by its address. Any other is replaced by a *box*: a
copy, or for a number or a text a record that stands in for it, with the token and the original in the words before it.
A box counts as a constant, so none may be left when garbage is next collected.

A token stands for one place. So a card that can change is replaced by a copy when it is shuffled, and so is each
further reference to it: `last_played`, or a table of all cards, must not show where it now lies.
"""

from typing import Final

from sim.backends.objects.assembly.markers import below, copy_eight, inline, lowest_bit, rare
from sim.backends.objects.runtime.comparing import find
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, allocate, new_list
from sim.backends.objects.runtime.methods import shallow_copy
from sim.backends.objects.runtime.numbers import index_of
from sim.backends.objects.runtime.searching import search
from sim.backends.objects.runtime.tables import put
from sim.backends.objects.runtime.tags import (
    class_of,
    fields,
    is_box,
    is_leaf,
    is_object,
    kind,
    objects_of_eight,
    original,
    part_count,
    parts_of,
    plain,
    size_of,
    values_of,
)
from sim.backends.objects.runtime.visits import begin_visit, end_visit
from sim.backends.objects.words import (
    BY_VALUE,
    CONSTANT,
    DICT,
    FROZEN,
    LIST,
    LIST_HEAD,
    MEMBER,
    MISSING,
    NONE,
    PURE,
    RECORD,
    SIZE_SHIFT,
    STANDS_IN,
    TUPLE,
    Word,
)
from sim.contract.records import MAX_PLAYERS, Record

NO_TOKEN: Final = -1
EVERYBODY: Final = (2 << MAX_PLAYERS) - 1
"""A bit for each seat, and one for a bystander."""
BOX_HEAD: Final = 5
DEEPEST_SHOWN: Final = 4
STAND_IN: Final = RECORD | FROZEN | STANDS_IN | MEMBER | 1 << SIZE_SHIFT


class Tracer(Record):
    """Its lists hold bare numbers, not words."""

    values: Word
    """By token."""
    seen: Word
    """By token, the seats that have been shown it."""
    addresses: Word
    """A dict of the tokens of items that can change."""
    shuffles: Word
    """For each, the tokens that went in, and last the first of those that came out. These are numbered in order."""
    action: Word
    is_open: int
    """Whether `reveal` has been given the action itself."""
    revealed: int
    """The seats that `reveal` has shown something."""
    shown_options: int
    """The seat, as a bit, whose options hold an item that it had not seen; and above that, `LOOKS`."""
    heard: Word
    """By seat, a hash of what `reveal` or its options showed it, where it was no item but only a fact about one."""
    draws: int
    """That the shuffles took from the stream of chance."""
    card_classes: Word
    """The numbers of those that a secret item may have."""
    reveals: Word
    """Pairs: what `reveal` was given, unless it was a box; and its viewers."""
    forced: Word
    """By token, what the shuffles are to give; or 0."""


@inline
def tracer_of(h: Heap) -> Tracer:
    address: Word = h.tracer
    return address  # type: ignore[no-any-return]


def new_token(h: Heap, x: Word) -> int:
    push(h, tracer_of(h).values, x)
    push(h, tracer_of(h).seen, 0)
    return int(tracer_of(h).values.count - 1)


def tagged(h: Heap, item: Word) -> Word:
    """The item, or a box for it, with a new token."""
    x = original(h, item)
    token, header = new_token(h, x), x.header if is_object(x) else STAND_IN
    if not (header & CONSTANT or (header & FROZEN and (kind(x) != RECORD or header & BY_VALUE))):
        put(h, tracer_of(h).addresses, x - 1, token << 2)  # an address passes for a number
        return x
    if x == MISSING:
        return x
    words = 2 if not is_object(x) else 1 + size_of(x) if kind(x) == RECORD else LIST_HEAD
    box = allocate(h, BOX_HEAD + words) + 8 * BOX_HEAD
    if is_object(x):
        for at in range(0, words, 8):
            copy_eight(box - 1 + 8 * at, x - 1 + 8 * at)
    else:
        fields(box)[0] = 0 if x == NONE else plain(x)
    box.is_compared, box.original, box.token = False, x, token
    box.key_word, box.digest, box.header = MISSING, digest(h, x), header & ~PURE | CONSTANT
    return box


@inline
def token_of(h: Heap, x: Word) -> int:
    if is_box(h, x):
        return int(x.token)
    return token_by_address(h, x) if tracer_of(h).addresses.count else NO_TOKEN


def token_by_address(h: Heap, x: Word) -> int:
    addresses = tracer_of(h).addresses
    place = find(h, addresses, x - 1) if is_object(x) else -1
    return int(values_of(addresses)[place] >> 2) if place >= 0 else NO_TOKEN


@rare
def note_shuffle(h: Heap, items: Word) -> None:
    """A card gets a new token, so that having seen it says nothing of where it now lies."""
    inputs, is_followed = new_list(h, items.count + 1), True
    for at in range(items.count):
        token = token_of(h, items.cells[at])
        is_followed = is_followed and (token != NO_TOKEN or not has_token_inside(h, items.cells[at], 3))
        push(h, inputs, token if token != NO_TOKEN else new_token(h, items.cells[at]))
    push(h, inputs, tracer_of(h).values.count)
    for at in range(items.count):
        card, token, forced = items.cells[at], tracer_of(h).values.count, tracer_of(h).forced
        card = forced.cells[token] if forced and token < forced.count else card
        items.cells[at] = tagged(h, shallow_copy(h, card) if is_changing_card(h, card) else card)
        tracer_of(h).values.cells[token] = original(h, card)
    push(h, tracer_of(h).shuffles, inputs)
    tracer_of(h).draws += max(items.count - 1, 0) if is_followed else 0  # if not, it counts as a roll of the dice


def is_changing_card(h: Heap, x: Word) -> bool:
    """Other things are shuffled too, such as the players."""
    if (kind(x) != RECORD and kind(x) != DICT) or x.header & CONSTANT:
        return False
    return bool(kind(x) == DICT or search(h, tracer_of(h).card_classes, class_of(x) << 2) >= 0)


def has_token_inside(h: Heap, x: Word, depth: int) -> bool:
    """As a tile with a secret face has, or a pile of cards."""
    if depth and LIST <= kind(x) <= RECORD and not x.header & CONSTANT:
        cells = parts_of(x)
        for at in range(part_count(x)):
            if token_of(h, cells[at]) != NO_TOKEN or has_token_inside(h, cells[at], depth - 1):
                return True
    return False


def reveal(h: Heap, cards: Word, seat: Word = NONE) -> None:
    if seat != NONE and not below(index_of(h, seat), h.players):
        raise ValueError("this must be a seat, counted from 0")
    if h.tracer and seat == NONE and is_the_action(h, cards):
        tracer_of(h).is_open = True
    elif h.tracer:
        viewers = EVERYBODY if seat == NONE else 1 << index_of(h, seat)
        tracer_of(h).revealed |= viewers
        note_unboxed(h, cards, viewers, DEEPEST_SHOWN)
        for each in range(0 if show_within(h, cards, viewers, DEEPEST_SHOWN, True) else h.players):
            tracer_of(h).heard[each] += mix(0, digest(h, cards)) if viewers >> each & 1 else 0


def note_unboxed(h: Heap, x: Word, viewers: int, depth: int) -> None:
    """It may be the card that the action names, as the last of several picks is."""
    if not is_box(h, x):
        push(h, tracer_of(h).reveals, x)
        push(h, tracer_of(h).reveals, viewers)
        for at in range(part_count(x) if depth and LIST <= kind(x) <= DICT else 0):
            note_unboxed(h, parts_of(x)[at], viewers, depth - 1)


def is_the_action(h: Heap, x: Word) -> bool:
    """Or a tuple that was made again from its parts."""
    action = tracer_of(h).action
    is_remade = kind(x) == TUPLE == kind(action) and not is_box(h, x) and digest(h, x) == digest(h, action)
    return bool(x == action or is_remade)


def show_within(h: Heap, x: Word, viewers: int, depth: int, enters_records: bool) -> bool:
    """Whether it is or holds any item, as a tile holds its face. What a tile's owner holds is not shown."""
    if token_of(h, x) != NO_TOKEN:
        show(h, x, viewers)
        return True
    is_any, is_record = False, kind(x) == RECORD
    if depth and LIST <= kind(x) <= RECORD and not x.header & CONSTANT and (enters_records or not is_record):
        for at in range(part_count(x)):
            is_any |= show_within(h, parts_of(x)[at], viewers, depth - 1, enters_records and not is_record)
            if kind(x) == DICT:
                is_any |= show_within(h, x.cells[at], viewers, 0, False)
    return is_any


@inline
def show(h: Heap, x: Word, viewers: int) -> None:
    token = token_of(h, x)
    if token != NO_TOKEN:
        tracer_of(h).seen.cells[token] |= viewers


def unbox(h: Heap, cell: Word, viewers: int) -> None:
    """Put the originals back in all that a cell holds, which these seats see. It must be done within a walk."""
    show(h, cell[0], viewers)
    x = cell[0] = original(h, cell[0])
    if LIST <= kind(x) <= RECORD and not x.header & CONSTANT and begin_visit(h, x):
        unbox_cells(h, fields(x) if kind(x) == RECORD else x.cells, part_count(x), viewers)
        if kind(x) == DICT:
            unbox_cells(h, values_of(x), x.count, viewers)
        end_visit(h, x)


@inline
def unbox_cells(h: Heap, cells: Word, count: int, viewers: int) -> None:
    for first in range(0, count, 8):
        left = objects_of_eight(h, cells + 8 * first, count - first)
        while left:
            cell = cells + 8 * (first + lowest_bit(left))
            if tracer_of(h).addresses.count or cell[0].header & CONSTANT or not is_leaf(h, cell[0]):
                unbox(h, cell, viewers)
            left &= left - 1
