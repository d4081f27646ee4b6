"""Vintage: three wine merchants fill their cellars at auction.

Each season a catalogue of lots is laid out. The merchants take turns to call a
lot, which is sold by open or by sealed bids. A cellar scores for its bottles,
for depth in a region, for flights of all four styles and for runs of years.

Each merchant has a secret patron, and has read one of the critic's four
face-down reviews. The reviews are turned up at the end.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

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


class Region(IntEnum):
    COAST = 0
    VALLEY = 1
    HILLS = 2
    ISLAND = 3


class Style(IntEnum):
    RED = 0
    WHITE = 1
    SPARKLING = 2
    SWEET = 3


class Sale(IntEnum):
    OPEN = 0
    SEALED = 1


class Perk(IntEnum):
    RENT = 0
    DISCOUNT = 1
    TIP = 2


YEARS = (1961, 1964, 1967, 1970, 1973)


class Lot(Row):
    name: str = column("The label on the bottle")
    region: Region = column("Where it was grown")
    style: Style = column("What kind of wine it is")
    year: int = column("Its vintage", 1961, 1973)
    points: int = column("Points that it is worth alone", 0, 12)
    reserve: int = column("The lowest bid", 1, 12)
    sale: Sale = column("How it is sold")
    perk: Perk | None = column("What it does for its owner", blank=None)


class Rules(BaseRules):
    lots: tuple[Lot, ...] = sheet("vintage.csv", "The lots", most=48)
    seasons: int = rule(3, "Seasons in a game", 1, 4)
    catalogue: int = rule(7, "Lots sold in a season", 3, 9)
    purse: int = rule(24, "Coins at the start", 5, 60)
    income: int = rule(12, "Coins paid between seasons", 0, 30)
    rent: int = rule(3, "More coins between seasons for each lot with rent", 0, 9)
    raises: tuple[int, ...] = rule((1, 2, 4), "Steps by which a bid may rise", 1, 9, most=4)
    depth: tuple[int, ...] = rule((0, 0, 2, 5, 9, 14, 20), "Points for 0, 1, 2... of a region", 0, 40, most=10)
    flight: int = rule(6, "Points for each set of all four styles", 0, 20)
    run: tuple[int, ...] = rule((0, 0, 0, 2, 5, 9), "Points for a run of 0, 1, 2... years", 0, 30, most=6)
    patron: int = rule(2, "Points for each wish of the patron that a bottle meets", 0, 6)
    reviews: tuple[int, ...] = rule((-1, 0, 1, 3), "Points a bottle from each review", -5, 5, most=4)
    coins_per_point: int = rule(3, "Coins left over that make a point", 1, 10)

    def check(self):
        if self.seasons * self.catalogue > len(self.lots):
            raise ValueError("there are too few lots for so many seasons")
        if len(self.reviews) != len(Region):
            raise ValueError("each region needs one review")
        for lot in self.lots:
            if lot.year not in YEARS:
                raise lot.error("year", f"must be one of {YEARS}")


class Patron(NamedTuple):
    region: Region
    style: Style


@dataclass
class Merchant:
    coins: int
    patron: Private[Patron]
    read: Private[dict[Region, int]] = field(default_factory=dict)
    envelope: Private[int] = 0
    cellar: list[Lot] = field(default_factory=list)

    def perks(self, perk):
        return sum(lot.perk == perk for lot in self.cellar)


@dataclass
class Auction:
    lot: Lot
    bidders: list[int]
    price: int = 0
    leader: int | None = None


class State(BaseState):
    deck: Hidden[list[Lot]]
    reviews: Hidden[dict[Region, int]]
    catalogue: list[Lot]
    merchants: list[Merchant]
    auction: Auction | None
    caller: int
    gone: list[Lot]


PAID = Event("paid", "Coins paid at auction", by_seat=True)
UNSOLD = Event("unsold", "Lots that found no buyer")


def longest_run(cellar):
    """The most vintages in a row that a cellar holds."""
    held = {lot.year for lot in cellar}
    best = length = 0
    for year in YEARS:
        length = length + 1 if year in held else 0
        best = max(best, length)
    return best


def from_table(table, count):
    return table[min(count, len(table) - 1)]


def open_points(cellar, rules):
    """The points of a cellar that everyone can count."""
    regions = Counter(lot.region for lot in cellar)
    styles = Counter(lot.style for lot in cellar)
    return (
        sum(lot.points for lot in cellar)
        + sum(from_table(rules.depth, count) for count in regions.values())
        + rules.flight * min(styles[style] for style in Style)
        + from_table(rules.run, longest_run(cellar))
    )


def patron_points(lot, patron, rules):
    return rules.patron * ((lot.region == patron.region) + (lot.style == patron.style))


def score(s, rules, seat):
    merchant = s.merchants[seat]
    secret = sum(patron_points(lot, merchant.patron, rules) + s.reviews[lot.region] for lot in merchant.cellar)
    return open_points(merchant.cellar, rules) + secret + merchant.coins // rules.coins_per_point


def evaluate(s, rules, values):
    """Each merchant's chances, as if the hammer fell now."""
    to_come = len(s.catalogue) + (rules.seasons - s.round) * rules.catalogue
    coin = 1.0 if to_come > 2 else 1 / rules.coins_per_point
    standing = []
    for seat, merchant in enumerate(s.merchants):
        cellar, coins = list(merchant.cellar), merchant.coins
        if s.auction and s.auction.leader == seat:
            cellar.append(s.auction.lot)
            coins -= s.auction.price
        secret = sum(patron_points(lot, merchant.patron, rules) + s.reviews[lot.region] for lot in cellar)
        standing.append(open_points(cellar, rules) + secret + coin * coins)
    weights = [math.exp(points / 10) for points in standing]
    for seat, weight in enumerate(weights):
        values[seat] = weight / sum(weights)


def resale(lot):
    """What a restaurant pays for a bottle."""
    return lot.reserve + lot.points + 2


def seats_from(first, rules):
    return [(first + step) % rules.players for step in range(rules.players)]


def deal(s, rules, rng):
    s.deck = list(rules.lots)
    rng.shuffle(s.deck)
    verdicts = list(rules.reviews)
    rng.shuffle(verdicts)
    s.reviews = dict(zip(Region, verdicts))
    regions = rng.sample(list(Region), rules.players)
    styles = rng.sample(list(Style), rules.players)
    s.merchants = [Merchant(rules.purse, Patron(*wish)) for wish in zip(regions, styles)]


def read_review(s, seat):
    """Look at a review that this merchant has not yet seen."""
    merchant = s.merchants[seat]
    unread = [region for region in Region if region not in merchant.read]
    if unread:
        _, region = yield Ask(seat, [("read", region) for region in unread])
        merchant.read[region] = s.reviews[region]


def open_auction(s, rules):
    """Bid in turn until one bidder is left. Whoever passes is out."""
    auction = s.auction
    while auction.bidders and auction.bidders != [auction.leader]:
        seat = auction.bidders[0]
        floor = max(auction.price, auction.lot.reserve - 1)
        bids = sorted({floor + step for step in rules.raises})
        options = [("bid", bid) for bid in bids if bid <= s.merchants[seat].coins]
        choice = yield Ask(seat, ["pass", *options])
        auction.bidders.pop(0)
        match choice:
            case ("bid", amount):
                auction.price, auction.leader = amount, seat
                auction.bidders.append(seat)


def sealed_auction(s, rules):
    """The highest envelope wins and is paid. Ties go to the nearest to the caller."""
    auction = s.auction
    for seat in auction.bidders:
        merchant = s.merchants[seat]
        amounts = [0, *range(auction.lot.reserve, merchant.coins + 1)]
        _, merchant.envelope = yield Ask(seat, [("seal", amount) for amount in amounts], secret=True)
    best = max(auction.bidders, key=lambda seat: s.merchants[seat].envelope)
    if price := s.merchants[best].envelope:
        auction.price, auction.leader = price, best
    for merchant in s.merchants:
        merchant.envelope = 0


AUCTIONS = {Sale.OPEN: open_auction, Sale.SEALED: sealed_auction}


def sell_lot(s, rules):
    _, lot = yield Ask(s.caller, [("call", lot) for lot in s.catalogue])
    s.catalogue.remove(lot)
    s.auction = Auction(lot, seats_from(s.caller, rules))
    yield from AUCTIONS[lot.sale](s, rules)
    seat, price = s.auction.leader, s.auction.price
    s.auction = None
    s.caller = (s.caller + 1) % rules.players
    if seat is None:
        s.gone.append(lot)
        UNSOLD.count()
        return
    buyer = s.merchants[seat]
    cost = max(1, price - buyer.perks(Perk.DISCOUNT))
    buyer.coins -= cost
    buyer.cellar.append(lot)
    PAID.count(seat=seat, times=cost)
    if lot.perk is Perk.TIP:
        yield from read_review(s, seat)


def between_seasons(s, rules):
    """Take income. Then each merchant may sell one bottle to a restaurant."""
    for seat in seats_from(s.caller, rules):
        merchant = s.merchants[seat]
        merchant.coins += rules.income + rules.rent * merchant.perks(Perk.RENT)
        choice = yield Ask(seat, ["keep"] + [("sell", lot) for lot in merchant.cellar])
        if choice != "keep":
            lot = choice[1]
            merchant.cellar.remove(lot)
            merchant.coins += resale(lot)
            s.gone.append(lot)


def play(s, rules, rng):
    deal(s, rules, rng)
    for seat in range(rules.players):
        yield from read_review(s, seat)
    for season in range(1, rules.seasons + 1):
        s.round = season
        s.catalogue = [s.deck.pop() for _ in range(rules.catalogue)]
        if season > 1:
            yield from between_seasons(s, rules)
        while s.catalogue:
            yield from sell_lot(s, rules)
    results = [(score(s, rules, seat), merchant.coins) for seat, merchant in enumerate(s.merchants)]
    for seat, result in enumerate(results):
        if result == max(results):
            declare_winner(s, seat)


GAME = Game(
    name="vintage",
    summary="Three wine merchants fill their cellars at auction",
    players=(3, 3),
    default_players=3,
    rules=Rules,
    state=State,
    play=play,
    counts_rounds=True,
    score=score,
    evaluate=evaluate,
    events=[PAID, UNSOLD],
)
