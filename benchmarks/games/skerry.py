"""Skerry: three islanders bid for what the sea washes up.

Each tide has four steps:

1. Strand. One lot for each player is laid out. All bid in secret. The highest pays the whole bid and picks first, the
   next pays half, and the lowest pays nothing and must take what is left.
2. Crate. The lowest bidder looks into a closed crate, and then opens an open auction for it.
3. Weather. A die decides which lots pay their income.
4. The lantern, which breaks ties, passes to the left.

Every third tide is a fair, where one piece of salvage may be sold. Points come from lots, from many pieces of one
good, from full sets of the four goods, from secret commissions and from coins. Purses are secret.
"""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, IntEnum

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
    Trait,
    column,
    declare_winner,
    rule,
    sheet,
)


class Good(IntEnum):
    timber = 0
    rope = 1
    brass = 2
    glass = 3


class Weather(IntEnum):
    calm = 0
    fog = 1
    gale = 2


class Effect(IntEnum):
    none = 0
    windfall = 1
    barter = 2
    levy = 3
    commission = 4
    scout = 5


class Patron(Enum):
    SHIPWRIGHT = "shipwright"
    CHANDLER = "chandler"
    FOUNDER = "founder"
    KEEPER = "keeper"
    FACTOR = "factor"
    CURATE = "curate"
    BANKER = "banker"
    PILOT = "pilot"


WEATHER_DIE = [Weather.calm] * 3 + [Weather.fog] * 2 + [Weather.gale]
WANTS = {
    Patron.SHIPWRIGHT: Good.timber,
    Patron.CHANDLER: Good.rope,
    Patron.FOUNDER: Good.brass,
    Patron.KEEPER: Good.glass,
}


class Lot(Row):
    name: str = column("What the lot is called")
    copies: int = column("Copies in the sea", 0, 12, blank=1)
    good: Good | None = column("The good that it counts as", blank=None)
    points: int = column("Points at the end", -9, 12, blank=0)
    income: int = column("Coins that it pays each tide", 0, 9, blank=0)
    weather: Weather | None = column("It pays only in this weather", blank=None)
    effect: Effect = column("What happens when it is won", blank=Effect.none)


class Rules(BaseRules):
    tides: int = rule(9, "Tides in a game", 3, 12)
    purse: int = rule(12, "Coins at the start", 0, 30)
    wage: int = rule(2, "Coins that everyone gets each tide", 0, 6)
    top_bid: int = rule(12, "The highest sealed bid", 1, 30)
    raises: tuple[int, ...] = rule((1, 3), "Steps by which a bid for the crate may rise", 1, 9, most=4)
    hoard: tuple[int, ...] = rule((0, 1, 3, 6, 10, 15), "Points for 0, 1, 2... pieces of a good", 0, 40, most=9)
    set_points: int = rule(5, "Points for each set of all four goods", 0, 15)
    coins_per_point: int = rule(3, "Coins that make a point at the end", 1, 10)
    fair_every: int = rule(3, "Tides between fairs", 1, 12)
    fair_price: int = rule(6, "Coins for a piece sold at the fair", 0, 15)
    levy: int = rule(2, "Coins that the Exciseman takes from each rival", 0, 6)
    lots: tuple[Lot, ...] = sheet("skerry.csv", "What the sea holds", most=40)

    def check(self) -> None:
        if sum(lot.copies for lot in self.lots) < self.tides * (self.players + 1):
            raise ValueError("the sea holds too few lots for so many tides")


@dataclass
class Islander:
    coins: Private[int] = 0
    sealed: Private[int | None] = None
    glimpse: Private[Lot | None] = None
    patrons: Private[list[Patron]] = field(default_factory=list)
    offers: Private[list[Patron]] = field(default_factory=list)
    yard: Public[list[Lot]] = field(default_factory=list)

    @property
    def goods(self) -> Counter:
        return Counter(lot.good for lot in self.yard if lot.good is not None)

    def income(self, weather: Weather) -> int:
        return sum(lot.income for lot in self.yard if lot.weather in (None, weather))

    def has(self, effect: Effect) -> bool:
        return any(lot.effect is effect for lot in self.yard)

    def pay(self, coins: int) -> int:
        """Pay as much of the sum as the purse holds, and return what was paid."""
        paid = min(coins, self.coins)
        self.coins -= paid
        return paid


@dataclass
class Auction:
    bidders: set[int]
    price: int = 0
    leader: int | None = None


class State(BaseState):
    sea: Hidden[list[Lot]]
    letters: Hidden[list[Patron]]
    crate: Hidden[Lot | None]
    strand: Public[list[Lot]]
    seats: list[Islander]
    bids: dict[int, int]
    auction: Auction | None
    weather: Weather | None
    lantern: int


PATRON = Trait("patron", Patron)
CRATES = Event("crates", "Crates won", by_seat=True)
UNSOLD = Event("unsold", "Crates that nobody bid for")


# Scoring


def commission_points(patron: Patron, yard: list[Lot], coins: int) -> int:
    match patron:
        case Patron.FACTOR:
            return 2 * sum(lot.income > 0 for lot in yard)
        case Patron.CURATE:
            return 3 * sum(lot.effect is not Effect.none or lot.points < 0 for lot in yard) // 2
        case Patron.BANKER:
            return min(coins // 4, 8)
        case Patron.PILOT:
            return 3 * len({lot.good for lot in yard} - {None}) // 2
        case _:
            return 2 * sum(lot.good == WANTS[patron] for lot in yard)


def yard_points(rules: Rules, yard: list[Lot]) -> int:
    goods = Counter(lot.good for lot in yard if lot.good is not None)
    hoards = sum(rules.hoard[min(count, len(rules.hoard) - 1)] for count in goods.values())
    sets = min(goods[good] for good in Good)
    return sum(lot.points for lot in yard) + hoards + sets * rules.set_points


def score(s: State, rules: Rules, seat: int) -> int:
    me = s.seats[seat]
    commissions = sum(commission_points(patron, me.yard, me.coins) for patron in me.patrons)
    return yard_points(rules, me.yard) + commissions + me.coins // rules.coins_per_point


# What a lot does when it is won


def windfall(s, rules, seat, rng):
    s.seats[seat].coins += rng.roll(6) + rng.roll(6)
    yield from ()


def levy(s, rules, seat, rng):
    me = s.seats[seat]
    me.coins += sum(rival.pay(rules.levy) for rival in s.seats if rival is not me)
    yield from ()


def barter(s, rules, seat, rng):
    """Swap a piece of salvage for a rival's piece that is worth no more points."""
    me = s.seats[seat]
    swaps = [
        ("swap", mine, rival, theirs)
        for mine in salvage(me)
        for rival in clockwise(seat, rules)[1:]
        for theirs in salvage(s.seats[rival])
        if theirs.good != mine.good and theirs.points <= mine.points
    ]
    match (yield Ask(seat, [("decline",), *swaps])):
        case ("swap", mine, rival, theirs):
            other = s.seats[rival]
            me.yard.remove(mine)
            other.yard.remove(theirs)
            me.yard.append(theirs)
            other.yard.append(mine)


def commission(s, rules, seat, rng):
    """Draw two letters, keep one, and put the other under the pile."""
    me = s.seats[seat]
    me.offers, s.letters = s.letters[:2], s.letters[2:]
    if not me.offers:
        return
    _, patron = yield Ask(seat, [("serve", patron) for patron in me.offers], secret=True)
    me.offers.remove(patron)
    me.patrons.append(patron)
    s.letters.extend(me.offers)
    me.offers.clear()


EFFECTS = {
    Effect.windfall: windfall,
    Effect.levy: levy,
    Effect.barter: barter,
    Effect.commission: commission,
}


# A tide


def clockwise(first: int, rules: Rules) -> list[int]:
    return [(first + step) % rules.players for step in range(rules.players)]


def salvage(islander: Islander) -> list[Lot]:
    """The different pieces that can be sold or swapped."""
    return list(dict.fromkeys(lot for lot in islander.yard if lot.good is not None))


def win(s, rules, seat, lot, rng):
    s.seats[seat].yard.append(lot)
    if effect := EFFECTS.get(lot.effect):
        yield from effect(s, rules, seat, rng)


def share_strand(s, rules, rng):
    """Hold the sealed auction, and return the seat that bid least."""
    s.strand = [s.sea.pop() for _ in s.seats]
    s.bids = {}
    order = clockwise(s.lantern, rules)
    for seat in order:
        me = s.seats[seat]
        options = [("bid", coins) for coins in range(min(me.coins, rules.top_bid) + 1)]
        _, me.sealed = yield Ask(seat, options, secret=True)

    for seat, islander in enumerate(s.seats):
        s.bids[seat], islander.sealed = islander.sealed, None
    order.sort(key=s.bids.get, reverse=True)
    first, second, last = order
    s.seats[first].pay(s.bids[first])
    s.seats[second].pay((s.bids[second] + 1) // 2)

    for seat in order:
        _, lot = yield Ask(seat, [("take", lot) for lot in dict.fromkeys(s.strand)])
        s.strand.remove(lot)
        yield from win(s, rules, seat, lot, rng)
    return last


def sell_crate(s, rules, opener, rng):
    """Hold the open auction. The opener has seen the crate, and so has anyone with a Spyglass."""
    s.crate = s.sea.pop()
    for seat, islander in enumerate(s.seats):
        if seat == opener or islander.has(Effect.scout):
            islander.glimpse = s.crate

    s.auction = auction = Auction(bidders=set(range(rules.players)))
    seat = opener
    while auction.bidders - {auction.leader}:
        if seat in auction.bidders:
            prices = sorted({auction.price + step for step in rules.raises})
            offers = [("raise", price) for price in prices if price <= s.seats[seat].coins]
            match (yield Ask(seat, [("pass",), *offers])):
                case ("raise", price):
                    auction.price, auction.leader = price, seat
                case _:
                    auction.bidders.discard(seat)
        seat = (seat + 1) % rules.players

    lot, s.crate, s.auction = s.crate, None, None
    for islander in s.seats:
        islander.glimpse = None
    if auction.leader is None:
        UNSOLD.count()
        return
    CRATES.count(seat=auction.leader)
    s.seats[auction.leader].pay(auction.price)
    yield from win(s, rules, auction.leader, lot, rng)


def pay_income(s, rules, rng):
    s.weather = rng.choice(WEATHER_DIE)
    for islander in s.seats:
        islander.coins += rules.wage + islander.income(s.weather)


def hold_fair(s, rules):
    for seat in clockwise(s.lantern, rules):
        me = s.seats[seat]
        kind, *sold = yield Ask(seat, [("keep",)] + [("sell", lot) for lot in salvage(me)])
        if kind == "sell":
            me.yard.remove(sold[0])
            me.coins += rules.fair_price


def play(s, rules, rng):
    s.sea = [lot for lot in rules.lots for _ in range(lot.copies)]
    s.letters = list(Patron)
    rng.shuffle(s.sea)
    rng.shuffle(s.letters)
    s.seats = [Islander(coins=rules.purse) for _ in range(rules.players)]
    for seat, islander in enumerate(s.seats):
        yield from commission(s, rules, seat, rng)
        PATRON.give(seat, islander.patrons[0])

    for tide in range(1, rules.tides + 1):
        s.round = tide
        lowest = yield from share_strand(s, rules, rng)
        yield from sell_crate(s, rules, lowest, rng)
        pay_income(s, rules, rng)
        if tide % rules.fair_every == 0:
            yield from hold_fair(s, rules)
        s.lantern = (s.lantern + 1) % rules.players

    standings = {seat: (score(s, rules, seat), me.coins) for seat, me in enumerate(s.seats)}
    best = max(standings.values())
    for seat, standing in standings.items():
        if standing == best:
            declare_winner(s, seat)


GAME = Game(
    name="skerry",
    summary="Three islanders bid for what the sea washes up",
    players=(3, 3),
    rules=Rules,
    state=State,
    play=play,
    score=score,
    traits=[PATRON],
    events=[CRATES, UNSOLD],
)
