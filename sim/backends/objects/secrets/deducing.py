"""What a seat can work out from an answer: a step whose visible result hangs on a secret, such as "go fish" or "miss".

The step is run again from the seat's guesses. Those that would have given another answer are ruled out.
"""

from typing import Final

from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.secrets.beliefs import Draft, guess
from sim.backends.objects.secrets.evidence import holds, restrict, set_slot
from sim.backends.objects.secrets.slots import (
    BYSTANDER,
    address_at,
    alike,
    is_hand,
    is_note,
    item_in,
    place_at,
    scratch,
    sees,
    slot_count,
    slots_of,
)
from sim.backends.objects.secrets.telling import Step
from sim.backends.objects.secrets.traces import NEW, SET_UP, Trace, copy_with, glance, stays, trace
from sim.backends.objects.words import UNSEEN_WORD, Word

FIRST_GUESSES: Final = 24
"""If all of these give the true answer, it tells the seat too little to go on."""
GUESSES: Final = 96
TRIES: Final = 6
"""Of putting a card somewhere, before it is ruled out there."""
SHORT_PILE: Final = 6
"""A longer one is taken as its first card, its last, and those between."""


def may_answer(step: Step) -> bool:
    """Whether it looked at a secret, other than the cards of a seat that plays or draws. Chance would blur that."""
    t, h = step.truth, step.host.heap
    if not (step.host.is_thorough and t.is_exact) or t.action == SET_UP or t.rolls or t.tracer.shuffles.count:
        return False
    onlooker, pair = BYSTANDER, copy_with(h, step.state, t.action)
    for token in range(slot_count(t.before)):
        has_left = t.goes_to[token] < 0 or not stays(t, token, t.goes_to[token])
        is_handled = sees(place_at(t.before, token), step.actor) or t.tracer.seen.cells[token] >> step.actor & 1
        onlooker = step.actor if has_left and is_handled else onlooker
    slots = slots_of(h, pair[0], step.host.secrets)
    for token in range(slot_count(slots)):
        if not (sees(place_at(slots, token), onlooker) or t.tracer.seen.cells[token] >> onlooker & 1):
            if t.compared[token]:
                return True
            address_at(slots, token)[0] = item_in(slots, token) if is_note(place_at(slots, token)) else UNSEEN_WORD
    return bool(t.tracer.revealed) or glance(step.host, pair[0], pair[1], False) != t.look


def deduce(step: Step, draft: Draft, group: int) -> None:
    """Samples that are left take `group` for their how."""
    h, before = step.host.heap, step.truth.before
    pair, worlds = copy_with(h, step.state, step.truth.action), new_list(h, GUESSES)
    slots = slots_of(h, pair[0], step.host.secrets)
    for number in range(GUESSES):
        if worlds.count == number == FIRST_GUESSES:
            return
        guess(h, slots, draft, step.host.dice, True, number)
        world = scratch(h, slot_count(slots))
        for slot in range(slot_count(slots)):
            world[slot] = item_in(slots, slot)
        if gives_the_answer(step, world, draft.seat):
            push(h, worlds, world)
    for slot in range(slot_count(before) if worlds.count else 0):
        if draft.how.cells[slot] < 0:
            set_slot(draft, slot, group, items_of(h, worlds, slot, slot + 1))
    first = 0
    while worlds.count and first < slot_count(before):
        place = place_at(before, first)
        is_inside = place.end - place.first > SHORT_PILE and place.first < first < place.end - 1
        end = place.end if is_hand(place) else place.end - 1 if is_inside else first + 1
        narrow(step, draft, worlds, first, end)
        first = end


def items_of(h: Heap, worlds: Word, first: int, end: int) -> Word:
    items = new_list(h, worlds.count)
    for number in range(worlds.count):
        for slot in range(first, end):
            push(h, items, worlds.cells[number][slot])
    return items


def gives_the_answer(step: Step, world: Word, seat: int) -> bool:
    """A world has an item for each slot."""
    h, t = step.host.heap, step.truth
    pair = copy_with(h, step.state, t.action)
    slots = slots_of(h, pair[0], step.host.secrets)
    for slot in range(slot_count(slots)):
        if not sees(place_at(slots, slot), seat):
            address_at(slots, slot)[0] = world[slot]
    run = trace(step.host, slots, pair[0], pair[1], step.actor, True)
    return bool(run and run.look == t.look and run.after.shape == t.after.shape and not misses(h, t, run, seat))


def misses(h: Heap, t: Trace, run: Trace, seat: int) -> int:
    """In how many of the things that were made for its eyes alone two runs differ to a seat."""
    count = int(run.tracer.heard[seat] != t.tracer.heard[seat])
    for slot in range(slot_count(t.after)):
        place = place_at(t.after, slot)
        is_made = t.sources[slot] == NEW or (t.action != SET_UP and run.sources[slot] == NEW)
        count += is_made and sees(place, seat) and not is_note(place) and not alike(h, t.items[slot], run.items[slot])
    return count


def narrow(step: Step, draft: Draft, worlds: Word, first: int, end: int) -> None:
    """Rule out of these slots each card that changes the answer whenever it is put there."""
    h, classes = step.host.heap, 0
    for slot in range(first, end):
        classes |= max(draft.how.cells[slot], 0)
    if not classes:
        return
    possible, impossible = items_of(h, worlds, first, end), new_list(h, 8)
    allowed = scratch(h, draft.cards.count, True)
    for number in range(draft.cards.count):
        card = draft.cards.cells[number]
        if draft.classes.cells[number] & classes and not holds(h, possible, card):
            is_possible = not holds(h, impossible, card) and can_hold(step, draft, worlds, first, end, card)
            push(h, possible if is_possible else impossible, card)
            allowed[number] = is_possible
    for slot in range(first, end):
        if draft.how.cells[slot] > 0 and holds(h, impossible, item_in(step.truth.before, slot)):
            return  # it gives the answer only together with some other card
    restrict(draft, first, end, allowed)


def can_hold(step: Step, draft: Draft, worlds: Word, first: int, end: int, card: Word) -> bool:
    h, count, how, to = step.host.heap, slot_count(step.truth.before), draft.how.cells, first
    for number in range(TRIES):
        world, source, to = scratch(h, count + 1), count, to + 1 if to + 1 < end else first
        while how[to] <= 0:
            to = to + 1 if to + 1 < end else first
        for slot in range(count):
            world[slot] = worlds.cells[number % worlds.count][slot]
            source = slot if how[slot] > 0 and alike(h, world[slot], card) else source
        world[source] = world[to]
        world[to] = card
        if gives_the_answer(step, world, draft.seat):
            return True
    return False
