"""The entities of a decision, and the gates that link them. Each is made when it is first wanted.

A card is known by its name, its own facts, what the state holds for its suit, and how it stands among the cards of its
suit in each zone. An index is known by all the facts that lie under it.
"""

from typing import Final

from sim.backends.observation import GUESSED, Card, Fact, is_number_word, is_pair_word, joined, word_for
from sim.learning.costs import BY_INDEX, add_costs, note_good, note_holding
from sim.learning.inputs import (
    Encoder,
    add_gate,
    add_input,
    add_value,
    find_group,
    find_row,
    group_for,
    range_of,
)
from sim.learning.network import ENTITY_VECTORS
from sim.learning.vocabulary import OF_GATE, OF_PART, key_for

BY_SUIT, BY_HANDLE = BY_INDEX + 1, BY_INDEX + 2
ZONE, NAME, BELOW, ABOVE, OVER_THE_TOP, NEAREST, LOWEST = (
    joined(0, word_for(text)) for text in ("zone", "name", "below", "above", "over the top", "nearest", "lowest")
)
RANKS: Final = word_for("the sum of their ranks")
NEAR: Final = 2
ONE_ROW: Final = 1 << 19
"""The difference between the words of two pairs, one above the other."""


def chain_up(e: Encoder) -> None:
    """Sort the view's facts by their indexes, and its cards by index, suit and handle. Each chain keeps its order."""
    o = e.o
    for at in range(o.view_facts - 1, -1, -1):
        if o.facts[at].family and o.facts[at].path:
            group = group_for(e, joined(BY_INDEX, o.facts[at].index))
            e.next_fact[at], group.facts = group.facts, at + 1
            note_holding(group, o.facts[at])
    e.has_looked_up = False
    for at in range(o.card_count - 1, -1, -1):
        card, e.entity_of[at] = o.cards[at], 0
        e.has_looked_up |= card.is_looked_up
        if at < o.view_cards and card.pile:
            if card.suit or card.rank:
                chain_card(e, at, BY_SUIT, card.suit)
            if card.index and card.role != GUESSED:
                chain_card(e, at, BY_INDEX, card.index)
                note_good(e, card)
            if card.handle and card.role != GUESSED:
                chain_card(e, at, BY_HANDLE, card.handle)


def chain_card(e: Encoder, at: int, chain: int, word: int) -> None:
    group = group_for(e, joined(chain, word))
    e.next_card[3 * at + chain], group.cards = group.cards, at + 1


def first_card(e: Encoder, chain: int, word: int) -> int:
    """Or -1."""
    group = find_group(e, joined(chain, word))
    return e.groups[group].cards - 1 if group >= 0 else -1


def next_card(e: Encoder, chain: int, at: int) -> int:
    return e.next_card[3 * at + chain] - 1


def new_entity(e: Encoder, first_input: int) -> int:
    """Of the inputs that have just been added. Its number counts from 1; it is 0 if there is no room."""
    tape = e.tape
    if tape.entity_count == e.last_entity:
        return 0
    entity = tape.entities[tape.entity_count]
    entity.first_input, entity.end_input, entity.vectors = first_input, tape.input_count, tape.vector_count
    tape.vector_count += ENTITY_VECTORS
    tape.entity_count += 1
    return tape.entity_count


def index_entity(e: Encoder, number: int) -> int:
    """Of a group of facts."""
    group, first = e.groups[number], e.tape.input_count
    if group.entity == 0:
        at = group.facts - 1
        add_input(e, NAME, e.o.facts[at].index, OF_PART, 0.5)
        while at >= 0:
            add_value(e, e.o.facts[at].family, e.o.facts[at], OF_PART)
            at = e.next_fact[at] - 1
        group.entity = new_entity(e, first)
    return group.entity


def card_entity(e: Encoder, at: int) -> int:
    card, first = e.o.cards[at], e.tape.input_count
    if e.entity_of[at] == 0:
        add_input(e, ZONE, card.zone + card.is_last, OF_PART, 1.0)
        if card.name:
            add_input(e, NAME, card.name, OF_PART, 0.5)
        for each in range(card.first, card.end):
            if e.o.details[each].path:
                add_value(e, e.o.details[each].path, e.o.details[each], OF_PART)
        add_costs(e, card)
        if card.suit or card.rank:
            add_relations(e, card)
        group = find_group(e, joined(BY_INDEX, card.suit)) if card.suit else -1
        each = e.groups[group].facts - 1 if group >= 0 else -1
        while each >= 0:
            fact = e.o.facts[each]
            add_input(e, fact.family ^ ZONE, fact.name if fact.name else range_of(fact.amount), OF_PART, 1.0)
            each = e.next_fact[each] - 1
        e.entity_of[at] = new_entity(e, first)
    return e.entity_of[at]


def add_relations(e: Encoder, card: Card) -> None:
    """For each zone, the count and the sum of its suit below and above it there, and how far it is from the highest."""
    cards, at = e.o.cards, first_card(e, BY_SUIT, card.suit)
    while at >= 0:
        zone, is_seen, below, above, lowest, top, nearest = cards[at].zone, cards[at].role != GUESSED, 0, 0, 0, 0, 0
        sum_below = sum_above = 0
        while at >= 0 and cards[at].zone == zone:
            rank, copies = cards[at].rank, cards[at].copies
            below, above = below + copies * (rank <= card.rank), above + copies * (rank > card.rank)
            lowest, top = lowest + copies * (rank == 1), max(top, rank)
            sum_below += copies * (rank >> 2) * (rank <= card.rank)
            sum_above += copies * (rank >> 2) * (rank > card.rank)
            nearest = max(nearest, rank if rank < card.rank else 0)
            at = next_card(e, BY_SUIT, at)
        add_input(e, zone ^ BELOW, range_of(below), OF_PART, 1.0)
        if card.rank:
            add_input(e, zone ^ ABOVE, range_of(above), OF_PART, 1.0)
        if card.rank and is_seen:
            add_input(e, zone ^ OVER_THE_TOP, range_of(card.rank - top >> 2), OF_PART, 1.0)
        if card.rank and sum_below > 0:
            add_input(e, zone ^ BELOW, RANKS, OF_PART, min(sum_below / 16, 4.0))
        if card.rank and sum_above > 0:
            add_input(e, zone ^ ABOVE, RANKS, OF_PART, min(sum_above / 16, 4.0))
        if lowest and is_seen:
            add_input(e, zone ^ LOWEST, range_of(lowest), OF_PART, 1.0)
        if nearest and not card.suit:
            add_input(e, zone ^ NEAREST, range_of(card.rank - nearest >> 2), OF_PART, 1.0)


def link_card(e: Encoder, at: int, path: int, word: int) -> None:
    row = find_row(e, key_for(path, word, OF_GATE))
    if row:
        add_gate(e, card_entity(e, at), row)


def link_facts(e: Encoder, group: int, path: int) -> None:
    row = find_row(e, key_for(path, 0, OF_GATE))
    if row:
        add_gate(e, index_entity(e, group), row)


def link_index(e: Encoder, index: int, path: int) -> None:
    """Link all that lies under it."""
    group = find_group(e, joined(BY_INDEX, index))
    if group < 0:
        return
    if e.groups[group].facts:
        link_facts(e, group, path)
    at, zone = e.groups[group].cards - 1, 0
    while at >= 0:
        if e.o.cards[at].zone != zone:
            zone = e.o.cards[at].zone
            link_card(e, at, path, zone)
        at = next_card(e, BY_INDEX, at)


def link_around(e: Encoder, pointer: Fact) -> None:
    """Link what it points at; and unless a map has borders, what lies all round that on a grid, or along a line."""
    index, path = pointer.index, pointer.path
    is_pair, is_number = is_pair_word(index), is_number_word(index) and pointer.name in (0, index)
    reach = 1 if is_pair else NEAR if e.o.has_neighbours and is_number else 0
    reach *= e.map.step_count > 0 or e.map.site_count == 0
    for row in range(-is_pair * reach, is_pair * reach + 1):
        for step in range(-reach, reach + 1):
            link_index(e, index + row * ONE_ROW + step * (8 if is_pair else 4), path ^ 8 * row + step)
