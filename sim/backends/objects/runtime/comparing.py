"""Equality. Sets and dicts are compared by their keys, so the search for a key is here too."""

from sim.backends.objects.assembly.markers import (
    apart,
    below,
    equal_of_eight,
    inline,
    is_likely,
    lowest_bit,
    rare,
    shift_down,
)
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.memory import (
    CACHE_BITS,
    Heap,
    ascend,
    asked,
    class_of,
    compared,
    compared_of,
    descend,
    fields,
    first_of_eight,
    is_object,
    is_sequence,
    is_tuple,
    is_unique,
    is_view,
    kind,
    new_tuple,
    plain,
    unwrapped,
    values_of,
    variety,
)
from sim.backends.objects.runtime.numbers import (
    UNORDERED,
    is_number,
    is_short,
    order_numbers,
    real_of,
    short_real,
    truncated,
)
from sim.backends.objects.words import (
    BOUND,
    BY_VALUE,
    CONSTANT,
    COUNTER,
    DEQUE,
    DICT,
    EQUALITY,
    FLOAT,
    FROZEN,
    IN_ORDER,
    INDEXED,
    ITEMS,
    KIND,
    MEMBER,
    NAMED,
    OF_ONE_CLASS,
    OWN_EQUALITY,
    OWN_HASH,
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
from sim.contract.primitives import GAMMA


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


@inline
def has_own_equality(x: Word) -> bool:
    return is_object(x) and x.header & (KIND | VARIETY) == RECORD | OWN_EQUALITY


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
def acts_as_set(x: Word) -> bool:
    return kind(x) == SET or (is_view(x) and variety(x) != VALUES)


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
def key_hash(h: Heap, key: Word) -> int:
    return mix(0, key_word(h, key))


@inline
def key_word(h: Heap, key: Word) -> int:
    """Equal keys give equal words."""
    return int(key) if key & 1 == 0 else object_word(h, key)


def object_word(h: Heap, key: Word) -> int:
    """The towns and links of a map are constants, and are looked up again and again."""
    known = h.key_words[shift_down(key * GAMMA, 64 - CACHE_BITS)]
    if known.key == key:
        return known.word
    word = new_word(h, key)
    if below(key - h.first_constant, h.constant_bytes):
        known.key, known.word = key, word
    return word


@inline
def new_word(h: Heap, key: Word) -> int:
    total = 0
    if not is_likely(h.tracer == 0):
        key = compared(h, key)
    if kind(key) != TUPLE:
        return other_word(h, plain(key))
    for at in range(key.count):
        total = (total ^ inner_word(h, key.cells[at])) * GAMMA + 1
    return total


@inline
def inner_word(h: Heap, part: Word) -> int:
    if part & 1 == 0:
        return int(part)
    descend(h)
    word = object_word(h, part)
    ascend(h)
    return word


def other_word(h: Heap, key: Word) -> int:
    """A record that can change is known only by its class."""
    sort, total = kind(key), 0
    if sort == 0 or has_own_equality(key):
        return 0 if sort else int(key)
    if sort == FLOAT and abs(real_of(h, key)) < 1e70:
        rounded = truncated(h, real_of(h, key))
        return key_word(h, rounded) if equal(h, rounded, key) else digest(h, key)
    if sort >= FLOAT or (sort == RECORD and key.header & (CONSTANT | BY_VALUE) == CONSTANT and variety(key) != BOUND):
        return digest(h, key)
    if sort == RECORD and not key.header & BY_VALUE and not acts_as_set(key):
        return class_of(key)
    if key.header & (KIND | VARIETY) == RECORD | OWN_HASH:
        return 0
    if not key.header & FROZEN or is_view(key):
        raise TypeError("a list, a dict, a set or a dataclass that is not frozen cannot be a key")
    cells = fields(key) if sort == RECORD else key.cells
    for at in range(key.count if sort != RECORD else 1 if variety(key) == NAMED else compared_of(key)):
        total = total + mix(0, inner_word(h, cells[at])) if sort == SET else mix(total, inner_word(h, cells[at]))
    return total


@inline
def index_of_table(table: Word) -> Word:
    """Twice as many slots as there is room for keys. Each holds 0, or one more than a key's place."""
    return table.cells + 16 * table.room


@inline
def first_slot(table: Word, hashed: int) -> int:
    return int(shift_down(hashed, 32) & 2 * table.room - 1)


@inline
def find(h: Heap, table: Word, key: Word) -> int:
    """The key's place, or -1. Up to eight numbers and texts, or constants of one class, are compared at once."""
    if table.hashed | key & 1:
        return find_hashed(h, table, key)
    found = equal_of_eight(table.cells, key) & (1 << table.count) - 1
    return int(lowest_bit(found) | -(found == 0))


def find_hashed(h: Heap, table: Word, key: Word) -> int:
    """A number or a text is mostly in the first slot that is tried, or nowhere. A member of an enum or a card is mostly
    the very object that one of a few keys is.
    """
    if not key & 1 and table.hashed == INDEXED:
        place = index_of_table(table)[first_slot(table, mix(0, key))] - 1
        if place < 0 or table.cells[place] == key:
            return int(place)
    elif key & 1 and h.tracer == 0:
        found = equal_of_eight(table.cells, key) & first_of_eight(table.count)
        if found or is_of_its_class(table, key):
            return int(lowest_bit(found) | -(found == 0))
    return probe(h, table, key)


@inline
def is_of_its_class(table: Word, key: Word) -> bool:
    """Whether it and the table's keys are all constants of one class, whose addresses tell them apart."""
    if not is_object(key) or (table.count and (table.hashed != OF_ONE_CLASS or key.header != table.cells[0].header)):
        return False
    return bool(is_unique(key) or key.header & (CONSTANT | MEMBER | VARIETY) == CONSTANT | MEMBER)


@apart
def probe(h: Heap, table: Word, key: Word) -> int:
    if kind(key) == SET and kind(table) == SET and not key.header & FROZEN:
        return find_among_few(h, table, key)  # Python looks for the frozenset
    slot = first_slot(table, key_hash(h, key))
    if table.hashed != INDEXED:
        return find_among_few(h, table, key)
    index = index_of_table(table)
    while index[slot] and not same(h, table.cells[index[slot] - 1], key):
        slot = slot + 1 & 2 * table.room - 1
    return int(index[slot] - 1)


@rare
def find_among_few(h: Heap, table: Word, key: Word) -> int:
    place = table.count - 1
    while place >= 0 and not same(h, table.cells[place], key):
        place -= 1
    return int(place)
