"""What one seat knows of each slot, and guesses that agree with it.

A belief has two words for each slot, its *how* and its *what*:

    how is KNOWN      what is the item
    how is above 0    it holds one of the belief's unseen cards, whose classes share a bit with how
    how is below 0    what is a list of items that it might hold. Slots with the same how take the same place in
                      their lists, unless it is APART. Above HAND_SHIFT it may have the key of a hand, plus 1: then the
                      item names a card that is still there, as a pick in a draft does

After the slots of the state come those of the cards that have left it unseen. A finished belief never changes.
In a game with `play` it also has some lists of options that a rival may just have been given; see `options.py`.
"""

from typing import Final

from sim.backends.objects.assembly.markers import inline, lowest_bit, sharing_of_eight, shift_down
from sim.backends.objects.runtime.copying import deep_copy, is_shared
from sim.backends.objects.runtime.digests import mix
from sim.backends.objects.runtime.lists import copy_of, push
from sim.backends.objects.runtime.memory import Heap, new_list, new_tuple
from sim.backends.objects.secrets.slots import (
    BY_OWNER,
    FIELD_SHIFT,
    IS_OWN_DECK,
    NOBODY,
    POOL,
    Place,
    Slots,
    address_at,
    alike,
    find_place,
    is_hand,
    item_in,
    place_at,
    scratch,
    sees,
    slot_count,
    zeroed,
)
from sim.backends.objects.secrets.traces import names
from sim.backends.objects.words import FROZEN, PURE, TUPLE, Word
from sim.contract.play import Rng
from sim.contract.records import MAX_PLAYERS, Record

KNOWN, APART = 0, -4
HAND_SHIFT: Final = 28
FIRST_CLASS, CLASSES = 2, 58
"""A set of classes passes for a whole number's word."""
HOW, WHAT, CARDS, CARD_CLASSES, HISTORY, SLOTS, ASKED = range(7)
FIXED: Final = TUPLE | FROZEN | PURE
SWAPS: Final = 2
"""For each card, after a first deal in which some slots took their pick before others."""


class Draft(Record):
    """A belief in the making. Its slots may be tokens."""

    how: Word
    what: Word
    cards: Word
    classes: Word
    seat: int
    mixed_how: int
    mixed_what: Word
    """What `mix_up` gave."""


@inline
def as_draft(address: Word) -> Draft:
    return address  # type: ignore[no-any-return]


def new_draft(h: Heap, seat: int, belief: Word = 0) -> Draft:
    """It has the belief's cards, and no slots."""
    draft = as_draft(zeroed(h, 7))
    draft.seat, draft.how, draft.what = seat, new_list(h, 128), new_list(h, 128)
    draft.cards = copy_of(h, belief.cells[CARDS]) if belief else new_list(h, 64)
    draft.classes = copy_of(h, belief.cells[CARD_CLASSES]) if belief else new_list(h, 64)
    return draft


@inline
def add_slot(h: Heap, draft: Draft, how: int, what: Word) -> None:
    push(h, draft.how, how)
    push(h, draft.what, what)


@inline
def add_card(h: Heap, draft: Draft, card: Word, classes: int) -> None:
    push(h, draft.cards, card)
    push(h, draft.classes, classes)


@inline
def own_copy(h: Heap, x: Word) -> Word:
    return x if is_shared(x) else deep_copy(h, x)


def finished(h: Heap, draft: Draft, slots: int, history: Word, asked: Word = 0) -> Word:
    """The belief, without the cards that can be in none of the state's slots."""
    how, wanted, held, kept = draft.how.cells, 0, 0, 0
    for slot in range(slots):
        wanted |= max(how[slot], 0)
    for card in range(draft.cards.count):
        classes = draft.classes.cells[card]
        draft.cards.cells[kept], draft.classes.cells[kept] = draft.cards.cells[card], classes
        kept, held = kept + (classes & wanted != 0), held | (classes if classes & wanted else 0)
    draft.cards.count = draft.classes.count = kept
    kept = slots
    for slot in range(draft.how.count):
        how[slot] = how[slot] & held if how[slot] > 0 and how[slot] & held else how[slot]
        if slot >= slots:
            how[kept], kept = how[slot], kept + (how[slot] & held != 0)
    draft.how.count, draft.what.count = kept, slots
    belief = new_tuple(h, ASKED + h.has_story, FIXED)
    if h.has_story:
        belief.cells[ASKED] = asked
    belief.cells[HOW], belief.cells[WHAT], belief.cells[CARDS] = draft.how, draft.what, draft.cards
    belief.cells[CARD_CLASSES], belief.cells[HISTORY], belief.cells[SLOTS] = draft.classes, history, slots << 2
    return belief


def with_history(h: Heap, belief: Word, history: Word) -> Word:
    new = new_tuple(h, belief.count, FIXED)
    for at in range(belief.count):
        new.cells[at] = history if at == HISTORY else belief.cells[at]
    return new


def has_own_decks(secrets: Word) -> bool:
    found = 0
    for at in range(secrets.count):
        found |= secrets.cells[at].cells[IS_OWN_DECK]
    return found != 0


@inline
def pool_of(place: Place, by_owner: bool) -> int:
    """Its type; and its owner, if that is asked for or if each seat has that type to itself."""
    owner = place.owner if by_owner or place.secret.cells[BY_OWNER] else NOBODY
    return int((place.secret.cells[POOL] >> 2) * (MAX_PLAYERS + 1) + owner - NOBODY)


def pooled(h: Heap, slots: Slots, seat: int, by_owner: bool = False, samples: Word = 0) -> Draft:
    """For a state with no past: the unseen items of each type may lie in any of that type's slots.

    That would give away what was not dealt from one deck, such as a sealed bid, so `samples` may stand in for a field.
    Nothing is known of what its generators' variables might hold instead, so they stay as they are.
    """
    draft = new_draft(h, seat)
    for slot in range(slot_count(slots)):
        place, item = place_at(slots, slot), own_copy(h, item_in(slots, slot))
        if sees(place, seat) or slot >= slots.declared:
            add_slot(h, draft, KNOWN, item)
        elif samples and samples.cells[place.key >> FIELD_SHIFT]:
            add_slot(h, draft, APART, samples.cells[place.key >> FIELD_SHIFT])
        else:
            add_slot(h, draft, 1 << FIRST_CLASS + pool_of(place, by_owner) % CLASSES, 0)
            add_card(h, draft, item, draft.how.cells[slot])
    return draft


def keep_samples(slots: Slots, belief: Word, samples: Word) -> None:
    """By field, for `pooled` in later games."""
    for slot in range(slots.declared):
        what = belief.cells[WHAT].cells[slot]
        if belief.cells[HOW].cells[slot] < 0 and what.count:
            samples.cells[place_at(slots, slot).key >> FIELD_SHIFT] = what


def guess(h: Heap, slots: Slots, draft: Draft, rng: Rng, keeps_order: bool, sample: int = -1) -> None:
    """Fill each slot that the seat does not see. A list of samples gives a random one, unless one is asked for."""
    how, what, cards, salt = draft.how.cells, draft.what.cells, draft.cards, rng.below(1 << 62)
    dealt = deal(h, draft, rng)
    for slot in range(slot_count(slots)):
        if -how[slot] >> HAND_SHIFT > 0 and not sees(place_at(slots, slot), draft.seat):
            first = find_place(slots, (-how[slot] >> HAND_SHIFT) - 1)
            if first >= 0:
                deal_into(h, draft, dealt, place_at(slots, first), sample_of(draft, slot, salt, sample), rng)
    for slot in range(slot_count(slots)):
        item = what[slot]
        if sees(place_at(slots, slot), draft.seat) or (how[slot] == KNOWN and alike(h, item, item_in(slots, slot))):
            continue
        if how[slot] > 0 and cards.count:
            item = cards.cells[dealt[slot] if dealt[slot] >= 0 else any_card(draft, how[slot], rng)]
        elif how[slot] < 0 and item.count:
            item = sample_of(draft, slot, salt, sample)
        elif how[slot] != KNOWN:
            item = 0
        address_at(slots, slot)[0] = own_copy(h, item)
    for slot in range(0 if keeps_order else slot_count(slots)):
        place = place_at(slots, slot)
        if is_hand(place) and not sees(place, draft.seat) and how[slot] >= 0 and slot > place.first:
            other = place.first + rng.below(slot - place.first + 1)
            if how[other] >= 0:
                address_at(slots, slot)[0], address_at(slots, other)[0] = item_in(slots, other), item_in(slots, slot)


@inline
def sample_of(draft: Draft, slot: int, salt: int, sample: int) -> Word:
    group, samples = -(-draft.how.cells[slot] & (1 << HAND_SHIFT) - 1), draft.what.cells[slot]
    drawn = shift_down(mix(salt, slot if group == APART else group), 1)
    return samples.cells[(drawn if sample < 0 or group == APART else sample) % samples.count]


def deal_into(h: Heap, draft: Draft, dealt: Word, hand: Place, pick: Word, rng: Rng) -> None:
    """Swap two cards of the deal, if need be, so that the hand has one that the pick names."""
    how, cards, classes, count = draft.how.cells, draft.cards.cells, draft.classes.cells, hand.end - hand.first
    start, target = rng.below(count), -1
    for at in range(count):
        slot = hand.first + (start + at) % count
        if how[slot] == KNOWN and names(h, pick, draft.what.cells[slot]):
            return
        if dealt[slot] >= 0 and names(h, pick, cards[dealt[slot]]):
            return
        target = slot if dealt[slot] >= 0 else target
    start = rng.below(draft.how.count)
    for at in range(draft.how.count if target >= 0 else 0):
        slot = (start + at) % draft.how.count
        can_swap = dealt[slot] >= 0 and classes[dealt[slot]] & how[target] and classes[dealt[target]] & how[slot]
        if can_swap and names(h, pick, cards[dealt[slot]]):
            dealt[slot], dealt[target] = dealt[target], dealt[slot]
            return


def any_card(draft: Draft, classes: int, rng: Rng) -> int:
    count = draft.cards.count
    card = rng.below(count)
    for _ in range(count):
        if not draft.classes.cells[card] & classes:
            card = card + 1 if card + 1 < count else 0
    return card


def deal(h: Heap, draft: Draft, rng: Rng) -> Word:
    """A random matching: for each slot, a card that it may hold and that no other has; or -1."""
    how, classes, count = draft.how.cells, draft.classes.cells, draft.cards.count
    dealt, holder, order, left = scratch(h, draft.how.count, -1), scratch(h, count, -1), scratch(h, count), count
    for card in range(count):
        other = rng.below(card + 1)
        order[card] = order[other]
        order[other] = card
    overlap, last, at, spent, free = 0, KNOWN, 0, KNOWN, scratch(h, count)
    movable = draft.classes
    for place in range(count):
        free[place] = classes[order[place]]
    for slot in range(draft.how.count):
        if how[slot] <= 0 or how[slot] == spent or not left:
            continue
        at, last = next_sharing(free, at if how[slot] == last else 0, count, how[slot]), how[slot]
        while at < count and holder[order[at]] >= 0:
            free[at] = 0
            at = next_sharing(free, at + 1, count, last)
        if at < count:
            dealt[slot], holder[order[at]], free[at] = order[at], slot, 0
        untried: Word = 0 if at < count else copy_of(h, movable)
        if at < count or augment(draft, slot, dealt, holder, untried.cells, unheld_classes(untried, holder)):
            overlap |= last & last - 1 | classes[dealt[slot]] & classes[dealt[slot]] - 1
            left -= 1
        else:
            spent, movable = last, untried  # no later search can move a card that this one tried in vain
    if overlap:
        swap_some(h, draft, dealt, holder, rng)
    return dealt


@inline
def next_sharing(classes: Word, at: int, count: int, wanted: int) -> int:
    """The first card from this one on that is in a wanted class; or `count`."""
    while at < count and not sharing_of_eight(classes + 8 * at, wanted):
        at += 8
    return min(at + lowest_bit(sharing_of_eight(classes + 8 * at, wanted)), count)


def unheld_classes(classes: Word, holder: Word) -> int:
    """Those of the cards that no slot has."""
    unheld = 0
    for card in range(classes.count):
        unheld |= classes.cells[card] & holder[card] >> 63
    return unheld


def augment(draft: Draft, slot: int, dealt: Word, holder: Word, untried: Word, unheld: int) -> bool:
    """Find the slot a card by moving others on, as in Kuhn's algorithm. A card that was tried loses its classes."""
    count, wanted = draft.cards.count, draft.how.cells[slot]
    card, must_move = next_sharing(untried, 0, count, wanted), not wanted & unheld
    while card < count:
        if must_move or holder[card] < 0:
            untried[card] = 0
            if not must_move or augment(draft, holder[card], dealt, holder, untried, unheld):
                dealt[slot], holder[card] = card, slot
                return True
        card = next_sharing(untried, card + 1, count, wanted)
    return False


def swap_some(h: Heap, draft: Draft, dealt: Word, holder: Word, rng: Rng) -> None:
    """Whether two cards may change slots is a toss-up, so no branch depends on it."""
    classes, count, wanted = draft.classes.cells, draft.cards.count, scratch(h, draft.cards.count)
    for card in range(count):
        wanted[card] = draft.how.cells[max(holder[card], 0)] & ~(holder[card] >> 63)
    for _ in range(SWAPS * count):
        a, b = rng.below(count), rng.below(count)
        b = a + (b - a & -((classes[a] & wanted[b] != 0) & (classes[b] & wanted[a] != 0)))
        holder[a], holder[b], wanted[a], wanted[b] = holder[b], holder[a], wanted[b], wanted[a]
    for card in range(count):
        if holder[card] >= 0:
            dealt[holder[card]] = card


def opened(h: Heap, belief: Word, seat: int) -> Draft:
    """To be read, and not changed."""
    draft = as_draft(zeroed(h, 7))
    draft.how, draft.what, draft.seat = belief.cells[HOW], belief.cells[WHAT], seat
    draft.cards, draft.classes = belief.cells[CARDS], belief.cells[CARD_CLASSES]
    return draft
