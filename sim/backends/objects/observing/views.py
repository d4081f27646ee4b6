"""A whole view as facts and cards. A list with an item for each seat is turned, to put the seat to move first."""

from typing import Final

from sim.backends.objects.assembly.markers import below, inline
from sim.backends.objects.observing.values import (
    FIRST_FIELD,
    PLACE,
    SECOND_PLACE,
    TITLE,
    Reader,
    add_whole_card,
    class_bit,
    entry_of,
    index_word,
    is_blank,
    is_changeable,
    is_pair,
    is_single,
    is_told_zero,
    name_in_dict,
    name_in_field,
    name_of,
    part_of,
    place_word,
    read_as_row,
    rows_for,
    seat_in,
)
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.numbers import real_of
from sim.backends.objects.runtime.tags import (
    class_of,
    fields,
    is_text,
    is_unnamed,
    kind,
    part_count,
    parts_of,
    values_of,
)
from sim.backends.objects.runtime.visits import begin_visit, end_visit
from sim.backends.objects.words import (
    BIG,
    CONSTANT,
    DICT,
    FLOAT,
    LIST,
    MEMBER,
    NONE,
    RECORD,
    SET,
    TUPLE,
    UNSEEN_WORD,
    Word,
)
from sim.backends.observation import (
    ANY,
    BY_PLACE,
    CLASS,
    COUNTED,
    IN_A_CARD,
    LENGTH,
    NO,
    POOLED,
    SHOWN,
    WIDEST_COUNT,
    YES,
    ZERO,
    Card,
    Observation,
    add_fact,
    add_purse,
    is_pair_word,
    is_seat_word,
    joined,
    number_word,
    pair_word,
    seat_word,
    step_to,
)
from sim.backends.usage import BITS, BY_SEAT, FIRST, INDEXED, LAST, OPTIONAL, PILE, POINTER, ROW, SEAT, USE_BITS
from sim.contract.records import MAX_PLAYERS

LONGEST_MIXED: Final = 16
"""A list of numbers whose use is unclear is read both by place and as a pile, up to this length."""
FEWEST_COUNTED: Final = 6
"""A list with a number for each row of a sheet is taken to count their copies, unless it is shorter."""
NESTED: Final = 1 << 60
"""Among a list's uses: it is itself an item of a list."""


@inline
def is_by_seat(h: Heap, x: Word, use: int) -> bool:
    return bool(use & BY_SEAT and (kind(x) >= SET or h.players <= x.count <= MAX_PLAYERS))


@inline
def is_pile(x: Word, use: int) -> bool:
    """Whether the order of its numbers and names is of no account."""
    return bool(kind(x) != TUPLE and use & (PILE | INDEXED) == PILE)


@inline
def is_bare_card(h: Heap, r: Reader, x: Word, use: int) -> bool:
    """It has no class: it is a pair, or a dict of the code that has a name."""
    has_two = kind(x) == TUPLE and x.count == 2 and not use & BY_SEAT and not r.o.finds_names
    return bool(has_two or (x.header & CONSTANT and name_in_dict(h, x)))


@inline
def may_name_a_card(r: Reader, x: Word) -> bool:
    return r.o.finds_names and is_text(x)


@inline
def is_card_class(h: Heap, r: Reader, x: Word) -> bool:
    """A class that is itself used as a card, as in `[Copper, Estate]`."""
    return bool(kind(x) == RECORD and x.header & MEMBER and not part_count(x) and entry_of(h, r, x))


@inline
def zone_of(path: int, family: int, index: int) -> int:
    return family if family and index & 7 else path


@inline
def key_word(h: Heap, r: Reader, x: Word, at: int, use: int) -> int:
    """Of an item of a list, a set or a dict."""
    key = x.cells[at] if kind(x) >= SET else at << 2
    if is_by_seat(h, x, use) and key & 3 == 0 and below(key >> 2, h.players):
        return seat_word(r.o, key >> 2)
    return index_word(h, r, key)


@inline
def index_below(h: Heap, word: int, index: int, use: int) -> int:
    """A list in a list makes a pair. Two seats are told apart well enough by their paths."""
    if use & NESTED and word & 3 == 1 and index & 3 == 1:
        return pair_word(index >> 2, word >> 2)
    return 0 if is_seat_word(word) and h.players <= 2 else word


@inline
def family_below(o: Observation, path: int, family: int, below_it: int) -> int:
    return 0 if not below_it else family if below_it & 7 == 4 and family else step_to(o, path, ANY)


def read(h: Heap, r: Reader, x: Word, path: int, family: int, index: int, use: int) -> None:
    if is_told_zero(x, use) and not use & (SEAT | ROW):
        add_fact(r.o, path, ZERO if x == 0 else NO, 1.0, family, index)
    if x & 3 == 0:
        read_number(r.o, x >> 2, path, family, index, use)
        if use & ROW and x >= 0:
            read_as_row(h, r, add_whole_card(h, r, x, path, zone_of(path, family, index), SHOWN), x)
    elif is_blank(x):
        return
    elif is_unnamed(x) and fields(x)[0] & 3 == 0:
        read_bits(r.o, fields(x)[0] >> 2, path, 0)
    elif kind(x) == FLOAT:
        add_fact(r.o, path, 0, real_of(h, x), family, index)
    elif kind(x) == BIG:
        for part in range(4):
            read_bits(r.o, fields(x)[part], path, 64 * part)
    elif may_name_a_card(r, x):
        add_whole_card(h, r, x, path, zone_of(path, family, index), POOLED)
    elif is_single(x):
        add_fact(r.o, path, name_of(h, r, x), 1.0, family, index if family else index_word(h, r, x))
    elif kind(x) == RECORD or class_of(x) or is_bare_card(h, r, x, use):
        read_record(h, r, x, path, family, index)
    elif begin_visit(h, x):
        read_items(h, r, x, path, family, index, use)
        end_visit(h, x)


def read_number(o: Observation, number: int, path: int, family: int, index: int, use: int) -> None:
    seat = seat_in(o, number, use)
    if not seat and (use & BITS or abs(number) >= WIDEST_COUNT):
        read_bits(o, number, path, 0)
    is_pointer = use & POINTER and not family
    if seat or is_pointer or (number and not use & BITS):
        add_fact(o, path, seat, number, family, index if not is_pointer else seat if seat else number_word(number))


def read_bits(o: Observation, bits: int, path: int, first: int) -> None:
    for bit in range(64 if bits else 0):
        if bits >> bit & 1:
            word = number_word(first + bit)
            add_fact(o, step_to(o, path, word), YES, 1.0, joined(path, ANY), word)


def read_record(h: Heap, r: Reader, x: Word, path: int, family: int, index: int) -> None:
    name = name_of(h, r, x)
    if not is_changeable(x):
        card = add_whole_card(h, r, x, path, zone_of(path, family, index), POOLED)
        card.index = index
        if not family:
            add_fact(r.o, path, name, 1.0, 0, index_word(h, r, x))
        return
    if name:
        add_fact(r.o, path, name, 1.0, family, index if family else name)
    if not name or not (is_seat_word(name) or r.around >> (class_of(x) & 63) & 1):
        read_fields(h, r, x, path, family, index)


def read_fields(h: Heap, r: Reader, x: Word, path: int, family: int, index: int) -> None:
    """One with nothing to tell is said to be there."""
    entry, around, told = entry_of(h, r, x), r.around, r.o.fact_count
    if entry and begin_visit(h, x):
        r.around |= class_bit(x, entry)
        is_placed = index and entry[PLACE] >= 0 and index == place_word(h, r, x)
        if entry[TITLE]:
            inner = step_to(r.o, family, CLASS) if family else 0
            add_fact(r.o, step_to(r.o, path, CLASS), entry[TITLE], 1.0, inner, index)
        for at in range(part_count(x)):
            word, use, value = (
                entry[FIRST_FIELD + 3 * at],
                entry[FIRST_FIELD + 3 * at + 1] >> 2,
                part_of(h, r, x, entry, at),
            )
            r.field = word = NONE if is_placed and (entry[PLACE] == at << 2 or entry[SECOND_PLACE] == at << 2) else word
            if word != NONE and entry[FIRST_FIELD + 3 * at + 2] == word and value & 3 == 0 and value:
                add_purse(r.o, step_to(r.o, path, word), word, value >> 2)
            elif word != NONE and (not is_blank(value) or use & (SEAT | POINTER | ROW | OPTIONAL)):
                read(h, r, value, step_to(r.o, path, word), step_to(r.o, family, word) if family else 0, index, use)
        if r.o.fact_count == told:
            add_fact(r.o, path, YES, 1.0, family, index)
        r.around = around
        end_visit(h, x)


def read_item(h: Heap, r: Reader, x: Word, path: int, family: int, index: int) -> None:
    """A record that can change, at its place in a list or a dict. A seat's has a name beside its word."""
    entry = entry_of(h, r, x)
    if entry and name_in_field(x, entry):
        add_fact(r.o, path, name_in_field(x, entry), 1.0, family, index)
    read_fields(h, r, x, path, family, index)


def read_piece(h: Heap, r: Reader, x: Word, path: int, card: Card) -> None:
    """One of a list that says where it stands is also read as if a board held it there."""
    place = place_word(h, r, x)
    if place:
        board, card.site, r.o.site = step_to(r.o, path, BY_PLACE), place, IN_A_CARD
        read_item(h, r, x, step_to(r.o, board, place), step_to(r.o, board, ANY), place)


def read_seats_place(h: Heap, r: Reader, x: Word, path: int, seat: int) -> None:
    place = place_word(h, r, x)
    if place:
        add_fact(r.o, step_to(r.o, step_to(r.o, path, seat), BY_PLACE), place, 1.0, 0, place)


def read_items(h: Heap, r: Reader, x: Word, path: int, family: int, index: int, use: int) -> None:
    """Of a list, a tuple, a set or a dict."""
    o, zone, cells, by_seat = r.o, zone_of(path, family, index), parts_of(x), is_by_seat(h, x, use)
    owner, site, trait = o.owner, o.site, o.trait
    is_ordered = kind(x) == DICT or (kind(x) <= TUPLE and (by_seat or use & INDEXED))
    is_dealt = not by_seat and (is_pile(x, use) or (x.count <= LONGEST_MIXED and use & (PILE | INDEXED) != INDEXED))
    if x.count and not by_seat and (use & PILE or not use & INDEXED or kind(x) >= SET):
        add_fact(o, step_to(o, path, LENGTH), 0, x.count, step_to(o, family, LENGTH) if family else 0, index)
    has_rows = use >> USE_BITS & ROW and kind(x) == LIST and not by_seat
    if is_ordered and kind(x) == LIST and x.count >= FEWEST_COUNTED and cells[0] & 3 == 0 and not (has_rows or by_seat):
        read_counts(h, r, x, path, zone)
    for at in range(x.count):
        item = cells[at]
        if item == UNSEEN_WORD:
            continue
        word = key_word(h, r, x, at, use)
        own, o.owner = index_below(h, word, index, use), word if by_seat and is_seat_word(word) and not owner else owner
        if (is_ordered or kind(x) == SET) and not is_seat_word(word):
            is_site = not site or is_pair_word(own)
            o.site, o.trait = own if is_site else site, family_below(o, path, family, own) if is_site else trait ^ word
        is_card = not is_single(item) and (kind(item) == RECORD or kind(item) == TUPLE)
        is_card = is_card or name_in_dict(h, item) != 0 or is_card_class(h, r, item) or may_name_a_card(r, item)
        if kind(x) >= SET:
            read_key(h, r, x, at, path, zone, own, use >> USE_BITS)
        is_row, names_a_seat = has_rows and item & 3 == 0, False
        is_in_a_pile = is_card or is_row or (is_dealt and kind(x) == LIST and is_single(item) and item != NONE)
        if kind(x) != SET and not by_seat and is_in_a_pile:
            card = add_whole_card(h, r, item, path, zone, POOLED if is_changeable(item) else SHOWN)
            card.is_first, card.is_last = at == 0 and use & FIRST != 0, at == x.count - 1 and use & LAST != 0
            names_a_seat = card.owner != o.owner
            if is_row:
                read_as_row(h, r, card, item)
            if is_card or (is_row and is_ordered):
                card.index = own if is_ordered else index if card.is_last and family else 0
            if is_card and kind(x) != DICT:
                read_piece(h, r, item, path, card)
        elif by_seat and is_changeable(item):
            read_seats_place(h, r, item, path, word)
        if is_row:
            add_fact(o, step_to(o, path, word if is_ordered else ANY), number_word(item >> 2), 1.0, 0, 0)
        elif kind(x) != SET and (is_ordered or not (is_card or (is_single(item) and is_pile(x, use)))):
            inner = family_below(o, path, family, own)
            if is_card and not (is_changeable(item) or by_seat or names_a_seat):
                add_fact(o, step_to(o, path, word), name_of(h, r, item), 1.0, 0, 0)
            elif is_changeable(item) or names_a_seat:
                o.site = o.site if by_seat else IN_A_CARD
                read_item(h, r, item, step_to(o, path, word), inner if by_seat else 0, own if by_seat else 0)
            else:
                read(h, r, item, step_to(o, path, word), inner, own, use >> USE_BITS & ~(NESTED >> USE_BITS) | NESTED)
        o.site, o.trait = site, trait
    o.owner = owner


def read_counts(h: Heap, r: Reader, x: Word, path: int, zone: int) -> None:
    rows = rows_for(h, r, -x.count << 2)
    for at in range(x.count if rows else 0):
        if x.cells[at] & 3 == 0 and x.cells[at] > 0:
            add_whole_card(h, r, rows.cells[at], path, zone, COUNTED).copies = x.cells[at] >> 2


def read_key(h: Heap, r: Reader, x: Word, at: int, path: int, zone: int, index: int, use: int) -> None:
    """That a set or a dict has it. Where the key is a card, the value is its owner or else its copies."""
    key, value = x.cells[at], values_of(x)[at] if kind(x) == DICT else 4
    if kind(x) == SET or is_blank(value):
        add_fact(r.o, step_to(r.o, path, index if index else name_of(h, r, key)), YES, 1.0, joined(path, ANY), index)
    owner = seat_in(r.o, value >> 2, use) if kind(x) == DICT and value & 3 == 0 else 0
    is_name, is_counted = may_name_a_card(r, key), value & 3 == 0 and value > 0 and not x.header & CONSTANT
    if owner and (is_name or (class_of(key) and not is_single(key) and not is_pair(key))):
        pile = step_to(r.o, path, owner)
        card = add_whole_card(h, r, key, pile, pile, SHOWN)
        card.owner, card.is_key = owner, is_name
    elif is_counted and (is_name or (kind(key) == RECORD and not is_single(key))):
        card = add_whole_card(h, r, key, path, zone, SHOWN if kind(x) == SET else COUNTED)
        card.copies, card.is_key = value >> 2, is_name
    elif r.o.finds_names and kind(x) == SET and use & ROW and key & 3 == 0:
        read_as_row(h, r, add_whole_card(h, r, key, path, zone, SHOWN), key)
