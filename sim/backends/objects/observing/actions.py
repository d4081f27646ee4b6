"""A legal action as its kind and its parts. Each part points at the items that it is an index of."""

from typing import Final

from sim.backends.objects.assembly.markers import below
from sim.backends.objects.observing.stand_ins import row_for
from sim.backends.objects.observing.values import (
    FIRST_FIELD,
    Reader,
    add_whole_card,
    entry_of,
    index_word,
    is_changeable,
    is_pair,
    is_single,
    name_in_dict,
    name_of,
    seat_in,
)
from sim.backends.objects.runtime.actions import KindTable, head_of, is_name
from sim.backends.objects.runtime.actions import name_of as kind_name
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.numbers import real_of
from sim.backends.objects.runtime.tags import class_of, is_sequence, kind, part_count, parts_of, unwrapped, values_of
from sim.backends.objects.runtime.visits import begin_walk, end_walk
from sim.backends.objects.words import DICT, FLOAT, MISSING, NONE, RECORD, TRUE, TUPLE, Word
from sim.backends.observation import (
    A_SEAT,
    ANY,
    LENGTH,
    MOST_FACTS,
    SEQUEL,
    SHOWN,
    Fact,
    Observation,
    Offer,
    add_fact,
    begin_offer,
    is_seat_word,
    joined,
    number_word,
    pair_word,
    seat_word,
    step_to,
    word_for,
)
from sim.backends.spec import MOVE
from sim.backends.usage import SEAT
from sim.contract.play import KIND_SHIFT

DEEPEST: Final = 4
LONGEST_ORDER: Final = 8
"""Of a part that is a list or a tuple, and whose items are also read by their places."""
FEW_ACTIONS: Final = 8
A_MOVE: Final = word_for(MOVE)


def read_action(h: Heap, r: Reader, kinds: KindTable, action: Word, number: int, use: int) -> None:
    """`use` has SEAT if a number in it may be a seat."""
    is_packed = action & 3 == 0 and below(action >> 2, max(kinds.packed, 1) << KIND_SHIFT)
    word = kind_name(h, kinds, head_of(action))
    if is_packed:
        word = kinds.numbers.cells[action >> KIND_SHIFT + 2] if kinds.packed else A_MOVE
    offer = begin_offer(r.o, number, step_to(r.o, 0, word))
    action = row_for(h, r.lookups, 0, action) if r.lookups and not is_name(action) else action
    entry: Word = entry_of(h, r, action) if class_of(action) and not is_single(action) else 0
    if is_packed:
        for at in range(3):
            if at == 0 or action >> 2 & 0xFF_FFFF >> 8 * at << 8 * at:
                read_part(
                    h, r, offer, (action >> 2 + 8 * at & 255) << 2, step_to(r.o, offer.kind, number_word(at)), use
                )
    elif (is_sequence(action) or entry) and not (entry and entry[0] >= 0):
        cells, last = parts_of(action), NONE
        for at in range(not entry and head_of(action) != NONE, part_count(action)):
            path = step_to(r.o, offer.kind, entry[FIRST_FIELD + 3 * at] if entry else number_word(at))
            read_part(h, r, offer, cells[at], path, use | (entry[FIRST_FIELD + 3 * at + 1] >> 2 if entry else 0))
            if (last | cells[at]) & 3 == 0:
                pair = pair_word(last >> 2, cells[at] >> 2)
                add_fact(r.o, joined(path, LENGTH), pair, 1.0, 0, pair)
            last = cells[at]
        if not entry and head_of(action) == NONE:
            add_whole_card(h, r, action, offer.kind, offer.kind, SHOWN)
    elif not is_name(action):
        read_part(h, r, offer, action, offer.kind, use)
    else:
        add_fact(r.o, offer.kind, name_of(h, r, action), 1.0, 0, index_word(h, r, action))
    offer.end_fact, offer.end_card = r.o.fact_count, r.o.card_count


def read_sequel(h: Heap, r: Reader, kinds: KindTable, actions: Word) -> None:
    """Of the actions that a seat would have next: how many there are of each kind; and their cards, if they are few."""
    o, first, head = r.o, r.o.fact_count, MISSING
    fact = o.facts[0]
    begin_walk(h)
    for at in range(actions.count):
        action = actions.cells[at]
        if head_of(action) != head:
            head = head_of(action)
            fact = fact_for(o, first, step_to(o, step_to(o, 0, SEQUEL), kind_name(h, kinds, head)))
        fact.amount += 1
        card = action.cells[1] if actions.count <= FEW_ACTIONS and is_sequence(action) and action.count > 1 else 0
        card = row_for(h, r.lookups, 0, card) if r.lookups else card
        if kind(card) == RECORD and not is_single(card) and not is_changeable(card):
            add_fact(o, step_to(o, fact.path, ANY), name_of(h, r, card), 1.0, SEQUEL, 0)
    end_walk(h)


def fact_for(o: Observation, first: int, path: int) -> Fact:
    """That which has the path, from this one on; or a new one."""
    for at in range(first, min(o.fact_count, MOST_FACTS)):
        if o.facts[at].path == path:
            return o.facts[at]
    return add_fact(o, path, 0, 0.0, 0, 0)


def read_part(h: Heap, r: Reader, offer: Offer, x: Word, path: int, use: int, depth: int = 0) -> None:
    x = row_for(h, r.lookups, 0, x) if r.lookups else x
    o, name = r.o, name_of(h, r, x)
    offer.name = joined(offer.name, name)
    if x & 3 == 0:
        add_fact(o, path, name, x >> 2, 0, name)
        if use & SEAT and below(x >> 2, h.players):
            add_fact(o, joined(path, A_SEAT), seat_in(o, x >> 2, SEAT), 1.0, 0, seat_word(o, x >> 2))
    elif kind(x) == FLOAT:
        add_fact(o, path, 0, real_of(h, x), 0, 0)
    elif is_single(x) or is_pair(x) or is_seat_word(name):
        add_fact(o, path, name, 1.0, 0, index_word(h, r, x) if x != NONE else 0)
    elif kind(x) == RECORD or class_of(x) or name_in_dict(h, x):
        add_whole_card(h, r, x, path, path, SHOWN)
        if name:
            add_fact(o, path, name, 1.0, 0, 0 if is_changeable(x) else name)
    if kind(x) == DICT and not name_in_dict(h, x) and depth < DEEPEST:
        for at in range(x.count):
            key = name_of(h, r, x.cells[at])
            offer.name = joined(offer.name, key)
            read_part(h, r, offer, values_of(x)[at], step_to(o, path, key), use, depth + 1)
    if not is_single(x) and kind(x) < RECORD and not (class_of(x) or name_in_dict(h, x)) and depth < DEEPEST:
        read_several(h, r, offer, x, path, use, depth)


def read_several(h: Heap, r: Reader, offer: Offer, x: Word, path: int, use: int, depth: int) -> None:
    """Such as three gems, the dice to keep, or a card that is a tuple. Like items have paths of their own."""
    is_mixed, has_order = False, is_sequence(x) and 1 < x.count <= LONGEST_ORDER and not is_rising(x)
    add_fact(r.o, joined(path, LENGTH), 0, x.count, 0, 0)
    for at in range(x.count):
        times = 0
        for before in range(at):
            times += x.cells[before] == x.cells[at]
        is_mixed = is_mixed or x.cells[at] & 3 != x.cells[0] & 3
        read_part(h, r, offer, x.cells[at], step_to(r.o, path, number_word(-1 - times)), use, depth + 1)
        if is_pair(x):
            add_fact(r.o, step_to(r.o, path, number_word(at)), number_word(x.cells[at] >> 2), x.cells[at] >> 2, 0, 0)
        elif has_order:
            read_by_place(h, r, x.cells[at], path, at)
    if kind(x) == TUPLE and (is_mixed or is_pair(x)):
        add_whole_card(h, r, x, path, path, SHOWN)


def is_rising(x: Word) -> bool:
    """As the numbers of a combination are, whose places say nothing."""
    for at in range(1, x.count):
        before, item = unwrapped(x.cells[at - 1]), unwrapped(x.cells[at])
        if (before | item) & 3 or before >= item:
            return False
    return True


def read_by_place(h: Heap, r: Reader, x: Word, path: int, at: int) -> None:
    """As in an order of cards, or an amount of each good. A True points at its own place, as in the dice to keep."""
    name = name_of(h, r, x)
    add_fact(r.o, step_to(r.o, path, number_word(at)), name, 1.0, 0, 0)
    if x == TRUE:
        add_fact(r.o, joined(path, name), name, 1.0, 0, number_word(at))
