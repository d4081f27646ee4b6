"""One value of a view: as a word, or as a card with its details."""

from typing import Final

from sim.backends.objects.assembly.markers import below, inline
from sim.backends.objects.observing.stand_ins import NAME_KEY, looked_up, row_for
from sim.backends.objects.runtime.comparing import find
from sim.backends.objects.runtime.digests import digest
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.numbers import real_of
from sim.backends.objects.runtime.tags import (
    class_of,
    fields,
    is_object,
    is_text,
    is_unnamed,
    kind,
    part_count,
    parts_of,
    plain,
    size_of,
    values_of,
)
from sim.backends.objects.runtime.visits import begin_visit, end_visit
from sim.backends.objects.words import (
    CONSTANT,
    DICT,
    FALSE,
    FLOAT,
    FROZEN,
    LIST,
    MEMBER,
    MISSING,
    NONE,
    RECORD,
    SET,
    STANDS_IN,
    TRUE,
    TUPLE,
    UNSEEN_WORD,
    Word,
)
from sim.backends.observation import (
    A_HASH,
    CLASS,
    LENGTH,
    NO,
    NOTHING,
    YES,
    ZERO,
    Card,
    Observation,
    add_card,
    add_detail,
    is_seat_word,
    number_word,
    pair_word,
    seat_word,
    step_to,
)
from sim.backends.usage import BY_SEAT, OPTIONAL, SEAT, SEAT_FROM_ONE, USE_BITS
from sim.contract.records import Link, Record

NAME, SUIT, RANK, PLACE, SECOND_PLACE, OWNER, TITLE, FIRST_FIELD = range(8)
"""In a class's entry; see `classes`."""
READER_WORDS: Final = 8


class Reader(Record):
    o: Link[Observation]
    classes: Word
    lookups: Word
    """Or 0, if no card is to be looked up."""
    seats: Word
    """The state's list with a record for each seat, or 0."""
    around: int
    """A bit for the class of each record that is being read."""
    last_class: int
    last_entry: Word
    field: Word
    """The name of the one that is being read."""


@inline
def entry_of(h: Heap, r: Reader, x: Word) -> Word:
    """The cells of its class's entry; or 0, for a plain tuple, a function or the like."""
    if class_of(x) != r.last_class:
        place = find(h, r.classes, class_of(x) << 2)
        r.last_class, r.last_entry = class_of(x), values_of(r.classes)[place].cells if place >= 0 else 0
    return r.last_entry


@inline
def is_single(x: Word) -> bool:
    """A number, a text, an enum's member or the like."""
    return bool(not is_object(x) or kind(x) > RECORD or x.header & MEMBER or is_unnamed(x))


@inline
def is_changeable(x: Word) -> bool:
    """A record that is more than a value. So is a frozen one that play has made around a card, such as a creature."""
    if not (kind(x) == RECORD or (kind(x) == TUPLE and class_of(x))) or x.header & CONSTANT:
        return False
    return bool(not x.header & FROZEN or holds_a_card(x))


def holds_a_card(x: Word) -> bool:
    for at in range(part_count(x)):
        if kind(parts_of(x)[at]) == RECORD and parts_of(x)[at].header & (CONSTANT | MEMBER) == CONSTANT:
            return True
    return False


@inline
def is_blank(x: Word) -> bool:
    return bool(x == 0 or x == FALSE or x == NONE or x == UNSEEN_WORD or x == MISSING)  # noqa: SIM109


@inline
def is_pair(x: Word) -> bool:
    return bool(kind(x) == TUPLE and x.count == 2 and (x.cells[0] | x.cells[1]) & 3 == 0)


@inline
def name_in_dict(h: Heap, x: Word) -> int:
    """That of a card which is written as a dict; or 0."""
    place = find(h, x, NAME_KEY) if kind(x) == DICT else -1
    return int(values_of(x)[place]) if place >= 0 and is_text(values_of(x)[place]) else 0


@inline
def name_in_field(x: Word, entry: Word) -> int:
    """Or 0."""
    name = parts_of(x)[entry[NAME] >> 2] if entry[NAME] & 3 == 0 and entry[NAME] >= 0 else 0
    return int(name) if is_text(name) else 0


@inline
def class_bit(x: Word, entry: Word) -> int:
    """For `Reader.around`. A record that is known only by its class must be read wherever it lies."""
    return 0 if not entry or (entry[TITLE] and not name_in_field(x, entry)) else 1 << (class_of(x) & 63)


@inline
def is_told_zero(x: Word, use: int) -> bool:
    """A 0 or a False is usually passed over, but must differ from None."""
    return bool(use & OPTIONAL and (x == 0 or x == FALSE))


@inline
def part_of(h: Heap, r: Reader, x: Word, entry: Word, at: int) -> Word:
    """With rows for the cards in it, if play has made the record."""
    if not (r.lookups and entry) or x.header & CONSTANT:
        return parts_of(x)[at]
    return looked_up(h, r.lookups, entry[FIRST_FIELD + 3 * at], parts_of(x)[at], entry[FIRST_FIELD + 3 * at + 1] >> 2)


def name_of(h: Heap, r: Reader, x: Word) -> int:
    """Its word. A record that can change has that of its seat, its name, the card that it holds or its class; or 0."""
    if x & 3 == 0:
        return number_word(x >> 2)
    if not is_object(x):
        return int(x if is_text(x) else YES if x == TRUE else NO if x == FALSE else NOTHING)
    if is_pair(x):
        return pair_word(x.cells[0] >> 2, x.cells[1] >> 2)
    if x.header & MEMBER and size_of(x):
        return int(fields(x)[1])
    entry = entry_of(h, r, x)
    for seat in range(r.seats.count if r.seats and is_changeable(x) else 0):
        if r.seats.cells[seat] == x:
            return seat_word(r.o, seat)
    if entry and kind(entry[NAME]) == DICT:
        place = find(h, entry[NAME], x)
        return int(values_of(entry[NAME])[place] if place >= 0 else digest(h, x) | A_HASH)
    if entry and name_in_field(x, entry):
        return name_in_field(x, entry)
    if name_in_dict(h, x):
        return name_in_dict(h, x)
    if kind(x) == LIST or kind(x) == DICT or kind(x) == SET:
        return int(0 if not x.header & (CONSTANT | FROZEN) else digest(h, x) | A_HASH)
    for at in range(part_count(x) if is_changeable(x) else 0):
        part = part_of(h, r, x, entry, at)
        if kind(part) == RECORD and not is_changeable(part) and not is_single(part):
            return name_of(h, r, part)
    if entry and entry[TITLE] and (is_changeable(x) or not part_count(x)):
        return int(entry[TITLE])
    return int(0 if is_changeable(x) else digest(h, x) | A_HASH)


@inline
def index_word(h: Heap, r: Reader, x: Word) -> int:
    """A member of an IntEnum finds the same item as its number."""
    return number_word(plain(x) >> 2) if plain(x) & 3 == 0 else name_of(h, r, plain(x))


@inline
def seat_in(o: Observation, number: int, use: int) -> int:
    """The word of the seat that a number stands for, or 0."""
    seat = number - (use & SEAT == 0)
    return seat_word(o, seat) if use & (SEAT | SEAT_FROM_ONE) and below(seat, o.players) else 0


def place_word(h: Heap, r: Reader, x: Word) -> int:
    """Where a piece that play has made says that it stands; or 0."""
    entry: Word = entry_of(h, r, x) if is_object(x) and not x.header & CONSTANT else 0
    if not entry or entry[PLACE] < 0 or is_pair(x):
        return 0
    one = parts_of(x)[entry[PLACE] >> 2]
    if entry[SECOND_PLACE] < 0:
        return index_word(h, r, one) if one == 0 or not is_blank(one) else 0
    other = parts_of(x)[entry[SECOND_PLACE] >> 2]
    return pair_word(one >> 2, other >> 2) if (one | other) & 3 == 0 else 0


@inline
def owner_word(h: Heap, r: Reader, x: Word, entry: Word) -> int:
    """That of the seat which a piece on a shared table says that it belongs to; or 0."""
    at = entry[OWNER] >> 2
    if at < 0 or x.header & CONSTANT:
        return 0
    owner = parts_of(x)[at]
    word = seat_in(r.o, owner >> 2, entry[FIRST_FIELD + 3 * at + 1] >> 2) if owner & 3 == 0 else name_of(h, r, owner)
    return word if is_seat_word(word) else 0


def add_card_for(h: Heap, r: Reader, x: Word, pile: int, zone: int, role: int) -> Card:
    """Without its details."""
    card = add_card(r.o, pile, zone, name_of(h, r, x), role)
    if is_single(x):
        card.index = index_word(h, r, x)
        card.rank = card.index if x & 3 == 0 else 0
        return card
    card.is_record = is_changeable(x)
    if card.is_record or not card.name:
        card.handle = x
    if x.header & STANDS_IN:
        card.handle, card.is_looked_up = index_word(h, r, x), True
    entry = entry_of(h, r, x)
    if entry:
        card.owner = card.owner if card.owner else owner_word(h, r, x, entry)
    inner = card_inside(h, r, x, entry) if r.o.looks_up and not x.header & CONSTANT else 0
    if inner or entry:
        read_axes(h, r, card, inner if inner else x)
    elif kind(x) == TUPLE and x.count == 2:
        at = x.cells[1] & 3 != 0 and plain(x.cells[0]) & 3 == 0 and (x.cells[0] & 3 == 0 or is_text(x.cells[1]))
        card.suit = index_word(h, r, x.cells[at])
        card.rank = number_word(plain(x.cells[1 - at]) >> 2) if plain(x.cells[1 - at]) & 3 == 0 else 0
    return card


def card_inside(h: Heap, r: Reader, x: Word, entry: Word) -> Word:
    """That which a pair or a record holds, as a trick does with each seat, if it has a suit and a rank; or 0."""
    for at in range(part_count(x) if entry or kind(x) == TUPLE else 0):
        part = part_of(h, r, x, entry, at)
        own: Word = entry_of(h, r, part) if class_of(part) and not is_changeable(part) else 0
        if own and own[SUIT] >= 0 and own[RANK] >= 0:
            return part
    return 0


@inline
def read_axes(h: Heap, r: Reader, card: Card, x: Word) -> None:
    entry = entry_of(h, r, x)
    suit = parts_of(x)[entry[SUIT] >> 2] if entry[SUIT] >= 0 else NONE
    card.suit = index_word(h, r, suit) if entry[SUIT] >= 0 and (suit & 3 or r.o.looks_up) else 0
    rank = plain(parts_of(x)[entry[RANK] >> 2]) if entry[RANK] >= 0 else NONE
    card.rank = number_word(rank >> 2) if rank & 3 == 0 else 0


def add_whole_card(h: Heap, r: Reader, x: Word, pile: int, zone: int, role: int) -> Card:
    card = add_card_for(h, r, x, pile, zone, role)
    if is_single(x) and card.rank:
        add_detail(r.o, step_to(r.o, 0, NOTHING), 0, x >> 2)
    elif not is_single(x):
        read_parts(h, r, x, 0, 0)
    card.end = r.o.detail_count
    return card


def rows_for(h: Heap, r: Reader, key: Word) -> Word:
    """See `classes`. It gives 0 if there are none."""
    place = find(h, r.classes, key)
    return values_of(r.classes)[place] if place >= 0 else 0


def read_as_row(h: Heap, r: Reader, card: Card, number: Word) -> None:
    """The latest card is a number that stands for a row. An action still knows it by that number."""
    rows = rows_for(h, r, r.field)
    if rows and below(number >> 2, rows.count) and rows.cells[number >> 2] != NONE:
        card.name = name_of(h, r, rows.cells[number >> 2])
        read_parts(h, r, rows.cells[number >> 2], 0, 0)
        card.end = r.o.detail_count


def read_detail(h: Heap, r: Reader, x: Word, path: int, use: int) -> None:
    if x & 3 == 0:
        add_detail(r.o, path, seat_in(r.o, x >> 2, use), x >> 2)
    elif kind(x) == FLOAT:
        add_detail(r.o, path, 0, real_of(h, x))
    else:
        name = name_of(h, r, x)
        if name:
            add_detail(r.o, path, name, 1.0)
        is_met = is_seat_word(name) or r.around >> (class_of(x) & 63) & 1
        if not is_single(x) and not (name and is_met):
            read_parts(h, r, x, path, use)


def read_parts(h: Heap, r: Reader, x: Word, path: int, use: int) -> None:
    """A named record inside another of its class, as a place's neighbour is, gives only its name."""
    if not begin_visit(h, x):
        return
    entry, around = entry_of(h, r, x), r.around
    r.around |= class_bit(x, entry)
    if entry and entry[TITLE]:
        add_detail(r.o, step_to(r.o, path, CLASS), entry[TITLE], 1.0)
    if kind(x) != RECORD and kind(x) != TUPLE and x.count:
        add_detail(r.o, step_to(r.o, path, LENGTH), 0, x.count)
    for at in range(part_count(x) if entry or kind(x) != RECORD else 0):
        part = part_of(h, r, x, entry, at)
        if entry:
            word, own = entry[FIRST_FIELD + 3 * at], entry[FIRST_FIELD + 3 * at + 1] >> 2
        else:
            word, own = name_of(h, r, x.cells[at]) if kind(x) >= SET else number_word(at), use >> USE_BITS
        if kind(x) == SET:
            add_detail(r.o, path, word, 1.0)
        elif kind(x) == LIST and part & 3 and not is_blank(part):
            read_detail(h, r, part, path, own)
        elif word != NONE and part & 3 == 0 and part and not own & (SEAT | SEAT_FROM_ONE):
            detail = add_detail(r.o, step_to(r.o, path, word), 0, part >> 2)
            if not entry:
                detail.family, detail.index = path, index_word(h, r, x.cells[at]) if kind(x) == DICT else word
                detail.owner = seat_in(r.o, x.cells[at] >> 2 if kind(x) == DICT else at, SEAT) if use & BY_SEAT else 0
            elif entry[FIRST_FIELD + 3 * at + 2] != NONE and not is_changeable(x):
                detail.family, detail.index = path, index_word(h, r, entry[FIRST_FIELD + 3 * at + 2])
        elif word != NONE and (kind(x) == DICT or not is_blank(part) or own & SEAT):
            read_detail(h, r, part, step_to(r.o, path, word), own)
        elif word != NONE and is_told_zero(part, own):
            add_detail(r.o, step_to(r.o, path, word), ZERO if part == 0 else NO, 1.0)
    if r.lookups and entry and not x.header & CONSTANT and name_in_field(x, entry):
        row = row_for(h, r.lookups, 0, name_in_field(x, entry))
        if is_object(row):
            read_parts(h, r, row, step_to(r.o, path, CLASS), 0)
    if path and not entry and kind(x) <= TUPLE:
        count_goods(h, r, x, path)
    r.around = around
    end_visit(h, x)


def count_goods(h: Heap, r: Reader, x: Word, path: int) -> None:
    """A column that lists members of an enum, as `(WOOD, WOOD, STONE)` does, may be a cost."""
    for at in range(x.count):
        good, before, count = x.cells[at], 0, 0
        for other in range(x.count if is_object(good) and good.header & MEMBER else 0):
            before, count = before + (x.cells[other] == good and other < at), count + (x.cells[other] == good)
        if count and not before:
            detail = add_detail(r.o, step_to(r.o, path, name_of(h, r, good)), 0, count)
            detail.family, detail.index = path, index_word(h, r, good)
