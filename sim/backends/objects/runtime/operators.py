"""Python's operators on any values. Each has a short way for the usual case, which is copied into an author's code."""

from typing import Final

from sim.backends.objects.assembly.markers import (
    apart,
    as_bits,
    below,
    difference_overflows,
    inline,
    is_likely,
    product_overflows,
    rare,
    rotate_down,
    sum_overflows,
)
from sim.backends.objects.runtime.comparing import are_counters, equal, find, has_member, table_of
from sim.backends.objects.runtime.keys import key_word
from sim.backends.objects.runtime.lists import extend, joined, need_list, place_in, repeated, splice, take_out
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.numbers import (
    ADD,
    AND,
    DIVIDE,
    FLOOR_DIVIDE,
    LEFT,
    MODULO,
    MULTIPLY,
    OR,
    POWER,
    RIGHT,
    SUBTRACT,
    XOR,
    are_words,
    arithmetic,
    bits_of,
    is_number,
    is_short,
    is_whole,
    is_word_or_float,
    real,
    real_arithmetic,
    real_of,
    short_real,
)
from sim.backends.objects.runtime.ordering import less
from sim.backends.objects.runtime.searching import search
from sim.backends.objects.runtime.strings import letters_of, position_of, text_from
from sim.backends.objects.runtime.tables import become, combined, default_for, delete, need, put, put_all, set_of
from sim.backends.objects.runtime.tags import (
    as_truth,
    can_change,
    class_of,
    is_container,
    is_object,
    is_sequence,
    is_text,
    is_unnamed,
    is_view,
    kind,
    original,
    plain,
    values_of,
    variety,
    wrong_type,
)
from sim.backends.objects.words import (
    COUNTER,
    DICT,
    FALSE,
    FLOAT,
    FROZEN,
    KIND,
    LIST,
    NONE,
    RECORD,
    SET,
    STANDS_IN,
    VALUES,
    VARIETY,
    VIEW,
    Word,
)

HALF_WORD: Final = 1 << 30


@inline
def truth(h: Heap, x: Word) -> bool:
    if not is_object(x):
        return bool(below(FALSE, x) & (x != NONE))  # only 0 and the empty text come before False
    if is_container(x):
        return bool(x.count != 0)
    return x.header & (KIND | STANDS_IN | VIEW) == RECORD or other_truth(h, x)


@rare
def other_truth(h: Heap, x: Word) -> bool:
    if is_view(x):
        return bool(table_of(x).count)
    return real_of(h, x) != 0 if kind(x) == FLOAT else is_object(plain(x)) or plain(x) >> 2 != 0


@apart
def operate(h: Heap, op: int, a: Word, b: Word) -> Word:
    if a & b & 3 == 3 and op >= AND:
        return as_truth((a & b if op == AND else a | b if op == OR else a ^ b) & 4)
    if (a | b) & 3 != 0 and (plain(a) | plain(b)) & 3 == 0:
        return binary(h, op, 0, plain(a), plain(b))
    a, b = plain(a), plain(b)
    if is_number(a) and is_number(b):
        return arithmetic(h, op, a, b)
    if op == MULTIPLY and (is_whole(a) or is_whole(b)):
        return repeated(h, b, a) if is_whole(a) else repeated(h, a, b)
    if (is_view(a) and variety(a) != VALUES) or (is_view(b) and variety(b) != VALUES):
        return combined(h, op, set_of(h, a), set_of(h, b))
    if kind(a) == kind(b) and SET <= kind(a) <= DICT:
        return combined(h, op, a, b)
    if op == ADD and kind(a) == kind(b):
        return joined(h, a, b)
    raise TypeError("this operator cannot be used on values of these types")


@apart
def operate_in_place(h: Heap, op: int, a: Word, b: Word) -> Word:
    """`a += b` and its like change a list, a set or a dict itself."""
    if kind(a) == LIST and op == ADD:
        extend(h, a, b)
        return a
    if kind(a) == DICT and (kind(b) != DICT or (variety(a) == COUNTER) != are_counters(a, b)):
        raise NotImplementedError("this takes two dicts or two Counters; use .update(...)")
    if op == OR and can_change(a, SET) and kind(b) == SET:
        put_all(h, a, b)
        return a
    result = combined(h, op, a, b, 1) if kind(a) == DICT else operate(h, op, a, b)
    if is_view(b):
        return result
    if kind(a) == LIST:
        need_list(h, a)
        splice(h, a, 0, a.count, result.cells, result.count)
    elif kind(a) == DICT or (kind(a) == SET and not a.header & FROZEN):
        need(h, a, kind(a))
        become(a, result)
    else:
        return result
    return a


@inline
def binary(h: Heap, op: int, in_place: int, a: Word, b: Word, floats: int = 0) -> Word:
    """`op` is a constant wherever this is copied to, so only one branch remains. So is whether `floats` are likely."""
    if are_words(a, b, floats):
        if op == ADD and not sum_overflows(a, b):
            return a + b
        if op == SUBTRACT and not difference_overflows(a, b):
            return a - b
        if op == MULTIPLY and not product_overflows(a >> 2, b):
            return (a >> 2) * b
        if op >= AND:
            return a & b if op == AND else a | b if op == OR else a ^ b
        if op == MODULO and b > 0:
            return a if below(a, b) else a % b + (b if a % b < 0 else 0)
        if op == FLOOR_DIVIDE and b > 0:
            return a // b - (a % b < 0) << 2
        if op == POWER and b == 2 << 2 and not product_overflows(a >> 2, a):
            return (a >> 2) * a
        if op == RIGHT and below(b, 256):
            return a >> (b >> 2) & -4
        if op == LEFT and below(b, 256) and a << (b >> 2) >> (b >> 2) == a:
            return a << (b >> 2)
    elif floats and op <= POWER and is_word_or_float(a) and is_word_or_float(b):
        return real(h, real_arithmetic(h, op, short_real(a), short_real(b)))
    if op <= MULTIPLY:
        return (
            add(h, in_place, a, b)
            if op == ADD
            else subtract(h, in_place, a, b)
            if op == SUBTRACT
            else multiply(h, in_place, a, b)
        )
    return operate_in_place(h, op, a, b) if in_place else operate(h, op, a, b)


@inline
def mixed(h: Heap, op: int, in_place: int, a: Word, b: Word) -> Word:
    """The next most usual are floats, truth values and the members of an IntEnum."""
    x, y = plain(a), plain(b)
    if (x | y) & 3 == 0:
        if below(x + HALF_WORD, 2 * HALF_WORD) and below(y + HALF_WORD, 2 * HALF_WORD):
            return x + y if op == ADD else x - y if op == SUBTRACT else (x >> 2) * y
    elif is_short(x) and is_short(y):
        return real(h, real_arithmetic(h, op, short_real(x), short_real(y)))
    return operate_in_place(h, op, a, b) if in_place else operate(h, op, a, b)


def add(h: Heap, in_place: int, a: Word, b: Word) -> Word:
    return mixed(h, ADD, in_place, a, b)


def subtract(h: Heap, in_place: int, a: Word, b: Word) -> Word:
    return mixed(h, SUBTRACT, in_place, a, b)


def multiply(h: Heap, in_place: int, a: Word, b: Word) -> Word:
    return mixed(h, MULTIPLY, in_place, a, b)


@inline
def quotient_bits(h: Heap, a: Word, b: Word) -> int:
    if is_short(a) and is_short(b):
        return int(as_bits(real_arithmetic(h, DIVIDE, short_real(a), short_real(b))))
    return bits_of(h, operate(h, DIVIDE, a, b))


OPERATIONS = {
    "Add": ADD, "Sub": SUBTRACT, "Mult": MULTIPLY, "Div": DIVIDE, "FloorDiv": FLOOR_DIVIDE, "Mod": MODULO,
    "Pow": POWER, "LShift": LEFT, "RShift": RIGHT, "BitAnd": AND, "BitOr": OR, "BitXor": XOR,
}  # fmt: skip
"""By their names in `ast`."""


@inline
def counted(x: Word) -> Word:
    """A truth value as 0 or 1, so that adding it takes the short way."""
    return x & 4 if x & 3 == 3 else x


@inline
def number(h: Heap, x: Word) -> Word:
    if x & 3 != 0 and not is_number(plain(x)):
        raise TypeError("a number is needed here")
    return plain(x)


@inline
def least(h: Heap, a: Word, b: Word, floats: int) -> Word:
    return b if less(h, b, a, floats) else a


@inline
def most(h: Heap, a: Word, b: Word, floats: int) -> Word:
    return b if less(h, a, b, floats) else a


@inline
def identical(h: Heap, a: Word, b: Word) -> bool:
    return a == b or (not is_likely(h.tracer == 0) and are_one(h, a, b))


@rare
def are_one(h: Heap, a: Word, b: Word) -> bool:
    return bool(original(h, a) == original(h, b))


@inline
def identical_or_same_flag(h: Heap, a: Word, b: Word) -> bool:
    """Python keeps one of each combination of flags."""
    return identical(h, a, b) or (is_unnamed(a) and class_of(a) == class_of(b) and equal(h, a, b))


@inline
def length(h: Heap, x: Word) -> Word:
    return (x.count if is_container(x) else other_length(h, x)) << 2


def other_length(h: Heap, x: Word) -> int:
    return int(table_of(x).count if is_view(x) else letters_of(h, x).count)


@inline
def is_place(items: Word, index: Word) -> bool:
    """Any word but a whole number from 0 up has one of its top three bits set, once it is rotated."""
    return bool(below(rotate_down(index, 2), items.count))


@inline
def item(h: Heap, x: Word, index: Word, place: Word, from_end: int) -> Word:
    """`place` is the index, or the number that it acts as."""
    if is_sequence(x) and is_place(x, place + 4 * x.count * from_end):
        return (x.cells + 2 * place + 8 * x.count * from_end)[0]
    return other_item(h, x, index)


@inline
def entry(h: Heap, x: Word, key: Word) -> Word:
    """The same, where x is likely to be a dict."""
    return value_at(h, x, key) if kind(x) == DICT else other_item(h, x, key)


def other_item(h: Heap, x: Word, index: Word) -> Word:
    if kind(x) == DICT:
        return value_at(h, x, index)
    if is_sequence(x):
        return (x.cells + 2 * plain(index))[0] if is_place(x, plain(index)) else x.cells[place_in(h, x, index)]
    if not is_text(plain(x)):
        raise TypeError("a value of this type cannot be indexed")
    letters = letters_of(h, x)
    return text_from(h, letters.cells + 8 * place_in(h, letters, index), 1)


@inline
def value_at(h: Heap, table: Word, key: Word) -> Word:
    place = find(h, table, key)
    return values_of(table)[place] if place >= 0 else default_for(h, table, key)


@inline
def set_item(h: Heap, x: Word, index: Word, place: Word, value: Word) -> None:
    if can_change(x, LIST) and is_place(x, place):
        (x.cells + 2 * place)[0] = value
    else:
        set_other_item(h, x, index, value)


def set_other_item(h: Heap, x: Word, index: Word, value: Word) -> None:
    if can_change(x, LIST):
        x.cells[place_in(h, x, index)] = value
    else:
        need(h, x, DICT)
        put(h, x, index, value)


def delete_item(h: Heap, x: Word, index: Word) -> None:
    if can_change(x, LIST):
        take_out(x, place_in(h, x, index))
        return
    need(h, x, DICT)
    place = find(h, x, index)
    if place >= 0:
        delete(x, place)
    elif x.header & VARIETY != COUNTER:
        raise KeyError("the dict has no such key")


@inline
def contains(h: Heap, x: Word, sought: Word) -> bool:
    return search(h, x, sought) >= 0 if is_sequence(x) else other_contains(h, x, sought)


def other_contains(h: Heap, x: Word, sought: Word) -> bool:
    if SET <= kind(x) <= DICT:
        return find(h, x, sought) >= 0
    return has_member(h, x, sought) if is_view(x) else bool(position_of(h, x, sought) >= 0)


@inline
def need_key(h: Heap, x: Word) -> None:
    """For what is looked for in a set that is not made."""
    if is_object(x) and (not x.header & FROZEN or is_view(x)) and kind(x) != SET:
        key_word(h, x)


@inline
def need_dict(h: Heap, x: Word) -> None:
    if kind(x) != DICT:
        wrong_type(h, NONE)
