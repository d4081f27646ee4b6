"""Finds the secret items of a state. Each lies in a *slot*, and the slots of one list make a *place*.

A secret's path leads from the state to its items: a number is a field, and EACH is every item of a list or every value
of a dict. The first EACH gives the owner. A view and a guess have the same slots as their state, in the same order.
"""

from typing import Final

from sim.backends.objects.assembly.markers import below, inline, zero_bytes
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.lists import grow, push
from sim.backends.objects.runtime.memory import Heap, allocate, new_list
from sim.backends.objects.runtime.methods import shallow_copy
from sim.backends.objects.runtime.tags import fields, is_object, kind, plain, size_of, values_of
from sim.backends.objects.secrets.variables import find_variables
from sim.backends.objects.words import CONSTANT, DICT, FROZEN, LIST, NONE, PURE, RECORD, UNSEEN_WORD, Word
from sim.contract.records import MAX_PLAYERS, Record

PATH, START, SEEN_BY, POOL, BY_OWNER, SHOWS, NAME, IS_OWN_DECK, CARD_CLASSES = range(9)
NO_SEAT, ONE_SEAT, ONE_TEAM = range(3)
EACH: Final = -1
NOBODY: Final = -1
BYSTANDER: Final = MAX_PLAYERS
TEAM_FIELD: Final = 1
FIELD_SHIFT: Final = 24
UNCHANGING: Final = (
    "a secret cannot be inside a constant, a tuple, a frozen class or what a cached function gave;"
    " keep it in a list of its own"
)


class Place(Record):
    secret: Word
    key: int
    """The same from one state to the next: its field, and which of that field's places it is."""
    owner: int
    viewers: int
    first: int
    end: int
    holder: Word
    """Its list or dict; or 0 if it is a single slot."""


class Slots(Record):
    addresses: Word
    places: Word
    """For each slot."""
    shape: int
    """A hash of each place's length."""
    teams: Word
    key: int
    detached_for: int
    moved: Word
    """Each list that was then replaced, and its copy."""
    declared: int
    """The slots of the state's own fields. After them come those of its generators' variables."""


@inline
def scratch(h: Heap, count: int, value: int = 0) -> Word:
    """So many cells, which last until the engine's next call."""
    cells = allocate(h, count + 1) - 1
    for at in range(count):
        cells[at] = value
    return cells


@inline
def zeroed(h: Heap, words: int) -> Word:
    """Likewise, for a record."""
    address = allocate(h, words) - 1
    zero_bytes(address, 8 * words)
    return address


@inline
def slot_count(slots: Slots) -> int:
    return int(slots.addresses.count)


@inline
def address_at(slots: Slots, slot: int) -> Word:
    return slots.addresses.cells[slot]


@inline
def item_in(slots: Slots, slot: int) -> Word:
    return address_at(slots, slot)[0]


@inline
def place_at(slots: Slots, slot: int) -> Place:
    return slots.places.cells[slot]  # type: ignore[no-any-return]


@inline
def sees(place: Place, seat: int) -> bool:
    return bool(place.viewers >> seat & 1)


@inline
def is_hand(place: Place) -> bool:
    """Its owner may sort it, or choose from it, so that its order tells the others nothing."""
    return bool(place.holder and place.secret.cells[SEEN_BY] >> 2 != NO_SEAT)


@inline
def is_note(place: Place) -> bool:
    """It is declared `Shown`, and so holds no card itself."""
    return bool(place.secret.cells[SHOWS] != NONE)


@inline
def alike(h: Heap, a: Word, b: Word) -> bool:
    """Whether they hold the same, even if they are two objects that can change."""
    return bool(a == b or (is_object(a) and is_object(b) and digest(h, a) == digest(h, b)))


def find_place(slots: Slots, key: int) -> int:
    """Its first slot, or -1 if it has none."""
    slot = 0
    while slot < slot_count(slots) and place_at(slots, slot).key != key:
        slot = place_at(slots, slot).end
    return slot if slot < slot_count(slots) else -1


@inline
def new_slots(h: Heap) -> Slots:
    return zeroed(h, 8)  # type: ignore[no-any-return]


@inline
def new_place(h: Heap) -> Place:
    return allocate(h, 7) - 1  # type: ignore[no-any-return]


def slots_of(h: Heap, state: Word, secrets: Word, detached_for: int = NOBODY) -> Slots:
    """For a seat, each list that it does not see is first replaced by a copy: an open field may hold the same list."""
    slots, root = new_slots(h), scratch(h, 1, state)
    slots.addresses, slots.places = new_list(h, 64), new_list(h, 64)
    slots.moved = new_list(h, 8)
    slots.teams, slots.detached_for = fields(state)[TEAM_FIELD], detached_for
    for number in range(secrets.count):
        slots.key = number << FIELD_SHIFT
        if secrets.cells[number].cells[PATH].count:
            gather(h, slots, root, secrets.cells[number], 0, NOBODY)
            slots.declared = slot_count(slots)
        else:
            gather_variables(h, slots, state, secrets.cells[number])
    return slots


def gather_variables(h: Heap, slots: Slots, state: Word, secret: Word) -> None:
    """A part of a card that can change is seen by whoever sees that card."""
    cells = find_variables(h, state, slots.addresses, slots.moved, h.rules)
    for at in range(cells.count):
        add_place(h, slots, secret, NOBODY, 0, cells.cells[at], 1)
    for slot in range(slots.declared):
        card = item_in(slots, slot)
        for at in range(cells.count if kind(card) == RECORD and not card.header & CONSTANT else 0):
            if below(cells.cells[at] - fields(card), 8 * size_of(card)):
                place_at(slots, slots.declared + at).viewers = place_at(slots, slot).viewers


def gather(h: Heap, slots: Slots, cell: Word, secret: Word, step: int, owner: int) -> None:
    x, path = cell[0], secret.cells[PATH]
    if step == path.count:
        add_place(h, slots, secret, owner, 0, cell, 1)
        return
    if x == NONE:
        return
    if kind(x) and x.header & (CONSTANT | FROZEN | PURE):
        raise TypeError(UNCHANGING)
    field = path.cells[step] >> 2
    if field != EACH and kind(x) == RECORD and field < size_of(x):
        gather(h, slots, fields(x) + 8 * field, secret, step + 1, owner)
        return
    if field != EACH or (kind(x) != LIST and kind(x) != DICT):
        raise TypeError("a secret field, or one on the way to it, does not hold what its annotation says")
    seat = slots.detached_for
    if seat != NOBODY and step >= secret.cells[START] >> 2 and not viewers_of(h, slots, secret, owner) >> seat & 1:
        push(h, slots.moved, x)
        x = cell[0] = shallow_copy(h, x)
        push(h, slots.moved, x)
    cells = x.cells if kind(x) == LIST else values_of(x)
    is_own_list = step >= secret.cells[START] >> 2 and (owner != NOBODY or secret.cells[SEEN_BY] >> 2 == NO_SEAT)
    if step + 1 == path.count and is_own_list:
        add_place(h, slots, secret, owner, x, cells, x.count)
        return
    for at in range(x.count):
        seat = at if kind(x) == LIST else plain(x.cells[at]) >> 2 if plain(x.cells[at]) & 3 == 0 else MAX_PLAYERS
        gather(h, slots, cells + 8 * at, secret, step + 1, seat if owner == NOBODY else owner)


def viewers_of(h: Heap, slots: Slots, secret: Word, owner: int) -> int:
    seen_by, teams = secret.cells[SEEN_BY] >> 2, slots.teams
    if seen_by == NO_SEAT or not below(owner, h.players):
        return 0
    viewers = 1 << owner
    for seat in range(h.players if seen_by == ONE_TEAM and kind(teams) == LIST and teams.count >= h.players else 0):
        viewers |= (plain(teams.cells[seat]) == plain(teams.cells[owner])) << seat
    return viewers


def add_place(h: Heap, slots: Slots, secret: Word, owner: int, holder: Word, cells: Word, count: int) -> None:
    place = new_place(h)
    place.secret, place.key, place.owner, place.holder = secret, slots.key, owner, holder
    place.viewers = viewers_of(h, slots, secret, owner)
    place.first, place.end = slot_count(slots), slot_count(slots) + count
    slots.key, slots.shape = slots.key + 1, mix(slots.shape, count)
    addresses, places, first = slots.addresses, slots.places, place.first
    if place.end > addresses.room:
        grow(h, addresses, place.end)
        grow(h, places, place.end)
    for at in range(count):
        addresses.cells[first + at], places.cells[first + at] = cells + 8 * at, place
    addresses.count = places.count = first + count


def blank(slots: Slots, seat: int) -> None:
    slot = 0
    while slot < slot_count(slots):
        place, cells = place_at(slots, slot), address_at(slots, slot)
        for at in range(0 if sees(place, seat) else place.end - slot):
            cells[at] = UNSEEN_WORD
        slot = place.end
