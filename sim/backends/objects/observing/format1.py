"""A view as a row of hashed numbers, which is how a `.bot` file of format 1 reads it. So this must never change.

Each number is found by a hash of the path to it. A name counts 1 at a hash of its path and itself, so a list of cards
gives the count of each card. A list with an item for each seat is turned, so that the seat to move comes first.
"""

from typing import Final

from sim.backends.objects.assembly.markers import below, inline, shift_down
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.numbers import real_of
from sim.backends.objects.runtime.tags import fields, is_object, kind, plain, size_of, values_of
from sim.backends.objects.runtime.visits import begin_visit, end_visit
from sim.backends.objects.secrets.beliefs import KNOWN, opened
from sim.backends.objects.secrets.slots import BY_OWNER, POOL, Slots, is_note, place_at, scratch, sees
from sim.backends.objects.words import (
    BIG,
    CONSTANT,
    DICT,
    FLOAT,
    FROZEN,
    LIST,
    MEMBER,
    RECORD,
    SET,
    TUPLE,
    UNSEEN_WORD,
    Word,
)
from sim.contract.records import I16, Array

OBSERVATION_BITS: Final = 13
OBSERVATION: Final = 1 << OBSERVATION_BITS
LARGEST: Final = 30_000
FRACTION_STEPS: Final = 16
PLACES: Final = 128
"""The items of a list that are read by their place."""
LENGTH, ANYWHERE, FROM_THE_END, FROM_THE_MOVER, AS_A_SEAT = range(-5, 0)


@inline
def count(observation: Array[I16], path: int, amount: int) -> None:
    at = shift_down(path, 64 - OBSERVATION_BITS)
    observation[at] = min(max(observation[at] + amount, -LARGEST), LARGEST)


@inline
def from_mover(h: Heap, seat: int, mover: int) -> int:
    return seat - mover + (h.players if seat < mover else 0)


def draw(h: Heap, observation: Array[I16], x: Word, path: int, mover: int) -> None:
    x = plain(x) if not is_object(x) or not x.header & MEMBER else x
    sort = kind(x)
    if x & 3 == 0:
        count(observation, path, min(max(x >> 2, -LARGEST), LARGEST))
        if below(x >> 2, h.players) and h.players > 1:
            count(observation, mix(path, AS_A_SEAT), x >> 2 == mover)
        for bit in range(0 if -LARGEST < x >> 2 < LARGEST else 62):
            count(observation, mix(path, bit), x >> bit + 2 & 1)
    elif sort == FLOAT:
        scaled = real_of(h, x) * FRACTION_STEPS
        count(observation, path, int(scaled) if abs(scaled) < LARGEST else LARGEST if scaled > 0 else -LARGEST)
    elif sort == BIG:
        for bit in range(128):
            count(observation, mix(path, bit), fields(x)[bit >> 6] >> (bit & 63) & 1)
    elif sort == 0 or (x.header & CONSTANT and sort == RECORD):
        count(observation, mix(path, digest(h, x)), 1)
    elif begin_visit(h, x):
        draw_object(h, observation, x, path, mover)
        end_visit(h, x)


def draw_object(h: Heap, observation: Array[I16], x: Word, path: int, mover: int) -> None:
    if kind(x) == RECORD:
        for at in range(size_of(x)):
            draw(h, observation, fields(x)[at], mix(path, at), mover)
        return
    if kind(x) != TUPLE:
        count(observation, mix(path, LENGTH), x.count)
    if kind(x) <= TUPLE:
        draw_items(h, observation, x, path, mover)
        return
    for at in range(x.count):
        key = x.cells[at]
        is_seat = key & 3 == 0 and below(key >> 2, h.players)
        entry = mix(mix(path, FROM_THE_MOVER), from_mover(h, key >> 2, mover)) if is_seat else mix(path, digest(h, key))
        draw(h, observation, values_of(x)[at] if kind(x) == DICT else 4, entry, mover)
        if is_seat and (kind(x) == SET or not is_object(values_of(x)[at])):
            draw(h, observation, values_of(x)[at] if kind(x) == DICT else 4, mix(path, digest(h, key)), mover)


def draw_items(h: Heap, observation: Array[I16], x: Word, path: int, mover: int) -> None:
    by_seat = kind(x) == LIST and x.count == h.players
    for at in range(x.count):
        item = x.cells[at]
        if item == UNSEEN_WORD:
            continue
        if by_seat:
            draw(h, observation, item, mix(mix(path, FROM_THE_MOVER), from_mover(h, at, mover)), mover)
            if is_object(item) and not item.header & (FROZEN | CONSTANT):
                continue
        if at < PLACES:
            draw(h, observation, item, mix(path, at), mover)
        if kind(x) == LIST:
            draw_in_pile(h, observation, item, mix(path, ANYWHERE), mover)
            if at == x.count - 1:
                draw(h, observation, item, mix(path, FROM_THE_END), mover)


def draw_in_pile(h: Heap, observation: Array[I16], item: Word, path: int, mover: int) -> None:
    """A card that is a tuple or a record counts as a whole, and by each of its parts."""
    sort = kind(item)
    if sort == 0 or item.header & (FROZEN | CONSTANT):
        count(observation, mix(path, digest(h, item)), 1)
    if sort == TUPLE or (sort == RECORD and not item.header & CONSTANT):
        cells = item.cells if sort == TUPLE else fields(item)
        for at in range(item.count if sort == TUPLE else size_of(item)):
            if not is_object(cells[at]) or cells[at].header & CONSTANT:
                count(observation, mix(mix(path, at), digest(h, cells[at])), 1)


def draw_unseen(h: Heap, observation: Array[I16], slots: Slots, belief: Word, mover: int) -> None:
    """The cards that the seat does not see, as counts."""
    draft, first = opened(h, belief, mover), 0
    counted = scratch(h, draft.cards.count)
    while first < slots.declared:
        place, classes = place_at(slots, first), 0
        is_owned = place.secret.cells[BY_OWNER] and 0 <= place.owner < h.players
        path = mix(mix(ANYWHERE, place.secret.cells[POOL] >> 2), from_mover(h, place.owner, mover) if is_owned else -1)
        for slot in range(place.first, place.first if sees(place, mover) or is_note(place) else place.end):
            classes |= max(draft.how.cells[slot], 0)
            if draft.how.cells[slot] == KNOWN and place.holder:
                draw_in_pile(h, observation, draft.what.cells[slot], path, mover)
        for card in range(draft.cards.count):
            if draft.classes.cells[card] & classes and not counted[card]:
                counted[card] = True
                draw_in_pile(h, observation, draft.cards.cells[card], path, mover)
        first = place.end
