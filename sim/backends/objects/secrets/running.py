"""Runs the set-up or an action on a copy of the state, and makes its trace."""

from sim.backends.base import LOOKS, REVEALED
from sim.backends.llvm.laps import LAPS
from sim.backends.objects.assembly.markers import below, lap_limit
from sim.backends.objects.host.handles import PLAYER, Host, created, own
from sim.backends.objects.runtime.copying import begin_copy, copied, end_copy
from sim.backends.objects.runtime.digests import digest
from sim.backends.objects.runtime.lists import copy_of
from sim.backends.objects.runtime.memory import Heap, new_list, new_table
from sim.backends.objects.runtime.methods import shallow_copy
from sim.backends.objects.runtime.tags import fields, is_box, is_object, plain
from sim.backends.objects.runtime.tracing import (
    EVERYBODY,
    NO_TOKEN,
    new_token,
    tagged,
    token_of,
    unbox,
)
from sim.backends.objects.runtime.visits import begin_walk, end_walk
from sim.backends.objects.secrets.aliases import copy_aliases
from sim.backends.objects.secrets.following import follow, follow_faces, match_by_value
from sim.backends.objects.secrets.slots import (
    BYSTANDER,
    CARD_CLASSES,
    Slots,
    address_at,
    alike,
    blank,
    item_in,
    place_at,
    scratch,
    slot_count,
    slots_of,
    zeroed,
)
from sim.backends.objects.secrets.traces import (
    NEW,
    NOWHERE,
    SET_UP,
    TRACE_WORDS,
    Trace,
    as_trace,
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
    RNG,
    Word,
)
from sim.contract.primitives import stride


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


def traced(host: Host, before: Slots, state: Word, action: Word, actor: int) -> Trace:
    """Exactly, if the game's code allows."""
    t = trace(host, before, state, action, actor, True)
    return t if t else trace(host, before, state, action, actor, False)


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
