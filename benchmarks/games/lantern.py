"""Lantern Night: three stallholders bid for lanterns and helpers over six nights.

Each night four lots are laid out. Three go by sealed bid and the last by open outcry.
Lanterns score in sets of shapes and in majorities of colour. Everyone has a secret wish.
"""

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
    Trait,
    column,
    declare_winner,
    rule,
    sheet,
)


class Colour(IntEnum):
    RED = auto()
    BLUE = auto()
    GREEN = auto()
    GOLD = auto()


class Shape(IntEnum):
    GLOBE = auto()
    FISH = auto()
    CRANE = auto()


class Power(IntEnum):
    REBATE = auto()  # coins back on each later lot that you win
    TOLL = auto()  # coins whenever a rival wins a lot of this colour
    DYE = auto()  # choose this card's colour
    WINS_TIES = auto()
    PEEK = auto()  # look at a rival's wish
    SALVAGE = auto()  # take a lot that is not in the sale, from the top two of the deck
    PURSE = auto()  # coins at once
    STEAL = auto()  # coins from a rival
    CONSOLATION = auto()  # coins for each sealed bid that loses
    PER_COLOUR = auto()
    PER_COINS = auto()
    PER_SET = auto()
    PER_HELPER = auto()


class Wish(Enum):
    RAINBOW = "rainbow"
    AQUARIUM = "aquarium"
    AVIARY = "aviary"
    ORRERY = "orrery"
    MISER = "miser"
    PATRON = "patron"


class Lot(Row):
    name: str = column("What the lot is called")
    colour: Colour = column("Its colour, for majorities")
    shape: Shape | None = column("Its shape; helpers have none", blank=None)
    reserve: int = column("The lowest bid allowed", 0, 12)
    points: int = column("Points at the end", 0, 20)
    income: int = column("Coins each dawn", 0, 9)
    power: Power | None = column("What it does", blank=None)
    amount: int = column("The size of the power", 0, 9, blank=0)


class Rules(BaseRules):
    lots: tuple[Lot, ...] = sheet("lantern.csv", "The lots", most=48)
    nights: int = rule(6, "Nights of the festival", 1, 8)
    per_night: int = rule(4, "Lots sold each night", 2, 5)
    purse: int = rule(14, "Coins at the start", 0, 40)
    wage: int = rule(5, "Coins each dawn", 0, 12)
    set_points: int = rule(4, "Points for a globe, a fish and a crane", 0, 12)
    majority: tuple[int, ...] = rule((4, 1), "Points for the most and next most of a colour", 0, 12, most=3)
    coins_per_point: int = rule(4, "Coins left over that make a point", 1, 10)
    heirlooms: int = rule(0, "Lots dealt free to each player at the start", 0, 2)

    def check(self):
        if self.nights * self.per_night + self.heirlooms * self.players + 2 > len(self.lots):
            raise ValueError("there are too few lots for so many nights")


@dataclass
class Player:
    coins: int
    offered: Private[list[Wish]] = field(default_factory=list)
    wish: Private[Wish | None] = None
    bid: Private[int | None] = None
    glimpsed: Private[dict[int, Wish]] = field(default_factory=dict)
    stall: list[Lot] = field(default_factory=list)
    colours: Counter = field(default_factory=Counter)

    def power(self, power):
        return sum(lot.amount for lot in self.stall if lot.power is power)

    def has(self, power):
        return any(lot.power is power for lot in self.stall)

    @property
    def shapes(self):
        return Counter(lot.shape for lot in self.stall if lot.shape)

    @property
    def helpers(self):
        return [lot for lot in self.stall if lot.shape is None]

    @property
    def sets(self):
        shapes = self.shapes
        return min(shapes[shape] for shape in Shape)

    @property
    def income(self):
        return sum(lot.income for lot in self.stall)


class State(BaseState):
    deck: Hidden[list[Lot]]
    wishes: Hidden[list[Wish]]
    market: list[Lot]
    unsold: list[Lot]
    seats: list[Player]
    on_block: Lot | None
    gavel: int
    high_bid: int
    high_bidder: int | None
    bidding: set[int]


WISH = Trait("wish", Wish)
SOLD = Event("sold", "Lots sold", labels=lambda rules: [lot.name for lot in rules.lots])
SPENT = Event("spent", "Coins paid", labels=lambda rules: [lot.name for lot in rules.lots])

WISH_POINTS = {
    Wish.RAINBOW: lambda p: 3 * min(p.colours[c] for c in Colour) + (2 if len(+p.colours) >= 3 else 0),
    Wish.AQUARIUM: lambda p: 2 * p.shapes[Shape.FISH],
    Wish.AVIARY: lambda p: 2 * p.shapes[Shape.CRANE],
    Wish.ORRERY: lambda p: 2 * p.shapes[Shape.GLOBE],
    Wish.MISER: lambda p: min(5, 1 + p.coins),
    Wish.PATRON: lambda p: len(p.helpers),
}


def clockwise(first, rules):
    return [(first + step) % rules.players for step in range(rules.players)]


def rivals(seat, rules):
    return clockwise(seat, rules)[1:]


def majority_points(s, rules, seat):
    total = 0
    for colour in Colour:
        counts = [p.colours[colour] for p in s.seats]
        mine = counts[seat]
        if not mine:
            continue
        ahead = sum(count > mine for count in counts)
        tied = counts.count(mine)
        total += sum(rules.majority[ahead : ahead + tied]) // tied
    return total


def bonus(player, lot):
    match lot.power:
        case Power.PER_COLOUR:
            return lot.amount * player.colours[lot.colour]
        case Power.PER_COINS:
            return lot.amount * min(5, player.coins // 3)
        case Power.PER_SET:
            return lot.amount * player.sets
        case Power.PER_HELPER:
            return lot.amount * len(player.helpers)
        case _:
            return 0


def breakdown(s, rules, seat):
    player = s.seats[seat]
    return {
        "lots": sum(lot.points + bonus(player, lot) for lot in player.stall),
        "sets": rules.set_points * player.sets,
        "colours": majority_points(s, rules, seat),
        "wish": WISH_POINTS[player.wish](player) if player.wish else 0,
        "coins": player.coins // rules.coins_per_point,
    }


def score(s, rules, seat):
    return sum(breakdown(s, rules, seat).values())


def sealed_auction(s, rules, lot):
    order = clockwise(s.gavel, rules)
    for seat in order:
        player = s.seats[seat]
        options = ["pass"] + [("bid", n) for n in range(lot.reserve, player.coins + 1)]
        choice = yield Ask(seat, options, secret=True)
        player.bid = None if choice == "pass" else choice[1]
    bids = {seat: s.seats[seat].bid for seat in order if s.seats[seat].bid is not None}
    for player in s.seats:
        player.bid = None
    if not bids:
        return None, 0
    winner = max(bids, key=lambda seat: (bids[seat], s.seats[seat].has(Power.WINS_TIES)))
    for seat in bids.keys() - {winner}:
        s.seats[seat].coins += s.seats[seat].power(Power.CONSOLATION)
    return winner, bids[winner]


def open_auction(s, rules, lot):
    s.bidding = set(range(rules.players))
    seat = s.gavel
    while s.bidding - {s.high_bidder}:
        if seat in s.bidding and seat != s.high_bidder:
            least = lot.reserve if s.high_bidder is None else s.high_bid + 1
            raises = [("raise", n) for n in range(least, least + 3) if n <= s.seats[seat].coins]
            match (yield Ask(seat, ["drop", *raises])):
                case "drop":
                    s.bidding.discard(seat)
                case ("raise", n):
                    s.high_bid, s.high_bidder = n, seat
        seat = (seat + 1) % rules.players
    result = s.high_bidder, s.high_bid
    s.high_bid, s.high_bidder = 0, None
    s.bidding.clear()
    return result


def gain(s, rules, seat, lot):
    player = s.seats[seat]
    player.stall.append(lot)
    colour = lot.colour
    if lot.power is Power.DYE:
        _, colour = yield Ask(seat, [("dye", c) for c in Colour])
    player.colours[colour] += 1
    if lot.power is Power.PURSE:
        player.coins += lot.amount
    elif lot.power is Power.STEAL:
        _, victim = yield Ask(seat, [("rob", r) for r in rivals(seat, rules)])
        taken = min(lot.amount, s.seats[victim].coins)
        s.seats[victim].coins -= taken
        player.coins += taken
    elif lot.power is Power.PEEK:
        _, rival = yield Ask(seat, [("peek", r) for r in rivals(seat, rules)])
        player.glimpsed[rival] = s.seats[rival].wish
    elif lot.power is Power.SALVAGE:
        found = [s.deck.pop(), s.deck.pop()]
        s.unsold += found
        cheap = [each for each in s.unsold if each.reserve <= 2]
        if cheap:
            _, pick = yield Ask(seat, [("salvage", each) for each in cheap])
            s.unsold.remove(pick)
            yield from gain(s, rules, seat, pick)


def sell(s, rules, lot, auction):
    s.on_block = lot
    winner, price = yield from auction(s, rules, lot)
    s.on_block = None
    if winner is None:
        s.unsold.append(lot)
        return
    buyer = s.seats[winner]
    buyer.coins -= max(0, price - buyer.power(Power.REBATE))
    SOLD.count(lot.name)
    SPENT.count(lot.name, times=price)
    for rival in rivals(winner, rules):
        for held in s.seats[rival].stall:
            if held.power is Power.TOLL and held.colour == lot.colour:
                s.seats[rival].coins += held.amount
    s.gavel = (winner + 1) % rules.players
    yield from gain(s, rules, winner, lot)


def play(s, rules, rng):
    s.deck = list(rules.lots)
    s.wishes = list(Wish)
    rng.shuffle(s.deck)
    rng.shuffle(s.wishes)
    s.seats = [Player(rules.purse, [s.wishes.pop(), s.wishes.pop()]) for _ in range(rules.players)]
    for seat, player in enumerate(s.seats):
        _, player.wish = yield Ask(seat, [("wish", wish) for wish in player.offered], secret=True)
        WISH.give(seat, player.wish)
    for seat in range(rules.players):
        for _ in range(rules.heirlooms):
            yield from gain(s, rules, seat, s.deck.pop())

    for night in range(1, rules.nights + 1):
        s.round = night
        s.market = [s.deck.pop() for _ in range(rules.per_night)]
        while s.market:
            lot = s.market.pop(0)
            yield from sell(s, rules, lot, sealed_auction if s.market else open_auction)
        if night < rules.nights:
            for player in s.seats:
                player.coins += rules.wage + player.income

    standing = {seat: (score(s, rules, seat), p.coins) for seat, p in enumerate(s.seats)}
    best = max(standing.values())
    for seat, result in standing.items():
        if result == best:
            declare_winner(s, seat)


GAME = Game(
    name="lantern",
    summary="Bid for lanterns over six nights",
    players=(3, 3),
    rules=Rules,
    state=State,
    play=play,
    score=score,
    traits=[WISH],
    events=[SOLD, SPENT],
)
