"""Writes an observation on the tape: the view's inputs, the entities that are pooled, and the options."""

from typing import Final

from sim.backends.observation import (
    COUNTED,
    GUESSED,
    POOLED,
    SEQUEL,
    Card,
    Fact,
    Offer,
    is_number_word,
    is_pair_word,
    joined,
    word_for,
)
from sim.contract.records import Array
from sim.learning.costs import link_costs
from sim.learning.entities import (
    BY_HANDLE,
    card_entity,
    chain_up,
    first_card,
    link_around,
    link_card,
    next_card,
)
from sim.learning.inputs import (
    MOST_ENTITIES,
    MOST_GATES,
    MOST_INPUTS,
    Encoder,
    add_gate,
    add_input,
    add_number,
    add_slopes,
    add_sums,
    add_to_sum,
    add_value,
    clear_groups,
    find_row,
    find_rows,
    range_of,
)
from sim.learning.network import STEP_VECTORS, Entity, Option, Pass
from sim.learning.routes import add_routes, add_ways
from sim.learning.sites import link_sites, pool_sites, survey
from sim.learning.vocabulary import OF_GATE, OF_NAME, OF_PART, OF_STATE, key_for, row_for

FEW_UNSEEN: Final = 20
"""So many cards that may lie anywhere are read by name. More are only counted, by suit."""
NEAR_INDEX: Final = 12 << 2
"""A change under a lower number is known by its whole path, and any other by its family."""
ON_OFFER, FIRST, LAST, CHANGE, SUIT, BESIDE = (
    joined(0, word_for(text)) for text in ("on offer", "first", "last", "change", "suit", "beside")
)
TOO_LARGE: Final = "a view and its actions hold more than the learned bot can read, 65,536 values or 16,384 cards"


def encode(e: Encoder, p: Pass, priors: Array[float], options: int) -> None:
    """A fact whose path is 0 is passed over, and so is a card whose pile is."""
    tape, o = e.tape, e.o
    e.last_input, e.last_gate = tape.input_count + MOST_INPUTS - 1, tape.gate_count + MOST_GATES
    e.last_entity = tape.entity_count + MOST_ENTITIES
    p.squares = e.format >= 4
    p.first_input, p.first_entity, tape.vector_count = tape.input_count, tape.entity_count, STEP_VECTORS
    add_facts(e, 0, o.view_facts)
    add_facts(e, o.first_extra, o.end_extra)
    is_tabulated = e.tabulates or row_for(e.vocabulary, key_for(e.position, 0, OF_STATE)) != 0
    if is_tabulated:
        add_input(e, e.position, 0, OF_STATE, 1.0)
    clear_groups(e, options)
    add_piles(e, options)
    survey(e)
    add_routes(e)
    p.end_input, p.first_gate = tape.input_count, tape.gate_count
    chain_up(e)
    pool(e)
    pool_sites(e)
    p.end_gate, p.first_option = tape.gate_count, tape.option_count
    for number in range(options):
        tape.options[tape.option_count].prior = priors[number]
        add_option(e, tape.options[tape.option_count], o.offers[number], is_tabulated)
        tape.option_count += 1
    p.end_option, p.end_entity = tape.option_count, tape.entity_count
    find_rows(e, p.first_input)
    if tape.input_count == e.last_input:
        raise OverflowError(TOO_LARGE)


def add_facts(e: Encoder, first: int, end: int) -> None:
    for at in range(first, end):
        if e.o.facts[at].path:
            add_value(e, e.o.facts[at].path, e.o.facts[at], OF_STATE)
            if e.o.has_neighbours and at > first:
                add_neighbour(e, e.o.facts[at], e.o.facts[at - 1])


def add_neighbour(e: Encoder, fact: Fact, before: Fact) -> None:
    """Two items that lie side by side, such as the cards of a run, have inputs of their own."""
    step = 8 if is_pair_word(fact.index) else 4
    if fact.family and fact.family == before.family and fact.index - before.index == step:
        pair = joined(fact.name + range_of(fact.amount), before.name + range_of(before.amount))
        add_input(e, fact.path ^ BESIDE, pair, OF_STATE, 1.0)


def add_piles(e: Encoder, options: int) -> None:
    """Each pile's copies of each card, and its sum of each column; and how many actions of each kind are legal."""
    o, end = e.o, 0
    for at in range(o.view_cards):
        card = o.cards[at]
        if card.role == GUESSED and at >= end:
            first, end = at, at
            while end < o.view_cards and o.cards[end].role == GUESSED and o.cards[end].zone == card.zone:
                end += 1
            for each in range(first, end if end - first <= FEW_UNSEEN else first):
                add_to_sum(e, joined(card.zone, o.cards[each].name), o.cards[each].pile != 0, True)
        if card.pile:
            add_to_pile(e, card)
    for number in range(options):
        add_to_sum(e, joined(ON_OFFER, o.offers[number].kind), 1, True)
    add_sums(e)


def add_to_pile(e: Encoder, card: Card) -> None:
    if card.role == GUESSED:
        add_to_sum(e, joined(card.pile ^ SUIT, card.suit), 1, False)
    elif card.role != COUNTED and card.name:
        add_to_sum(e, joined(card.pile, card.name), card.copies, True)
    for at in range(card.first, card.end):
        detail = e.o.details[at]
        if detail.path:
            amount = card.copies * (1.0 if detail.name else detail.amount)
            add_to_sum(e, joined(card.pile ^ detail.path, detail.name), amount, detail.name != 0)
    if card.is_first or card.is_last:
        end = card.pile ^ (LAST if card.is_last else FIRST)
        add_input(e, end, card.name, OF_STATE, 0.5)
        add_input(e, end ^ SUIT, card.suit, OF_STATE, 0.5)


def pooling_row(e: Encoder, card: Card) -> int:
    """A zone is pooled once an action has named one of its cards; or its last cards, if only those are named."""
    row = row_for(e.vocabulary, key_for(card.zone, 0, OF_GATE))
    return row if row or not card.is_last else row_for(e.vocabulary, key_for(card.zone, 1, OF_GATE))


def pool(e: Encoder) -> None:
    """The cards that matter to the choice, and whatever a field points at."""
    o, zone, row = e.o, 0, 0
    for at in range(o.view_cards):
        card = o.cards[at]
        if card.role == POOLED and card.pile:
            link_card(e, at, card.zone, 0)
        elif card.role != GUESSED and card.handle and card.pile:
            if card.zone + card.is_last != zone:
                zone, row = card.zone + card.is_last, pooling_row(e, card)
            if row:
                add_gate(e, card_entity(e, at), row)
    for at in range(o.view_facts):
        if o.facts[at].index and o.facts[at].path and not o.facts[at].family:
            link_around(e, o.facts[at])


def named_card(e: Encoder, handle: int) -> int:
    """The view's card that an action holds, or -1. If only one zone has such a card, it is to be pooled."""
    at = first = first_card(e, BY_HANDLE, handle)
    is_alone = True
    while at >= 0:
        if e.entity_of[at]:
            return at
        is_alone = is_alone and e.o.cards[at].zone == e.o.cards[first].zone
        at = next_card(e, BY_HANDLE, at)
    if first >= 0 and is_alone:
        find_row(e, key_for(e.o.cards[first].zone, e.o.cards[first].is_last, OF_GATE))
    return first


def add_option(e: Encoder, option: Option, offer: Offer, is_tabulated: bool) -> None:
    o, tape = e.o, e.tape
    option.first_gate, option.is_skipped = tape.gate_count, False
    is_ranked = not offer.is_unlikely and link_cards(e, offer)
    if not offer.is_unlikely:
        link_parts(e, offer)
    option.end_gate, option.first_input = tape.gate_count, tape.input_count
    add_input(e, offer.kind, offer.name, OF_NAME, 1.0)
    add_input(e, offer.kind, 0, OF_NAME, 1.0)
    if is_tabulated:
        add_input(e, e.position, offer.name, OF_NAME, 1.0)
    add_names(e, 0, offer.first_fact, offer.end_fact if offer.end_fact > offer.first_fact + 1 else 0)
    add_names(e, offer.kind, offer.first_change, offer.end_change * offer.is_unlikely)
    option.end_name, option.vector = tape.input_count, -1
    if not offer.is_unlikely:
        add_input(e, offer.kind, 0, OF_PART, 1.0)
        if is_ranked and option.end_gate > option.first_gate:
            add_by_kind(e, offer.kind, tape.entities[tape.gates[option.first_gate].entity])
        for at in range(offer.first_fact, offer.end_fact):
            if o.facts[at].path:
                add_part(e, o.facts[at], 0.5 if offer.end_card > offer.first_card else 1.0)
        for at in range(offer.first_change, offer.end_change):
            if o.facts[at].path:
                add_change(e, offer.kind, o.facts[at])
        add_ways(e, offer)
        option.vector, tape.vector_count = tape.vector_count, tape.vector_count + 1
    option.end_input = tape.input_count


def add_by_kind(e: Encoder, kind: int, card: Entity) -> None:
    """For a card with a rank: how it stands in its suit may make it good to play, and bad to discard."""
    for at in range(card.first_input, card.end_input):
        add_input(e, kind, e.keys[at & MOST_INPUTS - 1], OF_PART, e.tape.inputs[at].size)


def add_names(e: Encoder, kind: int, first: int, end: int) -> None:
    for at in range(first, end):
        if e.o.facts[at].name and e.o.facts[at].path:
            add_input(e, kind ^ e.o.facts[at].path, e.o.facts[at].name, OF_NAME, 1.0)


def link_cards(e: Encoder, offer: Offer) -> bool:
    """Those that it holds, or names as the state does. It says whether the first has a rank."""
    o, first = e.o, offer.first_card if offer.end_card > offer.first_card else -1
    for at in range(offer.first_card, offer.end_card):
        if o.cards[at].pile:
            named = named_card(e, o.cards[at].handle)
            link_card(e, named if named >= 0 else at, o.cards[at].pile, 1)
    for at in range(offer.first_fact, offer.end_fact if e.has_looked_up else 0):
        named = first_card(e, BY_HANDLE, o.facts[at].name) if o.facts[at].path else -1
        is_held = offer.end_card > offer.first_card and not is_number_word(o.facts[at].name)
        if named >= 0 and o.cards[named].is_looked_up and not is_held:
            link_card(e, named_card(e, o.facts[at].name), o.facts[at].path, 1)
            first = named if first < 0 else first
    return first >= 0 and o.cards[first].rank != 0


def link_parts(e: Encoder, offer: Offer) -> None:
    o = e.o
    for at in range(offer.first_fact, offer.end_fact):
        fact = o.facts[at]
        if fact.index and fact.path:
            link_around(e, fact)
            if offer.first_card == offer.end_card:
                named_card(e, fact.name)
    for at in range(offer.first_change, offer.end_change):
        named = first_card(e, BY_HANDLE, o.facts[at].name) if o.facts[at].family == SEQUEL and o.facts[at].path else -1
        if named >= 0:
            link_card(e, named, o.facts[at].path, 1)
    link_costs(e, offer)
    link_sites(e, offer)


def add_part(e: Encoder, fact: Fact, size: float) -> None:
    if fact.name:
        add_input(e, fact.path, fact.name, OF_PART, size)
        add_slopes(e, fact.path, fact.amount * (fact.amount != 1), OF_PART, 0.5)
    else:
        add_number(e, fact.path, fact.amount, OF_PART, 1.0)


def add_change(e: Encoder, kind: int, fact: Fact) -> None:
    is_far = fact.family and (is_pair_word(fact.index) or (is_number_word(fact.index) and fact.index > NEAR_INDEX))
    path = kind ^ (fact.family if is_far else fact.path)
    if fact.name:
        add_input(e, path, fact.name, OF_PART, 1.0)
    elif fact.change:
        add_input(e, path, range_of(fact.amount), OF_PART, 1.0)
        add_input(e, path ^ CHANGE, range_of(fact.change), OF_PART, 1.0)
    else:
        add_number(e, path, fact.amount, OF_PART, 1.0)
