"""The variables of a game's waiting generators. No seat sees them, so each value in them is a slot.

What they share with the state, such as `me = s.seats[0]`, is none. Where each generator waits is no secret.
"""

from sim.backends.objects.assembly.markers import inline, lowest_bit
from sim.backends.objects.runtime.digests import mix
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, new_list
from sim.backends.objects.runtime.tags import (
    class_of,
    fields,
    is_object,
    kind,
    objects_of_eight,
    part_count,
    parts_of,
    size_of,
    values_of,
    variety,
)
from sim.backends.objects.words import (
    AT,
    CLOSURE,
    CONSTANT,
    DICT,
    FROZEN,
    GENERATOR,
    LIST,
    MISSING,
    PURE,
    RECORD,
    RESUMABLE,
    RNG,
    SAVED,
    SET,
    VISITING,
    Word,
)


@inline
def story_of(state: Word) -> Word:
    return fields(state)[size_of(state) - 1]


@inline
def can_be_entered(x: Word) -> bool:
    return LIST <= kind(x) <= RECORD and not x.header & (CONSTANT | PURE | VISITING)


def mark(h: Heap, x: Word, marked: Word) -> None:
    """All that it holds and that can change."""
    at = marked.count
    note(h, x, marked)
    while at < marked.count:
        x, at = marked.cells[at], at + 1
        cells, count = parts_of(x), part_count(x)
        for first in range(0, count, 8):
            left = objects_of_eight(h, cells + 8 * first, count - first)
            while left:
                note(h, cells[first + lowest_bit(left)], marked)
                left &= left - 1


@inline
def note(h: Heap, x: Word, marked: Word) -> None:
    if can_be_entered(x):
        x.header |= VISITING
        push(h, marked, x)


def unmark(marked: Word) -> None:
    for at in range(marked.count):
        marked.cells[at].header &= ~VISITING


def is_value(x: Word) -> bool:
    """Whether neither it nor anything that it holds can change."""
    if not is_object(x) or x.header & (CONSTANT | PURE) or kind(x) > RECORD:
        return True
    at = 0
    while x.header & FROZEN and at < part_count(x) and is_value(parts_of(x)[at]):
        at += 1
    return bool(x.header & FROZEN and at == part_count(x))


def find_variables(h: Heap, state: Word, declared: Word, moved: Word, rules: Word) -> Word:
    """The addresses of their values. `declared` has those of the state's own secret items.

    `moved` has pairs: a list of the state's, and the copy that has taken its place.
    """
    story, marked, found = story_of(state), new_list(h, 64), new_list(h, 16)
    if story == MISSING:
        return found
    note(h, story, marked)
    for at in range(declared.count):
        note(h, declared.cells[at][0], marked)
    items = marked.count
    mark(h, state, marked)
    for at in range(1, items):  # a card that can change is secret in a variable too
        marked.cells[at].header &= ~VISITING
    look_in(h, fields(story) + 8 * GENERATOR, marked, moved, rules, found)
    unmark(marked)
    return found


def look_in(h: Heap, cell: Word, marked: Word, moved: Word, rules: Word, found: Word) -> None:
    for at in range(moved.count >> 1 if is_object(cell[0]) else 0):
        cell[0] = moved.cells[2 * at + 1] if cell[0] == moved.cells[2 * at] else cell[0]
    x = cell[0]
    if x == MISSING or x == RNG or x == rules or (is_object(x) and x.header & VISITING):
        return
    if is_value(x) or kind(x) == SET or (kind(x) == DICT and holds_values(x)):
        push(h, found, cell)
        return
    note(h, x, marked)
    is_waiting = class_of(x) == RESUMABLE
    for at in range(part_count(x)):
        is_fixed = is_waiting and (at == AT or (at != SAVED and is_value(fields(x)[at])))
        if not (is_fixed or (kind(x) == RECORD and variety(x) == CLOSURE and at == part_count(x) - 1)):
            look_in(h, parts_of(x) + 8 * at, marked, moved, rules, found)


def holds_values(table: Word) -> bool:
    at = 0
    while at < table.count and is_value(values_of(table)[at]):
        at += 1
    return bool(at == table.count)


def place_of_ask(generator: Word) -> int:
    """A hash of the innermost `yield` that it waits at."""
    if class_of(generator) != RESUMABLE:  # the game is over
        return 0
    saved = fields(generator)[SAVED]
    last = saved.cells[saved.count - 1] if saved.count else 0
    if class_of(last) == RESUMABLE and fields(generator)[AT] & 4:
        return place_of_ask(last)
    return mix(class_of(fields(generator)[0]), fields(generator)[AT])
