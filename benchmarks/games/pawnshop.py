"""Pawnshop: three dealers bid for unredeemed pledges, and collect them by kind and by age.

Each day four lots are laid out. The dealer whose turn it is picks one, and bids go round until all but
one have dropped out. The day's last lot goes by sealed bids. Each dealer has a secret client.
"""

from collections import namedtuple
from dataclasses import dataclass, field

from sim import Ask, BaseRules, BaseState, Game, Hidden, Private, Public, declare_winner, rule

KINDS = ["clock", "jewel", "music", "tool", "book", "curio"]
CLOCK, JEWEL, MUSIC, TOOL, BOOK, CURIO = range(6)
NEW, OLD, ANCIENT = range(3)

Lot = namedtuple("Lot", "name kind age points rent")

LOTS = [
    Lot("Tin Alarm", CLOCK, NEW, 1, 0),
    Lot("Station Clock", CLOCK, NEW, 2, 1),
    Lot("Cuckoo Clock", CLOCK, OLD, 3, 0),
    Lot("Pocket Watch", CLOCK, OLD, 4, 0),
    Lot("Ship's Timer", CLOCK, OLD, 2, 1),
    Lot("Sundial", CLOCK, ANCIENT, 3, 0),
    Lot("Water Clock", CLOCK, ANCIENT, 6, 0),
    Lot("Paste Tiara", JEWEL, NEW, 0, 2),
    Lot("Cufflinks", JEWEL, NEW, 3, 0),
    Lot("Wedding Band", JEWEL, NEW, 4, 0),
    Lot("Jet Brooch", JEWEL, OLD, 4, 0),
    Lot("Pearl Rope", JEWEL, OLD, 6, 0),
    Lot("Amber Bead", JEWEL, ANCIENT, 3, 0),
    Lot("Gold Torc", JEWEL, ANCIENT, 8, 0),
    Lot("Mouth Organ", MUSIC, NEW, 1, 0),
    Lot("Dented Tuba", MUSIC, NEW, 1, 1),
    Lot("Squeezebox", MUSIC, OLD, 2, 1),
    Lot("Street Organ", MUSIC, OLD, 1, 2),
    Lot("Fine Fiddle", MUSIC, OLD, 7, 0),
    Lot("Bone Flute", MUSIC, ANCIENT, 2, 0),
    Lot("Lap Harp", MUSIC, ANCIENT, 5, 0),
    Lot("Ladder", TOOL, NEW, 0, 1),
    Lot("Sewing Machine", TOOL, NEW, 1, 2),
    Lot("Hand Press", TOOL, NEW, 0, 3),
    Lot("Brass Scales", TOOL, OLD, 2, 1),
    Lot("Anvil", TOOL, OLD, 1, 2),
    Lot("Flint Axe", TOOL, ANCIENT, 2, 0),
    Lot("Quern", TOOL, ANCIENT, 1, 1),
    Lot("Cookery Book", BOOK, NEW, 1, 0),
    Lot("Law Digest", BOOK, NEW, 1, 1),
    Lot("Sea Atlas", BOOK, OLD, 4, 0),
    Lot("Locked Diary", BOOK, OLD, 2, 0),
    Lot("Herbal", BOOK, ANCIENT, 4, 0),
    Lot("Wax Tablet", BOOK, ANCIENT, 3, 0),
    Lot("Star Scroll", BOOK, ANCIENT, 6, 0),
    Lot("Glass Eye", CURIO, NEW, 0, 0),
    Lot("Conjuror's Hat", CURIO, NEW, 2, 1),
    Lot("Stuffed Pike", CURIO, OLD, 1, 0),
    Lot("Bottled Ship", CURIO, OLD, 3, 0),
    Lot("Cursed Mask", CURIO, ANCIENT, -2, 3),
    Lot("Fossil Fern", CURIO, ANCIENT, 3, 0),
    Lot("Sky Stone", CURIO, ANCIENT, 5, 0),
]

SET_POINTS = [0, 0, 3, 8, 14, 21, 29, 38]  # by lots of one kind


class Rules(BaseRules):
    days: int = rule(6, "Days in a game", 2, 10)
    lots: int = rule(4, "Lots on each day", 2, 4)
    purse: int = rule(20, "Coins at the start", 5, 40)
    takings: int = rule(5, "Coins that each dealer gets every evening", 0, 10)
    client: int = rule(2, "Points for each lot of the kind that your client wants", 0, 5)
    span: int = rule(4, "Points for each trio of a new, an old and an ancient lot", 0, 9)
    coins_a_point: int = rule(3, "Coins that make a point at the end", 1, 9)


@dataclass
class Dealer:
    coins: int
    client: Private[int]
    sealed: Private[int] = 0
    shelf: list[int] = field(default_factory=list)
    bidding: bool = False


class State(BaseState):
    stock: Hidden[list[int]]
    clients: Hidden[list[int]]
    counter: Public[list[int]]
    lot: Public[int | None]
    bid: int
    leader: int | None
    opener: int
    dealers: list[Dealer]


def shelf_points(shelf, rules):
    kinds = [0] * len(KINDS)
    ages = [0, 0, 0]
    points = 0
    for lot in shelf:
        kinds[LOTS[lot].kind] += 1
        ages[LOTS[lot].age] += 1
        points += LOTS[lot].points
    return points + sum(SET_POINTS[n] for n in kinds) + rules.span * min(ages)


def score(s, rules, seat):
    dealer = s.dealers[seat]
    points = shelf_points(dealer.shelf, rules) + dealer.coins // rules.coins_a_point
    return points + rules.client * sum(LOTS[lot].kind == dealer.client for lot in dealer.shelf)


def around(first):
    return [(first + step) % 3 for step in range(3)]


def sell(s, seat, price):
    s.dealers[seat].coins -= price
    s.dealers[seat].shelf.append(s.lot)


def open_auction(s):
    s.bid, s.leader = 0, None
    for dealer in s.dealers:
        dealer.bidding = True
    seat = s.opener
    while any(dealer.bidding and other != s.leader for other, dealer in enumerate(s.dealers)):
        dealer = s.dealers[seat]
        if dealer.bidding and seat != s.leader:
            bids = [("bid", n) for n in range(s.bid + 1, min(dealer.coins, s.bid + 8) + 1)]
            action = (yield Ask(seat, [("drop",), *bids])) if bids else ("drop",)
            if action[0] == "drop":
                dealer.bidding = False
            else:
                s.bid, s.leader = action[1], seat
        seat = (seat + 1) % 3
    if s.leader is not None:
        sell(s, s.leader, s.bid)


def sealed_auction(s):
    for seat in around(s.opener):
        dealer = s.dealers[seat]
        _, dealer.sealed = yield Ask(seat, [("seal", n) for n in range(min(dealer.coins, 25) + 1)], secret=True)
    winner = max(around(s.opener), key=lambda seat: s.dealers[seat].sealed)  # a tie goes to the earlier
    if s.dealers[winner].sealed > 0:
        sell(s, winner, s.dealers[winner].sealed)
    for dealer in s.dealers:
        dealer.sealed = 0


def evening(s, rules):
    """Takings and rents come in, and each dealer may pawn one lot for ready money."""
    for seat in around(s.opener):
        dealer = s.dealers[seat]
        dealer.coins += rules.takings + sum(LOTS[lot].rent for lot in dealer.shelf)
        if dealer.shelf and s.round < rules.days:
            action = yield Ask(seat, [("keep",)] + [("pawn", lot) for lot in dealer.shelf])
            if action[0] == "pawn":
                dealer.shelf.remove(action[1])
                dealer.coins += pawn_price(action[1])


def pawn_price(lot):
    return 1 + max(0, LOTS[lot].points)


def play(s, rules, rng):
    s.stock = list(range(len(LOTS)))
    s.clients = list(range(len(KINDS)))
    rng.shuffle(s.stock)
    rng.shuffle(s.clients)
    s.dealers = [Dealer(rules.purse, s.clients.pop()) for _ in range(3)]
    for day in range(rules.days):
        s.round = day + 1
        s.counter = [s.stock.pop() for _ in range(rules.lots)]
        while s.counter:
            if len(s.counter) > 1:
                _, lot = yield Ask(s.opener, [("offer", lot) for lot in s.counter])
                s.counter.remove(lot)
                s.lot = lot
                yield from open_auction(s)
            else:
                s.lot = s.counter.pop()
                yield from sealed_auction(s)
            s.lot, s.bid, s.leader = None, 0, None
            s.opener = (s.opener + 1) % 3
        yield from evening(s, rules)
    results = [(score(s, rules, seat), s.dealers[seat].coins) for seat in range(3)]
    for seat, result in enumerate(results):
        if result == max(results):
            declare_winner(s, seat)


def describe(s, rules, action):
    if action[0] in ("offer", "pawn"):
        lot = LOTS[action[1]]
        return f"{action[0]} {lot.name} ({KINDS[lot.kind]}, {lot.points} points, rent {lot.rent})"
    return " ".join(map(str, action))


GAME = Game(name="pawnshop", players=(3, 3), rules=Rules, state=State, play=play, score=score, describe=describe)
