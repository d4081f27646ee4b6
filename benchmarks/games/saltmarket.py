"""Saltmarket: buy buildings and boats from a row, make crates and ship them. The most points win."""

from dataclasses import dataclass, field
from enum import IntEnum

from sim import Ask, BaseRules, BaseState, Game, Hidden, Row, column, declare_winner, rule, sheet


class Guild(IntEnum):
    FARM = 0
    CRAFT = 1
    SEA = 2
    TOWN = 3


class Card(Row):
    name: str = column("What the card is called")
    copies: int = column("Copies in the supply", 0, 9)
    guild: Guild = column("The guild that it belongs to")
    cost: int = column("Coins that buy it", 0, 30)
    points: int = column("Points at the end", 0, 30)
    income: int = column("Coins each turn", 0, 9)
    coins: int = column("Coins at once, when bought", 0, 12)
    crates: int = column("Crates at once, when bought", 0, 20)
    makes: int = column("Crates each turn", 0, 9)
    holds: int = column("Crates that it ships each turn", 0, 9)
    favours: Guild | None = column("The guild that its discount and bonus apply to", blank=None)
    discount: int = column("Coins off each later card of the favoured guild", 0, 9)
    bonus: int = column("Points at the end for each card of the favoured guild", 0, 9)


class Rules(BaseRules):
    rounds: int = rule(12, "Rounds in a game", 1, 16)
    wage: int = rule(5, "Coins each turn, besides income", 0, 9)
    purse: int = rule(3, "Coins at the start", 0, 20)
    row_size: int = rule(6, "Cards in the row", 1, 9)
    buys: int = rule(2, "Most cards bought in a turn", 1, 4)
    freight: int = rule(2, "Points for a shipped crate", 0, 9)
    cards: tuple[Card, ...] = sheet("saltmarket.csv", "The supply", most=40)


@dataclass
class Player:
    coins: int = 0
    crates: int = 0
    shipped: int = 0
    owns: list[Card] = field(default_factory=list)


class State(BaseState):
    supply: Hidden[list[Card]]
    row: list[Card]  # the oldest is first
    seats: list[Player]
    bought: int  # cards bought so far in this turn


def play(s, rules, rng):
    s.supply = [card for card in rules.cards for _ in range(card.copies)]
    rng.shuffle(s.supply)
    s.seats = [Player(coins=rules.purse) for _ in range(rules.players)]
    for number in range(rules.rounds):
        s.round = number + 1
        for seat in range(rules.players):
            yield from take_turn(s, rules, seat)
    scores = [score(s, rules, seat) for seat in range(rules.players)]
    for seat in range(rules.players):
        if scores[seat] == max(scores):
            declare_winner(s, seat)


def take_turn(s, rules, seat):
    me = s.seats[seat]
    while s.supply and len(s.row) < rules.row_size:
        s.row.append(s.supply.pop())
    produce(me, rules)
    s.bought = 0
    while s.bought < rules.buys:
        offers = [("buy", card) for card in rules.cards if card in s.row and price(me, card) <= me.coins]
        if not offers:
            break
        kind, card = yield Ask(seat, [("save", None), *offers])
        if kind == "save":
            break
        buy(s, me, card)
    if s.row:
        s.row.pop(0)


def produce(me, rules):
    me.coins += rules.wage + sum(card.income for card in me.owns)
    me.crates += sum(card.makes for card in me.owns)
    cargo = min(me.crates, sum(card.holds for card in me.owns))
    me.crates -= cargo
    me.shipped += cargo


def price(me, card):
    return max(0, card.cost - sum(mine.discount for mine in me.owns if mine.favours == card.guild))


def buy(s, me, card):
    me.coins += card.coins - price(me, card)
    me.crates += card.crates
    me.owns.append(card)
    s.row.remove(card)
    s.bought += 1


def members(me, guild):
    return sum(1 for card in me.owns if card.guild == guild)


def score(s, rules, seat):
    me = s.seats[seat]
    from_cards = sum(card.points + card.bonus * members(me, card.favours) for card in me.owns)
    return from_cards + rules.freight * me.shipped + me.crates // 2 + me.coins // 3


GAME = Game(
    name="saltmarket",
    summary="Buy buildings and boats from a row, make crates and ship them",
    players=(2, 2),
    rules=Rules,
    state=State,
    play=play,
    counts_rounds=True,
    score=score,
)
