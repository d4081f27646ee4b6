"""Dicts and sets. Keys stand in the order of their coming, and an index of hashes finds them."""

from typing import Final

from sim.backends.objects.assembly.markers import inline, move_bytes, rare, zero_bytes
from sim.backends.objects.runtime.comparing import (
    are_counters,
    find,
    first_slot,
    index_of_table,
    is_of_its_class,
    key_hash,
)
from sim.backends.objects.runtime.lists import members_of
from sim.backends.objects.runtime.memory import (
    SLACK,
    Heap,
    allocate,
    asked,
    can_change,
    kind,
    new_list,
    new_table,
    plain,
    values_of,
    variety,
    wrong_type,
)
from sim.backends.objects.runtime.numbers import ADD, AND, OR, SUBTRACT, XOR, arithmetic, real
from sim.backends.objects.runtime.ordering import greater, less
from sim.backends.objects.words import (
    COUNTER,
    DEFAULT,
    DICT,
    FROZEN,
    INDEXED,
    KIND,
    NONE,
    OF_FLOATS,
    OF_INTS,
    OF_LISTS,
    OF_ONE_CLASS,
    OF_OWN,
    OF_SETS,
    SET,
    SIZE_SHIFT,
    VARIETY,
    Word,
)

FEW: Final = 8
MOST_RESERVED: Final = 32


@inline
def need(h: Heap, x: Word, wanted: int) -> None:
    if not can_change(x, wanted):
        wrong_type(h, x)


def need_set(h: Heap, x: Word) -> None:
    need(h, x, SET)


@inline
def put(h: Heap, table: Word, key: Word, value: Word = NONE) -> None:
    place = find(h, table, key)
    if place < 0:
        place = table.count
        if table.hashed | key & 1 | (place == table.room):
            make_place(h, table, key)
        table.cells[place], table.count = key, place + 1
    values_of(table)[place] = value


def make_place(h: Heap, table: Word, key: Word) -> None:
    """For a key that is about to come last."""
    hashed = INDEXED if table.hashed or key & 1 or table.count >= FEW else 0
    if key & 1 and table.count < FEW and table.hashed != INDEXED and h.tracer == 0 and is_of_its_class(table, key):
        hashed = table.hashed = OF_ONE_CLASS
    if table.count == table.room or hashed != table.hashed:
        room = 2 * table.room if table.count == table.room else table.room
        cells = allocate(h, room * (4 if hashed == INDEXED else 2)) - 1
        move_bytes(cells, table.cells, 8 * table.count)
        move_bytes(cells + 8 * room, values_of(table), 8 * table.count)
        table.cells, table.room, table.hashed = cells, room, hashed
        reindex(h, table)
    if hashed == INDEXED:
        enter(h, table, key, table.count)


@inline
def enter(h: Heap, table: Word, key: Word, place: int) -> None:
    index, slot = index_of_table(table), first_slot(table, key_hash(h, key))
    while index[slot]:
        slot = slot + 1 & 2 * table.room - 1
    index[slot] = place + 1


def reindex(h: Heap, table: Word) -> None:
    if table.hashed == INDEXED:
        zero_bytes(index_of_table(table), 16 * table.room)
        for place in range(table.count):
            enter(h, table, table.cells[place], place)


def delete(h: Heap, table: Word, place: int) -> Word:
    values = values_of(table)
    value = values[place]
    table.count -= 1
    for later in range(place, table.count):
        table.cells[later], values[later] = table.cells[later + 1], values[later + 1]
    reindex(h, table)
    return value


@rare
def default_for(h: Heap, table: Word, key: Word) -> Word:
    """What a Counter or a defaultdict gives for a key that it lacks."""
    variety = table.header & VARIETY
    if variety < COUNTER:
        raise KeyError("the dict has no such key")
    if variety == COUNTER:
        return 0
    need(h, table, DICT)
    if variety == OF_OWN:
        value = asked(h, DEFAULT, (table.header >> SIZE_SHIFT & 0xFFFF) << 2, 0)
    elif variety <= OF_FLOATS:
        value = 0 if variety == OF_INTS else real(h, 0.0)
    else:
        value = new_list(h, SLACK) if variety == OF_LISTS else new_table(h, SET if variety == OF_SETS else DICT)
    put(h, table, key, value)
    return value


def duplicate(h: Heap, table: Word, header: int) -> Word:
    new, size = new_table(h, header), table.room * (4 if table.hashed == INDEXED else 2)
    new.cells, new.count, new.room, new.hashed = allocate(h, size) - 1, table.count, table.room, table.hashed
    move_bytes(new.cells, table.cells, 8 * size)
    return new


def set_of(h: Heap, x: Word) -> Word:
    items, new = members_of(h, x), new_table(h, SET)
    if items.count <= SLACK:  # a hand of cards, say: no branch depends on them
        count = odd = 0
        for at in range(items.count):
            item, unseen = items.cells[at], 1
            for earlier in range(at):
                unseen &= items.cells[earlier] != item
            new.cells[count], count, odd = item, count + unseen, odd | item
        if not odd & 1:
            new.count = count
            return new
    if items.count and items.cells[0] & 1 and (items.count > FEW or not is_of_its_class(new, items.cells[0])):
        room = FEW
        while room < min(items.count, MOST_RESERVED):
            room *= 2
        new.cells, new.room, new.hashed = allocate(h, 4 * room) - 1, room, INDEXED
        reindex(h, new)
    for at in range(items.count):
        put(h, new, items.cells[at])
    return new


def combined(h: Heap, op: int, a: Word, b: Word, in_place: int = 0) -> Word:
    """`&`, `|`, `-` or `^` of two sets, `|` of two dicts, or those and `+` of two Counters."""
    if kind(a) == DICT and are_counters(a, b):
        new = new_table(h, DICT | COUNTER)
        add_counts(h, op, in_place, new, a, a, b)
        add_counts(h, op, in_place, new, b, a, b)
        return new
    defaults = variety(a) if variety(a) > COUNTER else variety(b) if variety(b) > COUNTER else 0
    new = new_table(h, a.header & (KIND | FROZEN) | defaults)
    if op != OR and (kind(a) == DICT or not (op == AND or op == SUBTRACT or op == XOR)):
        wrong_type(h, NONE)
    for at in range(a.count):
        place = -1 if op == OR else find(h, b, a.cells[at])
        if (place >= 0) == (op == AND):  # of two equal members, Python keeps that of the smaller set
            key = b.cells[place] if op == AND and b.count <= a.count else a.cells[at]
            put(h, new, key, values_of(a)[at] if kind(a) == DICT else NONE)
    for at in range(b.count if op >= OR else 0):
        if op == OR or find(h, a, b.cells[at]) < 0:
            put(h, new, b.cells[at], values_of(b)[at] if kind(a) == DICT else NONE)
    return new


def add_counts(h: Heap, op: int, in_place: int, new: Word, keys: Word, a: Word, b: Word) -> None:
    """Only counts above zero are kept."""
    for at in range(keys.count):
        key = keys.cells[at]
        mine, theirs = count_in(h, a, key), count_in(h, b, key)
        if op <= SUBTRACT and (find(h, b, key) < 0 if in_place else op == ADD and find(h, a, key) < 0):
            count = mine if in_place else theirs
        elif op <= SUBTRACT:
            count = arithmetic(h, op, plain(mine), plain(theirs))
        else:
            lower = less(h, mine, theirs) or (op == AND and in_place and not less(h, theirs, mine))
            count = (mine if op == AND else theirs) if lower else (theirs if op == AND else mine)
        if op != AND and op != OR and op > SUBTRACT:
            wrong_type(h, NONE)
        if greater(h, count, 0):
            put(h, new, key, count)


def count_in(h: Heap, counter: Word, key: Word) -> Word:
    place = find(h, counter, key)
    return values_of(counter)[place] if place >= 0 else 0


def become(table: Word, other: Word) -> None:
    """Take over the contents of a new table."""
    table.count, table.cells, table.room, table.hashed = other.count, other.cells, other.room, other.hashed
