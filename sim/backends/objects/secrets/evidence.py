"""How a draft of a belief changes when a card is seen, when some are mixed, or when some are ruled out."""

from typing import Final

from sim.backends.objects.assembly.markers import inline, lowest_bit
from sim.backends.objects.runtime.lists import push, take_out
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.secrets.beliefs import APART, CLASSES, FIRST_CLASS, KNOWN, Draft, add_card, own_copy
from sim.backends.objects.secrets.slots import alike
from sim.backends.objects.words import Word

ALL_CLASSES: Final = (1 << CLASSES) - 1 << FIRST_CLASS
MOST_SAMPLES: Final = 256


def new_class(draft: Draft, taken: int = 0) -> int:
    """If none is free, the first is shared, and the seat knows less than it could."""
    for slot in range(draft.how.count):
        taken |= max(draft.how.cells[slot], 0)
    if taken & ALL_CLASSES == ALL_CLASSES:
        return 1 << FIRST_CLASS
    bit = 1 << lowest_bit(ALL_CLASSES & ~taken)
    for card in range(draft.classes.count):
        draft.classes.cells[card] &= ~bit
    return int(bit)


@inline
def set_slot(draft: Draft, slot: int, how: int, what: Word) -> None:
    draft.how.cells[slot], draft.what.cells[slot] = how, what


def card_for(h: Heap, draft: Draft, how: int, item: Word) -> int:
    """The first unseen card that is like the item, and that such a slot may hold; or -1."""
    for card in range(draft.cards.count if how > 0 else 0):
        if draft.classes.cells[card] & how and alike(h, draft.cards.cells[card], item):
            return card
    return -1


def breadth(draft: Draft, how: int) -> int:
    count = 0
    for card in range(draft.cards.count):
        count += draft.classes.cells[card] & how != 0
    return count


def likeliest(h: Heap, draft: Draft, first: int, end: int, settled: Word, item: Word) -> int:
    """Of these slots, the one that is most surely like the item. The seat cannot tell which it truly was."""
    how, best, least, last = draft.how.cells, -1, 1 << 32, KNOWN
    for slot in range(first, end):
        if settled[slot] or (how[slot] == last and last != KNOWN):
            continue
        last, width = how[slot], 1 << 30
        if how[slot] == KNOWN:
            width = 0 if alike(h, draft.what.cells[slot], item) else 1 << 31
        elif card_for(h, draft, how[slot], item) >= 0:
            width = breadth(draft, how[slot])
        if width < least:
            best, least = slot, width
    return best


def learn(h: Heap, draft: Draft, slot: int, first: int, end: int, settled: Word, item: Word) -> None:
    """The seat sees the item of a slot, which it cannot tell from the others from `first` to `end`."""
    how, what = draft.how.cells, draft.what.cells
    other = likeliest(h, draft, first, end, settled, item) if end > first + 1 else slot
    was = how[other]
    set_slot(draft, other, how[slot], what[slot])
    set_slot(draft, slot, KNOWN, own_copy(h, item))
    settled[slot], card = True, card_for(h, draft, was, item)
    if card < 0:
        return
    classes, last, reach = take_out(draft.classes, card), was, was
    take_out(draft.cards, card)
    for each in range(first, end):  # it may have come from another of them, which leaves this one's card in its stead
        if how[each] > 0 and how[each] != last and not settled[each]:
            if how[each] & classes or card_for(h, draft, how[each], item) >= 0:
                reach, how[each] = reach | how[each], how[each] | was
            else:
                last = how[each]
    for each in range(draft.cards.count):  # and it may have been another copy
        if draft.classes.cells[each] & reach and classes & ~draft.classes.cells[each]:
            draft.classes.cells[each] |= classes if alike(h, draft.cards.cells[each], item) else 0


def samples_of(h: Heap, draft: Draft, slots: Word) -> Word:
    """Items that any one of these slots might hold, with about the same share for each slot."""
    found, each = new_list(h, 32), max(MOST_SAMPLES // max(slots.count, 1), 1)
    for at in range(slots.count):
        how, what = draft.how.cells[slots.cells[at]], draft.what.cells[slots.cells[at]]
        own = what if how < 0 else new_list(h, 8)
        for card in range(draft.cards.count if how > 0 else 0):
            if draft.classes.cells[card] & how:
                push(h, own, draft.cards.cells[card])
        if how == KNOWN:
            push(h, own, what)
        for number in range(each if own.count else 0):
            push(h, found, own.cells[(number * own.count // each + at) % own.count])
    return found


def mix_up(h: Heap, draft: Draft, slots: Word) -> None:
    """Work out what the seat knows of any one of these slots, once it has lost track of which is which."""
    how, what = draft.how.cells, draft.what.cells
    classes, known, all_alike, has_samples = 0, 0, True, False
    for at in range(slots.count):
        slot = slots.cells[at]
        classes, known, has_samples = (
            classes | max(how[slot], 0),
            known + (how[slot] == KNOWN),
            has_samples or how[slot] < 0,
        )
        all_alike = all_alike and how[slot] == KNOWN and alike(h, what[slot], what[slots.cells[0]])
    if has_samples or all_alike:
        draft.mixed_how = APART if has_samples else KNOWN
        draft.mixed_what = samples_of(h, draft, slots) if has_samples else what[slots.cells[0]]
        return
    bit = new_class(draft) if known else 0
    for at in range(slots.count):
        if how[slots.cells[at]] == KNOWN:
            add_card(h, draft, what[slots.cells[at]], bit)
    draft.mixed_how, draft.mixed_what = classes | bit, 0


def mix_in_place(h: Heap, draft: Draft, slots: Word) -> None:
    if slots.count > 1:
        mix_up(h, draft, slots)
        for at in range(slots.count):
            set_slot(draft, slots.cells[at], draft.mixed_how, draft.mixed_what)


def restrict(draft: Draft, first: int, end: int, allowed: Word) -> None:
    """These slots hold only cards for which `allowed` is true."""
    how = draft.how.cells
    for slot in range(first, end):
        old, is_narrower = how[slot], False
        for card in range(draft.cards.count if old > 0 else 0):
            is_narrower = is_narrower or (draft.classes.cells[card] & old and not allowed[card])
        if is_narrower:
            bit = new_class(draft)
            for card in range(draft.cards.count):
                draft.classes.cells[card] |= bit if draft.classes.cells[card] & old and allowed[card] else 0
            for each in range(slot, end):
                how[each] = bit if how[each] == old else how[each]


def holds(h: Heap, items: Word, item: Word) -> bool:
    for at in range(items.count):
        if alike(h, items.cells[at], item):
            return True
    return False
