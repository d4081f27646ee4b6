"""An action as the number that the engine and the generic bots know it by.

It has the kind and the three details of `pack`, so that the learned bot can tell what two actions have in common.
A detail that the action does not need holds a hash of it. No two actions of one position have the same number.
"""

from typing import Final

from sim.backends.abi import MOST_USES
from sim.backends.objects.assembly.markers import below, inline, rare, shift_down
from sim.backends.objects.runtime.comparing import find
from sim.backends.objects.runtime.digests import digest, mix
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import Heap, Roots, new_list, new_table
from sim.backends.objects.runtime.strings import letters_of, text_of
from sim.backends.objects.runtime.tables import put
from sim.backends.objects.runtime.tags import (
    class_of,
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
from sim.backends.objects.words import CONSTANT, DICT, EMPTY_TEXT, FROZEN, MEMBER, NONE, RECORD, Word
from sim.backends.spec import MOST_NAMES
from sim.contract.play import KIND_SHIFT, MAX_KINDS
from sim.contract.primitives import GAMMA
from sim.contract.records import Array, Link, Record, array

DETAILS: Final = (1 << KIND_SHIFT) - 1
NO_DETAIL: Final = 255
SEEN_BITS: Final = 11
RECENT: Final = 1024
SPACE, UNDERSCORE, CAPITAL_A = map(ord, " _A")
TO_LOWER: Final = ord("a") - CAPITAL_A


class Known(Record):
    head: Word
    number: int
    """For its code."""
    counted_as: int
    """For the tally, which tells every name from every other."""


class KindTable(Record):
    numbers: Word
    """A dict, by name."""
    class_names: Word
    rest: int
    packed: int
    """The number of kinds, if the game declares them."""
    met: Link[Roots]
    """Its value is a dict of the names that have been offered, in the order of their coming."""
    recent: Array[Known] = array(RECENT)
    """A direct-mapped cache."""


@inline
def is_name(x: Word) -> bool:
    return is_text(x) or (is_object(x) and x.header & MEMBER != 0)


@inline
def head_of(action: Word) -> Word:
    """What says its kind: a name, a tuple's first item if that is a name, or the number of its class; else None."""
    if is_name(action):
        return action
    if class_of(action):
        return class_of(action) << 2
    return action.cells[0] if is_sequence(action) and action.count > 0 and is_name(action.cells[0]) else NONE


@inline
def kind_of(h: Heap, kinds: KindTable, action: Word) -> Known:
    head = action >> KIND_SHIFT + 2 << 3 | 4 if kinds.packed and action & 3 == 0 else head_of(action)
    known = kinds.recent[head >> 3 & RECENT - 1]
    if known.head != head:
        look_up(h, kinds, action, known)
        known.head = head if not is_object(head) or head.header & CONSTANT else 0  # any other may be moved
    return known


@rare
def look_up(h: Heap, kinds: KindTable, action: Word, known: Known) -> None:
    known.head = 0
    if kinds.packed and action & 3 == 0:
        known.number = known.counted_as = declared(h, kinds, action >> KIND_SHIFT + 2)
        return
    text = name_of(h, kinds, head_of(action))
    name, place = slug(h, text, False), find(h, kinds.numbers, text)
    place = place if place >= 0 else find(h, kinds.numbers, name)
    place = place if place >= 0 else find(h, kinds.numbers, slug(h, text, True))
    known.number = declared(h, kinds, values_of(kinds.numbers)[place] >> 2 if place >= 0 else kinds.rest)
    known.counted_as = known.number if kinds.packed else register(h, kinds, name)


def name_of(h: Heap, kinds: KindTable, head: Word) -> Word:
    if is_text(head) or head == NONE:
        return EMPTY_TEXT if head == NONE else head
    if is_object(head) and size_of(head):
        return fields(head)[1]
    place = find(h, kinds.class_names, class_of(head) << 2 if is_object(head) else head)
    return values_of(kinds.class_names)[place] if place >= 0 else EMPTY_TEXT


def slug(h: Heap, text: Word, first_word: bool) -> Word:
    """As `sim.slug`, for the letters of ASCII."""
    letters, gap = letters_of(h, text), False
    made = new_list(h, letters.count)
    for at in range(letters.count):
        letter = letters.cells[at] >> 2
        if letter <= SPACE or letter == UNDERSCORE:
            gap = made.count > 0
        elif gap and first_word:
            break
        else:
            if gap:
                push(h, made, UNDERSCORE << 2)
            push(h, made, letter + (TO_LOWER if below(letter - CAPITAL_A, 26) else 0) << 2)
            gap = False
    return text_of(h, made)


def register(h: Heap, kinds: KindTable, name: Word) -> int:
    met = kinds.met.value = kinds.met.value if kinds.met.value else new_table(h, DICT)
    if met.count >= MOST_NAMES and find(h, met, name) < 0:
        name = slug(h, name, True)
    if met.count >= MOST_USES - 1 and find(h, met, name) < 0:
        name = EMPTY_TEXT
    put(h, met, name)
    return find(h, met, name)


@inline
def declared(h: Heap, kinds: KindTable, number: int) -> int:
    if not below(number, kinds.packed if kinds.packed else MAX_KINDS):
        raise ValueError("an action is of no declared kind")
    return number


def outline(h: Heap, x: Word, depth: int) -> int:
    """A hash that stays out of whatever can change, but for its own numbers and names: the rest may be secret."""
    if not is_object(x) or x.header & CONSTANT or kind(x) > RECORD:
        return digest(h, x)
    total, cells = mix(ordinal(kind(x)), class_of(x)), fields(x) if kind(x) == RECORD else x.cells
    whole = kind(x) != RECORD or x.header & FROZEN
    for at in range(size_of(x) if kind(x) == RECORD else x.count):
        if depth > 0 and (whole or not is_object(cells[at])):
            total = mix(total, outline(h, cells[at], depth - 1))
    return total


@inline
def detail(h: Heap, x: Word) -> int:
    x = plain(x)
    if x & 3 == 0:
        return int(x >> 2 & 255)
    return NO_DETAIL if x == NONE else int(16 + shift_down(mix(0, outline(h, x, 4)), 32) % (NO_DETAIL - 16))


def code_of(h: Heap, kinds: KindTable, action: Word) -> int:
    number = kind_of(h, kinds, action).number
    if action & 3 == 0 and below(action >> 2, MAX_KINDS << KIND_SHIFT if kinds.packed else 1 << KIND_SHIFT):
        return int(number << KIND_SHIFT | action >> 2)
    details, used = 0, 0
    if is_name(action) or not 0 < kind(action) <= RECORD:
        details, used = detail(h, action), 1
    else:
        cells = fields(action) if kind(action) == RECORD else action.cells
        first = not class_of(action) and head_of(action) != NONE
        for at in range(first, size_of(action) if kind(action) == RECORD else action.count):
            details ^= detail(h, cells[at]) << 8 * min(used, 2)
            used += 1
        if first:  # several names may share a kind
            details ^= (detail(h, cells[0]) if number == kinds.rest else 0) << 16
    if used < 3:
        details ^= shift_down(mix(0, outline(h, action, 8)), 32) << 8 * max(used, 1) & DETAILS
    return int(number << KIND_SHIFT | details)


@inline
def unlike_others(code: int, seen: Array[int], stamp: int) -> int:
    """The code, or one near it that is not yet in this hash table. Only entries with the present stamp count."""
    slot = shift_down(code * GAMMA, 64 - SEEN_BITS)
    while seen[slot] >> 32 == stamp:
        if seen[slot] & 0xFFFF_FFFF == code:
            code = code & ~DETAILS | code + 0x01_0100 & DETAILS
            slot = shift_down(code * GAMMA, 64 - SEEN_BITS)
        else:
            slot = slot + 1 & (1 << SEEN_BITS) - 1
    seen[slot] = stamp << 32 | code
    return code
