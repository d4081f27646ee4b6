"""The entry points by which the learned bot reads a game of objects. They are in word-level Python."""

from typing import Final

from sim.backends.objects.assembly.markers import move_bytes, zero_bytes
from sim.backends.objects.host.entries import action_of, copy_handle, copy_roots, listed
from sim.backends.objects.host.handles import TEAM, Handle, enter
from sim.backends.objects.observing.actions import read_action, read_sequel
from sim.backends.objects.observing.beliefs import read_belief
from sim.backends.objects.observing.changes import fields_changed
from sim.backends.objects.observing.format1 import OBSERVATION, draw, draw_unseen
from sim.backends.objects.observing.values import (
    FIRST_FIELD,
    READER_WORDS,
    Reader,
    entry_of,
    index_word,
    is_changeable,
    name_of,
)
from sim.backends.objects.observing.views import is_by_seat, read_fields
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, allocate, new_list
from sim.backends.objects.runtime.tags import fields, kind, size_of
from sim.backends.objects.runtime.visits import begin_walk, end_walk
from sim.backends.objects.secrets.running import recover
from sim.backends.objects.secrets.slots import slots_of, zeroed
from sim.backends.objects.secrets.variables import place_of_ask, story_of
from sim.backends.objects.words import GENERATOR, LIST, Word
from sim.backends.observation import QUESTION, Catalogue, Observation, add_fact, step_to
from sim.backends.usage import SEAT
from sim.contract.play import Moves
from sim.contract.records import I16, Array


def as_reader(address: Word) -> Reader:
    return address  # type: ignore[no-any-return]


def reader_for(h: Heap, s: Handle, o: Observation) -> Reader:
    r, state = as_reader(zeroed(h, READER_WORDS)), s.roots.value
    r.o, r.classes, r.lookups = o, s.host.classes, s.host.lookups if o.looks_up else 0
    entry = entry_of(h, r, state)
    for at in range(size_of(state) - 1, TEAM, -1):
        x = fields(state)[at]
        if kind(x) == LIST and is_by_seat(h, x, entry[FIRST_FIELD + 3 * at + 1] >> 2) and is_changeable(x.cells[0]):
            r.seats = x
    return r


def add_question(h: Heap, s: Handle, o: Observation) -> None:
    if h.has_story:
        add_fact(o, step_to(o, 0, QUESTION), place_of_ask(fields(story_of(s.roots.value))[GENERATOR]) | 3, 1.0, 0, 0)


def read_view(seen: Handle, moves: Moves, catalogue: Catalogue, o: Observation) -> None:
    h, host = enter(seen), seen.host
    r = reader_for(h, seen, o)
    begin_walk(h)
    add_question(h, seen, o)
    read_fields(h, r, seen.roots.value, 0, 0, 0)
    if seen.roots.memory and not o.skips_memory:
        read_belief(h, r, slots_of(h, seen.roots.value, host.secrets), seen.roots.memory, host.secrets)
    end_walk(h)
    o.view_facts, o.view_cards, o.has_neighbours = o.fact_count, o.card_count, host.has_neighbours
    for number in range(moves._count):
        action, codes = 0, seen.roots.codes
        if codes and number < codes.count and codes.cells[number] == moves._items[number] << 2:
            action = seen.roots.offered.cells[number]
        else:
            action = action_of(seen, moves._items[number])
        begin_walk(h)
        read_action(h, r, host.kinds, action, number, SEAT if host.names_seats else 0)
        end_walk(h)


def read_effects(after: Handle, guess: Handle, seen: Handle, catalogue: Catalogue, o: Observation) -> None:
    h = after.host.heap
    before: Word = guess.roots.value if after.host.hide else seen.roots.value
    if not after.broken:
        begin_walk(h)
        add_question(h, after, o)
        r = reader_for(h, after, o)
        fields_changed(h, r, after.roots.value, before, 0, 0, 0)
        end_walk(h)
        if after.player == o.seat and o.reads_sequel:
            try:
                read_sequel(h, r, after.host.kinds, listed(h, after))
            except Exception:
                recover(h)


def site_word(s: Handle, site: Word, is_name: int) -> int:
    h, r = s.host.heap, as_reader(zeroed(s.host.heap, READER_WORDS))
    r.classes = s.host.classes
    begin_walk(h)
    word = name_of(h, r, site) if is_name else index_word(h, r, site)
    end_walk(h)
    return word


def forget(s: Handle, forgets: int, keeps_samples: int) -> None:
    s.forgets = forgets != 0
    if not keeps_samples:
        s.roots.samples = 0
    elif not s.roots.samples:
        h = enter(s)
        s.roots.samples = new_list(h, s.host.secrets.count)
        for _ in range(s.host.secrets.count):
            push(h, s.roots.samples, 0)


def reset(s: Handle, source: Handle, catalogue: Catalogue, is_again: int) -> None:
    """A new copy is one block of the heap. Unless the heap has been collected, or a cached function has kept
    something, putting back that block's bytes undoes an action."""
    h, saved, roots = s.host.heap, s.host.snapshot, s.roots
    s.is_scratch, cached = True, h.cache.count if h.cache else -1
    if is_again and saved.cached == cached and saved.made == h.made and saved.start == h.start:
        size = saved.end - saved.first >> 1
        move_bytes(saved.first, saved.first + size, size)
        h.made = saved.made = h.made + h.top - saved.end
        roots.value, roots.offered, h.top = saved.value, saved.offered, saved.end
        copy_handle(s, source)
        return
    roots.value = roots.offered = roots.codes = roots.memory = roots.next_memory = 0
    saved.first = enter(s).top
    copy_roots(h, s, source)
    size = h.top - saved.first
    move_bytes(allocate(h, size >> 3) - 1, saved.first, size)
    saved.value, saved.offered, saved.end, saved.made, saved.start = roots.value, roots.offered, h.top, h.made, h.start
    saved.cached = cached


def observation(seen: Handle, target: Array[I16], size: int) -> None:
    h = seen.host.heap
    zero_bytes(target, 2 * OBSERVATION)
    begin_walk(h)
    draw(h, target, seen.roots.value, 0, seen.player)
    if seen.roots.memory:
        draw_unseen(h, target, slots_of(h, seen.roots.value, seen.host.secrets), seen.roots.memory, seen.player)
    end_walk(h)


OBSERVING: Final = read_view, read_effects, forget, reset, observation
