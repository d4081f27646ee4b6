"""Runs the set-up or an action on a copy of the state, and follows where each secret item goes.

The items that it begins with have their slots' numbers for tokens.
"""

from typing import Final

from sim.backends.base import LOOKS, REVEALED
from sim.backends.llvm.laps import LAPS
from sim.backends.objects.assembly.markers import below, inline, lap_limit
from sim.backends.objects.host.handles import PLAYER, Host, created, own
from sim.backends.objects.runtime.copying import begin_copy, copied, end_copy
from sim.backends.objects.runtime.digests import digest
from sim.backends.objects.runtime.lists import copy_of, push
from sim.backends.objects.runtime.memory import (
    Heap,
    fields,
    is_box,
    is_object,
    kind,
    new_list,
    new_table,
    part_count,
    parts_of,
    plain,
    size_of,
    values_of,
)
from sim.backends.objects.runtime.methods import shallow_copy
from sim.backends.objects.runtime.tracing import (
    EVERYBODY,
    NO_TOKEN,
    Tracer,
    is_changing_card,
    new_token,
    tagged,
    token_of,
    unbox,
)
from sim.backends.objects.runtime.visits import begin_walk, end_walk
from sim.backends.objects.secrets.aliases import copy_aliases
from sim.backends.objects.secrets.slots import (
    BYSTANDER,
    CARD_CLASSES,
    Slots,
    address_at,
    alike,
    blank,
    find_place,
    is_note,
    item_in,
    place_at,
    scratch,
    sees,
    slot_count,
    slots_of,
    zeroed,
)
from sim.backends.objects.secrets.variables import story_of
from sim.backends.objects.words import (
    CONSTANT,
    DICT,
    GENERATOR,
    LIST,
    MISSING,
    MOVES,
    OPTIONS,
    RECORD,
    RNG,
    TUPLE,
    Word,
)
from sim.contract.primitives import stride
from sim.contract.records import Link, Record

NEW: Final = NO_TOKEN
"""The source of an item that was in no slot before, or that has changed."""
NOWHERE, SHUFFLED = -1, -2
DEEPEST_PART: Final = 3
TRACE_WORDS: Final = 27
SET_UP: Final = MISSING
"""In place of an action."""


class Trace(Record):
    tracer: Tracer
    before: Link[Slots]
    after: Link[Slots]
    state: Word
    """As a bystander sees it afterwards."""
    look: int
    """A hash of that."""
    items: Word
    """By slot afterwards."""
    sources: Word
    """Likewise, its token."""
    goes_to: Word
    """By token: the slot where it now lies, if any other is only a copy; or NOWHERE, or SHUFFLED."""
    revealed: Word
    """By token, the seats that `reveal` has shown it."""
    compared: Word
    """By slot before: whether its item was compared with anything."""
    named: int
    """A token that the action names, and that has left its place; or NO_TOKEN."""
    is_confided: int
    """Whether the action names a card of the seat's own that `reveal` shows to some others only."""
    rolls: int
    """Whether it used chance, other than to shuffle."""
    is_exact: int
    action: Word


@inline
def as_trace(address: Word) -> Trace:
    return address  # type: ignore[no-any-return]


def recover(h: Heap) -> None:
    """From a failure of the game's code, which need not work on a box or on a guess."""
    h.tracer = 0
    if lap_limit() < LAPS or h.limit - h.top < (h.limit - h.start) >> 3:
        raise
    h.site = h.depth = h.problem = h.laps = 0


def copy_with(h: Heap, state: Word, action: Word) -> Word:
    """Two cells. An action may hold objects of the state."""
    pair = scratch(h, 2)
    begin_copy(h)
    pair[0], pair[1] = copied(h, state), copied(h, action)
    end_copy(h)
    return pair


def offered_in(host: Host, state: Word) -> Word:
    """The legal actions of a state that may be impossible: none, if the rules fail."""
    offered = new_list(host.heap, 32, LIST | MOVES)
    try:
        own(host.heap, host.compiled_legal, state, host.rules, offered)
    except Exception:
        recover(host.heap)
        offered.count = 0
    return offered


def trace(host: Host, before: Slots, state: Word, action: Word, actor: int, exact: int, forced: Word = 0) -> Trace:
    """It gives 0 if the rules fail. `host.dice` is the stream of chance, and is left as it was."""
    h = host.heap
    t, cache, start, word = as_trace(zeroed(h, TRACE_WORDS)), h.cache, host.dice._state, host.dice._next
    t.before, t.action, t.is_exact, t.named = before, action, exact, NO_TOKEN
    t.tracer.values, t.tracer.seen = new_list(h, slot_count(before) + 8), new_list(h, slot_count(before) + 8)
    t.tracer.addresses, t.tracer.shuffles = new_table(h, DICT), new_list(h, 4)
    t.tracer.heard, t.compared = scratch(h, h.players), scratch(h, slot_count(before))
    t.tracer.card_classes = host.secrets.cells[0].cells[CARD_CLASSES] if host.secrets.count else new_list(h, 0)
    t.tracer.forced, t.tracer.reveals = forced, new_list(h, 2)
    try:
        run(host, t, state, action)
        t.rolls = host.dice._state != stride(start, t.tracer.draws)
        follow(h, t, actor)
    except Exception:
        h.cache = cache
        recover(h)
        t = as_trace(0)
    h.tracer, h.cache, host.dice._state, host.dice._next = 0, cache, start, word
    return t


def glance(host: Host, state: Word, action: Word, whole: bool) -> int:
    """A trace's `whole_of` or its `look`, found without following anything; or 0 if the rules fail."""
    h, start, word, found = host.heap, host.dice._state, host.dice._next, 0
    try:
        pair = copy_with(h, state, action) if action != SET_UP else scratch(h, 1, created(host))
        take_step(host, pair, action)
        if not whole:
            blank(slots_of(h, pair[0], host.secrets, BYSTANDER), BYSTANDER)
        found = hash_of(h, pair[0])
    except Exception:
        recover(h)
    host.dice._state, host.dice._next = start, word
    return found


def take_step(host: Host, pair: Word, action: Word) -> None:
    h = host.heap
    h.rng, h.counts = host.dice, 0
    if action != SET_UP:
        own(h, host.compiled_apply, pair[0], host.rules, pair[1], RNG)
    elif host.compiled_setup:
        own(h, host.compiled_setup, pair[0], host.rules, RNG)


def hash_of(h: Heap, state: Word) -> int:
    """Without the options of its `Ask`, which are for one seat's eyes."""
    cell = options_cell(h, state)
    options, cell[0] = cell[0], 0
    begin_walk(h)
    total = digest(h, state)
    end_walk(h)
    cell[0] = options
    return total


def options_cell(h: Heap, state: Word) -> Word:
    is_asking = h.has_story and story_of(state) != MISSING
    return fields(story_of(state)) + 8 * OPTIONS if is_asking else scratch(h, 1)


def whole_of(h: Heap, t: Trace) -> int:
    """A hash of the state afterwards, secrets and all."""
    for slot in range(slot_count(t.after)):
        address_at(t.after, slot)[0] = t.items[slot]
    total = hash_of(h, t.state)
    blank(t.after, BYSTANDER)
    return total


def run(host: Host, t: Trace, state: Word, action: Word) -> None:
    h = host.heap
    pair = copy_with(h, state, action) if action != SET_UP else scratch(h, 1, created(host))
    h.tracer, t.tracer.action = t.tracer, pair[1] if action != SET_UP else SET_UP
    if t.is_exact and action != SET_UP:
        slots = slots_of(h, pair[0], host.secrets)
        for slot in range(slot_count(slots)):
            item = item_in(slots, slot)
            item = item if token_of(h, item) == NO_TOKEN else shallow_copy(h, item)
            address_at(slots, slot)[0] = t.compared[slot] = tagged(h, item)
            t.tracer.values.cells[slot] = item_in(t.before, slot)
        if t.tracer.addresses.count:
            copy_aliases(h, pair[0], slots)
    for slot in range(0 if t.is_exact else slot_count(t.before)):
        new_token(h, item_in(t.before, slot))
    h.tracer, h.cache = (h.tracer if t.is_exact else 0), (0 if t.is_exact else h.cache)
    take_step(host, pair, action)
    for slot in range(slot_count(t.before)):
        t.compared[slot] = is_box(h, t.compared[slot]) and t.compared[slot].is_compared
    h.tracer, t.state, t.after = t.tracer, pair[0], slots_of(h, pair[0], host.secrets, BYSTANDER)
    read_slots(h, t)
    if not t.is_exact:
        match_by_value(h, t)
        t.goes_to = scratch(h, t.tracer.values.count, NOWHERE)


def read_slots(h: Heap, t: Trace) -> None:
    """Note each slot's token and who sees it, and then every token that is in open view."""
    count, values = slot_count(t.after), t.tracer.values
    t.items, t.sources, t.revealed = scratch(h, count), scratch(h, count), copy_of(h, t.tracer.seen)
    begin_walk(h)
    for slot in range(count):
        t.items[slot], t.sources[slot] = item_in(t.after, slot), token_of(h, item_in(t.after, slot))
        if is_object(t.items[slot]):
            unbox(h, t.items + 8 * slot, place_at(t.after, slot).viewers)
    blank(t.after, BYSTANDER)
    cell = options_cell(h, t.state)
    waiting = cell + 8 * (GENERATOR - OPTIONS) if cell[0] else cell
    options, cell[0] = cell[0], 0
    generator, waiting[0] = waiting[0], 0
    unbox(h, scratch(h, 1, t.state), EVERYBODY)
    waiting[0] = generator
    unbox(h, waiting, 0)
    cell[0] = options
    show_options(h, t, cell)
    t.goes_to = scratch(h, values.count, NOWHERE)
    follow_faces(h, t)
    for token in range(slot_count(t.before), values.count):
        if is_object(values.cells[token]) and not values.cells[token].header & CONSTANT:
            unbox(h, values.cells + 8 * token, 0)
    end_walk(h)
    t.look = hash_of(h, t.state)
    for slot in range(count):
        if t.sources[slot] != NEW and not alike(h, t.items[slot], values.cells[t.sources[slot]]):
            t.sources[slot] = NEW


def follow_faces(h: Heap, t: Trace) -> None:
    """A tile that is laid in the open with a secret face has not been shown."""
    addresses = t.tracer.addresses
    for at in range(addresses.count):
        tile, token = addresses.cells[at] + 1, values_of(addresses)[at] >> 2
        if kind(tile) == RECORD and t.tracer.seen.cells[token] >> BYSTANDER and not is_changing_card(h, tile):
            for slot in range(t.after.declared):
                if below(address_at(t.after, slot) - fields(tile), 8 * size_of(tile)):
                    t.goes_to[token] = slot
                    t.tracer.seen.cells[token] = t.revealed.cells[token] | place_at(t.after, slot).viewers


def show_options(h: Heap, t: Trace, cell: Word) -> None:
    """To the seat that is asked."""
    seat, count, before = plain(fields(t.state)[PLAYER]) >> 2, slot_count(t.before), 0
    if cell[0] and below(seat, h.players):
        for token in range(count):
            before += (t.tracer.seen.cells[token] | place_at(t.before, token).viewers) >> seat & 1
        lying = seen_in_slots(t, seat)
        unbox(h, cell, 1 << seat)
        t.tracer.heard[seat] += digest(h, cell[0])
        for token in range(count):
            before -= (t.tracer.seen.cells[token] | place_at(t.before, token).viewers) >> seat & 1
        t.tracer.shown_options = (before != 0) << seat | (seen_in_slots(t, seat) != lying) * (LOOKS >> REVEALED)


def seen_in_slots(t: Trace, seat: int) -> int:
    count = 0
    for slot in range(t.after.declared):
        count += t.sources[slot] != NEW and t.tracer.seen.cells[t.sources[slot]] >> seat & 1
    return count


def match_by_value(h: Heap, t: Trace) -> None:
    """Where boxes cannot be used: the lists that have changed are taken to have been shuffled together."""
    inputs, kept = new_list(h, 8), scratch(h, slot_count(t.before))
    for slot in range(slot_count(t.after)):
        place = place_at(t.after, slot)
        old = find_place(t.before, place.key) if slot == place.first else -1
        same = old >= 0 and place_at(t.before, old).end - old == place.end - slot
        for at in range(place.end - slot if same else 0):
            same = same and alike(h, t.items[slot + at], item_in(t.before, old + at))
        for at in range(place.end - slot if same else 0):
            t.sources[slot + at], kept[old + at] = old + at, True
    for slot in range(slot_count(t.before)):
        if place_at(t.before, slot).holder and not kept[slot]:
            push(h, inputs, slot)
    if inputs.count:
        push(h, inputs, t.tracer.values.count)
        push(h, t.tracer.shuffles, inputs)
        for slot in range(slot_count(t.after)):
            if t.sources[slot] == NEW and place_at(t.after, slot).holder:
                t.sources[slot] = new_token(h, t.items[slot])
                t.tracer.seen.cells[t.sources[slot]] = place_at(t.after, slot).viewers


@inline
def stays(t: Trace, token: int, slot: int) -> bool:
    return 0 <= token < slot_count(t.before) and place_at(t.before, token).key == place_at(t.after, slot).key


def follow(h: Heap, t: Trace, actor: int) -> None:
    shuffles = t.tracer.shuffles
    follow_revealed(h, t, actor)
    for slot in range(slot_count(t.after)):
        token = t.sources[slot]
        if token != NEW and (t.goes_to[token] == NOWHERE or (stays(t, token, slot) and slot < t.after.declared)):
            t.goes_to[token] = slot
    for number in range(shuffles.count):
        for at in range(shuffles.cells[number].count - 1):
            t.goes_to[shuffles.cells[number].cells[at]] = SHUFFLED
    for token in range(slot_count(t.before)):
        if t.goes_to[token] == NOWHERE and not is_note(place_at(t.before, token)) and not is_shown(t, token):
            replace_twin(h, t, token)
    for token in range(t.before.declared):
        has_left = t.goes_to[token] < 0 or not stays(t, token, t.goes_to[token])
        is_named = has_left and sees(place_at(t.before, token), actor) and names(h, t.action, item_in(t.before, token))
        if is_named and not is_overwritten(h, t, token):
            t.named = token
            t.goes_to[token] = NOWHERE if t.goes_to[token] >= t.after.declared else t.goes_to[token]
            if t.goes_to[token] == NOWHERE:
                find_named(h, t, token)


def follow_revealed(h: Heap, t: Trace, actor: int) -> None:
    """`reveal` may have been given a card that the action holds, and so no box."""
    reveals = t.tracer.reveals
    for at in range(reveals.count >> 1):
        card, viewers = reveals.cells[2 * at], reveals.cells[2 * at + 1]
        for token in range(t.before.declared if names(h, t.action, card) else 0):
            place = place_at(t.before, token)
            if place.holder and sees(place, actor) and alike(h, card, item_in(t.before, token)):
                t.tracer.seen.cells[token] |= viewers
                t.revealed.cells[token] |= viewers
                t.is_confided |= viewers != EVERYBODY and viewers != 1 << actor
                break


def is_overwritten(h: Heap, t: Trace, token: int) -> bool:
    """Then it is no card that was played. A choice may happen to equal a purse, or the last choice."""
    place, item = place_at(t.before, token), item_in(t.before, token)
    slot = -1 if place.holder else find_place(t.after, place.key)
    return bool(slot >= 0 and (plain(item) & 3 == 0 or alike(h, t.items[slot], item)))


@inline
def is_shown(t: Trace, token: int) -> bool:
    """To a seat that did not see it before."""
    return bool(t.tracer.seen.cells[token] & ~place_at(t.before, token).viewers)


def replace_twin(h: Heap, t: Trace, lost: int) -> None:
    """`pile.remove(card)` takes out the first that is equal, which may not be the one that was put elsewhere."""
    place = place_at(t.before, lost)
    for token in range(place.first, place.end):
        slot = t.goes_to[token]
        if slot >= 0 and stays(t, token, slot) and alike(h, item_in(t.before, token), item_in(t.before, lost)):
            other = NOWHERE
            for each in range(slot_count(t.after)):
                other = each if each != slot and t.sources[each] == token else other
            if other != NOWHERE or is_shown(t, token):
                t.sources[slot], t.goes_to[lost], t.goes_to[token] = lost, slot, other
                t.tracer.seen.cells[lost] = place.viewers
                return


def find_named(h: Heap, t: Trace, token: int) -> None:
    """An action holds the card itself, and not its box. So the card seems to vanish, and another to be made."""
    card, values, shuffles = item_in(t.before, token), t.tracer.values, t.tracer.shuffles
    for slot in range(t.after.declared):
        if t.sources[slot] == NEW and not stays(t, token, slot) and alike(h, t.items[slot], card):
            t.sources[slot], t.goes_to[token] = token, slot
            t.tracer.seen.cells[token] |= place_at(t.after, slot).viewers
            return
    for number in range(shuffles.count):
        inputs = shuffles.cells[number]
        for at in range(inputs.count - 1):
            if is_made(t, number, inputs.cells[at]) and alike(h, values.cells[inputs.cells[at]], card):
                inputs.cells[at], t.goes_to[token] = token, SHUFFLED
                return


def first_out(t: Trace, number: int) -> int:
    inputs = t.tracer.shuffles.cells[number]
    return int(inputs.cells[inputs.count - 1])


def end_out(t: Trace, number: int) -> int:
    """Of the tokens that came out of a shuffle. Before the first shuffle, that is the end of those in the slots."""
    if number < 0:
        return slot_count(t.before)
    return int(
        first_out(t, number) + t.tracer.shuffles.cells[number].count - 1 if t.is_exact else t.tracer.values.count
    )


def is_made(t: Trace, number: int, token: int) -> bool:
    """Whether a card that went into a shuffle came from no slot and no earlier shuffle."""
    return token >= end_out(t, number - 1)


def names(h: Heap, action: Word, item: Word, depth: int = DEEPEST_PART) -> bool:
    if alike(h, action, item):
        return True
    is_card = kind(action) == RECORD and action.header & CONSTANT and depth < DEEPEST_PART
    if depth and (0 < kind(action) <= TUPLE or kind(action) == RECORD) and not is_card:
        cells = parts_of(action)
        for at in range(part_count(action)):
            if names(h, cells[at], item, depth - 1):
                return True
    return False


def traced(host: Host, before: Slots, state: Word, action: Word, actor: int) -> Trace:
    """Exactly, if the game's code allows."""
    t = trace(host, before, state, action, actor, True)
    return t if t else trace(host, before, state, action, actor, False)
