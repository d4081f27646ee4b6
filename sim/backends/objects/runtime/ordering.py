"""Which of two values comes first."""

from sim.backends.objects.assembly.markers import (
    apart,
    inline,
)
from sim.backends.objects.runtime.comparing import (
    are_counters,
    find,
    first_difference,
    of_one_type,
    order_sets,
)
from sim.backends.objects.runtime.memory import Heap, asked
from sim.backends.objects.runtime.numbers import (
    UNORDERED,
    are_words,
    is_number,
    is_short,
    order_numbers,
    short_real,
)
from sim.backends.objects.runtime.strings import order_texts
from sim.backends.objects.runtime.tags import (
    acts_as_set,
    class_of,
    compared_of,
    fields,
    is_text,
    is_tuple,
    kind,
    plain,
    values_of,
    variety,
)
from sim.backends.objects.words import (
    DICT,
    ORDER,
    ORDERED,
    PREFIX_SHIFT,
    RANGE,
    RECORD,
    TUPLE,
    Word,
)


@inline
def less(h: Heap, a: Word, b: Word, floats: int = 0) -> bool:
    if are_words(a, b, floats):
        return bool(a < b)
    return short_real(a) < short_real(b) if floats and is_short(a) and is_short(b) else order(h, a, b) < 0


@inline
def greater(h: Heap, a: Word, b: Word, floats: int = 0) -> bool:
    if are_words(a, b, floats):
        return bool(a > b)
    return short_real(a) > short_real(b) if floats and is_short(a) and is_short(b) else order(h, a, b) == 1


@inline
def at_most(h: Heap, a: Word, b: Word, floats: int = 0) -> bool:
    if are_words(a, b, floats):
        return bool(a <= b)
    return short_real(a) <= short_real(b) if floats and is_short(a) and is_short(b) else order(h, a, b) <= 0


@inline
def at_least(h: Heap, a: Word, b: Word, floats: int = 0) -> bool:
    if are_words(a, b, floats):
        return bool(a >= b)
    return short_real(a) >= short_real(b) if floats and is_short(a) and is_short(b) else order(h, a, b) & 2 == 0


@inline
def sorts_before(h: Heap, a: Word, b: Word) -> bool:
    """`less`, with a short way for texts too."""
    settled = ((a | b) & 3 == 0) | ((a & 7 == 2) & (b & 7 == 2) & ((a ^ b) >> PREFIX_SHIFT != 0))
    return bool(a < b) if settled else total_order(h, a, b) < 0


@inline
def total_order(h: Heap, a: Word, b: Word) -> int:
    found = order(h, a, b)
    if found == UNORDERED:
        raise NotImplementedError("sets and NaN have no one order, so give a key to sort by")
    return found


def order(h: Heap, a: Word, b: Word) -> int:
    """-1, 0, 1 or UNORDERED."""
    x, y = plain(a), plain(b)
    if (x | y) & 3 == 0:
        return int((x > y) - (x < y))
    return order_reals(short_real(x), short_real(y)) if is_short(x) and is_short(y) else order_sequences(h, a, b)


@inline
def order_reals(x: float, y: float) -> int:
    return int((x > y) - (x < y) + UNORDERED * ((x != x) | (y != y)))


@apart
def order_sequences(h: Heap, a: Word, b: Word) -> int:
    if is_text(a) & is_text(b):
        return order_texts(h, a, b)
    if is_tuple(a) and is_tuple(b):  # mostly of numbers, such as a score and what breaks a tie
        for at in range(min(a.count, b.count)):
            ours, theirs = a.cells[at], b.cells[at]
            if ours == theirs:
                continue
            if (ours | theirs) & 3 == 0:
                return int((ours > theirs) - (ours < theirs))
            if h.tracer or not (is_short(ours) and is_short(theirs)):
                break
            if short_real(ours) != short_real(theirs):
                return order_reals(short_real(ours), short_real(theirs))
    return order_others(h, plain(a), plain(b))


@apart
def order_others(h: Heap, a: Word, b: Word) -> int:
    if is_number(a) and is_number(b):
        return order_numbers(h, a, b)
    if is_text(a) and is_text(b):
        return order_texts(h, a, b)
    sort = kind(a) if kind(a) == kind(b) else 0
    if 0 < sort <= TUPLE and of_one_type(a, b) and variety(a) != RANGE:
        at = first_difference(h, a.cells, b.cells, min(a.count, b.count))
        return order(h, a.cells[at], b.cells[at]) if at >= 0 else (a.count > b.count) - (a.count < b.count)
    if sort == RECORD and a.header & ORDERED and class_of(a) == class_of(b):
        at = first_difference(h, fields(a), fields(b), compared_of(a))
        return order(h, fields(a)[at], fields(b)[at]) if at >= 0 else 0
    if acts_as_set(a) and acts_as_set(b):
        return order_sets(h, a, b)
    if sort == DICT and are_counters(a, b):
        inside, around = is_within(h, a, b), is_within(h, b, a)
        return around - inside if inside or around else UNORDERED
    if h.answer and (kind(a) == RECORD or kind(b) == RECORD):
        return int(asked(h, ORDER, a, b) >> 2)
    raise TypeError("these two values have no order")


def is_within(h: Heap, a: Word, b: Word) -> bool:
    """For two Counters, in which what is missing counts as 0."""
    for at in range(a.count):
        place = find(h, b, a.cells[at])
        if order(h, values_of(a)[at], values_of(b)[place] if place >= 0 else 0) > 0:
            return False
    for at in range(b.count):
        if find(h, a, b.cells[at]) < 0 and order(h, 0, values_of(b)[at]) > 0:
            return False
    return True
