"""Dicts and sets. Keys stand in the order of their coming, and are found by their words; see `keys`."""

from sim.backends.objects.assembly.markers import apart, copy_eight, inline, rare, zero_bytes
from sim.backends.objects.runtime.comparing import are_counters, find, find_by_word
from sim.backends.objects.runtime.keys import index_word, key_word, slots_of_table, words_of
from sim.backends.objects.runtime.lists import members_of
from sim.backends.objects.runtime.memory import FEW_KEYS, SLACK, Heap, allocate, asked, new_list, new_table, table_size
from sim.backends.objects.runtime.numbers import ADD, AND, OR, SUBTRACT, XOR, arithmetic, real
from sim.backends.objects.runtime.ordering import greater, less
from sim.backends.objects.runtime.tags import can_change, kind, plain, values_of, variety, wrong_type
from sim.backends.objects.words import (
    COUNTER,
    DEFAULT,
    DICT,
    FROZEN,
    KIND,
    NONE,
    OF_FLOATS,
    OF_INTS,
    OF_LISTS,
    OF_OWN,
    OF_SETS,
    SET,
    SIZE_SHIFT,
    VARIETY,
    Word,
)


@inline
def need(h: Heap, x: Word, wanted: int) -> None:
    if not can_change(x, wanted):
        wrong_type(h, x)


def need_set(h: Heap, x: Word) -> None:
    need(h, x, SET)


def put(h: Heap, table: Word, key: Word, value: Word = NONE) -> None:
    put_by_word(h, table, key, key_word(h, key), value)


@inline
def put_by_word(h: Heap, table: Word, key: Word, word: int, value: Word) -> None:
    place = find_by_word(h, table, key, word)
    if place < 0:
        add_key(h, table, key, word, value)
    else:
        values_of(table)[place] = value


@inline
def add_key(h: Heap, table: Word, key: Word, word: int, value: Word) -> None:
    """One that it lacks."""
    place = table.count
    if place == table.room:
        enlarge(h, table, 4 * place if place == FEW_KEYS else 2 * place)
    table.cells[place], values_of(table)[place], words_of(table)[place], table.count = key, value, word, place + 1
    index_word(table, place)


def put_all(h: Heap, table: Word, other: Word) -> None:
    for at in range(other.count):
        put_by_word(h, table, other.cells[at], words_of(other)[at], values_of(other)[at])


@apart
def enlarge(h: Heap, table: Word, room: int) -> None:
    cells = allocate(h, table_size(room)) - 1
    for part in range(3):
        for at in range(0, table.count, 8):
            copy_eight(cells + 8 * (part * room + at), table.cells + 8 * (part * table.room + at))
    table.cells, table.room = cells, room
    reindex(table)


def reindex(table: Word) -> None:
    zero_bytes(slots_of_table(table), 8 * table.room)
    for place in range(table.count):
        index_word(table, place)


def rehash(h: Heap, table: Word) -> None:
    """Once its keys have been replaced."""
    for place in range(table.count):
        words_of(table)[place] = key_word(h, table.cells[place])
    reindex(table)


def delete(table: Word, place: int) -> Word:
    keys, values, words = table.cells, values_of(table), words_of(table)
    value = values[place]
    table.count -= 1
    for at in range(place, table.count):
        keys[at], values[at], words[at] = keys[at + 1], values[at + 1], words[at + 1]
    reindex(table)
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
    new = new_list(h, table_size(table.room), header)
    new.count, new.room = table.count, table.room
    for at in range(0, table_size(table.room), 8):
        copy_eight(new.cells + 8 * at, table.cells + 8 * at)
    return new


def set_of(h: Heap, x: Word) -> Word:
    if kind(x) == SET:
        return duplicate(h, x, SET)
    items, new = members_of(h, x), new_table(h, SET)
    for at in range(items.count):
        put_by_word(h, new, items.cells[at], key_word(h, items.cells[at]), NONE)
    return new


def combined(h: Heap, op: int, a: Word, b: Word, in_place: int = 0) -> Word:
    """`&`, `|`, `-` or `^` of two sets, `|` of two dicts, or those and `+` of two Counters."""
    if kind(a) == DICT and are_counters(a, b):
        new = new_table(h, DICT | COUNTER)
        add_counts(h, op, in_place, new, a, a, b)
        add_counts(h, op, in_place, new, b, a, b)
        return new
    defaults = variety(a) if variety(a) > COUNTER else variety(b) if variety(b) > COUNTER else 0
    header = a.header & (KIND | FROZEN) | defaults
    if op == OR:
        new = duplicate(h, a, header)
        put_all(h, new, b)
        return new
    if kind(a) == DICT or not (op == AND or op == SUBTRACT or op == XOR):
        wrong_type(h, NONE)
    new = new_table(h, header)
    for at in range(a.count):
        place = find_by_word(h, b, a.cells[at], words_of(a)[at])
        if (place >= 0) == (op == AND):  # of two equal members, Python keeps that of the smaller set
            key = b.cells[place] if op == AND and b.count <= a.count else a.cells[at]
            add_key(h, new, key, words_of(a)[at], NONE)
    for at in range(b.count if op == XOR else 0):
        if find_by_word(h, a, b.cells[at], words_of(b)[at]) < 0:
            add_key(h, new, b.cells[at], words_of(b)[at], NONE)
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
    table.count, table.cells, table.room = other.count, other.cells, other.room
