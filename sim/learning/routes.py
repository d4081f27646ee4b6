"""How far a seat is from joining two sites, as a contract may ask, and how much nearer a road would bring it.

A card that names two sites is a road if they adjoin, and otherwise a route. A seat's own roads cost it nothing, each
free one costs 1, and a rival's are closed to it.
"""

from typing import Final

from sim.backends.observation import GUESSED, ME, MOST_JOINED, Card, Offer, joined, word_for
from sim.contract.primitives import first_bit, members
from sim.contract.records import I8, Array
from sim.learning.inputs import MOST_ROUTES, Encoder, add_input, add_number
from sim.learning.sites import spot_number
from sim.learning.vocabulary import OF_PART, OF_STATE

GAP, NETWORK, SAVING, DETOUR = (joined(0, word_for(text)) for text in ("gap", "network", "saving", "detour"))
CUT_OFF: Final = 12
"""The cost of a way that is closed, or as long as this."""


def ends_of(e: Encoder, card: Card) -> int:
    """A bit for each of the two sites that it names; or 0."""
    ends = 0
    for at in range(card.first, card.end if card.pile and e.map.site_count <= MOST_JOINED else 0):
        number = spot_number(e, e.o.details[at].name) if e.o.details[at].path else 0
        ends |= 1 << number - 1 if 0 < number <= e.map.site_count else 0
    return ends if ends.bit_count() == 2 else 0


def last_bit(ends: int) -> int:
    return ends.bit_length() - 1


def is_road(e: Encoder, ends: int) -> bool:
    return e.map.sites[first_bit(ends)].adjoining & ends != 0


def beside(roads: Array[int], sites: int) -> int:
    found = sites
    for site in members(sites):
        found |= roads[site]
    return found


def network_of(roads: Array[int], sites: int) -> int:
    """With all that the roads join to them."""
    known = 0
    while sites != known:
        sites, known = sites | beside(roads, sites & ~known), sites
    return sites


def find_costs(e: Encoder, costs: Array[I8], start: int) -> None:
    """Of the way to each site."""
    reached, known = 1 << start, 0
    for site in range(e.map.site_count):
        costs[site] = CUT_OFF
    for cost in range(CUT_OFF):
        reached |= network_of(e.roads.own, reached & ~known)
        for site in members(reached & ~known):
            costs[site] = cost
        reached, known = reached | beside(e.roads.open, reached & ~known), reached


def add_routes(e: Encoder) -> None:
    """Those that the seat holds, and the sites in its largest network."""
    o, roads, joined_up = e.o, e.roads, 0
    roads.count = 0
    for site in range(e.map.site_count if e.map.site_count <= MOST_JOINED else 0):
        roads.own[site], roads.open[site] = 0, e.map.sites[site].adjoining
    for at in range(o.view_cards if e.map.site_count else 0):
        ends = ends_of(e, o.cards[at]) if o.cards[at].owner and o.cards[at].role != GUESSED else 0
        is_mine = o.cards[at].owner == ME
        if ends and is_road(e, ends):
            for site in members(ends):
                roads.own[site], roads.open[site] = roads.own[site] | ends * is_mine, roads.open[site] & ~ends
            joined_up |= ends * is_mine
        elif ends and is_mine and roads.count < MOST_ROUTES:
            roads.routes[roads.count].ends, roads.routes[roads.count].pile = ends, o.cards[at].pile
            roads.count += 1
    largest = 0
    while joined_up:
        network = network_of(roads.own, joined_up & -joined_up)
        largest, joined_up = max(largest, network.bit_count()), joined_up & ~network
    add_number(e, NETWORK, largest, OF_STATE, 1.0)
    for at in range(roads.count):
        route = roads.routes[at]
        find_costs(e, route.from_first, first_bit(route.ends))
        find_costs(e, route.from_last, last_bit(route.ends))
        add_number(e, route.pile ^ GAP, route.from_first[last_bit(route.ends)] + 1, OF_STATE, 1.0)


def add_ways(e: Encoder, offer: Offer) -> None:
    """For a road that an action holds, what it saves on each of the seat's routes; for a route, what it would cost."""
    for at in range(offer.first_card, offer.end_card if e.map.site_count else 0):
        ends, pile = ends_of(e, e.o.cards[at]), e.o.cards[at].pile
        if not ends:
            continue
        one, other = first_bit(ends), last_bit(ends)
        find_costs(e, e.roads.spare, one)
        add_number(e, pile ^ GAP, e.roads.spare[other] + 1, OF_PART, 1.0)
        for number in range(e.roads.count):
            route = e.roads.routes[number]
            gap = route.from_first[last_bit(route.ends)]
            through = min(
                route.from_first[one] + route.from_last[other], route.from_first[other] + route.from_last[one]
            )
            if gap and route.ends != ends:
                add_input(e, pile ^ DETOUR, min(max(through - gap, -3), 2), OF_PART, 1.0)
                add_input(e, pile ^ SAVING, min(gap, 4), OF_PART, float(through < gap))
