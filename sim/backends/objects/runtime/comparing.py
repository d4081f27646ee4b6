"""Equality. Sets and dicts are compared by their keys, so the search for a key is here too."""

from sim.backends.objects.assembly.markers import (
    apart,
    inline,
    is_likely,
)
from sim.backends.objects.runtime.digests import digest
from sim.backends.objects.runtime.keys import (
    ANY_KEY,
    HASHED,
    known_word,
    new_word,
    place_of_word,
    words_of,
)
from sim.backends.objects.runtime.memory import Heap, ascend, asked, descend, new_tuple
from sim.backends.objects.runtime.numbers import (
    UNORDERED,
    is_number,
    is_short,
    order_numbers,
    short_real,
)
from sim.backends.objects.runtime.tags import (
    acts_as_set,
    class_of,
    compared,
    compared_of,
    fields,
    has_own_equality,
    is_object,
    is_sequence,
    is_tuple,
    is_unique,
    is_view,
    kind,
    plain,
    unwrapped,
    values_of,
    variety,
)
from sim.backends.objects.words import (
    BOUND,
    BY_VALUE,
    CONSTANT,
    COUNTER,
    DEQUE,
    DICT,
    EQUALITY,
    FROZEN,
    IN_ORDER,
    ITEMS,
    MEMBER,
    MISSING,
    PURE,
    RANGE,
    RECORD,
    SET,
    TRUE,
    TUPLE,
    VALUES,
    VARIETY,
    Word,
)


@inline
def equal(h: Heap, a: Word, b: Word) -> bool:
    return bool(a == b) if (a | b) & 1 == 0 else equal_objects(h, a, b)


@inline
def same(h: Heap, a: Word, b: Word) -> bool:
    """What containers ask of their items: `a is b or a == b`."""
    return bool(a == b) if (a | b) & 1 == 0 else a == b or equal_objects(h, a, b)


@inline
def equal_members(h: Heap, a: Word, b: Word, stands_in: int) -> bool:
    """`equal`, where one is likely to be a member of an enum, and no class has its own `__eq__`."""
    if is_likely(h.tracer == 0):
        if stands_in and (unwrapped(a) | unwrapped(b)) & 1 == 0:
            return bool(unwrapped(a) == unwrapped(b))
        if not stands_in and is_object(a) and is_object(b) and a.header == b.header and a.header & MEMBER:
            return bool(a == b)
    return equal_objects(h, a, b)


def equal_objects(h: Heap, a: Word, b: Word) -> bool:
    """Most are two cards, places or members of one class, which their numbers and texts settle."""
    if not is_likely(h.tracer == 0):
        a, b = compared(h, a), compared(h, b)
    if is_unique(a) and is_object(b) and b.header & CONSTANT:
        return bool(a == b)
    if is_object(a) and is_object(b) and (a.header ^ b.header) & ~(CONSTANT | PURE) == 0:
        if kind(a) == RECORD and a.header & (BY_VALUE | MEMBER) != BY_VALUE:
            return bool(a == b) or (a.header & VARIETY != 0 and equal_others(h, a, b))
        if kind(a) == RECORD or (is_sequence(a) and a.count == b.count):
            ours, theirs = a.cells if is_sequence(a) else fields(a), b.cells if is_sequence(a) else fields(b)
            for at in range(a.count if is_sequence(a) else compared_of(a)):
                if ours[at] != theirs[at]:
                    return (ours[at] | theirs[at]) & 1 != 0 and equal_others(h, a, b)
            return True
    if (plain(a) | plain(b)) & 1 == 0 and not (variety(a) | variety(b)):
        return bool(plain(a) == plain(b))
    return short_real(a) == short_real(b) if is_short(a) and is_short(b) else equal_others(h, a, b)


@apart
def equal_others(h: Heap, a: Word, b: Word) -> bool:
    if has_own_equality(a) or has_own_equality(b):
        return bool(asked(h, EQUALITY, a, b) == TRUE if h.answer else digest(h, a) == digest(h, b))
    a, b = plain(a), plain(b)
    if is_number(a) and is_number(b):
        return bool(a == b) if (a | b) & 3 == 0 else order_numbers(h, a, b) == 0
    sort = kind(a)
    if is_view(a) or is_view(b):
        return a == b or (acts_as_set(a) and acts_as_set(b) and order_sets(h, a, b) == 0)
    if a == b or sort == 0 or sort != kind(b):
        return bool(a == b)
    if sort == RECORD and variety(a) == BOUND:
        return bool(class_of(a) == class_of(b) and fields(a)[0] == fields(b)[0])
    if sort == RECORD:
        alike = a.header & BY_VALUE and class_of(a) == class_of(b)
        return bool(alike and first_difference(h, fields(a), fields(b), compared_of(a)) < 0)
    if sort <= TUPLE:
        return bool(of_one_type(a, b) and a.count == b.count and first_difference(h, a.cells, b.cells, a.count) < 0)
    if are_counters(a, b):
        return has_counts_of(h, a, b) and has_counts_of(h, b, a)
    if a.count != b.count:
        return False
    if variety(a) == IN_ORDER == variety(b) and first_difference(h, a.cells, b.cells, a.count) >= 0:
        return False
    for at in range(a.count):
        place = find(h, b, a.cells[at])
        if place < 0 or (sort == DICT and first_difference(h, values_of(a) + 8 * at, values_of(b) + 8 * place, 1) == 0):
            return False
    return True


@inline
def first_difference(h: Heap, a: Word, b: Word, count: int) -> int:
    descend(h)
    at = 0
    while at < count and same(h, a[at], b[at]):
        at += 1
    ascend(h)
    return at if at < count else -1


@inline
def of_one_type(a: Word, b: Word) -> bool:
    """For two lists or two tuples, of which one may be a deque or a range."""
    return bool((a.header ^ b.header) & (DEQUE | RANGE) == 0)


@inline
def table_of(x: Word) -> Word:
    """A set itself, or the dict of a view."""
    return fields(x)[0] if is_view(x) else x


def member_at(h: Heap, x: Word, at: int) -> Word:
    """Of a set or a view."""
    table = table_of(x)
    if variety(x) != ITEMS:
        return values_of(table)[at] if variety(x) == VALUES else table.cells[at]
    pair = new_tuple(h, 2)
    pair.cells[0], pair.cells[1] = table.cells[at], values_of(table)[at]
    return pair


def has_member(h: Heap, x: Word, sought: Word) -> bool:
    """Likewise."""
    table = table_of(x)
    if variety(x) == VALUES:
        for at in range(table.count):
            if same(h, values_of(table)[at], sought):
                return True
        return False
    if variety(x) != ITEMS:
        return find(h, table, sought) >= 0
    place = find(h, table, sought.cells[0]) if is_tuple(sought) and sought.count == 2 else -1
    return place >= 0 and same(h, values_of(table)[place], sought.cells[1])


def order_sets(h: Heap, a: Word, b: Word) -> int:
    """For sets, and for the keys or the items of dicts."""
    sign = (table_of(a).count > table_of(b).count) - (table_of(a).count < table_of(b).count)
    smaller, larger = b if sign > 0 else a, a if sign > 0 else b
    descend(h)
    at = 0
    while at < table_of(smaller).count and has_member(h, larger, member_at(h, smaller, at)):
        at += 1
    ascend(h)
    return int(sign) if at == table_of(smaller).count else UNORDERED


@inline
def are_counters(a: Word, b: Word) -> bool:
    return bool(a.header & VARIETY == COUNTER and b.header & VARIETY == COUNTER)


def has_counts_of(h: Heap, a: Word, b: Word) -> bool:
    """A key that a Counter lacks counts 0."""
    for at in range(b.count):
        place = find(h, a, b.cells[at])
        if not equal(h, values_of(b)[at], values_of(a)[place] if place >= 0 else 0):
            return False
    return True


@inline
def find(h: Heap, table: Word, key: Word) -> int:
    """The key's place, or -1."""
    word = known_word(key)
    return find_by_word(h, table, key, word) if is_likely(word != MISSING) else find_new(h, table, key)


@apart
def find_new(h: Heap, table: Word, key: Word) -> int:
    is_thawed = kind(key) == SET and kind(table) == SET and not key.header & FROZEN  # Python looks for the frozenset
    return find_by_word(h, table, key, ANY_KEY if is_thawed else new_word(h, key))


@inline
def find_by_word(h: Heap, table: Word, key: Word, word: int) -> int:
    place = place_of_word(table, word)
    if place < 0 and h.answer:
        return find_by_own_equality(h, table, key, word)
    if word & HASHED != HASHED or (word != ANY_KEY if place < 0 else table.cells[place] == key):
        return place
    return find_equal(h, table, key, word, max(place, 0))


@apart
def find_by_own_equality(h: Heap, table: Word, key: Word, word: int) -> int:
    """A card may say that it equals its name."""
    for place in range(table.count if word == ANY_KEY or place_of_word(table, ANY_KEY) >= 0 else 0):
        if (word == ANY_KEY or words_of(table)[place] == ANY_KEY) and same(h, table.cells[place], key):
            return place
    return -1


@apart
def find_equal(h: Heap, table: Word, key: Word, word: int, first: int) -> int:
    """Of the keys that have its word, the one at `first` came first."""
    for place in range(0 if word == ANY_KEY else first, table.count):
        if (words_of(table)[place] == word or word == ANY_KEY) and same(h, table.cells[place], key):
            return place
    return -1
