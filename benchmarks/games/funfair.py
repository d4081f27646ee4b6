"""Funfair: two showmen build rival fairgrounds on one common, over ten nights.

Set-up. Shuffle two copies of each attraction, and deal a row of five. Shuffle twelve weather cards, four of them wet.
Each showman has 6 coins.

Each night:
1. Turn up a weather card. On a wet night every ride is shut: it gives no income and makes no noise.
2. Each showman takes a turn, the first seat leading on odd nights and the second on even ones. Take 3 coins and the
   income of your open attractions. Then buy one card of the row at its printed cost, or busk for 1 coin. The row
   closes up and is refilled at once.
3. The crowd goes to the showman whose open attractions make more noise, and gives 2 points. A tie gives none.
4. The oldest card of the row leaves town, and the row is refilled.

An attraction is a ride, a stall or a show. It may have an effect, whose size is its `power`:
- shelter: score `power` points at the end of each wet night.
- rebate: take `power` coins after each later purchase of yours.
- pickpocket: when you buy it, take `power` coins from your rival, or all that they have if that is less.
- troupe: at the end, score `power` points for each other attraction of its kind that you own.
- variety: at the end, score `power` points for each set of a ride, a stall and a show that you own.

After the last night, add the printed points of your attractions, and 1 point for each 3 coins. The higher score wins,
and a tie is shared.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from sim import Ask, BaseRules, BaseState, Game, Hidden, Public, Rng, Row, column, declare_winner, rule, sheet


class Kind(IntEnum):
    RIDE = 0
    STALL = 1
    SHOW = 2


class Effect(IntEnum):
    PLAIN = 0
    SHELTER = 1
    REBATE = 2
    PICKPOCKET = 3
    TROUPE = 4
    VARIETY = 5


class Card(Row):
    name: str = column("What the attraction is called")
    kind: Kind = column("Ride, stall or show. Rides shut in the rain")
    cost: int = column("Coins to buy it", 0, 20)
    points: int = column("Points at the end", 0, 30)
    income: int = column("Coins each turn while it is open", 0, 9)
    noise: int = column("Pull on the crowd while it is open", 0, 12)
    effect: Effect = column("Its ability")
    power: int = column("The size of its ability", 0, 12, blank=0)


class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("funfair.csv", "The attractions", most=48)
    copies: int = rule(2, "Copies of each attraction", 1, 4)
    nights: int = rule(10, "Nights that the fair lasts", 1, 12)
    wet_cards: int = rule(4, "Wet cards among the twelve weather cards", 0, 12)
    row_size: int = rule(5, "Cards on offer", 1, 8)
    purse: int = rule(6, "Coins at the start", 0, 20)
    wage: int = rule(3, "Coins each turn, before income", 0, 9)
    busking: int = rule(1, "Coins for buying nothing", 0, 5)
    crowd: int = rule(2, "Points each night for the noisier fair", 0, 9)
    coins_per_point: int = rule(3, "Leftover coins that make a point", 1, 10)


WEATHER_CARDS = 12


@dataclass
class Showman:
    coins: int = 0
    applause: int = 0  # the points that were scored during play
    fair: list[Card] = field(default_factory=list)


class State(BaseState):
    deck: Hidden[list[Card]]
    weather: Hidden[list[bool]]  # true is wet
    row: Public[list[Card]]  # the oldest first
    wet: bool
    seats: list[Showman]


def open_cards(showman: Showman, wet: bool) -> list[Card]:
    return [card for card in showman.fair if not (wet and card.kind == Kind.RIDE)]


def total_power(showman: Showman, effect: Effect) -> int:
    return sum(card.power for card in showman.fair if card.effect == effect)


def final_points(fair: list[Card]) -> int:
    """What these attractions score at the end."""
    counts = [0, 0, 0]
    for card in fair:
        counts[card.kind] += 1
    points = 0
    for card in fair:
        points += card.points
        if card.effect == Effect.TROUPE:
            points += card.power * (counts[card.kind] - 1)
        elif card.effect == Effect.VARIETY:
            points += card.power * min(counts)
    return points


def score(s: State, rules: Rules, seat: int) -> int:
    showman = s.seats[seat]
    return showman.applause + final_points(showman.fair) + showman.coins // rules.coins_per_point


def refill_row(s: State, rules: Rules) -> None:
    while s.deck and len(s.row) < rules.row_size:
        s.row.append(s.deck.pop())


def buy(s: State, rules: Rules, seat: int, card: Card) -> None:
    showman, rival = s.seats[seat], s.seats[1 - seat]
    showman.coins += total_power(showman, Effect.REBATE) - card.cost
    showman.fair.append(card)
    if card.effect == Effect.PICKPOCKET:
        stolen = min(card.power, rival.coins)
        rival.coins -= stolen
        showman.coins += stolen
    s.row.remove(card)
    refill_row(s, rules)


def take_turn(s: State, rules: Rules, seat: int) -> Generator[Ask, Any, None]:
    showman = s.seats[seat]
    showman.coins += rules.wage + sum(card.income for card in open_cards(showman, s.wet))
    affordable: list[Card] = []
    for card in s.row:
        if card.cost <= showman.coins and card not in affordable:
            affordable.append(card)
    choice = yield Ask(seat, [("buy", card) for card in affordable] + ["busk"])
    if choice == "busk":
        showman.coins += rules.busking
    else:
        buy(s, rules, seat, choice[1])


def close_night(s: State, rules: Rules) -> None:
    noise = [sum(card.noise for card in open_cards(showman, s.wet)) for showman in s.seats]
    for seat, showman in enumerate(s.seats):
        if noise[seat] > noise[1 - seat]:
            showman.applause += rules.crowd
        if s.wet:
            showman.applause += total_power(showman, Effect.SHELTER)
    if s.row:
        s.row.pop(0)
    refill_row(s, rules)


def play(s: State, rules: Rules, rng: Rng) -> Generator[Ask, Any, None]:
    s.deck = [card for card in rules.cards for _ in range(rules.copies)]
    rng.shuffle(s.deck)
    s.weather = [number < rules.wet_cards for number in range(WEATHER_CARDS)]
    rng.shuffle(s.weather)
    s.seats = [Showman(rules.purse), Showman(rules.purse)]
    refill_row(s, rules)
    for night in range(rules.nights):
        s.round = night + 1
        s.wet = s.weather.pop()
        for turn in range(2):
            yield from take_turn(s, rules, (night + turn) % 2)
        close_night(s, rules)
    for seat in range(2):
        if score(s, rules, seat) >= score(s, rules, 1 - seat):
            declare_winner(s, seat)


GAME = Game(
    name="funfair",
    summary="Two showmen buy attractions from a shared row, and compete for the crowd in all weathers",
    players=(2, 2),
    default_players=2,
    rules=Rules,
    state=State,
    play=play,
    counts_rounds=True,
    score=score,
)
