"""What a seat remembers: the cards that it has not seen, where one is or is not, and the last actions."""

from typing import Final

from sim.backends.objects.assembly.markers import lowest_bit
from sim.backends.objects.observing.stand_ins import looked_up
from sim.backends.objects.observing.values import Reader, add_card_for, add_whole_card, name_of
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.secrets.beliefs import HISTORY, KNOWN, Draft, has_own_decks, opened, pool_of
from sim.backends.objects.secrets.memory import ACTOR_SHIFT, KIND_BITS, RECENT, WHOLE_BITS
from sim.backends.objects.secrets.slots import (
    BY_OWNER,
    IS_OWN_DECK,
    NAME,
    Place,
    Slots,
    is_hand,
    is_note,
    place_at,
    scratch,
    sees,
    slot_count,
)
from sim.backends.objects.words import Word
from sim.backends.observation import (
    EARLIER,
    GUESSED,
    MOST_CARDS,
    OWNED,
    POOLED,
    RULED_OUT,
    SHOWN,
    UNSEEN,
    WAS_SEEN,
    add_card,
    add_fact,
    number_word,
    seat_word,
    step_to,
)

NEAR: Final = 4
"""The cards at each end of a pile whose places are read."""


def read_belief(h: Heap, r: Reader, slots: Slots, belief: Word, secrets: Word) -> None:
    o, draft, first, has_decks = r.o, opened(h, belief, r.o.seat), 0, has_own_decks(secrets)
    listed, in_view = scratch(h, draft.cards.count), o.card_count
    for seat in range(h.players if has_decks else 0):
        read_owned(h, r, slots, draft, seat, in_view)
    o.has_unknowns = has_unknowns(slots, draft)
    is_exact = not o.has_unknowns and count_unseen(h, slots, draft, has_decks) == draft.cards.count
    o.has_past = not is_exact
    while first < slots.declared:
        place = place_at(slots, first)
        if not sees(place, o.seat) and not is_note(place):
            read_place(h, r, draft, place, listed, is_exact)
        first = place.end
    for at in range(RECENT):
        entry = belief.cells[HISTORY].cells[at] >> 2
        if entry:
            path = step_to(
                o, step_to(o, step_to(o, 0, EARLIER), number_word(at)), seat_word(o, (entry >> ACTOR_SHIFT) - 1)
            )
            add_fact(o, path, (entry >> WHOLE_BITS & (1 << KIND_BITS) - 1) << 2 | 3, 1.0, 0, 0)
            add_fact(o, path, (entry & (1 << ACTOR_SHIFT) - 1) << 3 | 7, 1.0, 0, 0)


def read_owned(h: Heap, r: Reader, slots: Slots, draft: Draft, seat: int, in_view: int) -> None:
    """All of a seat's cards as one pile, if it is known which they are. In a deck-builder, that is what matters."""
    o, classes, unknown, cards = r.o, 0, 0, new_list(h, 64)
    for slot in range(slots.declared):
        place, how = place_at(slots, slot), draft.how.cells[slot]
        is_its_pile = place.owner == seat and place.holder and (place.viewers or place.secret.cells[IS_OWN_DECK])
        if is_its_pile and not sees(place, o.seat) and not is_note(place):
            classes, unknown = classes | max(how, 0), unknown + (how != KNOWN)
            r.field = place.secret.cells[NAME]
            if how == KNOWN:
                push(h, cards, draft.what.cells[slot])
    for at in range(draft.cards.count):
        if draft.classes.cells[at] & classes:
            push(h, cards, draft.cards.cells[at])
            unknown -= 1
    if unknown:
        return
    pile = step_to(o, step_to(o, 0, OWNED), seat_word(o, seat))
    for at in range(cards.count):
        card = add_whole_card(h, r, looked_up(h, r.lookups, r.field, cards.cells[at], 0), pile, pile, SHOWN)
        card.handle = card.index = card.suit = card.rank = 0
    for at in range(min(in_view, MOST_CARDS)):
        seen = o.cards[at]
        if seen.owner == seat_word(o, seat):
            card = add_card(o, pile, pile, seen.name, SHOWN)
            card.handle, card.first, card.end, card.copies = 0, seen.first, seen.end, seen.copies


def has_unknowns(slots: Slots, draft: Draft) -> bool:
    """Whether the seat is unsure of a variable."""
    slot = slots.declared
    while slot < slot_count(slots) and draft.how.cells[slot] == KNOWN:
        slot += 1
    return slot < slot_count(slots)


def count_unseen(h: Heap, slots: Slots, draft: Draft, by_owner: bool) -> int:
    """The slots that hold one of the unseen cards; or -1 if any may hold another pool's card, or none."""
    count, pools = 0, scratch(h, 64, -1)
    for slot in range(slot_count(slots)):
        how, pool = draft.how.cells[slot], pool_of(place_at(slots, slot), by_owner)
        if how < 0:
            return -1
        if how and pools[lowest_bit(how)] != pool:
            if pools[lowest_bit(how)] >= 0:
                return -1
            pools[lowest_bit(how)] = pool
        count += how > 0
    return count


def read_place(h: Heap, r: Reader, draft: Draft, place: Place, listed: Word, is_exact: bool) -> None:
    """A seat's own deck is read whole, if it is known which cards are in it."""
    o, secret, classes = r.o, place.secret, 0
    is_seats = 0 <= place.owner < h.players and (place.viewers or secret.cells[BY_OWNER])
    owner = seat_word(o, place.owner) if is_seats else number_word(place.owner)
    path = step_to(o, step_to(o, 0, secret.cells[NAME]), owner)
    known = step_to(o, path, WAS_SEEN)
    for slot in range(place.first, place.end):
        classes |= max(draft.how.cells[slot], 0)
        if draft.how.cells[slot] == KNOWN:
            card, number = looked_up(h, r.lookups, secret.cells[NAME], draft.what.cells[slot], 0), slot - place.first
            add_whole_card(h, r, card, known, known, SHOWN if place.holder else POOLED)
            if place.holder and not is_hand(place) and (number < NEAR or place.end - slot <= NEAR):
                number = number if place.end - slot > NEAR else slot - place.end
                add_fact(o, step_to(o, known, number_word(number)), name_of(h, r, card), 1.0, 0, 0)
    unseen, absent = step_to(o, 0, UNSEEN), step_to(o, path, RULED_OUT)
    unseen = step_to(o, unseen, owner) if secret.cells[BY_OWNER] else unseen
    for at in range(draft.cards.count if classes else 0):
        card = looked_up(h, r.lookups, secret.cells[NAME], draft.cards.cells[at], 0)
        if not draft.classes.cells[at] & classes:
            if place.viewers and not secret.cells[BY_OWNER]:
                add_card_for(h, r, card, absent, absent, GUESSED)
        elif not listed[at]:
            listed[at] = True
            if secret.cells[BY_OWNER] and is_exact:
                add_whole_card(h, r, card, unseen, unseen, SHOWN)
            else:
                add_card_for(h, r, card, unseen, unseen, GUESSED)
