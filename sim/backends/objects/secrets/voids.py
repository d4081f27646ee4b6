"""A seat that plays a card cannot hold one that would have made that play illegal, as of the suit that was led."""

from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import new_list
from sim.backends.objects.runtime.searching import search
from sim.backends.objects.secrets.beliefs import Draft, own_copy
from sim.backends.objects.secrets.evidence import restrict
from sim.backends.objects.secrets.running import copy_with, offered_in
from sim.backends.objects.secrets.slots import (
    Slots,
    address_at,
    alike,
    is_hand,
    item_in,
    place_at,
    scratch,
    slots_of,
)
from sim.backends.objects.secrets.telling import Step
from sim.backends.objects.words import Word


def rule_out(step: Step, draft: Draft, played: int) -> None:
    """Try the unseen cards in the rest of its hand: a handful at once, and one by one only where that fails."""
    h, place = step.host.heap, place_at(step.truth.before, played)
    room, classes, suspects = place.end - place.first - 1, 0, new_list(h, 64)
    for slot in range(place.first, place.end):
        classes |= max(draft.how.cells[slot], 0)
    if not (is_hand(place) and room and classes):
        return
    for card in range(draft.cards.count):
        if draft.classes.cells[card] & classes:
            push(h, suspects, card)
    pair = copy_with(h, step.state, step.truth.action)
    slots, allowed = slots_of(h, pair[0], step.host.secrets), scratch(h, draft.cards.count, True)
    for first in range(suspects.count):
        count = min(room, suspects.count - first)
        if first % room or is_legal_with(step, draft, pair, slots, played, suspects.cells + 8 * first, count):
            continue
        if not is_legal_with(step, draft, pair, slots, played, 0, 0):
            return  # the play needs some other card, so its failure says nothing
        for at in range(first, first + count):
            allowed[suspects.cells[at]] = is_legal_with(step, draft, pair, slots, played, suspects.cells + 8 * at, 1)
    for card in range(draft.cards.count):
        for slot in range(place.first, place.first if allowed[card] else place.end):
            if slot != played and alike(h, draft.cards.cells[card], item_in(step.truth.before, slot)):
                return  # some other card of its hand excused it
    restrict(draft, place.first, place.end, allowed)


def is_legal_with(step: Step, draft: Draft, pair: Word, slots: Slots, played: int, cards: Word, count: int) -> bool:
    """If the hand held these cards, and was filled up with copies of the one that was played."""
    host, h, place, used = step.host, step.host.heap, place_at(slots, played), 0
    for slot in range(place.first, place.end):
        if slot != played:
            item = draft.cards.cells[cards[used]] if used < count else item_in(slots, played)
            address_at(slots, slot)[0], used = own_copy(h, item), used + 1
    offered = offered_in(host, pair[0])
    return search(h, offered, pair[1]) >= 0 if offered.count else count > 0
