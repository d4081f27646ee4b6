"""Allotment: two gardeners draft their plots from passed hands.

There are three seasons. In each, both are dealt seven cards, plant one at the same time, and swap
hands, until each has planted six. The seventh goes on the compost. After each season, the garden
with more bees wins that season's ribbon. At the end, cards score their points and their bonuses,
and each bucket of water that a garden lacks costs points. The higher score wins.
"""

from dataclasses import dataclass, field
from enum import IntEnum

from sim import Ask, BaseRules, BaseState, Game, Hidden, Private, Public, Row, column, declare_winner, rule, sheet


class Bed(IntEnum):
    flower = 0
    vegetable = 1
    fruit = 2
    fixture = 3


class Bonus(IntEnum):
    none = 0
    each = 1  # for each of your cards of the bed that it likes, itself included
    pair = 2  # for each pair of one card of its own bed and one of the bed that it likes
    variety = 3  # for each set of all four beds
    most = 4  # once, if you have more of the bed that it likes than your rival
    hive = 5  # for every two of your bees


class Card(Row):
    name: str = column("What the card is called")
    copies: int = column("Copies in the deck", 0, 4, blank=2)
    bed: Bed = column("The kind of card")
    points: int = column("Points at the end", -10, 30, blank=0)
    thirst: int = column("Buckets of water that it needs", 0, 9, blank=0)
    water: int = column("Buckets of water that it gives", 0, 9, blank=0)
    bees: int = column("Bees that it draws", 0, 9, blank=0)
    bonus: Bonus = column("How it scores by your other cards", blank=Bonus.none)
    likes: Bed | None = column("The bed that its bonus counts", blank=None)
    rate: int = column("Points each time that its bonus is met", 0, 20, blank=0)


class Rules(BaseRules):
    seasons: int = rule(3, "Hands that are drafted", 1, 4)
    hand: int = rule(7, "Cards in a new hand; all but one are planted", 2, 8)
    ribbon: int = rule(6, "Points for having more bees after a season", 0, 20)
    rain: int = rule(4, "Buckets of water that every garden has", 0, 20)
    drought: int = rule(3, "Points lost for each bucket that a garden lacks", 0, 9)
    cards: tuple[Card, ...] = sheet("allotment.csv", "The deck", most=48)

    def check(self):
        for card in self.cards:
            if card.bonus in (Bonus.each, Bonus.pair, Bonus.most) and card.likes is None:
                raise card.error("likes", "this bonus needs a bed to count")
        if sum(card.copies for card in self.cards) < 2 * self.seasons * self.hand:
            raise ValueError("the deck is too small for that many hands")


@dataclass
class Gardener:
    hand: Private[list[Card]] = field(default_factory=list)
    picked: Private[Card | None] = None
    garden: Public[list[Card]] = field(default_factory=list)
    ribbons: int = 0


class State(BaseState):
    deck: Hidden[list[Card]]
    compost: Public[list[Card]]
    seats: list[Gardener]


def beds(garden):
    counts = [0, 0, 0, 0]
    for card in garden:
        counts[card.bed] += 1
    return counts


def bees(garden):
    return sum(card.bees for card in garden)


def spare_water(garden, rules):
    return rules.rain + sum(card.water - card.thirst for card in garden)


def times_met(card, mine, theirs, swarm):
    if card.bonus == Bonus.each:
        return mine[card.likes]
    if card.bonus == Bonus.pair:
        return min(mine[card.bed], mine[card.likes])
    if card.bonus == Bonus.variety:
        return min(mine)
    if card.bonus == Bonus.most:
        return 1 if mine[card.likes] > theirs[card.likes] else 0
    if card.bonus == Bonus.hive:
        return swarm // 2
    return 0


def score(s, rules, seat):
    garden = s.seats[seat].garden
    mine, theirs, swarm = beds(garden), beds(s.seats[1 - seat].garden), bees(garden)
    total = sum(card.points + card.rate * times_met(card, mine, theirs, swarm) for card in garden)
    return total + rules.ribbon * s.seats[seat].ribbons + rules.drought * min(0, spare_water(garden, rules))


def set_up(s, rules, rng):
    s.deck = [card for card in rules.cards for _ in range(card.copies)]
    rng.shuffle(s.deck)
    s.seats = [Gardener(), Gardener()]


def deal(s, rules):
    for gardener in s.seats:
        gardener.hand = [s.deck.pop() for _ in range(rules.hand)]


def plant_and_swap(s):
    for gardener in s.seats:
        gardener.garden.append(gardener.picked)
        gardener.picked = None
    s.seats[0].hand, s.seats[1].hand = s.seats[1].hand, s.seats[0].hand


def end_season(s):
    for seat, gardener in enumerate(s.seats):
        s.compost.append(gardener.hand.pop())
        if bees(gardener.garden) > bees(s.seats[1 - seat].garden):
            gardener.ribbons += 1


def judge(s, rules):
    scores = [score(s, rules, seat) for seat in range(2)]
    for seat in range(2):
        if scores[seat] == max(scores):
            declare_winner(s, seat)


def play(s, rules, rng):
    set_up(s, rules, rng)
    for season in range(rules.seasons):
        s.round = season + 1
        deal(s, rules)
        for _ in range(rules.hand - 1):
            for seat, gardener in enumerate(s.seats):
                _, card = yield Ask(seat, [("plant", card) for card in dict.fromkeys(gardener.hand)], secret=True)
                gardener.hand.remove(card)
                gardener.picked = card
            plant_and_swap(s)
        end_season(s)
    judge(s, rules)


GAME = Game(
    name="allotment",
    summary="Two gardeners draft their plots from passed hands.",
    players=(2, 2),
    rules=Rules,
    state=State,
    play=play,
    score=score,
)
