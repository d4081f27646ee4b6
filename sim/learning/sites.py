"""The sites of a map as entities. What is learned of one site then holds for every other.

What lies at a site is tallied, with a lane for each trait, such as the rival's troops; so is what names it, such as a
pawn or a contract. A site is known by its own tally, by the sums over its neighbours and over its region, by who is
ahead in each of those, and by how far away each trait is.
"""

from typing import Final

from sim.backends.observation import (
    GUESSED,
    IN_A_CARD,
    STEPS,
    Card,
    Fact,
    Offer,
    is_pair_word,
    is_seat_word,
    joined,
    word_for,
)
from sim.backends.vectors import LANES, Vector, load, positive_lanes, store, zeros
from sim.contract.primitives import members
from sim.learning.entities import new_entity
from sim.learning.inputs import (
    MOST_SPOTS,
    Encoder,
    Spot,
    add_gate,
    add_input,
    add_number,
    find_group,
    find_row,
    group_for,
    has_map,
    range_of,
)
from sim.learning.vocabulary import OF_GATE, OF_PART, key_for

SITE, TRAIT, HERE, AHEAD, AWAY = (joined(0, word_for(text)) for text in ("site", "trait", "here", "ahead", "away"))
MOST_POOLED: Final = 64
"""Of a larger map, only the sites that an action names are read."""
NO_LANE: Final = LANES - 1


def survey(e: Encoder) -> None:
    """The first lanes have the marks of each seat, such as the sites that it owns; the next, all its numbers."""
    o, m = e.o, e.map
    e.spot_count, e.lane_count = 0, 2 * o.players
    if not has_map(e):
        return
    for at in range(m.site_count):
        new_spot(e, m.sites[at].index)
        group_for(e, joined(SITE, m.sites[at].name)).entity = at + 1
    for at in range(o.view_facts):
        if is_seat_word(o.facts[at].name) and o.facts[at].path:
            spot_for(e, o.facts[at].site).owner = o.facts[at].name
    for at in range(o.view_facts):
        if o.facts[at].path and o.facts[at].site != IN_A_CARD:
            tally_fact(e, o.facts[at])
    for at in range(o.view_cards):
        if o.cards[at].pile and o.cards[at].role != GUESSED and o.cards[at].site != IN_A_CARD:
            tally_card(e, o.cards[at])
    for at in range(1, e.spot_count + 1):
        e.spots[at].lanes = positive_lanes(load(e.tallies[at]) * load(e.tallies[at]))


def new_spot(e: Encoder, word: int) -> int:
    if e.spot_count == MOST_SPOTS:
        return 0
    e.spot_count += 1
    spot = e.spots[e.spot_count]
    spot.word, spot.number, spot.owner, spot.entity, spot.lanes = word, e.spot_count, 0, 0, 0
    store(e.tallies[e.spot_count], zeros())
    group_for(e, joined(SITE, word)).entity = e.spot_count
    return e.spot_count


def number_under(e: Encoder, key: int) -> int:
    """Of a spot or a lane; or 0."""
    group = find_group(e, key)
    return e.groups[group].entity if group >= 0 else 0


def spot_number(e: Encoder, word: int) -> int:
    return number_under(e, joined(SITE, word)) if word else 0


def spot_for(e: Encoder, word: int) -> Spot:
    """Its number is 0 if the word is no site's."""
    number = spot_number(e, word)
    return e.spots[new_spot(e, word) if not number and e.map.step_count and is_pair_word(word) else number]


def count(e: Encoder, spot: Spot, trait: int, word: int, amount: float) -> None:
    """Once the lanes are used up, a new trait is passed over."""
    key = joined(trait ^ TRAIT, word)
    lane = number_under(e, key)
    if not lane and e.lane_count < NO_LANE:
        lane = group_for(e, key).entity = e.lane_count
        e.lane_keys[lane], e.lane_count = key, lane + 1
    e.tallies[spot.number].values[lane if lane else NO_LANE] += amount


def tally(e: Encoder, spot: Spot, trait: int, fact: Fact, owner: int) -> None:
    values = e.tallies[spot.number].values
    if is_seat_word(fact.name):
        values[(fact.name >> 3) - 1] += 1.0
    elif fact.name:
        count(e, spot, trait ^ fact.owner, fact.name, 1.0)
    else:
        count(e, spot, trait, owner, fact.amount)
        values[e.o.players + (owner >> 3) - 1 if owner else NO_LANE] += fact.amount


def tally_fact(e: Encoder, fact: Fact) -> None:
    spot, named = spot_for(e, fact.site), spot_for(e, fact.name if fact.name or fact.family else fact.index)
    if spot.number:
        tally(e, spot, fact.trait, fact, fact.owner if fact.owner else spot.owner)
    elif named.number:
        count(e, named, fact.family if fact.family and not is_seat_word(fact.index) else fact.path, 0, 1.0)


def tally_card(e: Encoder, card: Card) -> None:
    spot, named = spot_for(e, card.site), spot_for(e, card.name)
    if named.number and card.is_record:
        spot = named
    elif named.number and not spot.number:
        count(e, named, card.pile, card.owner, 1.0)
    elif spot.number and card.name:
        count(e, spot, card.zone ^ card.owner, 0 if card.is_record and not card.owner else card.name, 1.0)
    for at in range(card.first, card.end):
        detail = e.o.details[at]
        other = spot_for(e, detail.name if detail.path else 0)
        if other.number and not spot.number:
            count(e, other, card.pile, card.owner, 1.0)
        elif detail.path and spot.number and not other.number:
            owner = detail.owner if detail.owner else card.owner if card.owner else spot.owner
            tally(e, spot, detail.family if detail.owner else detail.path, detail, owner)


def site_entity(e: Encoder, spot: Spot) -> int:
    m, first = e.map, e.tape.input_count
    if spot.entity:
        return spot.entity
    add_input(e, SITE, spot.word, OF_PART, 1.0)
    own = e.tallies[spot.number]
    for lane in members(spot.lanes):
        add_number(e, lane_key(e, lane) ^ HERE, own.values[lane], OF_PART, 1.0)
    if m.step_count:
        total = zeros()
        for at in range(m.step_count):
            near = spot_number(e, spot.word + m.steps[at])
            total += load(e.tallies[near]) * float(near != 0)
        add_sums(e, STEPS, total)
    if spot.number <= m.site_count:
        add_ties(e, spot.number - 1)
    spot.entity = new_entity(e, first)
    return spot.entity


def lane_key(e: Encoder, lane: int) -> int:
    return e.lane_keys[lane] if lane >= 2 * e.o.players else TRAIT + lane


def add_ties(e: Encoder, number: int) -> None:
    m, site, met = e.map, e.map.sites[number], lanes_of_totals(e)
    for at in range(site.first_tie, site.end_tie):
        tie, total = m.ties[at], zeros()
        for each in range(tie.first, tie.end):
            total += load(e.tallies[m.members[each].site + 1])
        if tie.label:
            add_input(e, tie.path, tie.label, OF_PART, 1.0)
        else:
            add_sums(e, tie.path, total)
    for at in range(site.first_far, site.end_far):
        member = m.members[at]
        for lane in members(e.spots[member.site + 1].lanes & ~met if member.distance > 1 else 0):
            add_input(e, lane_key(e, lane) ^ AWAY, range_of(member.distance), OF_PART, 0.5)
        met |= e.spots[member.site + 1].lanes


def lanes_of_totals(e: Encoder) -> int:
    """Those with all of a seat's numbers, which only say who is ahead."""
    return (1 << e.o.players) - 1 << e.o.players


def add_sums(e: Encoder, path: int, total: Vector) -> None:
    sums, players = e.tallies[MOST_SPOTS + 1], e.o.players
    store(sums, total)
    for lane in members(positive_lanes(total * total) & ~lanes_of_totals(e)):
        add_input(e, path, lane_key(e, lane), OF_PART, 0.4 * min(max(sums.values[lane], -12.0), 12.0))
    for first in range(0, 2 * players * (players > 1), players):
        best = 0.0
        for place in range(1, players):
            best = max(best, sums.values[first + place])
        if best or sums.values[first]:
            add_input(e, path ^ AHEAD + first, range_of(sums.values[first] - best), OF_PART, 1.0)


def link_site(e: Encoder, spot: Spot, path: int) -> None:
    row = find_row(e, key_for(path ^ SITE, 0, OF_GATE)) if spot.number else 0
    if row:
        add_gate(e, site_entity(e, spot), row)


def pool_sites(e: Encoder) -> None:
    for at in range(1, e.spot_count + 1 if e.spot_count <= MOST_POOLED else 0):
        link_site(e, e.spots[at], 0)


def link_sites(e: Encoder, offer: Offer) -> None:
    """Those that an action names, or that its cards do, or that it would send something to."""
    o = e.o
    if not has_map(e):
        return
    for at in range(offer.first_fact, offer.end_fact):
        fact = o.facts[at]
        link_site(e, spot_for(e, fact.name if fact.path else 0), fact.path)
    for at in range(offer.first_card, offer.end_card):
        for each in range(o.cards[at].first, o.cards[at].end if o.cards[at].pile else 0):
            link_site(e, spot_for(e, o.details[each].name if o.details[each].path else 0), o.cards[at].pile)
    for at in range(offer.first_change, offer.end_change):
        fact = o.facts[at]
        path = offer.kind ^ (fact.family if fact.family else fact.path)
        link_site(e, spot_for(e, fact.name if fact.path else 0), path)
