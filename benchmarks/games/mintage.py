"""Mintage: two mint masters send workers for metal and coal, and strike coins to order.

Each round the players take turns to put a worker on a free space. Contracts are held
in secret until they are struck. Buildings and helpers are bought from an open row, and
work for the rest of the game. After the last round, the most renown wins.
"""

from collections import Counter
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

GOODS = ("copper", "coal", "silver", "gold")
VALUE = {"copper": 1, "coal": 1, "silver": 2, "gold": 3}

# What a worker brings home from each gathering space.
YIELDS = {
    "pit": {"copper": 3},
    "forest": {"coal": 3},
    "vein": {"silver": 2},
    "river": {"gold": 1},
    "scrapyard": {"copper": 1, "coal": 1},
}
# How many workers each space holds in a round.
ROOM = {
    "pit": 1,
    "forest": 1,
    "vein": 1,
    "river": 1,
    "scrapyard": 99,
    "chancery": 1,
    "exchange": 1,
    "yard": 2,
    "press": 2,
    "court": 1,
}


class Kind(IntEnum):
    contract = 0
    building = 1
    helper = 2


class Effect(IntEnum):
    none = 0
    income = 1  # goods at the start of each round
    bonus = 2  # more of a good whenever it is gathered
    discount = 3  # contracts need less of a good
    premium = 4  # renown for each contract struck from now on
    storage = 5  # more goods kept between rounds
    worker = 6  # more workers, from the next round
    draw = 7  # more contracts seen at the chancery
    trade = 8  # more trades at the exchange
    intrude = 9  # once a round, use a space that is full
    per_building = 10  # renown at the end
    per_contract = 11
    per_helper = 12


class Card(Row):
    name: str = column("What the card is called")
    kind: Kind = column("Contract, building or helper")
    copies: int = column("Copies in its deck", 0, 6, blank=1)
    copper: int = column("Copper to pay", 0, 9, blank=0)
    coal: int = column("Coal to pay", 0, 9, blank=0)
    silver: int = column("Silver to pay", 0, 9, blank=0)
    gold: int = column("Gold to pay", 0, 9, blank=0)
    points: int = column("Renown", 0, 40, blank=0)
    effect: Effect = column("Its lasting effect", blank=Effect.none)
    good: str = column("The good that the effect concerns", blank="")
    amount: int = column("The size of the effect", 0, 9, blank=0)
    patron: str = column("Who orders the contract", blank="")

    @property
    def price(self):
        return +Counter(copper=self.copper, coal=self.coal, silver=self.silver, gold=self.gold)


class Rules(BaseRules):
    rounds: int = rule(7, "Rounds in a game", 1, 12)
    workers: int = rule(4, "Workers that each player starts with", 1, 6)
    first_hand: int = rule(3, "Contracts dealt at the start", 0, 5)
    hand_limit: int = rule(5, "Contracts kept between rounds", 1, 9)
    row_size: int = rule(5, "Buildings and helpers on offer", 1, 8)
    storage: int = rule(8, "Goods kept between rounds", 0, 30)
    patron_prize: int = rule(3, "Renown for the most contracts of a patron", 0, 10)
    second_copper: int = rule(1, "Extra copper for the second player", 0, 5)
    cards: tuple[Card, ...] = sheet("mintage.csv", "Contracts, buildings and helpers", most=60)

    def card(self, name):
        return next(card for card in self.cards if card.name == name)


@dataclass
class Player:
    hand: Private[list[Card]] = field(default_factory=list)
    offered: Private[list[Card]] = field(default_factory=list)
    goods: Counter = field(default_factory=Counter)
    buildings: Counter = field(default_factory=Counter)  # name -> how many
    helpers: set[str] = field(default_factory=set)
    struck: list[Card] = field(default_factory=list)
    renown: int = 0
    idle: int = 0
    intruded: bool = False

    def estate(self, rules):
        for name in self.buildings.elements():
            yield rules.card(name)
        for name in sorted(self.helpers):
            yield rules.card(name)

    def power(self, rules, effect, good=""):
        return sum(c.amount for c in self.estate(rules) if c.effect == effect and c.good == good)

    def price_of(self, rules, card):
        if card.kind != Kind.contract:
            return card.price
        rebate = Counter()
        for owned in self.estate(rules):
            if owned.effect == Effect.discount:
                rebate[owned.good] += owned.amount
        return card.price - rebate

    def can_pay(self, rules, card):
        return self.price_of(rules, card) <= self.goods

    def pay(self, rules, card):
        self.goods -= self.price_of(rules, card)

    def favour(self):
        return Counter(card.patron for card in self.struck)


class State(BaseState):
    contracts: Hidden[list[Card]]
    plans: Hidden[list[Card]]
    row: Public[list[Card]]
    seats: list[Player]
    board: dict[str, list[int]]  # space -> the seats whose workers stand there
    first: int
    trades_left: int


STRUCK = Event("struck", "Contracts struck", by_seat=True)
SPOILED = Event("spoiled", "Goods lost for want of storage")


def deck_of(rules, *kinds):
    return [card for card in rules.cards if card.kind in kinds for _ in range(card.copies)]


def distinct(cards):
    return sorted(set(cards), key=lambda card: card.name)


def draw(pile, count):
    return [pile.pop() for _ in range(min(count, len(pile)))]


def set_up(s, rules, rng):
    s.contracts = deck_of(rules, Kind.contract)
    s.plans = deck_of(rules, Kind.building, Kind.helper)
    rng.shuffle(s.contracts)
    rng.shuffle(s.plans)
    s.seats = [Player() for _ in range(rules.players)]
    for player in s.seats:
        player.hand = draw(s.contracts, rules.first_hand)
        player.goods.update(copper=2, coal=1)
    s.seats[1].goods["copper"] += rules.second_copper


def play(s, rules, rng):
    set_up(s, rules, rng)
    for number in range(1, rules.rounds + 1):
        s.round = number
        dawn(s, rules)
        seat = s.first
        while any(player.idle for player in s.seats):
            if s.seats[seat].idle:
                yield from place_worker(s, rules, seat)
            seat = 1 - seat
        if number < rules.rounds:
            for seat in range(rules.players):
                yield from dusk(s, rules, seat)
    totals = [score(s, rules, seat) for seat in range(rules.players)]
    for seat, total in enumerate(totals):
        if total == max(totals):
            declare_winner(s, seat)


def dawn(s, rules):
    s.board = {space: [] for space in ROOM}
    if len(s.row) == rules.row_size:
        s.plans.insert(0, s.row.pop(0))  # the oldest offer goes under the pile
    s.row += draw(s.plans, rules.row_size - len(s.row))
    for player in s.seats:
        player.idle = rules.workers + player.power(rules, Effect.worker)
        player.intruded = False
        for card in player.estate(rules):
            if card.effect == Effect.income:
                player.goods[card.good] += card.amount


def dusk(s, rules, seat):
    me = s.seats[seat]
    while me.goods.total() > rules.storage + me.power(rules, Effect.storage):
        _, good = yield Ask(seat, [("dump", good) for good in GOODS if me.goods[good] > 0])
        me.goods[good] -= 1
        SPOILED.count()
    while len(me.hand) > rules.hand_limit:
        _, card = yield Ask(seat, [("decline", card) for card in distinct(me.hand)])
        me.hand.remove(card)
        s.contracts.insert(0, card)


def strikable(rules, me):
    return [card for card in distinct(me.hand) if me.can_pay(rules, card)]


def buyable(s, rules, me):
    return [card for card in distinct(s.row) if card.name not in me.helpers and me.can_pay(rules, card)]


def trades(me):
    """Pairs of what is given and what is got: one step up in value, or any step down."""
    return [
        (give, get)
        for give in GOODS
        for get in GOODS
        if give != get and me.goods[give] > 0 and VALUE[get] <= VALUE[give] + 1
    ]


def is_full(s, space):
    return len(s.board[space]) >= ROOM[space]


def open_spaces(s, rules, me):
    may_intrude = me.power(rules, Effect.intrude) > 0 and not me.intruded
    useful = {
        "chancery": bool(s.contracts),
        "exchange": bool(trades(me)),
        "yard": bool(buyable(s, rules, me)),
        "press": bool(strikable(rules, me)),
    }
    return [space for space in ROOM if useful.get(space, True) and (may_intrude or not is_full(s, space))]


def place_worker(s, rules, seat):
    me = s.seats[seat]
    _, space = yield Ask(seat, [("place", space) for space in open_spaces(s, rules, me)])
    if is_full(s, space):
        me.intruded = True
    s.board[space].append(seat)
    me.idle -= 1
    if space in YIELDS:
        for good, count in YIELDS[space].items():
            me.goods[good] += count + me.power(rules, Effect.bonus, good)
    else:
        yield from OFFICES[space](s, rules, seat)


def chancery(s, rules, seat):
    """Look at three contracts, and keep two."""
    me = s.seats[seat]
    me.offered = draw(s.contracts, 3 + me.power(rules, Effect.draw))
    for _ in range(min(2, len(me.offered))):
        _, card = yield Ask(seat, [("keep", card) for card in distinct(me.offered)])
        me.offered.remove(card)
        me.hand.append(card)
    s.contracts[:0] = me.offered
    me.offered = []


def exchange(s, rules, seat):
    me = s.seats[seat]
    s.trades_left = 3 + me.power(rules, Effect.trade)
    while s.trades_left:
        match (yield Ask(seat, [("trade", give, get) for give, get in trades(me)] + [("done",)])):
            case ("trade", give, get):
                me.goods[give] -= 1
                me.goods[get] += 1
                s.trades_left -= 1
            case _:
                s.trades_left = 0


def yard(s, rules, seat):
    me = s.seats[seat]
    _, card = yield Ask(seat, [("buy", card) for card in buyable(s, rules, me)])
    me.pay(rules, card)
    s.row.remove(card)
    s.row += draw(s.plans, 1)
    if card.kind == Kind.building:
        me.buildings[card.name] += 1
    else:
        me.helpers.add(card.name)
    me.goods["coal"] += 1  # the offcuts


def press(s, rules, seat):
    """Strike one contract, and a second if the goods allow."""
    me = s.seats[seat]
    for attempt in range(2):
        options = [("strike", card) for card in strikable(rules, me)]
        if not options:
            return
        action = yield Ask(seat, options + ([("done",)] if attempt else []))
        if action == ("done",):
            return
        card = action[1]
        me.pay(rules, card)
        me.hand.remove(card)
        me.struck.append(card)
        me.renown += card.points + me.power(rules, Effect.premium)
        STRUCK.count(seat=seat)


def court(s, rules, seat):
    """Go first next round, and take a contract and one cheap good."""
    me = s.seats[seat]
    s.first = seat
    me.hand += draw(s.contracts, 1)
    _, good = yield Ask(seat, [("gift", good) for good in GOODS if VALUE[good] == 1])
    me.goods[good] += 1


OFFICES = {"chancery": chancery, "exchange": exchange, "yard": yard, "press": press, "court": court}


def score(s, rules, seat):
    me, rival = s.seats[seat], s.seats[1 - seat]
    total = me.renown + sum(card.points for card in me.estate(rules))
    total += me.power(rules, Effect.per_building) * me.buildings.total()
    total += me.power(rules, Effect.per_helper) * len(me.helpers)
    total += me.power(rules, Effect.per_contract) * len(me.struck)
    total += rules.patron_prize * len(me.favour() - rival.favour())
    return total + sum(VALUE[good] * count for good, count in me.goods.items()) // 4


GAME = Game(
    name="mintage",
    summary="Rival mint masters gather metal and strike coins to order",
    players=(2, 2),
    rules=Rules,
    state=State,
    play=play,
    score=score,
    events=[STRUCK, SPOILED],
)
