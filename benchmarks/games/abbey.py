"""Abbey: two priors send their monks to work for eight years.

Each year the priors take turns to place one monk on a free place. They gather goods, raise
buildings from an open row, hire helpers from a secret hand, and add bays to the church that
they share. Every second year ends with a feast, at which the monks must be fed. Each prior
also keeps a secret vow. The most points win, and piety breaks a tie.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from sim import (
    Ask,
    BaseRules,
    BaseState,
    Event,
    Game,
    Hidden,
    Private,
    Row,
    column,
    declare_winner,
    rule,
    sheet,
)


class Good(IntEnum):
    WOOD = 0
    STONE = 1
    GRAIN = 2
    COIN = 3
    ALE = 4
    BOOK = 5


class Kind(IntEnum):
    BUILDING = 0
    HELPER = 1


class Order(IntEnum):
    WORK = 0
    PRAYER = 1
    STUDY = 2
    CHARITY = 3


class Power(IntEnum):
    NONE = 0
    BONUS = auto()
    INCOME = auto()
    PANTRY = auto()
    DISCOUNT = auto()
    BELLS = auto()
    WORKSHOP = auto()
    WINDFALL = auto()
    BLESSING = auto()
    HOSPITALITY = auto()
    TAVERN = auto()
    CHANTRY = auto()
    FOREMAN = auto()
    ILLUMINATOR = auto()
    MASON = auto()
    TUTOR = auto()
    GLEANER = auto()
    HERMIT = auto()
    ALMONER = auto()
    ARCHITECT = auto()
    PER_MONK = auto()
    PER_GOOD = auto()
    PER_HELPER = auto()
    PER_ORDER = auto()
    PER_SET = auto()
    PER_BAY = auto()


class Place(Enum):
    FOREST = "forest"
    QUARRY = "quarry"
    FIELDS = "fields"
    TOLL_GATE = "toll gate"
    BREWHOUSE = "brewhouse"
    SCRIPTORIUM = "scriptorium"
    MARKET = "market"
    YARD = "builders' yard"
    GUILD = "guild"
    GATEHOUSE = "gatehouse"
    HOSTEL = "hostel"
    DORMITORY = "dormitory"
    CHAPEL = "chapel"
    CHURCH = "church"
    CLOISTER = "cloister"


class Vow(Enum):
    LABOUR = auto()
    DEVOTION = auto()
    LEARNING = auto()
    MERCY = auto()
    FELLOWSHIP = auto()
    STABILITY = auto()


class Weather(Enum):
    MILD = auto()
    GALES = auto()
    HARVEST = auto()
    DROUGHT = auto()
    PILGRIMS = auto()
    LANDSLIP = auto()


class Card(Row):
    name: str = column("What the card is called")
    kind: Kind = column("A building or a helper")
    cost: tuple[Good, ...] = column("The goods that it costs", symbols={good.name[0]: good for good in Good})
    points: int = column("Points at the end", 0, 20)
    era: int = column("When a building turns up", 0, 3)
    order: Order = column("The side of abbey life that it belongs to")
    effect: Power = column("What it does")
    good: Good | None = column("The good that the effect is about", blank=None)
    amount: int = column("The size of the effect", 0, 9, blank=0)
    text: str = column("The words on the card", blank="")


class Rules(BaseRules):
    years: int = rule(8, "Years in a game", 4, 12)
    monks: int = rule(3, "Monks at the start", 2, 4)
    most_monks: int = rule(5, "Monks that an abbey can house", 4, 6)
    row: int = rule(5, "Buildings on offer", 3, 7)
    hand: int = rule(3, "Helpers dealt to each prior", 1, 5)
    purse: tuple[int, ...] = rule((2, 3), "Coins at the start", 0, 9, by_seat=True)
    novice_grain: int = rule(3, "Grain that a novice costs", 0, 8)
    novice_wood: int = rule(2, "Wood that a novice costs", 0, 8)
    hunger: int = rule(3, "Points lost for each missing food", 0, 6)
    bay_points: tuple[int, ...] = rule((7, 7, 6, 6, 6, 5, 5, 5), "Points for each bay", 0, 15, most=10)
    piety_lead: int = rule(4, "Points for the more pious abbey", 0, 10)
    cards: tuple[Card, ...] = sheet("abbey.csv", "Buildings and helpers", most=80)

    def check(self) -> None:
        for card in self.cards:
            if card.effect in (Power.BONUS, Power.INCOME, Power.WORKSHOP) and card.good is None:
                raise card.error("good", "this effect needs a good")


@dataclass
class Prior:
    hand: Private[list[Card]] = field(default_factory=list)
    vows: Private[list[Vow]] = field(default_factory=list)
    goods: Counter[Good] = field(default_factory=Counter)
    cards: list[Card] = field(default_factory=list)
    monks: int = 0
    idle: int = 0
    piety: int = 0
    bays: int = 0
    points: int = 0

    @property
    def buildings(self) -> list[Card]:
        return [card for card in self.cards if card.kind is Kind.BUILDING]

    @property
    def helpers(self) -> list[Card]:
        return [card for card in self.cards if card.kind is Kind.HELPER]

    def count(self, order: Order) -> int:
        return sum(card.order == order for card in self.cards)

    def can_pay(self, cost: Counter[Good]) -> bool:
        return all(self.goods[good] >= number for good, number in cost.items())

    def pay(self, cost: Counter[Good]) -> None:
        assert self.can_pay(cost), "a prior cannot go into debt"
        self.goods.subtract(cost)

    def effects(self):
        for card in self.cards:
            yield card, EFFECTS[card.effect]


class State(BaseState):
    priors: list[Prior]
    plans: Hidden[list[Card]]
    travellers: Hidden[list[Card]]
    almanac: Hidden[list[Weather]]
    weather: Weather | None
    row: list[Card]
    piles: dict[Place, int]
    taken: dict[Place | Card, int]
    bays: int
    first: int
    finished: bool


SOURCES = {
    Place.FOREST: Good.WOOD,
    Place.QUARRY: Good.STONE,
    Place.FIELDS: Good.GRAIN,
    Place.TOLL_GATE: Good.COIN,
}
GROWTH = {Place.FOREST: 3, Place.QUARRY: 2, Place.FIELDS: 3, Place.TOLL_GATE: 2}
WEATHER = {
    Weather.MILD: {},
    Weather.GALES: {Place.FOREST: 2},
    Weather.HARVEST: {Place.FIELDS: 2},
    Weather.DROUGHT: {Place.FIELDS: -1, Place.QUARRY: 1},
    Weather.PILGRIMS: {Place.TOLL_GATE: 2},
    Weather.LANDSLIP: {Place.QUARRY: 2, Place.FOREST: -1},
}
BUY_PRICE = {Good.WOOD: 1, Good.GRAIN: 1, Good.STONE: 1}
SELL_PRICE = {Good.ALE: 2, Good.BOOK: 3}
PLAIN_GOODS = (Good.WOOD, Good.STONE, Good.GRAIN, Good.COIN)
TRADES = 3

HUNGER = Event("hunger", "Missing food", by_seat=True)
PLAYED = Event("played", "Cards played", labels=lambda rules: [card.name for card in rules.cards])


# Card effects


class Effect:
    """A card with no effect. Each other effect changes one or two of these moments."""

    def on_play(self, s, rules, seat, card):
        yield from ()

    def on_new_year(self, s, rules, seat, card):
        yield from ()

    def on_feast(self, s, rules, seat, card):
        yield from ()

    def on_visit(self, owner, card, place):
        pass

    def on_rival_visit(self, owner, card, place):
        pass

    def on_other_card(self, owner, card, played):
        pass

    def extra(self, card, good) -> int:
        return 0

    def discount(self, card, purchase) -> dict[Good, int]:
        return {}

    def food(self, card) -> int:
        return 0

    def final_points(self, owner, card) -> int:
        return 0


class Bonus(Effect):
    def extra(self, card, good):
        return card.amount if good == card.good else 0


class Income(Effect):
    def on_new_year(self, s, rules, seat, card):
        s.priors[seat].goods[card.good] += card.amount
        yield from ()


class Pantry(Effect):
    def food(self, card):
        return card.amount


@dataclass(frozen=True)
class Discount(Effect):
    """Makes one sort of purchase cheaper."""

    purchase: str

    def discount(self, card, purchase):
        return {card.good: card.amount} if purchase == self.purchase else {}


@dataclass(frozen=True)
class PietyAt(Effect):
    place: Place

    def on_visit(self, owner, card, place):
        if place is self.place:
            owner.piety += card.amount


class Windfall(Effect):
    def on_play(self, s, rules, seat, card):
        s.priors[seat].goods[card.good] += card.amount
        yield from ()


class Blessing(Effect):
    def on_play(self, s, rules, seat, card):
        s.priors[seat].piety += card.amount
        yield from ()


class Chantry(Blessing):
    def on_play(self, s, rules, seat, card):
        yield from ()

    def on_new_year(self, s, rules, seat, card):
        yield from super().on_play(s, rules, seat, card)


class Hospitality(Effect):
    def on_other_card(self, owner, card, played):
        if played.kind is Kind.HELPER:
            owner.goods[card.good] += card.amount


class Foreman(Effect):
    def on_other_card(self, owner, card, played):
        if played.kind is Kind.BUILDING:
            owner.points += card.amount


class Tavern(Effect):
    def on_new_year(self, s, rules, seat, card):
        owner = s.priors[seat]
        if owner.goods[Good.ALE] and (yield Ask(seat, ["serve", "decline"])) == "serve":
            owner.goods[Good.ALE] -= 1
            owner.goods[Good.COIN] += card.amount


class Almoner(Effect):
    def on_feast(self, s, rules, seat, card):
        owner = s.priors[seat]
        if owner.goods[Good.GRAIN] > 0:
            answer = yield Ask(seat, ["give", "decline"])
            if answer == "give":
                owner.goods[Good.GRAIN] -= 1
                owner.piety += card.amount


class Illuminator(Effect):
    def on_visit(self, owner, card, place):
        if place is Place.SCRIPTORIUM:
            owner.points += card.amount


class Gleaner(Effect):
    def on_rival_visit(self, owner, card, place):
        if SOURCES.get(place) == card.good:
            owner.goods[card.good] += card.amount


class Architect(Effect):
    def on_play(self, s, rules, seat, card):
        if affordable(s.priors[seat], s.row):
            yield from build(s, rules, seat)


class Tally(Effect):
    """Scores at the end for each thing that it counts."""

    def __init__(self, counter):
        self.counter = counter

    def final_points(self, owner, card):
        return card.amount * self.counter(owner, card)


def full_sets(owner, card):
    return min(owner.count(order) for order in Order)


EFFECTS: dict[Power, Effect] = {
    Power.NONE: Effect(),
    Power.WORKSHOP: Effect(),
    Power.BONUS: Bonus(),
    Power.INCOME: Income(),
    Power.PANTRY: Pantry(),
    Power.DISCOUNT: Discount("card"),
    Power.MASON: Discount("bay"),
    Power.TUTOR: Discount("novice"),
    Power.BELLS: PietyAt(Place.CHAPEL),
    Power.HERMIT: PietyAt(Place.CLOISTER),
    Power.WINDFALL: Windfall(),
    Power.BLESSING: Blessing(),
    Power.CHANTRY: Chantry(),
    Power.HOSPITALITY: Hospitality(),
    Power.FOREMAN: Foreman(),
    Power.TAVERN: Tavern(),
    Power.ALMONER: Almoner(),
    Power.ILLUMINATOR: Illuminator(),
    Power.GLEANER: Gleaner(),
    Power.ARCHITECT: Architect(),
    Power.PER_MONK: Tally(lambda owner, card: owner.monks),
    Power.PER_GOOD: Tally(lambda owner, card: min(5, owner.goods[card.good])),
    Power.PER_HELPER: Tally(lambda owner, card: len(owner.helpers)),
    Power.PER_ORDER: Tally(lambda owner, card: owner.count(card.order)),
    Power.PER_SET: Tally(full_sets),
    Power.PER_BAY: Tally(lambda owner, card: owner.bays),
}

VOW_ORDERS = {
    Vow.LABOUR: (Order.WORK, 1),
    Vow.DEVOTION: (Order.PRAYER, 2),
    Vow.LEARNING: (Order.STUDY, 2),
    Vow.MERCY: (Order.CHARITY, 2),
}


def vow_points(prior: Prior, vow: Vow) -> int:
    match vow:
        case Vow.FELLOWSHIP:
            return len(prior.helpers)
        case Vow.STABILITY:
            return 2 * prior.bays
        case _:
            order, each = VOW_ORDERS[vow]
            return each * prior.count(order)


# Prices


def discounted(prior: Prior, cost: Counter[Good], purchase: str) -> Counter[Good]:
    for card, effect in prior.effects():
        cost.subtract(effect.discount(card, purchase))
    return +cost


def price(prior: Prior, card: Card) -> Counter[Good]:
    return discounted(prior, Counter(card.cost), "card")


def bay_price(s: State, prior: Prior) -> Counter[Good]:
    """The bays are dedicated in turn with ale and with a book."""
    gift = Good.BOOK if s.bays % 2 else Good.ALE
    return discounted(prior, Counter({Good.STONE: 2, Good.WOOD: 1, gift: 1}), "bay")


def novice_price(rules: Rules, prior: Prior) -> Counter[Good]:
    cost = Counter({Good.GRAIN: rules.novice_grain, Good.WOOD: rules.novice_wood})
    return discounted(prior, cost, "novice")


def affordable(prior: Prior, cards: list[Card], fee: int = 0) -> list[Card]:
    return [card for card in cards if prior.can_pay(price(prior, card) + Counter({Good.COIN: fee}))]


def extra(prior: Prior, good: Good) -> int:
    return sum(effect.extra(card, good) for card, effect in prior.effects())


def food_needed(prior: Prior) -> int:
    return max(0, prior.monks - sum(effect.food(card) for card, effect in prior.effects()))


def trades(prior: Prior) -> list[tuple[str, Good]]:
    buys = [("buy", good) for good, coins in BUY_PRICE.items() if prior.goods[Good.COIN] >= coins]
    return buys + [("sell", good) for good in SELL_PRICE if prior.goods[good]]


# The places


def play_card(s, rules, seat, card):
    prior = s.priors[seat]
    prior.pay(price(prior, card))
    for other, effect in prior.effects():
        effect.on_other_card(prior, other, card)
    prior.cards.append(card)
    PLAYED.count(card.name)
    yield from EFFECTS[card.effect].on_play(s, rules, seat, card)


def build(s, rules, seat):
    _, card = yield Ask(seat, [("build", card) for card in affordable(s.priors[seat], s.row)])
    s.row.remove(card)
    yield from play_card(s, rules, seat, card)


def build_with_guild(s, rules, seat):
    s.priors[seat].goods[Good.COIN] -= 1
    yield from build(s, rules, seat)


def hire(s, rules, seat):
    prior = s.priors[seat]
    _, card = yield Ask(seat, [("hire", card) for card in affordable(prior, prior.hand)])
    prior.hand.remove(card)
    yield from play_card(s, rules, seat, card)


def welcome(s, rules, seat):
    """Take a coin and two travellers, then send one helper from the hand on its way."""
    prior = s.priors[seat]
    prior.goods[Good.COIN] += 1
    prior.hand.extend(s.travellers.pop() for _ in range(2))
    _, card = yield Ask(seat, [("dismiss", card) for card in prior.hand], secret=True)
    prior.hand.remove(card)
    s.travellers.insert(0, card)


def brew(s, rules, seat):
    prior = s.priors[seat]
    most = min(3, prior.goods[Good.GRAIN])
    _, casks = yield Ask(seat, [("brew", casks) for casks in range(1, most + 1)])
    prior.goods[Good.GRAIN] -= casks
    prior.goods[Good.ALE] += casks + extra(prior, Good.ALE)


def copy_books(s, rules, seat):
    prior = s.priors[seat]
    most = min(2, prior.goods[Good.COIN])
    _, books = yield Ask(seat, [("copy", books) for books in range(1, most + 1)])
    prior.goods[Good.COIN] -= books
    prior.goods[Good.BOOK] += books + extra(prior, Good.BOOK)


def go_to_market(s, rules, seat):
    prior = s.priors[seat]
    prior.goods[Good.COIN] += 1
    for _ in range(TRADES):
        match (yield Ask(seat, [*trades(prior), "leave"])):
            case ("buy", good):
                prior.goods[Good.COIN] -= BUY_PRICE[good]
                prior.goods[good] += 1
            case ("sell", good):
                prior.goods[good] -= 1
                prior.goods[Good.COIN] += SELL_PRICE[good]
            case _:
                break


def walk_cloister(s, rules, seat):
    _, good = yield Ask(seat, [("take", good) for good in PLAIN_GOODS])
    s.priors[seat].goods[good] += 1


def gather(s, seat, place):
    prior, good = s.priors[seat], SOURCES[place]
    prior.goods[good] += s.piles[place] + extra(prior, good)
    s.piles[place] = 0


def take_novice(s, rules, seat):
    prior = s.priors[seat]
    prior.pay(novice_price(rules, prior))
    prior.monks += 1


def pray(s, rules, seat):
    s.priors[seat].piety += 1
    s.first = seat


def raise_bay(s, rules, seat):
    prior = s.priors[seat]
    prior.pay(bay_price(s, prior))
    prior.points += rules.bay_points[s.bays]
    prior.bays += 1
    s.bays += 1


WITH_CHOICE = {
    Place.YARD: build,
    Place.GUILD: build_with_guild,
    Place.GATEHOUSE: hire,
    Place.HOSTEL: welcome,
    Place.BREWHOUSE: brew,
    Place.SCRIPTORIUM: copy_books,
    Place.MARKET: go_to_market,
    Place.CLOISTER: walk_cloister,
}
AT_ONCE = {Place.DORMITORY: take_novice, Place.CHAPEL: pray, Place.CHURCH: raise_bay}


def is_open(s: State, rules: Rules, prior: Prior, place: Place) -> bool:
    if place is Place.CLOISTER:
        return True
    if place in s.taken:
        return False
    match place:
        case Place.YARD:
            return bool(affordable(prior, s.row))
        case Place.GUILD:
            return bool(affordable(prior, s.row, fee=1))
        case Place.GATEHOUSE:
            return bool(affordable(prior, prior.hand))
        case Place.HOSTEL:
            return len(s.travellers) >= 2
        case Place.BREWHOUSE:
            return prior.goods[Good.GRAIN] > 0
        case Place.SCRIPTORIUM:
            return prior.goods[Good.COIN] > 0
        case Place.DORMITORY:
            return prior.monks < rules.most_monks and prior.can_pay(novice_price(rules, prior))
        case Place.CHURCH:
            return s.bays < len(rules.bay_points) and prior.can_pay(bay_price(s, prior))
    return True


def open_workshops(s: State, seat: int) -> list[Card]:
    """A prior may use a rival's workshop too, for a coin."""
    return [
        card
        for owner, prior in enumerate(s.priors)
        for card in prior.cards
        if card.effect is Power.WORKSHOP
        and card not in s.taken
        and (owner == seat or s.priors[seat].goods[Good.COIN] > 0)
    ]


def place_monk(s, rules, seat):
    prior, rival = s.priors[seat], s.priors[1 - seat]
    options = [("visit", place) for place in Place if is_open(s, rules, prior, place)]
    options += [("work", card) for card in open_workshops(s, seat)]
    verb, where = yield Ask(seat, options)
    prior.idle -= 1
    s.taken[where] = seat

    if verb == "work":
        if where in rival.cards:
            prior.goods[Good.COIN] -= 1
            rival.goods[Good.COIN] += 1
        prior.goods[where.good] += where.amount
        return

    for card, effect in prior.effects():
        effect.on_visit(prior, card, where)
    for card, effect in rival.effects():
        effect.on_rival_visit(rival, card, where)
    if where in SOURCES:
        gather(s, seat, where)
    elif where in AT_ONCE:
        AT_ONCE[where](s, rules, seat)
    else:
        yield from WITH_CHOICE[where](s, rules, seat)


# The year


def set_up(s, rules, rng):
    buildings = [card for card in rules.cards if card.kind is Kind.BUILDING]
    for era in (3, 2, 1):
        pile = [card for card in buildings if card.era == era]
        rng.shuffle(pile)
        s.plans += pile[:8]
    s.travellers = [card for card in rules.cards if card.kind is Kind.HELPER]
    rng.shuffle(s.travellers)
    s.almanac = list(Weather) * 2
    rng.shuffle(s.almanac)
    vows = list(Vow)
    rng.shuffle(vows)
    for seat in range(rules.players):
        prior = Prior(monks=rules.monks)
        prior.hand = [s.travellers.pop() for _ in range(rules.hand)]
        prior.vows = [vows.pop(), vows.pop()]
        prior.goods.update({Good.COIN: rules.purse[seat], Good.GRAIN: 2, Good.WOOD: 1})
        s.priors.append(prior)
    s.piles = dict.fromkeys(SOURCES, 0)


def turn_order(s):
    return s.first, 1 - s.first


def begin_year(s, rules):
    s.weather = s.almanac.pop()
    for place, growth in GROWTH.items():
        s.piles[place] += growth + WEATHER[s.weather].get(place, 0)
    del s.row[: max(0, len(s.row) - rules.row + 3)]
    while s.plans and len(s.row) < rules.row:
        s.row.append(s.plans.pop())
    s.taken.clear()
    for seat in turn_order(s):
        prior = s.priors[seat]
        prior.idle = prior.monks
        for card, effect in prior.effects():
            yield from effect.on_new_year(s, rules, seat, card)


def feast(s, rules, seat):
    """Each monk eats a grain. Ale and then coins make up for what is missing."""
    prior = s.priors[seat]
    missing = food_needed(prior)
    for good in (Good.GRAIN, Good.ALE, Good.COIN):
        eaten = min(missing, prior.goods[good])
        prior.goods[good] -= eaten
        missing -= eaten
    if missing:
        prior.points -= rules.hunger * missing
        HUNGER.count(seat=seat, times=missing)
    for card, effect in prior.effects():
        yield from effect.on_feast(s, rules, seat, card)


def score(s: State, rules: Rules, seat: int) -> int:
    """Points as they stand. The vow counts only once it is shown, at the end."""
    prior, rival = s.priors[seat], s.priors[1 - seat]
    total = prior.points + prior.piety
    total += sum(card.points + effect.final_points(prior, card) for card, effect in prior.effects())
    total += prior.goods[Good.BOOK] + (prior.goods[Good.ALE] + prior.goods[Good.COIN]) // 3
    if prior.piety > rival.piety:
        total += rules.piety_lead
    if s.finished:
        total += sum(vow_points(prior, vow) for vow in prior.vows)
    return total


def evaluate(s, rules, values):
    """The lead in points, with goods and monks counted while there is time to use them."""
    left = (rules.years - s.round) / rules.years
    worth = [
        score(s, rules, seat) + left * (prior.goods.total() + 8 * prior.monks + 2 * len(prior.cards))
        for seat, prior in enumerate(s.priors)
    ]
    lead = worth[0] - worth[1]
    values[0] = 0.5 + 0.5 * lead / (abs(lead) + 12)
    values[1] = 1 - values[0]


def play(s, rules, rng):
    set_up(s, rules, rng)
    for seat, prior in enumerate(s.priors):
        _, vow = yield Ask(seat, [("vow", vow) for vow in prior.vows], secret=True)
        prior.vows = [vow]

    for year in range(1, rules.years + 1):
        s.round = year
        yield from begin_year(s, rules)
        seat = s.first
        s.first = 1 - s.first
        while any(prior.idle for prior in s.priors):
            if s.priors[seat].idle:
                yield from place_monk(s, rules, seat)
            seat = 1 - seat
        if year % 2 == 0:
            for seat in turn_order(s):
                yield from feast(s, rules, seat)

    s.finished = True
    results = [(score(s, rules, seat), prior.piety) for seat, prior in enumerate(s.priors)]
    for seat, result in enumerate(results):
        if result == max(results):
            declare_winner(s, seat)


GAME = Game(
    name="abbey",
    summary="Two priors place monks, raise buildings and share a church",
    players=(2, 2),
    default_players=2,
    rules=Rules,
    state=State,
    play=play,
    counts_rounds=True,
    score=score,
    evaluate=evaluate,
    events=[HUNGER, PLAYED],
)
