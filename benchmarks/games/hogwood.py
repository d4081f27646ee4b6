"""Hogwood: two families hunt truffles with their hogs, and sell them to the inns at the edge of the wood.

Each family has two foragers. Every day each forager walks once and then works once, the families taking turns.
Where a forager stops, the hog smells what lies under that clearing and the six around it, and only its family
learns this. The work is one of:

- dig: move the truffle under the clearing to the forager's basket, which the rival cannot look into;
- serve or honour: at an inn, fill from the basket one of its posted orders, or a promise in the hand of the family;
- hawk: in the village, sell the whole basket at the market's low prices;
- promise: in the village or at an inn, draw an order that only this family can fill;
- swap: take the other forager's basket in exchange for this one, if they stand together or side by side;
- rest: the forager walks further tomorrow.

Nobody may stop in a clearing where a rival stands, but the village and the inns have room for all. After a rainy
day, new truffles grow in the clearings that were dug first. The most points win; each promise that is left costs some.
"""

import heapq
from dataclasses import dataclass, field
from enum import IntEnum

from sim import (
    Ask,
    BaseRules,
    BaseState,
    Event,
    Game,
    Hidden,
    Private,
    Public,
    Row,
    column,
    declare_winner,
    rule,
    sheet,
)


class Truffle(IntEnum):
    summer = 0
    black = 1
    white = 2


class Inn(IntEnum):
    mill = 0
    ferry = 1
    lodge = 2


# Hexagons. V village, M mill, F ferry, L lodge, o oaks, t thicket, . meadow, ~ pond.
MAP = """
   M . o t
  o o ~ o o
 t o . o t o
o ~ o V . o F
 o t o . ~ o
  o . o o t
   L o t o
"""


def read_map():
    """The ground of each place, and the places next to it."""
    cells = [(x, y, mark) for y, line in enumerate(MAP.splitlines()) for x, mark in enumerate(line) if mark not in " ~"]
    beside = [
        [place for place, (u, v, _) in enumerate(cells) if (abs(u - x), abs(v - y)) in ((2, 0), (1, 1))]
        for x, y, _ in cells
    ]
    return [mark for _, _, mark in cells], beside


GROUND, BESIDE = read_map()
VILLAGE = GROUND.index("V")
INNS = [GROUND.index(mark) for mark in "MFL"]
HOUSES = [VILLAGE, *INNS]
CLEARINGS = [place for place, mark in enumerate(GROUND) if mark in "ot"]


def steps_from(start):
    """The fewest steps to each place. Entering a thicket takes two."""
    steps = {}
    queue = [(0, start)]
    while queue:
        far, place = heapq.heappop(queue)
        if place not in steps:
            steps[place] = far
            for other in BESIDE[place]:
                heapq.heappush(queue, (far + (2 if GROUND[other] == "t" else 1), other))
    return [steps[place] for place in range(len(GROUND))]


STEPS = [steps_from(place) for place in range(len(GROUND))]


class Order(Row):
    name: str = column("The dish")
    copies: int = column("Copies in the deck", 0, 6, blank=1)
    inn: Inn = column("Where it is served")
    wants: tuple[Truffle, ...] = column(
        "The truffles that it takes", symbols={"S": Truffle.summer, "B": Truffle.black, "W": Truffle.white}
    )
    points: int = column("Points for serving it", 0, 30)


class Rules(BaseRules):
    days: int = rule(12, "Days in the season", 1, 20)
    stride: int = rule(2, "Steps in a walk", 1, 5)
    rest_steps: int = rule(2, "Extra steps on the day after a rest", 0, 4)
    basket: int = rule(4, "Truffles that a basket holds", 1, 6)
    posted: int = rule(4, "Orders that are open to both families", 1, 8)
    promises: int = rule(2, "Promises in a hand at the start", 0, 3)
    most_promises: int = rule(3, "The most promises that a family may hold", 3, 6)
    forfeit: int = rule(2, "Points lost for each promise that is left at the end", 0, 9)
    crop: tuple[int, ...] = rule((16, 12, 7), "Summer, black and white truffles in the season", 0, 30, most=3)
    market: tuple[int, ...] = rule((1, 2, 3), "Points for hawking a summer, black or white truffle", 0, 9, most=3)
    rain_every: int = rule(4, "Days from one rain to the next", 1, 20)
    regrowth: int = rule(5, "Clearings that a rain fills again", 0, 12)
    orders: tuple[Order, ...] = sheet("hogwood.csv", "The orders of the inns", most=40)

    def check(self):
        if len(self.crop) != len(Truffle) or len(self.market) != len(Truffle):
            raise ValueError("crop and market each need one number for each of the three truffles")


@dataclass
class Forager:
    basket: Private[list[Truffle]] = field(default_factory=list)
    place: int = VILLAGE
    rested: bool = False
    done: bool = False


@dataclass
class Family:
    promises: Private[list[Order]] = field(default_factory=list)
    scents: Private[dict[int, Truffle]] = field(default_factory=dict)
    foragers: list[Forager] = field(default_factory=list)
    points: int = 0


class State(BaseState):
    spores: Hidden[list[Truffle]]
    soil: Hidden[list[Truffle | None]]
    bare: list[int]  # clearings without a truffle, the first dug first
    deck: Hidden[list[Order]]
    posted: Public[list[Order]]
    families: list[Family]
    working: int | None  # the forager who has walked and is yet to work


SERVED = Event("served", "Orders served", by_seat=True)
DUG = Event("dug", "Truffles dug", by_seat=True)


def has_truffle(s, place):
    return GROUND[place] in "ot" and place not in s.bare


def missing(basket, order):
    """The truffles that an order takes and a basket lacks."""
    lacks = list(order.wants)
    for truffle in basket:
        if truffle in lacks:
            lacks.remove(truffle)
    return lacks


def grow(s, count):
    for _ in range(min(count, len(s.bare), len(s.spores))):
        s.soil[s.bare.pop(0)] = s.spores.pop()


def post_orders(s, rules):
    while s.deck and len(s.posted) < rules.posted:
        s.posted.append(s.deck.pop())


def set_up(s, rules, rng):
    s.spores = [truffle for truffle in Truffle for _ in range(rules.crop[truffle])]
    rng.shuffle(s.spores)
    s.soil = [None for _ in GROUND]
    s.bare = list(CLEARINGS)
    grow(s, len(CLEARINGS))
    s.deck = [order for order in rules.orders for _ in range(order.copies)]
    rng.shuffle(s.deck)
    s.families = [Family(foragers=[Forager(), Forager()]) for _ in range(rules.players)]
    for family in s.families:
        for _ in range(min(rules.promises, len(s.deck))):
            family.promises.append(s.deck.pop())
    post_orders(s, rules)


def walks(s, rules, seat):
    """Every walk that a forager of this seat may take. Staying put is one."""
    taken = [rival.place for other, family in enumerate(s.families) if other != seat for rival in family.foragers]
    options = []
    for who, forager in enumerate(s.families[seat].foragers):
        if forager.done:
            continue
        reach = rules.stride + (rules.rest_steps if forager.rested else 0)
        for place, far in enumerate(STEPS[forager.place]):
            if far <= reach and (place in HOUSES or place not in taken):
                options.append(("walk", who, place))
    return options


def sniff(s, family, place):
    for near in [place, *BESIDE[place]]:
        if has_truffle(s, near):
            family.scents[near] = s.soil[near]


def chores(s, rules, family, who):
    """The work that a forager can do where it stands."""
    forager, partner = family.foragers[who], family.foragers[1 - who]
    place = forager.place
    options = [("rest",)]
    if has_truffle(s, place) and len(forager.basket) < rules.basket:
        options.append(("dig",))
    if place == VILLAGE and forager.basket:
        options.append(("hawk",))
    if place in HOUSES and s.deck and len(family.promises) < rules.most_promises:
        options.append(("promise",))
    if (partner.place == place or partner.place in BESIDE[place]) and (forager.basket or partner.basket):
        options.append(("swap",))
    for kind, orders in (("serve", s.posted), ("honour", family.promises)):
        for order in dict.fromkeys(orders):
            if INNS[order.inn] == place and not missing(forager.basket, order):
                options.append((kind, order))
    return options


def dig(s, seat, forager):
    place = forager.place
    forager.basket.append(s.soil[place])
    s.soil[place] = None
    s.bare.append(place)
    for family in s.families:
        family.scents.pop(place, None)
    DUG.count(seat=seat)


def deliver(s, seat, forager, order):
    for truffle in order.wants:
        forager.basket.remove(truffle)
    s.families[seat].points += order.points
    SERVED.count(seat=seat)


def turn(s, rules, seat):
    family = s.families[seat]
    _, who, place = yield Ask(seat, walks(s, rules, seat))
    forager = family.foragers[who]
    forager.place = place
    forager.rested = False
    sniff(s, family, place)

    s.working = who
    action = yield Ask(seat, chores(s, rules, family, who))
    match action[0]:
        case "dig":
            dig(s, seat, forager)
        case "serve":
            s.posted.remove(action[1])
            deliver(s, seat, forager, action[1])
            post_orders(s, rules)
        case "honour":
            family.promises.remove(action[1])
            deliver(s, seat, forager, action[1])
        case "hawk":
            family.points += sum(rules.market[truffle] for truffle in forager.basket)
            forager.basket.clear()
        case "promise":
            family.promises.append(s.deck.pop())
        case "swap":
            partner = family.foragers[1 - who]
            forager.basket, partner.basket = partner.basket, forager.basket
        case "rest":
            forager.rested = True
    forager.done = True
    s.working = None


def play(s, rules, rng):
    set_up(s, rules, rng)
    for day in range(1, rules.days + 1):
        s.round = day
        for family in s.families:
            for forager in family.foragers:
                forager.done = False
        first = (day - 1) % rules.players
        for seat in (first, 1 - first, first, 1 - first):
            yield from turn(s, rules, seat)
        if day % rules.rain_every == 0:
            grow(s, rules.regrowth)
    best = max(score(s, rules, seat) for seat in range(rules.players))
    for seat in range(rules.players):
        if score(s, rules, seat) == best:
            declare_winner(s, seat)


def score(s, rules, seat):
    family = s.families[seat]
    return family.points - rules.forfeit * len(family.promises)


GAME = Game(
    name="hogwood",
    summary="Two families hunt truffles in a wood, and carry them to the inns",
    players=(2, 2),
    rules=Rules,
    state=State,
    play=play,
    score=score,
    events=[SERVED, DUG],
)
