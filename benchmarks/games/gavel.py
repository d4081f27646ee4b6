"""Gavel: four dealers bid for twenty lots of antiques. Most points wins, and then most coins.

The dealers take turns to sell. Every third lot has two pieces, and the others one. The next lot is on show. Bidding
goes once round the table and ends with the seller: each passes or names a higher price. The buyer pays half, rounded
down, to the seller and the rest to the house; a seller who buys pays it all to the house. A lot with no bid is lost.
After the seventh and the fourteenth lot, every dealer gets a stipend.

Each dealer starts with one piece that the others never see, and a secret client who pays for each piece of one suit.
A dealer scores the points on the pieces, the client's fee, a run for each suit (1, 3, 6, 10, 15 and then 5 more for
each piece), a cabinet for each set of four different suits, and a point for every three coins.
"""

from dataclasses import dataclass, field
from enum import IntEnum

from sim import BaseRules, BaseState, Game, Hidden, Moves, Private, Rng, Row, column, declare_winner, rule, sheet


class Suit(IntEnum):
    CLOCKS = 0
    MAPS = 1
    CHINA = 2
    COINS = 3
    FANS = 4


class Piece(Row):
    name: str = column("What it is called")
    suit: Suit = column("The suit that it belongs to")
    points: int = column("Points of its own", 0, 9)
    copies: int = column("Copies in the crate", 0, 9)


class Rules(BaseRules):
    lots: int = rule(20, "Lots in a game", 4, 24)
    purse: int = rule(16, "Coins at the start", 0, 50)
    stipend: int = rule(6, "Coins for each dealer after every seventh lot", 0, 20)
    top_bid: int = rule(24, "The highest price that may be named", 1, 50)
    fee: int = rule(2, "Points for each piece of the client's suit", 0, 9)
    cabinet: int = rule(7, "Points for each set of four different suits", 0, 20)
    rate: int = rule(3, "Coins that make a point at the end", 1, 9)
    pieces: tuple[Piece, ...] = sheet("gavel.csv", "The crate", most=32)


@dataclass
class Dealer:
    client: Private[Suit]
    heirloom: Private[list[Piece]]
    coins: int
    bought: list[Piece] = field(default_factory=list)


class State(BaseState):
    crate: Hidden[list[Piece]]
    lot: list[Piece]
    coming: list[Piece]
    seats: list[Dealer]
    seller: int = 0
    price: int = 0
    bidder: int = -1


def draw_lot(s: State, rules: Rules, number: int) -> list[Piece]:
    if number > rules.lots:
        return []
    return [s.crate.pop() for _ in range(2 if number % 3 == 0 else 1)]


def setup(s: State, rules: Rules, rng: Rng) -> None:
    s.crate = [piece for piece in rules.pieces for _ in range(piece.copies)]
    rng.shuffle(s.crate)
    s.seats = [Dealer(Suit(rng.below(5)), [s.crate.pop()], rules.purse) for _ in range(rules.players)]
    s.lot = draw_lot(s, rules, 1)
    s.coming = draw_lot(s, rules, 2)
    s.seller = rules.players - 1


def suit_counts(pieces: list[Piece]) -> list[int]:
    counts = [0] * 5
    for piece in pieces:
        counts[piece.suit] += 1
    return counts


def cabinets(counts: list[int]) -> int:
    """The most sets of four different suits, with no piece in two of them."""
    sets = 0
    while sum(min(count, sets + 1) for count in counts) >= 4 * (sets + 1):
        sets += 1
    return sets


def collection_points(rules: Rules, pieces: list[Piece], client: int) -> int:
    counts = suit_counts(pieces)
    runs = sum(n * (n + 1) // 2 if n <= 5 else 5 * n - 10 for n in counts)
    return sum(piece.points for piece in pieces) + runs + rules.fee * counts[client] + rules.cabinet * cabinets(counts)


def legal(s: State, rules: Rules, moves: Moves) -> None:
    moves.add(("pass", 0))
    for price in range(s.price + 1, min(rules.top_bid, s.seats[s.player].coins) + 1):
        moves.add(("bid", price))


def apply(s: State, rules: Rules, action: tuple, rng: Rng) -> None:
    kind, price = action
    if kind == "bid":
        s.price, s.bidder = price, s.player
    if s.player != s.seller:
        s.player = (s.player + 1) % rules.players
        return
    if s.bidder >= 0:
        s.seats[s.bidder].coins -= s.price
        s.seats[s.bidder].bought.extend(s.lot)
        if s.bidder != s.seller:
            s.seats[s.seller].coins += s.price // 2
    next_lot(s, rules)


def next_lot(s: State, rules: Rules) -> None:
    if s.round == rules.lots:
        ranks = [(score(s, rules, seat), s.seats[seat].coins) for seat in range(rules.players)]
        for seat, rank in enumerate(ranks):
            if rank == max(ranks):
                declare_winner(s, seat)
        return
    if s.round % 7 == 0:
        for dealer in s.seats:
            dealer.coins += rules.stipend
    s.round += 1
    s.lot = s.coming
    s.coming = draw_lot(s, rules, s.round + 1)
    s.price, s.bidder = 0, -1
    s.seller = (s.seller + 1) % rules.players
    s.player = (s.seller + 1) % rules.players


def score(s: State, rules: Rules, seat: int) -> int:
    dealer = s.seats[seat]
    return collection_points(rules, dealer.bought + dealer.heirloom, dealer.client) + dealer.coins // rules.rate


GAME = Game(
    name="gavel",
    players=(4, 4),
    rules=Rules,
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    score=score,
    counts_rounds=True,
)
