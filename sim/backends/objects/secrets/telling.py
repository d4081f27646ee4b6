"""One step of a real game: whether the other seats are told of it, and what they cannot follow in it.

An action is kept from them if it puts a card that it names into a secret place, or if another action would have looked
the same and put something else there.
"""

from typing import Final

from sim.backends.objects.assembly.markers import inline
from sim.backends.objects.host.handles import Host
from sim.backends.objects.runtime.copying import deep_copy
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.runtime.searching import search
from sim.backends.objects.runtime.tags import fields, is_sequence, is_text, kind, size_of
from sim.backends.objects.runtime.tracing import EVERYBODY, NO_TOKEN
from sim.backends.objects.secrets.running import copy_with, glance, offered_in, trace, traced, whole_of
from sim.backends.objects.secrets.slots import (
    BYSTANDER,
    POOL,
    address_at,
    alike,
    blank,
    is_hand,
    is_note,
    item_in,
    place_at,
    scratch,
    sees,
    slot_count,
    slots_of,
    zeroed,
)
from sim.backends.objects.secrets.sources import hide_sources
from sim.backends.objects.secrets.traces import NEW, NOWHERE, SET_UP, Trace, as_trace, names, stays
from sim.backends.objects.words import CONSTANT, MISSING, RECORD, Word
from sim.contract.play import Rng, start_stream
from sim.contract.primitives import scramble, stride
from sim.contract.records import Link, Record

BY_CHANCE, BY_CHOICE = 1, 2
OTHER_DICE: Final = 8
MOST_TRIED: Final = 64
"""Other actions, the nearest in the list first. At a table of learners alone, only the two beside it are tried."""


class Step(Record):
    host: Link[Host]
    truth: Link[Trace]
    state: Word
    actor: int
    told: int
    read: Word
    """See `deducing.find_read`."""
    seed: int
    stirred: Word
    """By slot before: whether its item might have gone elsewhere, by chance or by choice."""
    unsure: Word
    """By slot afterwards: whether it might have been given a new item, likewise."""
    set_ups: Word
    """Other ones, which serve for every seat."""


@inline
def new_step(h: Heap) -> Step:
    return zeroed(h, 10)  # type: ignore[no-any-return]


def step_of(host: Host, state: Word, action: Word, actor: int, rng: Rng) -> Step:
    """Or 0, if the rules will fail."""
    h = host.heap
    before = slots_of(h, state, host.secrets if action != SET_UP else new_list(h, 0))
    host.dice._state, host.dice._next = rng._state, rng._next
    whole = glance(host, state, action, True) if host.compiled_apply else 0
    truth = trace(host, before, state, action, actor, True) if whole else as_trace(0)
    if whole and not (truth and whole_of(h, truth) == whole):
        truth = trace(host, before, state, action, actor, False)
    if not truth:
        return 0  # type: ignore[return-value]
    step = new_step(h)
    step.host, step.state, step.actor, step.told, step.seed = host, state, actor, True, scramble(~rng._state)
    step.truth, step.stirred, step.unsure = truth, scratch(h, slot_count(before)), scratch(h, slot_count(truth.after))
    return step


def is_quiet(step: Step) -> bool:
    """Whether it is sure to have left the secrets alone."""
    t = step.truth
    if t.after.shape != t.before.shape or t.tracer.shuffles.count:
        return False
    for slot in range(slot_count(t.after)):
        place = place_at(t.after, slot)
        is_kept = (
            t.sources[slot] == slot and t.tracer.seen.cells[slot] == place.viewers == place_at(t.before, slot).viewers
        )
        if not is_kept or step.stirred[slot] or step.unsure[slot] or not (place.holder or is_note(place)):
            return False
    return True


def roll_again(step: Step) -> None:
    step.seed = stride(step.seed, 1)
    start_stream(step.host.dice, scramble(step.seed))


def effect_of(h: Heap, t: Trace) -> int:
    """A hash of what was put into secret places."""
    total, shuffles = 0, t.tracer.shuffles
    for slot in range(t.after.declared):
        place, token = place_at(t.after, slot), t.sources[slot]
        spot = mix(place.key, 0 if is_hand(place) else slot - place.first)
        if token == NEW and not is_note(place):
            total += mix(spot, digest(h, t.items[slot]))
        elif 0 <= token < slot_count(t.before) and not (stays(t, token, slot) and (is_hand(place) or is_note(place))):
            total += mix(~spot, token)
    for number in range(shuffles.count):
        for at in range(shuffles.cells[number].count - 1):
            total += mix(number, shuffles.cells[number].cells[at])
    return total


def judge(step: Step, offered: Word, chosen: int, is_secret: bool) -> None:
    """Decide whether it is told. `host.dice` must be as `step_of` left it."""
    host, t, h = step.host, step.truth, step.host.heap
    if is_put_face_down(t) and is_legal_without(step, t.named):
        t.named = NO_TOKEN
    hide_sources(host, t, step.state, step.actor, t)
    effect, card = effect_of(h, t), t.named
    is_played = card >= 0 and (t.tracer.seen.cells[card] >> BYSTANDER or t.goes_to[card] == NOWHERE)
    is_open = t.tracer.is_open and not is_secret
    step.told = is_open or not (is_secret or hides_something(step, offered.count == 1))
    reach = 0 if is_open else MOST_TRIED // 2 if host.is_thorough else 1
    for at in range(max(chosen - reach, 0), min(chosen + reach + 1, offered.count)):
        is_unlike = at == chosen or (is_played and not names(h, offered.cells[at], item_in(t.before, card)))
        if not is_unlike and glance(host, step.state, offered.cells[at], False) == t.look:
            other = trace(host, t.before, step.state, offered.cells[at], step.actor, t.is_exact)
            is_hidden = other and effect_of(h, other) != effect and (is_secret or turns_up_alike(t, other))
            if is_hidden or (other and is_secret and h.has_story):
                step.told = False
                compare(step, other, BY_CHOICE)
    if is_open and card >= 0 and t.goes_to[card] != NOWHERE:
        t.tracer.seen.cells[card] = EVERYBODY
    if not step.told and card >= 0 and t.goes_to[card] == NOWHERE and has_surfaced(step, item_in(t.before, card)):
        t.tracer.seen.cells[card] = EVERYBODY
    for _ in range(OTHER_DICE if t.rolls and host.remembers else 0):
        roll_again(step)
        other = traced(host, t.before, step.state, t.action, step.actor)
        if other and other.after.shape == t.after.shape:
            compare(step, other, BY_CHANCE)
            hide_sources(host, t, step.state, step.actor, other)


def turns_up_alike(t: Trace, other: Trace) -> bool:
    """Whether the same secret items come into open view. If not, the two look alike only by the luck of the cards."""
    for token in range(slot_count(t.before)):
        if (t.tracer.seen.cells[token] ^ other.tracer.seen.cells[token]) >> BYSTANDER:
            return False
    return True


def is_put_face_down(t: Trace) -> bool:
    return bool(t.named >= 0 and t.goes_to[t.named] != NOWHERE and not t.tracer.seen.cells[t.named] >> BYSTANDER)


def is_legal_without(step: Step, token: int) -> bool:
    """Then the action only shares the card's name, as when a seat buys a copper and reshuffles one that it had."""
    host, h, pair = step.host, step.host.heap, copy_with(step.host.heap, step.state, step.truth.action)
    slots, card, other = slots_of(h, pair[0], host.secrets), item_in(step.truth.before, token), MISSING
    place = place_at(slots, token)
    for slot in range(slot_count(slots)):
        if place_at(slots, slot).secret.cells[POOL] == place.secret.cells[POOL]:
            other = other if alike(h, item_in(slots, slot), card) else item_in(slots, slot)
    for slot in range(slot_count(slots) if other != MISSING else 0):
        if sees(place_at(slots, slot), step.actor) and alike(h, item_in(slots, slot), card):
            address_at(slots, slot)[0] = deep_copy(h, other)
    if other == MISSING or search(h, offered_in(host, pair[0]), pair[1]) < 0:
        return False
    run = trace(host, slots, pair[0], pair[1], step.actor, step.truth.is_exact)
    return bool(
        run and run.after.shape == step.truth.after.shape and destination(run, token) == destination(step.truth, token)
    )


def hides_something(step: Step, is_forced: bool) -> bool:
    t, h = step.truth, step.host.heap
    if is_put_face_down(t) or t.is_confided:
        return True
    for slot in range(t.after.declared):
        is_new = t.sources[slot] == NEW and not is_note(place_at(t.after, slot))
        if (is_forced and is_new and names_or_calls(h, t.action, t.items[slot])) or (
            not t.is_exact and t.sources[slot] >= slot_count(t.before)
        ):
            return True
    return False


def names_or_calls(h: Heap, action: Word, card: Word) -> bool:
    """Whether it holds the card, or a text of it such as its name."""
    for at in range(size_of(card) if kind(card) == RECORD else 0):
        if is_text(fields(card)[at]) and names(h, action, fields(card)[at]):
            return True
    return names(h, action, card)


def has_surfaced(step: Step, card: Word) -> bool:
    """Whether a card that an untold action names has come into open view. It is no box, so it must be counted."""
    h, seen = step.host.heap, deep_copy(step.host.heap, step.state)
    blank(slots_of(h, seen, step.host.secrets, BYSTANDER), BYSTANDER)
    return times_in(h, step.truth.state, card, 6) > times_in(h, seen, card, 6)


def times_in(h: Heap, x: Word, card: Word, depth: int) -> int:
    """A number counts only in a list."""
    times = 0
    if depth and (is_sequence(x) or kind(x) == RECORD) and not x.header & CONSTANT:
        cells = x.cells if is_sequence(x) else fields(x)
        for at in range(x.count if is_sequence(x) else size_of(x)):
            is_it = (is_sequence(x) or card & 3 != 0) and alike(h, cells[at], card)
            times += 1 if is_it else times_in(h, cells[at], card, depth - 1)
    return times


def destination(t: Trace, token: int) -> int:
    """Never 0. All the slots of a hand are one."""
    slot = t.goes_to[token]
    return int(slot if slot < 0 else 1 + (place_at(t.after, slot).first if is_hand(place_at(t.after, slot)) else slot))


def compare(step: Step, other: Trace, cause: int) -> None:
    t = step.truth
    if other.after.shape == t.after.shape:
        for token in range(slot_count(t.before)):
            place = place_at(t.before, token)
            if destination(t, token) != destination(other, token) and (
                place.holder or t.goes_to[token] >= 0 <= other.goes_to[token]
            ):
                step.stirred[place.first] |= cause
        for slot in range(slot_count(t.after)):
            step.unsure[slot] |= cause if other.sources[slot] == NEW else 0
