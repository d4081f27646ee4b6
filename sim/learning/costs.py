"""How far a seat is from affording each card, now and after each action.

A card's detail is a cost if it has an index: its column is named after a good, or is compared with what a seat holds.
"""

from typing import Final

from sim.backends.observation import ME, NEXT_SEAT, Card, Fact, Offer, joined, word_for
from sim.learning.inputs import (
    MOST_COSTS,
    Encoder,
    Group,
    add_gate,
    add_input,
    add_number,
    find_group,
    find_row,
    group_for,
)
from sim.learning.vocabulary import OF_GATE, OF_PART, key_for

BY_INDEX: Final = 0
LACK, COVERED = (joined(0, word_for(text)) for text in ("lack", "covered"))
CLOSE: Final = 2
"""An action is linked to a card if it changes what is lacking for that card, to or from this much or less."""


def note_holding(group: Group, fact: Fact) -> None:
    if not fact.name and fact.owner in (ME, NEXT_SEAT):
        group.held[int(fact.owner != ME)] += fact.amount


def note_good(e: Encoder, card: Card) -> None:
    """One with no details, such as a member of an enum in a seat's pile, may pay a cost."""
    if e.format >= 5 and card.first == card.end and card.owner in (ME, NEXT_SEAT):
        group_for(e, joined(BY_INDEX, card.index)).held[int(card.owner != ME)] += 1


def lack_of(e: Encoder, first: int, end: int, whose: int) -> float:
    """For a run of costs."""
    return sum(max(e.costs[at].amount - e.groups[e.costs[at].group].held[whose], 0.0) for at in range(first, end))


def add_costs(e: Encoder, card: Card) -> None:
    """A card may have several runs of them, such as what it takes and what it gives."""
    details, at = e.o.details, card.first
    while at < card.end:
        family, first = details[at].family, e.cost_count
        while at < card.end and details[at].family == family:
            if details[at].index and details[at].path and not details[at].name and e.cost_count < MOST_COSTS:
                cost, key = e.costs[e.cost_count], joined(BY_INDEX, details[at].index)
                group_for(e, key)
                cost.group, cost.amount, cost.family, cost.entity = find_group(e, key), details[at].amount, family, 0
                e.cost_count += 1
            at += 1
        if e.cost_count > first:
            add_lacks(e, first, family)


def add_lacks(e: Encoder, first: int, family: int) -> None:
    run = e.costs[first]
    run.entity, run.end, run.lack = e.tape.entity_count + 1, e.cost_count, lack_of(e, first, e.cost_count, 0)
    add_number(e, family ^ LACK, run.lack + 1, OF_PART, 1.0)
    if e.o.players > 1:
        add_number(e, family ^ LACK ^ NEXT_SEAT, lack_of(e, first, e.cost_count, 1) + 1, OF_PART, 1.0)
    for at in range(first, e.cost_count if e.cost_count > first + 1 else first):
        each = e.groups[e.costs[at].group].facts - 1
        while each >= 0:
            fact = e.o.facts[each]
            if fact.owner == ME and not fact.name:
                add_input(e, fact.family ^ COVERED, 0, OF_PART, max(min(fact.amount, e.costs[at].amount, 8.0), 0.0) / 4)
            each = e.next_fact[each] - 1


def link_costs(e: Encoder, offer: Offer) -> None:
    first = 0 if shift_holdings(e, offer, 1.0) else e.cost_count
    while first < e.cost_count:
        run = e.costs[first]
        lack = lack_of(e, first, run.end, 0)
        if lack != run.lack and min(lack, run.lack) <= CLOSE and run.entity <= e.tape.entity_count:
            steps = int(min(run.lack, CLOSE + 1.0)) * 8 + int(min(lack, CLOSE + 1.0))
            row = find_row(e, key_for(run.family ^ LACK, steps, OF_GATE))
            add_gate(e, run.entity if row else 0, row)
        first = run.end
    shift_holdings(e, offer, -1.0)


def shift_holdings(e: Encoder, offer: Offer, sign: float) -> bool:
    """By what the action changes. It says whether that is anything."""
    has_shifted = False
    for at in range(offer.first_change, offer.end_change if e.cost_count else 0):
        fact = e.o.facts[at]
        group = find_group(e, joined(BY_INDEX, fact.index)) if fact.owner == ME and fact.family and fact.path else -1
        if group >= 0 and not fact.name:
            e.groups[group].held[0] += sign * fact.change
            has_shifted = True
    return has_shifted
