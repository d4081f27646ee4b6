"""The actions that a rival may have had, if a seat is not told which it took.

The true options of an `Ask` would tell its role or its purse, and cannot be listed again for a guess. So a belief keeps
those that its imagined runs ended at, each with that run's secret items.
"""

from typing import Final

from sim.backends.objects.host.handles import PLAYER
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list, new_record, new_tuple
from sim.backends.objects.runtime.tags import fields, kind, part_count, parts_of, plain
from sim.backends.objects.secrets.running import offered_in, options_cell
from sim.backends.objects.secrets.slots import Slots, alike, is_note, item_in, place_at, sees, slot_count
from sim.backends.objects.secrets.telling import Step
from sim.backends.objects.secrets.traces import DEEPEST_PART, Trace, as_trace, names
from sim.backends.objects.secrets.variables import story_of
from sim.backends.objects.words import (
    CONSTANT,
    FROZEN,
    IS_SECRET,
    LIST,
    MEMBER,
    MISSING,
    PURE,
    RECORD,
    TRUE,
    TUPLE,
    Word,
)

FEW: Final = 6
"""So many options are tried in turn, and more at random."""
MOST_NAMED: Final = 62


def asks_another(h: Heap, t: Trace, seat: int) -> bool:
    player = plain(fields(t.state)[PLAYER]) >> 2
    return bool(h.has_story and player >= 0 and player != seat)


def asks_in_secret(h: Heap, t: Trace, seat: int) -> bool:
    return bool(asks_another(h, t, seat) and fields(story_of(t.state))[IS_SECRET] == TRUE)


def options_of(h: Heap, t: Trace) -> Word:
    return options_cell(h, t.state)[0]


def asks_for_a_card(h: Heap, t: Trace) -> bool:
    """Whether each option names a secret card of the seat that is asked. Then it serves for any guess at those."""
    seat, options, named = plain(fields(t.state)[PLAYER]) >> 2, options_of(h, t), 0
    for slot in range(t.after.declared):
        place = place_at(t.after, slot)
        for at in range(min(options.count, MOST_NAMED) if place.holder and sees(place, seat) else 0):
            named |= (plain(t.items[slot]) & 3 != 0 and names(h, options.cells[at], t.items[slot])) << at
    return bool(options.count <= MOST_NAMED and named + 1 == 1 << options.count)


def asked_in(h: Heap, t: Trace, runs: Word, seat: int) -> Word:
    """For each run that ends by asking the same seat, its items and then its options."""
    if not asks_another(h, t, seat):
        return 0
    asked, slots = new_list(h, runs.count), slot_count(t.after)
    for number in range(runs.count):
        run = as_trace(runs.cells[number])
        if plain(fields(run.state)[PLAYER]) == plain(fields(t.state)[PLAYER]):
            sample = new_tuple(h, slots + 1)
            for slot in range(slots):
                sample.cells[slot] = run.items[slot]
            sample.cells[slots] = options_of(h, run)
            push(h, asked, sample)
    return asked


def any_option(step: Step, state: Word, slots: Slots, asked: Word, number: int) -> Word:
    """For a guess at the state, which has those slots; or MISSING."""
    host, h = step.host, step.host.heap
    offered = true = options_cell(h, state)[0] if h.has_story else offered_in(host, state)
    items = step.truth.tracer.values.cells
    if asked and asked.count:
        items = asked.cells[host.dice.below(asked.count)].cells
        offered = items[slot_count(slots)]
    if not offered.count:
        return MISSING
    option = offered.cells[number % offered.count if offered.count <= FEW else host.dice.below(offered.count)]
    return as_guessed(step, slots, items, true, option, DEEPEST_PART) if h.has_story else option


def as_guessed(step: Step, slots: Slots, items: Word, true: Word, option: Word, depth: int) -> Word:
    """The option was listed for those items. This names instead the cards that the guess has in their slots."""
    h, before = step.host.heap, step.truth.before
    for slot in range(slot_count(before)):
        place = place_at(before, slot)
        is_chosen_from = sees(place, step.actor) or slot >= before.declared
        is_card = place.holder or plain(option) & 3 != 0
        if is_chosen_from and is_card and not is_note(place) and alike(h, option, items[slot]):
            return item_in(slots, slot)
    if LIST <= kind(option) <= RECORD and not option.header & (CONSTANT | FROZEN):
        own = found_in(h, true, option, DEEPEST_PART + 1)  # such as a creature, which must be this state's
        option = own if own else option
    if not depth or (kind(option) != TUPLE and kind(option) != RECORD) or option.header & MEMBER:
        return option
    count, header = part_count(option), option.header & ~(CONSTANT | PURE)
    new, differs = new_tuple(h, count, header) if kind(option) == TUPLE else new_record(h, header), False
    for at in range(count):
        parts_of(new)[at] = as_guessed(step, slots, items, true, parts_of(option)[at], depth - 1)
        differs = differs or parts_of(new)[at] != parts_of(option)[at]
    return new if differs else option


def found_in(h: Heap, within: Word, x: Word, depth: int) -> Word:
    """A part of it, at any depth, that is like x; or 0."""
    found: Word = 0
    is_entered = depth and LIST <= kind(within) <= RECORD and not within.header & (CONSTANT | PURE)
    for at in range(part_count(within) if is_entered else 0):
        part = parts_of(within)[at]
        if part == x:
            return x
        if not found:
            found = part if kind(part) == kind(x) and alike(h, part, x) else found_in(h, part, x, depth - 1)
    return found
