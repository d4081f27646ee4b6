"""What a step has made, such as a bid, a roll or a new deck, as far as a seat can tell without seeing it.

The step is run again from the seat's guesses, with other dice, and with other actions if it was not told which. What
the seat believes is taken from those runs, and never from the true one.
"""

from typing import Final

from sim.backends.objects.host.handles import PLAYER
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.runtime.tags import fields, is_object, kind, plain, size_of
from sim.backends.objects.secrets.beliefs import Draft, guess
from sim.backends.objects.secrets.deducing import misses
from sim.backends.objects.secrets.options import any_option, asks_for_a_card, asks_in_secret, options_of
from sim.backends.objects.secrets.running import copy_with, traced
from sim.backends.objects.secrets.slots import (
    Slots,
    address_at,
    alike,
    is_note,
    place_at,
    scratch,
    sees,
    slot_count,
    slots_of,
)
from sim.backends.objects.secrets.telling import Step, roll_again
from sim.backends.objects.secrets.traces import NEW, SET_UP, Trace, as_trace, is_made
from sim.backends.objects.secrets.variables import place_of_ask, story_of
from sim.backends.objects.words import CONSTANT, GENERATOR, MISSING, RECORD, TUPLE, Word

FIRST_RUNS: Final = 4
FIRST_SET_UPS: Final = 8
MOST_RUNS: Final = 48
MOST_RUNS_OF_LEARNERS: Final = 8
"""A learner needs a guess only to try each action once."""
MOST_TRIES: Final = 96
"""While no run has ended as the true one did."""
NUDGES, MOST_NUDGED = 10, 32
"""After those, each of the innermost variables is tried with 1, 2, 4, 8 or 16 less or more."""
FEWEST_KEPT: Final = 6


def imagined(step: Step, draft: Draft, asked: Word) -> Word:
    """The runs that look most like the true one. There are only a few if those all make the same."""
    host, h, t = step.host, step.host.heap, step.truth
    is_set_up = t.action == SET_UP
    step.set_ups = 0 if h.decks else step.set_ups  # each seat knows another deck
    runs, astray = step.set_ups if step.set_ups else new_list(h, MOST_RUNS), new_list(h, 8)
    most = (MOST_RUNS if host.is_thorough else MOST_RUNS_OF_LEARNERS) * (1 + is_set_up)
    varies = not is_set_up and (t.rolls or not (step.told or draft.seat == step.actor))
    pair: Word = 0 if is_set_up else copy_with(h, step.state, t.action)
    slots, is_sealed = slots_of(h, pair[0], host.secrets) if pair else t.before, asks_in_secret(h, t, draft.seat)
    for number in range(0 if step.set_ups else MOST_TRIES + NUDGES * nudged_in(slots)):
        if runs.count and number >= most:
            break
        if not varies and runs.count == (FIRST_SET_UPS * (1 + 2 * t.rolls) if is_set_up else FIRST_RUNS):
            break
        roll_again(step)
        h.imagining = draft.seat + 1 if is_set_up else 0
        asked = asked if runs.count or number < MOST_TRIES // 2 else 0  # what followed shows that it had other options
        run = run_on_a_guess(step, draft, pair, slots, asked, number) if pair else traced(host, slots, 0, SET_UP, 0)
        h.imagining = 0
        if not run or run.after.shape != t.after.shape:
            continue
        if h.has_story and question_in(run) != question_in(t):
            push(h, astray, run)
        else:
            push(h, runs, run)
            first = as_trace(runs.cells[0])
            is_sealed = is_sealed and (host.is_thorough or runs.count > 1 or not asks_for_a_card(h, run))
            varies = varies or made_by(h, run) != made_by(h, first)
            varies = varies or (is_sealed and not alike(h, options_of(h, run), options_of(h, first)))
            if not (host.is_thorough or is_set_up or t.rolls or is_sealed) and are_enough(step, runs, draft.seat):
                return runs
    runs = runs if runs.count else astray  # which are mostly right about the outer loops
    step.set_ups = runs if is_set_up else 0
    return closest(h, t, runs, draft.seat) if varies or runs.count > 3 * FIRST_SET_UPS else runs


def question_in(t: Trace) -> int:
    """A hash of who is asked what afterwards. A run that differs in this has other values in its variables."""
    return mix(place_of_ask(fields(story_of(t.state))[GENERATOR]), plain(fields(t.state)[PLAYER]))


def are_enough(step: Step, runs: Word, seat: int) -> bool:
    """For a learner, which needs the game's variables only to try its actions out.

    One run that looks like the true one will do, or two if the action is not known, or else three. They must all make
    the same, and no new secret.
    """
    h, t, needed = step.host.heap, step.truth, 1 if step.told or seat == step.actor else 2
    for number in range(runs.count):
        run = as_trace(runs.cells[number])
        for slot in range(run.after.declared):
            place = place_at(run.after, slot)
            if run.sources[slot] == NEW and not sees(place, seat) and not is_note(place):
                return False
        if made_by(h, run) != made_by(h, as_trace(runs.cells[0])):
            return False
        needed = 3 if run.look != t.look or misses(h, t, run, seat) else needed
    return bool(runs.count >= needed)


def run_on_a_guess(step: Step, draft: Draft, pair: Word, slots: Slots, asked: Word, number: int) -> Trace:
    """`pair` is a copy of the state, which has those slots, and of the action."""
    host, action = step.host, pair[1]
    guess(host.heap, slots, draft, host.dice, True)
    if number >= MOST_TRIES:
        nudge(slots, number - MOST_TRIES)
    if not (step.told or draft.seat == step.actor):
        action = any_option(step, pair[0], slots, asked, number)
    return traced(host, slots, pair[0], action, step.actor) if action != MISSING else as_trace(0)


def nudged_in(slots: Slots) -> int:
    return min(slot_count(slots) - slots.declared, MOST_NUDGED)


def nudge(slots: Slots, number: int) -> None:
    """The seat was wrong about a number, such as the coins that a rival had to spend.

    Unless it finds one that fits, it loses count of all the others, such as whose turn is next.
    """
    variables = nudged_in(slots)
    cell, size = address_at(slots, slot_count(slots) - 1 - number % variables), number // variables
    if cell[0] & 3 == 0:
        cell[0] += (4 if size & 1 else -4) << (size >> 1)


def made_by(h: Heap, t: Trace) -> int:
    total = 0
    for slot in range(slot_count(t.after)):
        if t.sources[slot] == NEW and not is_note(place_at(t.after, slot)):
            total += mix(slot, digest(h, t.items[slot]))
    for number in range(t.tracer.shuffles.count):
        total += mix(~number, sum_of(h, made_for(h, t, number)))
    return total


def made_for(h: Heap, t: Trace, number: int) -> Word:
    """The cards that went into a shuffle from outside the slots."""
    cards, shuffles = new_list(h, 64), t.tracer.shuffles
    for at in range(shuffles.cells[number].count - 1 if number < shuffles.count else 0):
        if is_made(t, number, shuffles.cells[number].cells[at]):
            push(h, cards, t.tracer.values.cells[shuffles.cells[number].cells[at]])
    return cards


def sum_of(h: Heap, items: Word) -> int:
    """A hash that does not depend on their order."""
    total = 0
    for at in range(items.count):
        total += mix(0, digest(h, items.cells[at]))
    return total


def closest(h: Heap, t: Trace, runs: Word, seat: int) -> Word:
    scores, kept, floor, same = scratch(h, runs.count), new_list(h, runs.count), 1 << 40, 0
    for number in range(runs.count):
        run = as_trace(runs.cells[number])
        apart = 0 if run.look == t.look else max(distance(h, t.state, run.state, 6), 1)
        scores[number] = -misses(h, t, run, seat) - apart
        same += scores[number] == 0
    while kept.count < min(1 if same > (t.action == SET_UP) else FEWEST_KEPT, runs.count):
        best = -(1 << 40)
        for number in range(runs.count):
            best = max(best, scores[number]) if scores[number] < floor else best
        for number in range(runs.count):
            if scores[number] == best:
                push(h, kept, runs.cells[number])
        floor = best
    return kept


def distance(h: Heap, a: Word, b: Word, depth: int) -> int:
    """In how many of their parts two values differ."""
    is_whole = not is_object(a) or kind(a) != kind(b) or a.header & CONSTANT or depth == 0
    if is_whole or (kind(a) > TUPLE and kind(a) != RECORD) or (kind(a) == RECORD and size_of(a) != size_of(b)):
        return not alike(h, a, b)
    ours, theirs = fields(a) if kind(a) == RECORD else a.cells, fields(b) if kind(a) == RECORD else b.cells
    total = 0 if kind(a) == RECORD else abs(a.count - b.count)
    for at in range(size_of(a) if kind(a) == RECORD else min(a.count, b.count)):
        total += distance(h, ours[at], theirs[at], depth - 1)
    return int(total)
