"""An action as the number that the engine and the generic bots know it by.

It has the kind and the three details of `pack`, so that the learned bot can tell what two actions have in common.
A detail that the action does not need holds a hash of it. No two actions of one position have the same number.
"""

from typing import Final

from sim.backends.objects.assembly.markers import below, inline, rare, shift_down
from sim.backends.objects.runtime.comparing import digest, find, mix
from sim.backends.objects.runtime.memory import (
    Heap,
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
from sim.backends.objects.words import CONSTANT, FROZEN, MEMBER, NONE, RECORD, Word
from sim.contract.play import KIND_SHIFT, MAX_KINDS
from sim.contract.primitives import GAMMA
from sim.contract.records import Array, Record, array

DETAILS: Final = (1 << KIND_SHIFT) - 1
NO_DETAIL: Final = 255
SEEN_BITS: Final = 11
RECENT: Final = 1024


class Known(Record):
    head: Word
    number: int


class KindTable(Record):
    by_head: Word
    """A dict, whose first value is for every other action."""
    packed: int
    """The number of kinds, if the game declares them."""
    recent: Array[Known] = array(RECENT)
    """A direct-mapped cache of that dict."""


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
def kind_of(h: Heap, kinds: KindTable, action: Word) -> int:
    if kinds.packed and action & 3 == 0:
        return declared(h, kinds, action >> KIND_SHIFT + 2)
    head = head_of(action)
    known = kinds.recent[head >> 3 & RECENT - 1]
    if known.head != head:
        look_up(h, kinds, head, known)
    return known.number


@rare
def look_up(h: Heap, kinds: KindTable, head: Word, known: Known) -> None:
    known.number = declared(h, kinds, values_of(kinds.by_head)[max(find(h, kinds.by_head, head), 0)] >> 2)
    known.head = head if not is_object(head) or head.header & CONSTANT else 0  # any other may be moved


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
    number = kind_of(h, kinds, action)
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
            details ^= (detail(h, cells[0]) if number == values_of(kinds.by_head)[0] >> 2 else 0) << 16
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
