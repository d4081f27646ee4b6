"""The methods of lists, dicts and sets that are not written in the library. Each serves every type that has it."""

from sim.backends.objects.assembly.markers import inline, move_bytes
from sim.backends.objects.runtime.comparing import find
from sim.backends.objects.runtime.lists import clamped, copy_of, items_of, place_in, push, take_out
from sim.backends.objects.runtime.memory import Heap, new_record, new_table
from sim.backends.objects.runtime.numbers import is_whole
from sim.backends.objects.runtime.operators import need_dict, truth
from sim.backends.objects.runtime.searching import occurrences, search, search_from
from sim.backends.objects.runtime.strings import position_of
from sim.backends.objects.runtime.tables import delete, duplicate, need, put, reindex
from sim.backends.objects.runtime.tags import (
    as_truth,
    can_change,
    class_of,
    fields,
    is_container,
    is_object,
    is_sequence,
    is_text,
    is_view,
    kind,
    plain,
    size_of,
    values_of,
    variety,
    wrong_type,
)
from sim.backends.objects.words import (
    BY_VALUE,
    CLOSURE,
    COMPARED_SHIFT,
    CONSTANT,
    COUNTER,
    DEQUE,
    DICT,
    FROZEN,
    IN_ORDER,
    KIND,
    LIST,
    MEMBER,
    MISSING,
    MOVES,
    NONE,
    PURE,
    RANGE,
    RECORD,
    SET,
    SIZE_SHIFT,
    TRUE,
    TUPLE,
    UNNAMED,
    VARIETY,
    Word,
)


@inline
def add(h: Heap, x: Word, item: Word, when: Word = TRUE) -> None:
    """For a set, and for the moves."""
    if not (is_object(x) and x.header == LIST | MOVES):
        add_member(h, x, item)
    elif truth(h, when):
        push(h, x, item)


def add_member(h: Heap, x: Word, item: Word) -> None:
    need(h, x, SET)
    put(h, x, item)


@inline
def pop(h: Heap, x: Word, key: Word = MISSING, default: Word = MISSING) -> Word:
    if key == MISSING and can_change(x, LIST) and x.count > 0:
        x.count -= 1
        return x.cells[x.count]
    return other_pop(h, x, key, default)


def other_pop(h: Heap, x: Word, key: Word, default: Word) -> Word:
    if can_change(x, LIST) and default == MISSING and (key == MISSING or variety(x) != DEQUE):
        return take_out(x, place_in(h, x, -4 if key == MISSING else key))
    if can_change(x, SET) and key == MISSING and x.count > 0:
        first = items_of(h, x).cells[0]
        delete(x, find(h, x, first))
        return first
    need(h, x, DICT)
    place = find(h, x, key) if key != MISSING else -1
    if place < 0 and default == MISSING:
        raise KeyError("the dict has no such key")
    return delete(x, place) if place >= 0 else default


def remove(h: Heap, x: Word, item: Word) -> None:
    if can_change(x, LIST):
        at = search(h, x, item)
        if at < 0:
            raise ValueError("the list has no such item")
        take_out(x, at)
    elif not drop(h, x, item):
        raise KeyError("the set has no such member")


def drop(h: Heap, x: Word, item: Word) -> bool:
    need(h, x, SET)
    place = find(h, x, item)
    if place >= 0:
        delete(x, place)
    return place >= 0


def discard(h: Heap, x: Word, item: Word) -> None:
    drop(h, x, item)


@inline
def get(h: Heap, x: Word, key: Word, default: Word = NONE) -> Word:
    need_dict(h, x)
    place = find(h, x, key)
    return values_of(x)[place] if place >= 0 else default


def clear(h: Heap, x: Word) -> None:
    if not (0 < kind(x) < RECORD and can_change(x, kind(x))):
        wrong_type(h, x)
    x.count = 0
    if kind(x) != LIST:
        reindex(x)


def index(h: Heap, x: Word, item: Word, start: Word = MISSING, stop: Word = MISSING) -> Word:
    if is_sequence(x):
        if start == NONE or stop == NONE or (variety(x) == RANGE and start != MISSING):
            wrong_type(h, NONE)
        start, stop = NONE if start == MISSING else start, NONE if stop == MISSING else stop
        at = search_from(h, x, item, clamped(h, start, x.count, 0, 0))
        at = at if at < clamped(h, stop, x.count, 0, x.count) else -1
    elif stop == NONE or stop == MISSING:
        at = position_of(h, x, item, 0 if start == NONE or start == MISSING else start) >> 2
    else:
        raise NotImplementedError("the index of a text takes no end; slice the text first")
    if at < 0:
        raise ValueError("there is no such item")
    return at << 2


def count_items(h: Heap, x: Word, item: Word) -> Word:
    if not is_sequence(x):
        wrong_type(h, NONE)
    return occurrences(h, x, item) << 2


def shallow_copy(h: Heap, x: Word) -> Word:
    header = x.header & ~(CONSTANT | PURE) if is_object(x) else FROZEN
    if is_view(x):
        raise TypeError("a dict's view cannot be copied; wrap it in list(...)")
    if header & KIND == RECORD and not header & MEMBER and header & VARIETY != CLOSURE:
        new = new_record(h, header)
        move_bytes(fields(new), fields(x), 8 * size_of(x))
    elif header & (FROZEN | MEMBER):
        new = x
    elif header & KIND == LIST:
        new = copy_of(h, x)
        new.header = header
    else:
        new = duplicate(h, x, header)
    return new


def copy(h: Heap, x: Word) -> Word:
    """The method."""
    if not is_container(x) or kind(x) == TUPLE:
        wrong_type(h, NONE)
    return shallow_copy(h, x)


def view_of(h: Heap, table: Word, which: int) -> Word:
    need_dict(h, table)
    view = new_record(h, view_header(which))
    fields(view)[0] = table
    return view


@inline
def view_header(which: int) -> int:
    return RECORD | FROZEN | 1 << SIZE_SHIFT | which


def unnamed_flag(h: Heap, member: Word, value: Word) -> Word:
    """One of the member's class. Its value tells it from others, since it is made afresh each time."""
    new = new_record(h, unnamed_header(member.header))
    for at in range(size_of(new)):
        fields(new)[at] = MISSING if at else value
    return new


@inline
def unnamed_header(header: int) -> int:
    return header & ~(CONSTANT | PURE | MEMBER) | UNNAMED | BY_VALUE | 1 << COMPARED_SHIFT


def empty(h: Heap, header: Word) -> Word:
    return new_table(h, header >> 2)


def marked(x: Word, flags: Word) -> Word:
    """Make a new list a deque, a new tuple a range, or a new set a frozenset."""
    x.header |= flags >> 2
    return x


@inline
def has_kind(x: Word, wanted: Word) -> Word:
    """A kind, with FROZEN for a tuple or a frozenset, and with the variety of a deque or a range."""
    mask = KIND | FROZEN | (DEQUE | RANGE if wanted >> 2 & LIST else 0)
    return as_truth(is_object(x) and x.header & mask == wanted >> 2)


@inline
def has_defaults(x: Word) -> Word:
    return as_truth(kind(x) == DICT and variety(x) > COUNTER)


@inline
def class_number(x: Word) -> Word:
    """0 for a built-in type."""
    return class_of(x) << 2


@inline
def is_counter(x: Word) -> Word:
    return as_truth(is_object(x) and x.header & VARIETY == COUNTER)


@inline
def has_class(x: Word) -> Word:
    return as_truth(class_of(x))


@inline
def is_str(x: Word) -> Word:
    return as_truth(is_text(plain(x)))


@inline
def is_int(x: Word) -> Word:
    return as_truth(is_whole(plain(x)))


@inline
def is_bare(x: Word) -> Word:
    """Whether it is a number or a text itself, and no truth value or member of an enum."""
    return as_truth(plain(x) == x)


@inline
def is_in_order(x: Word) -> Word:
    return as_truth(kind(x) == DICT and variety(x) == IN_ORDER)
