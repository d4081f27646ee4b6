"""What a seat believes of the items that a step has made, from the runs that it imagined."""

from typing import Final

from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.runtime.tags import kind, part_count, parts_of
from sim.backends.objects.secrets.beliefs import APART, HAND_SHIFT, KNOWN, Draft, add_card
from sim.backends.objects.secrets.evidence import holds, new_class, restrict, set_slot
from sim.backends.objects.secrets.imagining import FEWEST_KEPT, made_for, sum_of
from sim.backends.objects.secrets.slots import (
    FIELD_SHIFT,
    POOL,
    Slots,
    alike,
    is_hand,
    is_note,
    place_at,
    scratch,
    sees,
    slot_count,
)
from sim.backends.objects.secrets.traces import Trace, as_trace, is_made, names
from sim.backends.objects.words import CONSTANT, LIST, RECORD, Word

DEEPEST_COPY: Final = 3


def believe_made(h: Heap, draft: Draft, t: Trace, runs: Word, number: int) -> None:
    """The cards that a shuffle took from outside the slots are known if they are the same in every run."""
    inputs, samples = t.tracer.shuffles.cells[number], new_list(h, 64)
    usual = made_for(h, as_trace(runs.cells[0]), number) if runs.count else samples
    is_known, taken = usual.count == made_for(h, t, number).count, 0
    for at in range(runs.count):
        cards = made_for(h, as_trace(runs.cells[at]), number)
        is_known = is_known and sum_of(h, cards) == sum_of(h, usual)
        for each in range(cards.count):
            push(h, samples, cards.cells[each])
    for at in range(inputs.count - 1):
        if is_made(t, number, inputs.cells[at]):
            set_slot(draft, inputs.cells[at], KNOWN if is_known else APART, usual.cells[taken] if is_known else samples)
            taken += 1


def believe_new(h: Heap, draft: Draft, t: Trace, runs: Word, is_new: Word, group: int) -> None:
    """For the slots afterwards that `is_new` marks. Items that are always the same between them are dealt as cards."""
    for level in range(3 if runs.count >= FEWEST_KEPT else 0):
        done = scratch(h, slot_count(t.after))
        for slot in range(slot_count(t.after)):
            if is_new[slot] and not done[slot]:
                members = new_list(h, 8)
                for other in range(slot, slot_count(t.after)):
                    if is_new[other] and family(t.after, other, level) == family(t.after, slot, level):
                        push(h, members, other)
                        done[other] = True
                deal_if_conserved(h, draft, t, runs, members, is_new)
    for slot in range(slot_count(t.after)):
        if is_new[slot] and not sees(place_at(t.after, slot), draft.seat):
            samples, agree = new_list(h, runs.count), runs.count > 0
            for at in range(runs.count):
                push(h, samples, as_trace(runs.cells[at]).items[slot])
                agree = agree and alike(h, samples.cells[at], samples.cells[0])
            how = KNOWN if agree else group - (picked_from(h, t, runs, slot, draft.seat) + 1 << HAND_SHIFT)
            set_slot(draft, slot, how, samples.cells[0] if agree else samples)
            if runs.count and not agree and is_announced(h, t, runs, slot, draft.seat):
                set_slot(draft, slot, KNOWN, t.items[slot])


def picked_from(h: Heap, t: Trace, runs: Word, slot: int, seat: int) -> int:
    """The key of an unseen hand which, in every run, has a card that the slot's new item names; or -1."""
    first = 0
    while runs.count and not is_hand(place_at(t.after, slot)) and first < t.after.declared:
        hand = place_at(t.after, first)
        is_always = is_hand(hand) and not (sees(hand, seat) or is_note(hand))
        for at in range(runs.count):
            items, card = as_trace(runs.cells[at]).items, first
            while is_always and card < hand.end and not names(h, items[slot], items[card]):
                card += 1
            is_always = is_always and card < hand.end
        if is_always:
            return int(hand.key)
        first = hand.end
    return -1


def is_announced(h: Heap, t: Trace, runs: Word, slot: int, seat: int) -> bool:
    """Whether the step reveals the slot's new item, or copies it to an open field, whichever item that is.

    No run need have come upon the true one, as when a fugitive surfaces on a large map.
    """
    a = b = as_trace(runs.cells[0])
    for at in range(runs.count):
        b = as_trace(runs.cells[at]) if alike(h, a.items[slot], b.items[slot]) else b
    if heard_besides(h, t, slot, seat) == heard_besides(h, a, slot, seat) == heard_besides(h, b, slot, seat):
        return True
    cells = scratch(h, 3)
    cells[0], cells[1], cells[2] = t.items[slot], a.items[slot], b.items[slot]
    return hold_in_one_place(h, t.state, a.state, b.state, cells, DEEPEST_COPY)


def heard_besides(h: Heap, t: Trace, slot: int, seat: int) -> int:
    return int(t.tracer.heard[seat] - mix(0, digest(h, t.items[slot])))


def hold_in_one_place(h: Heap, a: Word, b: Word, c: Word, items: Word, depth: int) -> bool:
    """Whether three values have, by the same path, each its own of three items."""
    if alike(h, b, items[1]) and alike(h, c, items[2]):
        return alike(h, a, items[0])
    if depth and LIST <= kind(a) <= RECORD and kind(a) == kind(b) == kind(c) and not a.header & CONSTANT:
        for at in range(min(part_count(a), min(part_count(b), part_count(c)))):
            if hold_in_one_place(h, parts_of(a)[at], parts_of(b)[at], parts_of(c)[at], items, depth - 1):
                return True
    return False


def deal_as_one_deck(h: Heap, draft: Draft, t: Trace, runs: Word, is_new: Word) -> None:
    """Where the set-up picks some cards at random, and shuffles the rest."""
    tried, varies = new_list(h, 4), False
    for number in range(t.tracer.shuffles.count):
        usual = sum_of(h, made_for(h, as_trace(runs.cells[0]), number)) if runs.count else 0
        for at in range(runs.count):
            varies = varies or sum_of(h, made_for(h, as_trace(runs.cells[at]), number)) != usual
    for slot in range(slot_count(t.after) if varies and runs.count >= FEWEST_KEPT else 0):
        if not (is_new[slot] or draft.how.cells[slot] == APART) or holds(h, tried, family(t.after, slot, 2)):
            continue
        members = new_list(h, 8)
        for other in range(slot_count(t.after)):
            if family(t.after, other, 2) == family(t.after, slot, 2) and not is_note(place_at(t.after, other)):
                push(h, members, other)
        deal_if_conserved(h, draft, t, runs, members, is_new)
        for each in range(members.count if draft.how.cells[slot] > 0 else 0):
            keep_to_those_met(h, draft, t, runs, members.cells[each])
        push(h, tried, family(t.after, slot, 2))


def keep_to_those_met(h: Heap, draft: Draft, t: Trace, runs: Word, slot: int) -> None:
    """If each of a slot's items came up in several runs, it is unlikely that any other could."""
    met, again = new_list(h, 16), new_list(h, 16)
    for at in range(runs.count):
        item = as_trace(runs.cells[at]).items[slot]
        if not holds(h, again, item):
            push(h, again if holds(h, met, item) else met, item)
    if met.count == again.count and 6 * met.count < runs.count:
        keep_to(h, draft, slot, slot + 1, met, t.items)


def family(slots: Slots, slot: int, level: int) -> int:
    """Its place, its field, or its type."""
    place = place_at(slots, slot)
    return int(place.key if level == 0 else place.key >> FIELD_SHIFT if level == 1 else place.secret.cells[POOL])


def deal_if_conserved(h: Heap, draft: Draft, t: Trace, runs: Word, members: Word, is_new: Word) -> None:
    usual, varies = as_trace(runs.cells[0]), False
    for at in range(runs.count):
        run, change = as_trace(runs.cells[at]), 0
        for each in range(members.count):
            slot = members.cells[each]
            change += mix(0, digest(h, run.items[slot])) - mix(0, digest(h, usual.items[slot]))
            varies = varies or not alike(h, run.items[slot], usual.items[slot])
        if change:
            return
    bit, is_seen = new_class(draft) if varies else 0, scratch(h, members.count)
    for each in range(members.count if varies else 0):
        slot, other = members.cells[each], 0
        is_new[slot] = False
        if not sees(place_at(t.after, slot), draft.seat):
            set_slot(draft, slot, bit, 0)
            continue
        while other < members.count and (
            is_seen[other] or not alike(h, usual.items[members.cells[other]], t.items[slot])
        ):
            other += 1
        is_seen[other] = True
    for each in range(members.count if varies else 0):
        if not is_seen[each]:
            add_card(h, draft, usual.items[members.cells[each]], bit)


def sort_piles(h: Heap, draft: Draft, t: Trace, runs: Word) -> None:
    """A pile that the set-up picks out of a shuffled deck by its cards, such as a tier, holds only such cards."""
    for slot in range(slot_count(t.after)):
        place = place_at(t.after, slot)
        if slot != place.first or not place.holder or is_hand(place) or draft.how.cells[slot] <= 0:
            continue
        met, is_picked = new_list(h, 64), False
        for at in range(runs.count):
            run, change = as_trace(runs.cells[at]), 0
            for each in range(slot, place.end):
                change += mix(0, run.sources[each]) - mix(0, as_trace(runs.cells[0]).sources[each])
            is_picked = is_picked or change != 0
        for at in range(runs.count if is_picked else 0):
            for each in range(slot, place.end):
                if not holds(h, met, as_trace(runs.cells[at]).items[each]):
                    push(h, met, as_trace(runs.cells[at]).items[each])
        if is_picked and met.count <= 2 * (place.end - slot):
            keep_to(h, draft, slot, place.end, met, t.items)


def keep_to(h: Heap, draft: Draft, first: int, end: int, cards: Word, items: Word) -> None:
    """Restrict some slots to these cards, unless their true items show that to be wrong."""
    allowed = scratch(h, draft.cards.count)
    for slot in range(first, end):
        if draft.how.cells[slot] > 0 and not holds(h, cards, items[slot]):
            return
    for card in range(draft.cards.count):
        allowed[card] = holds(h, cards, draft.cards.cells[card])
    restrict(draft, first, end, allowed)
