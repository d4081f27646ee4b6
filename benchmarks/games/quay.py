"""Lantern Quay: two merchants buy up a harbour over one year.

The year has four seasons of four rounds. On your turn, take your wage, then buy one card from the row, or haul cargo
for a coin, which sends the oldest card of the row away. Cards pay their income at the end of each season.
At the end of the year, score your cards, and a point for every two coins. A tie goes to the second seat.
"""

from dataclasses import dataclass
from enum import IntEnum

from sim import Ask, BaseRules, BaseState, Game, Hidden, Public, Row, column, declare_winner, rule, sheet


class Guild(IntEnum):
    fish = 0
    craft = 1
    trade = 2
    civic = 3


class Card(Row):
    key_columns = ("name",)

    name: str = column("What the card is called")
    guild: Guild = column("The guild that it belongs to")
    cost: int = column("Coins to buy it", 0, 20)
    income: int = column("Coins at the end of each season", 0, 9, blank=0)
    points: int = column("Points at the end of the game", 0, 25, blank=0)
    likes: Guild | None = column("The guild that its bonus counts", blank=None)
    income_each: int = column("More income for each card that you own of the guild that it likes", 0, 4, blank=0)
    points_each: int = column("More points for each card that you own of the guild that it likes", 0, 6, blank=0)


class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("quay.csv", "The market deck, one of each", most=40)
    seasons: int = rule(4, "Seasons in the year", 1, 6)
    season_rounds: int = rule(4, "Rounds in a season", 1, 6)
    row_size: int = rule(5, "Cards face up", 2, 8)
    purse: tuple[int, ...] = rule(5, "Coins at the start", 0, 20, by_seat=True)
    wage: int = rule(3, "Coins at the start of each turn", 0, 9)
    haul: int = rule(1, "Coins for a turn without a purchase", 0, 9)
    coins_per_point: int = rule(2, "Coins that make a point at the end", 1, 9)


@dataclass
class Merchant:
    owned: Public[list[Card]]
    coins: int = 0


class State(BaseState):
    deck: Hidden[list[Card]]
    row: Public[list[Card]]  # oldest first
    gone: Public[list[Card]]
    seats: list[Merchant]


def members(cards, guild):
    return sum(1 for card in cards if card.guild == guild)


def income(cards):
    return sum(card.income + card.income_each * members(cards, card.likes) for card in cards)


def score(s, rules, seat):
    cards = s.seats[seat].owned
    points = sum(card.points + card.points_each * members(cards, card.likes) for card in cards)
    return points + s.seats[seat].coins // rules.coins_per_point


def fill_row(s, rules, rng):
    while len(s.row) < rules.row_size and (s.deck or s.gone):
        if not s.deck:
            s.deck, s.gone = s.gone, []
            rng.shuffle(s.deck)
        s.row.append(s.deck.pop())


def take_turn(s, rules, seat):
    merchant = s.seats[seat]
    merchant.coins += rules.wage
    choice = yield Ask(seat, [("buy", card) for card in s.row if card.cost <= merchant.coins] + [("haul",)])
    if choice[0] == "buy":
        card = choice[1]
        s.row.remove(card)
        merchant.coins -= card.cost
        merchant.owned.append(card)
    else:
        merchant.coins += rules.haul
        if s.row:
            s.gone.append(s.row.pop(0))


def play(s, rules, rng):
    s.deck = list(rules.cards)
    rng.shuffle(s.deck)
    s.seats = [Merchant([], rules.purse[seat]) for seat in range(rules.players)]
    fill_row(s, rules, rng)
    for number in range(1, rules.seasons * rules.season_rounds + 1):
        s.round = number
        for seat in range(rules.players):
            yield from take_turn(s, rules, seat)
            fill_row(s, rules, rng)
        if number % rules.season_rounds == 0:
            for merchant in s.seats:
                merchant.coins += income(merchant.owned)
    declare_winner(s, 0 if score(s, rules, 0) > score(s, rules, 1) else 1)


GAME = Game(
    name="lantern_quay",
    summary="Two merchants buy up a harbour over one year",
    players=(2, 2),
    default_players=2,
    rules=Rules,
    state=State,
    play=play,
    counts_rounds=True,
    score=score,
)
