"""Equality, order and hashes, and with them the search for a key. No hash depends on where an object lies."""

from sim.contract.primitives import GAMMA
from sim.ordinary.assembly.markers import apart, equal_of_four, high_product, inline, lowest_bit, rare, shift_down
from sim.ordinary.runtime.letters import order_texts
from sim.ordinary.runtime.memory import (
    Heap,
    ascend,
    class_of,
    compared_of,
    descend,
    fields,
    is_object,
    is_sequence,
    is_text,
    kind,
    ordinal,
    plain,
    size_of,
    values_of,
)
from sim.ordinary.runtime.numbers import UNORDERED, is_number, order_numbers, real_of, truncated
from sim.ordinary.words import (
    BIG,
    BY_VALUE,
    CONSTANT,
    COUNTER,
    DICT,
    FLOAT,
    FROZEN,
    MEMBER,
    NAMED,
    ORDERED,
    PREFIX_SHIFT,
    PURE,
    RECORD,
    SET,
    TUPLE,
    VARIETY,
    VISITING,
    Word,
)


@inline
def equal(h: Heap, a: Word, b: Word) -> bool:
    return bool(a == b) if (a | b) & 1 == 0 else equal_objects(h, a, b)


@inline
def same(h: Heap, a: Word, b: Word) -> bool:
    """What containers ask of their items: `a is b or a == b`."""
    return bool(a == b) if (a | b) & 1 == 0 else a == b or equal_objects(h, a, b)


def equal_objects(h: Heap, a: Word, b: Word) -> bool:
    """Most are two cards, places or members of one class, which their numbers and texts settle."""
    if is_object(a) and is_object(b) and (a.header ^ b.header) & ~(CONSTANT | PURE) == 0:
        if kind(a) == RECORD and a.header & (BY_VALUE | MEMBER) != BY_VALUE:
            return bool(a == b)
        if kind(a) == RECORD or (is_sequence(a) and a.count == b.count):
            ours, theirs = a.cells if is_sequence(a) else fields(a), b.cells if is_sequence(a) else fields(b)
            for at in range(a.count if is_sequence(a) else compared_of(a)):
                if ours[at] != theirs[at]:
                    return (ours[at] | theirs[at]) & 1 != 0 and equal_others(h, a, b)
            return True
    return equal_others(h, a, b)


@apart
def equal_others(h: Heap, a: Word, b: Word) -> bool:
    a, b = plain(a), plain(b)
    if is_number(a) and is_number(b):
        return bool(a == b) if (a | b) & 3 == 0 else order_numbers(h, a, b) == 0
    sort = kind(a)
    if a == b or sort == 0 or sort != kind(b):
        return bool(a == b)
    if sort == RECORD:
        alike = a.header & BY_VALUE and class_of(a) == class_of(b)
        return bool(alike and first_difference(h, fields(a), fields(b), compared_of(a)) < 0)
    if sort <= TUPLE:
        return bool(a.count == b.count and first_difference(h, a.cells, b.cells, a.count) < 0)
    if are_counters(a, b):
        return is_within(h, a, b) and is_within(h, b, a)
    if a.count != b.count:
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
def are_counters(a: Word, b: Word) -> bool:
    return bool(a.header & VARIETY == COUNTER and b.header & VARIETY == COUNTER)


def is_within(h: Heap, a: Word, b: Word) -> bool:
    """For two sets, or for two Counters, in which what is missing counts as 0."""
    for at in range(a.count):
        place = find(h, b, a.cells[at])
        if kind(a) == SET and place < 0:
            return False
        if kind(a) == DICT and order(h, values_of(a)[at], values_of(b)[place] if place >= 0 else 0) > 0:
            return False
    for at in range(b.count if kind(a) == DICT else 0):
        if find(h, a, b.cells[at]) < 0 and order(h, 0, values_of(b)[at]) > 0:
            return False
    return True


@inline
def less(h: Heap, a: Word, b: Word) -> bool:
    return bool(a < b) if (a | b) & 3 == 0 else order(h, a, b) < 0


@inline
def greater(h: Heap, a: Word, b: Word) -> bool:
    return bool(a > b) if (a | b) & 3 == 0 else order(h, a, b) == 1


@inline
def at_most(h: Heap, a: Word, b: Word) -> bool:
    return bool(a <= b) if (a | b) & 3 == 0 else order(h, a, b) <= 0


@inline
def at_least(h: Heap, a: Word, b: Word) -> bool:
    return bool(a >= b) if (a | b) & 3 == 0 else order(h, a, b) & 2 == 0


@inline
def sorts_before(h: Heap, a: Word, b: Word) -> bool:
    """`less`, with a short way for texts too."""
    settled = ((a | b) & 3 == 0) | ((a & 7 == 2) & (b & 7 == 2) & ((a ^ b) >> PREFIX_SHIFT != 0))
    return bool(a < b) if settled else order(h, a, b) < 0


def order(h: Heap, a: Word, b: Word) -> int:
    """-1, 0, 1 or UNORDERED."""
    if is_text(a) & is_text(b):
        return order_texts(h, a, b)
    if kind(a) == TUPLE and kind(b) == TUPLE:  # mostly of numbers, such as a score and what breaks a tie
        for at in range(min(a.count, b.count)):
            ours, theirs = a.cells[at], b.cells[at]
            if (ours | theirs) & 3 != 0:
                break
            if ours != theirs:
                return int((ours > theirs) - (ours < theirs))
    return order_others(h, plain(a), plain(b))


@apart
def order_others(h: Heap, a: Word, b: Word) -> int:
    if (a | b) & 3 == 0:
        return int((a > b) - (a < b))
    if is_number(a) and is_number(b):
        return order_numbers(h, a, b)
    if is_text(a) and is_text(b):
        return order_texts(h, a, b)
    sort = kind(a) if kind(a) == kind(b) else 0
    if 0 < sort <= TUPLE:
        at = first_difference(h, a.cells, b.cells, min(a.count, b.count))
        return order(h, a.cells[at], b.cells[at]) if at >= 0 else (a.count > b.count) - (a.count < b.count)
    if sort == RECORD and a.header & ORDERED and class_of(a) == class_of(b):
        at = first_difference(h, fields(a), fields(b), compared_of(a))
        return order(h, fields(a)[at], fields(b)[at]) if at >= 0 else 0
    if sort == SET or (sort == DICT and are_counters(a, b)):
        inside, around = is_within(h, a, b), is_within(h, b, a)
        return around - inside if inside or around else UNORDERED
    raise TypeError("these two values have no order")


@inline
def mix(total: int, word: int) -> int:
    word = (total ^ word) + GAMMA
    return int(word * GAMMA ^ high_product(word, GAMMA))


@inline
def key_hash(h: Heap, key: Word) -> int:
    return mix(0, key_word(h, key))


@inline
def key_word(h: Heap, key: Word) -> int:
    """Equal keys give equal words."""
    return int(key) if key & 1 == 0 else object_word(h, key)


def object_word(h: Heap, key: Word) -> int:
    total = 0
    if kind(key) != TUPLE:
        return other_word(h, plain(key))
    for at in range(key.count):
        total = (total ^ key_word(h, key.cells[at])) * GAMMA + 1
    return total


def other_word(h: Heap, key: Word) -> int:
    """A record that can change is known only by its class."""
    sort, total = kind(key), 0
    if sort == 0:
        return int(key)
    if sort == FLOAT and abs(real_of(h, key)) < 1e70:
        rounded = truncated(h, real_of(h, key))
        return key_word(h, rounded) if equal(h, rounded, key) else digest(h, key)
    if sort >= FLOAT or (sort == RECORD and key.header & (CONSTANT | BY_VALUE) == CONSTANT):
        return digest(h, key)
    if sort == RECORD and not key.header & BY_VALUE:
        return class_of(key)
    if not key.header & FROZEN:
        raise TypeError("a list, a dict, a set or a dataclass that is not frozen cannot be a key")
    cells = fields(key) if sort == RECORD else key.cells
    for at in range(compared_of(key) if sort == RECORD else key.count):
        total = total + key_hash(h, cells[at]) if sort == SET else mix(total, key_word(h, cells[at]))
    return total


@inline
def digest(h: Heap, x: Word) -> int:
    """A hash of all that a value holds, but for a row's cells."""
    return object_digest(h, x) if is_object(x) else int(x)


def object_digest(h: Heap, x: Word) -> int:
    header, sort = x.header, kind(x)
    if header & CONSTANT and x.digest:
        return int(x.digest)
    total = mix(ordinal(sort), class_of(x))
    if header & VISITING:
        return total
    x.header = header | VISITING
    if sort >= RECORD:
        for at in range(0 if sort != RECORD else 1 if header & VARIETY == NAMED else size_of(x)):
            total = mix(total, digest(h, fields(x)[at]))
        if sort == FLOAT:
            total = mix(total, x.bits)
        for at in range(4 if sort == BIG else 0):
            total = mix(total, fields(x)[at])
    else:
        for at in range(x.count):
            item = digest(h, x.cells[at])
            if sort <= TUPLE:
                total = mix(total, item)
            else:
                total += mix(mix(0, item), digest(h, values_of(x)[at]) if sort == DICT else 0)
    x.header = header
    if header & CONSTANT:
        x.digest = total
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
    """The key's place, or -1. Up to eight numbers and texts are compared at once; all else has an index."""
    if table.hashed | key & 1:
        return find_hashed(h, table, key)
    found = (equal_of_four(table.cells, key) | equal_of_four(table.cells + 32, key) << 4) & (1 << table.count) - 1
    return int(lowest_bit(found) | -(found == 0))


def find_hashed(h: Heap, table: Word, key: Word) -> int:
    """A number or a text is mostly in the first slot that is tried, or nowhere."""
    if not key & 1:
        place = index_of_table(table)[first_slot(table, mix(0, key))] - 1
        if place < 0 or table.cells[place] == key:
            return int(place)
    return probe(h, table, key)


@apart
def probe(h: Heap, table: Word, key: Word) -> int:
    slot = first_slot(table, key_hash(h, key))
    if not table.hashed:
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
