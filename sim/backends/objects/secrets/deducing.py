"""What a seat can work out from an answer: a step whose visible result hangs on a secret, such as "go fish" or "miss".

The step is run again from the seat's guesses. Those that would have given another answer are ruled out.
"""

from typing import Final

from sim.backends.objects.assembly.markers import inline
from sim.backends.objects.host.handles import PLAYER
from sim.backends.objects.runtime.lists import copy_of, push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.runtime.tags import fields, plain
from sim.backends.objects.secrets.beliefs import KNOWN, Draft, guess
from sim.backends.objects.secrets.evidence import holds, restrict, set_slot
from sim.backends.objects.secrets.running import copy_with, glance, trace
from sim.backends.objects.secrets.slots import (
    BYSTANDER,
    Slots,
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
from sim.backends.objects.secrets.telling import Step, roll_again
from sim.backends.objects.secrets.traces import NEW, SET_UP, Trace, as_trace, stays
from sim.backends.objects.words import NONE, UNSEEN_WORD, Word

FIRST_GUESSES: Final = 20
"""If all of these give the true answer, it tells the seat too little to go on."""
GUESSES: Final = 96
TRIES: Final = 6
"""Of putting a card somewhere, before it is ruled out there."""
SHORT_PILE: Final = 6
"""A longer one is taken as its first card, its last, and those between."""


def find_read(step: Step) -> Word:
    """By slot, whether the step looked at its place; or 0, if at none. Chance would blur an answer.

    The cards of a seat that plays or draws do not count, nor do those of one that an `Ask` gives its options.
    """
    t, h = step.truth, step.host.heap
    if not (step.host.is_thorough and t.is_exact) or t.action == SET_UP or t.rolls or t.tracer.shuffles.count:
        return 0
    count, mover = t.before.declared, plain(fields(t.state)[PLAYER]) >> 2
    handlers, asked, read, is_any = 1 << BYSTANDER, scratch(h, count), scratch(h, slot_count(t.before)), False
    for token in range(count if mover >= 0 else 0):
        has_left = t.goes_to[token] < 0 or not stays(t, token, t.goes_to[token])
        is_handled = sees(place_at(t.before, token), step.actor) or t.tracer.seen.cells[token] >> step.actor & 1
        handlers |= (has_left and is_handled) << step.actor
    for token in range(count if mover >= 0 else 0):
        place = place_at(t.before, token)
        lookers = handlers | h.has_story << mover
        asked[token] = not (is_note(place) or (place.viewers | t.tracer.seen.cells[token]) & lookers)
    first = 0 if is_read(step, asked, 0, count) else count
    while first < count:
        end = place_at(t.before, first).end
        for slot in range(first, end if is_read(step, asked, first, end) else first):
            read[slot] = is_any = True
        first = end
    return read if is_any else 0


def is_read(step: Step, asked: Word, first: int, end: int) -> bool:
    """Whether one of these slots that is `asked` was compared, or the step goes otherwise with nonsense in them."""
    t, h, is_any = step.truth, step.host.heap, False
    for token in range(first, end):
        if asked[token] and t.compared[token]:
            return True
        is_any = is_any or asked[token]
    for is_true in range(2 if is_any else 0):
        pair = copy_with(h, step.state, t.action)
        slots = slots_of(h, pair[0], step.host.secrets)
        for token in range(first, end):
            if asked[token]:
                address_at(slots, token)[0] = UNSEEN_WORD if is_true else NONE
        if glance(step.host, pair[0], pair[1], False) != t.look:
            return True
    return False


def deduce_roles(step: Step, draft: Draft) -> None:
    """From what the set-up told the seat alone, such as its allies. The draft is by the slots afterwards."""
    h, t, has_clue = step.host.heap, step.truth, False
    for number in range(step.set_ups.count if step.host.is_thorough and t.is_exact else 0):
        has_clue = has_clue or misses(h, t, as_trace(step.set_ups.cells[number]), draft.seat) > 0
    if has_clue:
        step.read = scratch(h, slot_count(t.after))
        for slot in range(t.after.declared):
            step.read[slot] = (
                not place_at(t.after, slot).holder and t.sources[slot] != NEW and draft.how.cells[slot] > 0
            )
        deduce(step, draft, 0)
        step.read = 0


@inline
def guessed_slots(t: Trace) -> Slots:
    return t.after if t.action == SET_UP else t.before


def deduce(step: Step, draft: Draft, group: int) -> None:
    """Samples that are left take `group` for their how."""
    h, t, before = step.host.heap, step.truth, guessed_slots(step.truth)
    is_news = has_samples = False
    for slot in range(slot_count(before)):
        is_news = is_news or (step.read[slot] and draft.how.cells[slot] != KNOWN)
        has_samples = has_samples or (step.read[slot] and draft.how.cells[slot] < 0)
    if not is_news:
        return
    pair, worlds = copy_with(h, t.state if t.action == SET_UP else step.state, t.action), new_list(h, GUESSES)
    slots = slots_of(h, pair[0], step.host.secrets)
    for number in range(GUESSES):
        if worlds.count == number == FIRST_GUESSES:
            return
        if worlds.count >= TRIES and number > worlds.count and not has_samples:
            break
        guess(h, slots, draft, step.host.dice, True, number)
        world = scratch(h, slot_count(slots))
        for slot in range(slot_count(slots)):
            world[slot] = item_in(slots, slot)
        if gives_the_answer(step, world, draft.seat):
            push(h, worlds, world)
    if not worlds.count:
        return
    first, elsewhere = 0, new_list(h, 64)
    for slot in range(slot_count(before)):
        if draft.how.cells[slot] < 0 and has_samples:
            set_slot(draft, slot, group, items_of(h, worlds, slot, slot + 1))
        for number in range(worlds.count if draft.how.cells[slot] > 0 and not step.read[slot] else 0):
            if not holds(h, elsewhere, worlds.cells[number][slot]):
                push(h, elsewhere, worlds.cells[number][slot])
    while first < slot_count(before):
        place = place_at(before, first)
        is_inside = place.end - place.first > SHORT_PILE and place.first < first < place.end - 1
        end = place.end if is_hand(place) else place.end - 1 if is_inside else first + 1
        if step.read[first] or t.action != SET_UP:
            narrow(step, draft, worlds, first, end, items_of(h, worlds, first, end) if step.read[first] else elsewhere)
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
    if t.action == SET_UP:
        return gives_the_clue(step, world, seat)
    pair = copy_with(h, step.state, t.action)
    slots = slots_of(h, pair[0], step.host.secrets)
    for slot in range(slot_count(slots)):
        if not sees(place_at(slots, slot), seat):
            address_at(slots, slot)[0] = world[slot]
    run = trace(step.host, slots, pair[0], pair[1], step.actor, True)
    return bool(run and run.look == t.look and run.after.shape == t.after.shape and not misses(h, t, run, seat))


def gives_the_clue(step: Step, world: Word, seat: int) -> bool:
    """Whether a set-up whose shuffles dealt that world would have told the seat the same."""
    h, t = step.host.heap, step.truth
    forced = copy_of(h, t.tracer.values)
    for slot in range(t.after.declared):
        token = t.sources[slot]
        if token != NEW and t.goes_to[token] == slot and not sees(place_at(t.after, slot), seat):
            forced.cells[token] = world[slot]
    roll_again(step)
    run = trace(step.host, t.before, 0, SET_UP, 0, True, forced)
    return bool(run and run.after.shape == t.after.shape and not misses(h, t, run, seat))


def misses(h: Heap, t: Trace, run: Trace, seat: int) -> int:
    """In how many of the things that were made for its eyes alone two runs differ to a seat."""
    count = int(run.tracer.heard[seat] != t.tracer.heard[seat])
    for slot in range(slot_count(t.after)):
        place = place_at(t.after, slot)
        is_made = t.sources[slot] == NEW or (t.action != SET_UP and run.sources[slot] == NEW)
        count += is_made and sees(place, seat) and not is_note(place) and not alike(h, t.items[slot], run.items[slot])
    return count


def narrow(step: Step, draft: Draft, worlds: Word, first: int, end: int, possible: Word) -> None:
    """Rule out of these slots each card that changes the answer whenever it is put there. Some are known `possible`."""
    h, t, classes = step.host.heap, step.truth, 0
    for slot in range(first, end):
        classes |= max(draft.how.cells[slot], 0)
    if not classes:
        return
    impossible = new_list(h, 8)
    allowed = scratch(h, draft.cards.count, True)
    for number in range(draft.cards.count):
        card = draft.cards.cells[number]
        if draft.classes.cells[number] & classes and not holds(h, possible, card):
            is_possible = not holds(h, impossible, card) and can_hold(step, draft, worlds, first, end, card)
            push(h, possible if is_possible else impossible, card)
            allowed[number] = is_possible
    for slot in range(first, end):
        if draft.how.cells[slot] > 0 and holds(
            h, impossible, t.items[slot] if t.action == SET_UP else item_in(t.before, slot)
        ):
            return  # it gives the answer only together with some other card
    restrict(draft, first, end, allowed)


def can_hold(step: Step, draft: Draft, worlds: Word, first: int, end: int, card: Word) -> bool:
    h, count, how, to = step.host.heap, slot_count(guessed_slots(step.truth)), draft.how.cells, first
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
