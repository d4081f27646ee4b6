"""What an action has changed in a guess. What the seat cannot see is passed over, and so is which card has come up."""

from typing import Final

from sim.backends.objects.assembly.markers import inline
from sim.backends.objects.observing.stand_ins import entry_for, row_for
from sim.backends.objects.observing.values import (
    FIRST_FIELD,
    Reader,
    class_bit,
    entry_of,
    is_blank,
    is_changeable,
    is_single,
    name_of,
    seat_in,
)
from sim.backends.objects.observing.views import NESTED, family_below, index_below, is_by_seat, is_pile, key_word
from sim.backends.objects.runtime.comparing import find
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.numbers import real_of
from sim.backends.objects.runtime.tags import class_of, fields, kind, part_count, parts_of, size_of
from sim.backends.objects.runtime.visits import begin_visit, end_visit
from sim.backends.objects.words import DICT, FLOAT, LIST, NONE, RECORD, SET, UNSEEN_WORD, Word
from sim.backends.observation import (
    ANY,
    LENGTH,
    NO,
    NOTHING,
    YES,
    Observation,
    add_fact,
    add_purse,
    is_seat_word,
    joined,
    number_word,
    step_to,
)
from sim.backends.usage import BITS, INDEXED, USE_BITS

MOST_BITS: Final = 62


def read_change(h: Heap, r: Reader, new: Word, old: Word, path: int, family: int, index: int, use: int) -> None:
    if old == UNSEEN_WORD:
        return
    if row_in_field(h, r, new) != new:
        if row_in_field(h, r, new) != row_in_field(h, r, old):
            add_fact(r.o, path, YES, 1.0, family, index)
    elif new & 3 == 0:
        number_changed(r.o, new >> 2, old >> 2 if old & 3 == 0 else 0, path, family, index, use)
    elif kind(new) == FLOAT:
        before = real_of(h, old) if kind(old) == FLOAT or old & 3 == 0 else 0.0
        if real_of(h, new) != before:
            add_fact(r.o, path, 0, real_of(h, new), family, index).change = real_of(h, new) - before
    elif is_single(new):
        add_fact(r.o, path, name_of(h, r, new), 1.0, family, index)
    elif kind(new) != kind(old) or class_of(new) != class_of(old) or (kind(new) == RECORD and not is_changeable(new)):
        if name_of(h, r, new) != name_of(h, r, old):
            add_fact(r.o, path, YES, 1.0, family, index)
    elif begin_visit(h, new):
        if is_changeable(new):
            fields_changed(h, r, new, old, path, family, index)
        else:
            items_changed(h, r, new, old, path, family, index, use)
        end_visit(h, new)


@inline
def row_in_field(h: Heap, r: Reader, x: Word) -> Word:
    return row_for(h, r.lookups, entry_for(h, r.lookups, r.field), x) if r.lookups else x


def number_changed(o: Observation, new: int, old: int, path: int, family: int, index: int, use: int) -> None:
    if use & BITS and not seat_in(o, new, use):
        for bit in range(MOST_BITS):
            if (new ^ old) >> bit & 1:
                word = number_word(bit)
                add_fact(o, step_to(o, path, word), YES if new >> bit & 1 else NO, 1.0, joined(path, ANY), word)
    else:
        add_fact(o, path, seat_in(o, new, use), new, family, index).change = new - old


def fields_changed(h: Heap, r: Reader, new: Word, old: Word, path: int, family: int, index: int) -> None:
    entry, around = entry_of(h, r, new), r.around
    if entry and around >> (class_of(new) & 63) & 1 and name_of(h, r, new):
        return
    r.around |= class_bit(new, entry)
    for at in range(part_count(new) if entry else 0):
        word, use = entry[FIRST_FIELD + 3 * at], entry[FIRST_FIELD + 3 * at + 1] >> 2
        now, was = parts_of(new)[at], parts_of(old)[at]
        if now == was or word == NONE:
            continue
        if entry[FIRST_FIELD + 3 * at + 2] == word and (now | was) & 3 == 0:
            add_purse(r.o, step_to(r.o, path, word), word, now >> 2).change = now - was >> 2
        elif may_differ(now, was, use):
            r.field, inner = word, step_to(r.o, family, word) if family else 0
            read_change(h, r, now, was, step_to(r.o, path, word), inner, index, use)
    r.around = around


def may_differ(new: Word, old: Word, use: int, depth: int = 0) -> bool:
    """It rules out most lists and records, before their paths are worked out."""
    if kind(new) == RECORD == kind(old) and new.header == old.header and is_changeable(new):
        bits = 0
        for at in range(size_of(new)):
            bits |= fields(new)[at] ^ fields(old)[at]
        return bits != 0
    if new == old or kind(new) != LIST or kind(old) != LIST or new.count != old.count:
        return bool(new != old)
    if new.count and is_pile(new, use) and not is_changeable(new.cells[0]) and kind(new.cells[0]) != LIST:
        return False
    for at in range(new.count):
        is_unlike = new.cells[at] != old.cells[at] and old.cells[at] != UNSEEN_WORD
        if is_unlike and (
            depth or kind(new.cells[at]) != LIST or may_differ(new.cells[at], old.cells[at], use >> USE_BITS, 1)
        ):
            return True
    return False


def items_changed(h: Heap, r: Reader, new: Word, old: Word, path: int, family: int, index: int, use: int) -> None:
    o, owner = r.o, r.o.owner
    if new.count != old.count:
        inner = step_to(o, family, LENGTH) if family else 0
        add_fact(o, step_to(o, path, LENGTH), 0, new.count, inner, index).change = new.count - old.count
    if kind(new) < SET and new.count != old.count:
        sums_changed(h, r, new, old, path)
        return
    is_ordered, has_gaps = kind(new) >= SET or use & INDEXED or is_by_seat(h, new, use), False
    for at in range(new.count):
        place, item = place_of(h, old, new.cells[at], at) if kind(new) >= SET else at, parts_of(new)[at]
        was = parts_of(old)[place] if place >= 0 else NONE
        is_card = kind(item) == RECORD and not is_single(item) and not is_changeable(item)
        is_card = is_card or (item != was and row_in_field(h, r, item) != item)
        is_new = place < 0 or (kind(new) != SET and item != was and may_differ(item, was, use >> USE_BITS))
        has_gaps = has_gaps or (is_new and is_changeable(item) != is_changeable(was) and was != UNSEEN_WORD)
        if is_new and (is_ordered or not is_card):
            word = key_word(h, r, new, at, use)
            own, o.owner = index_below(h, word, index, use), word if is_seat_word(word) and not owner else owner
            inner, deeper = family_below(o, path, family, own), use >> USE_BITS & ~(NESTED >> USE_BITS) | NESTED
            if kind(new) == SET or (place < 0 and is_blank(item)):
                add_fact(o, step_to(o, path, word), YES, 1.0, inner, own)
            else:
                read_change(h, r, item, was, step_to(o, path, word), inner, own, deeper)
    o.owner = owner
    if has_gaps and kind(new) < SET:
        sums_changed(h, r, new, old, path)
    for at in range(old.count if kind(new) == DICT or kind(new) == SET else 0):
        if place_of(h, new, old.cells[at], at) < 0:
            word = key_word(h, r, old, at, use)
            add_fact(o, step_to(o, path, word), NOTHING, 1.0, step_to(o, path, ANY), word)


@inline
def place_of(h: Heap, table: Word, key: Word, likeliest: int) -> int:
    return likeliest if likeliest < table.count and table.cells[likeliest] == key else find(h, table, key)


def sums_changed(h: Heap, r: Reader, new: Word, old: Word, path: int) -> None:
    """Where records have come or gone, such as creatures, each of their numbers is added up."""
    sample = first_record(new) if first_record(new) else first_record(old)
    entry: Word = entry_of(h, r, sample) if sample and row_in_field(h, r, sample) == sample else 0
    for at in range(part_count(sample) if entry else 0):
        after, before = sum_of(new, sample, at), sum_of(old, sample, at)
        if after != before and entry[FIRST_FIELD + 3 * at] != NONE and not (old.count and old.cells[0] == UNSEEN_WORD):
            add_fact(r.o, step_to(r.o, path, entry[FIRST_FIELD + 3 * at]), 0, after, 0, 0).change = after - before


def first_record(items: Word) -> Word:
    """Its first item but for empty places, if that is a record that can change; or else 0."""
    at = 0
    while at < items.count and items.cells[at] == NONE:
        at += 1
    return items.cells[at] if at < items.count and is_changeable(items.cells[at]) else 0


def sum_of(items: Word, sample: Word, field: int) -> int:
    total = 0
    for at in range(items.count):
        if class_of(items.cells[at]) == class_of(sample) and parts_of(items.cells[at])[field] & 3 == 0:
            total += parts_of(items.cells[at])[field] >> 2
    return total
