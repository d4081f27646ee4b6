"""Wunderkammer: two collectors draft curiosities for their cabinets."""

from dataclasses import dataclass
from enum import IntEnum

from sim import Ask, BaseRules, BaseState, Game, Hidden, Private, Public, Row, column, declare_winner, rule, sheet


class Wing(IntEnum):
    BONE = 0
    SHELL = 1
    GEM = 2
    CLOCK = 3


class Effect(IntEnum):
    PLAIN = 0
    EACH = 1  # the bonus for each of your cards in the target wing
    GOAL = 2  # the bonus if you have at least `need` cards in the target wing
    FEW = 3  # the bonus if you have at most `need` cards in the target wing
    SETS = 4  # the bonus for each set of all four wings
    ENVY = 5  # the bonus for each of your rival's cards in the target wing
    LEAD = 6  # the bonus if you end with more fame in the target wing
    TICKETS = 7  # the bonus at the end of every season


class Card(Row):
    name: str = column("What the card is called")
    copies: int = column("Copies in the deck", 0, 4, blank=2)
    wing: Wing = column("The wing that it belongs to")
    points: int = column("Points when taken", 0, 30, blank=0)
    fame: int = column("Fame in its wing, for the majorities", 0, 9, blank=0)
    effect: Effect = column("How it earns its bonus")
    target: Wing | None = column("The wing that its effect looks at", blank=None)
    need: int = column("The number of cards for goal and few", 0, 16, blank=0)
    bonus: int = column("Points that its effect pays", 0, 30, blank=0)


class Rules(BaseRules):
    cards: tuple[Card, ...] = sheet("wunderkammer.csv", "The deck", most=40)
    hand_size: int = rule(9, "Cards dealt to each player in a season", 2, 10)
    prizes: tuple[int, ...] = rule((3, 4, 6), "Points for the most fame in a wing, season by season", 0, 20, most=4)

    def check(self) -> None:
        if sum(card.copies for card in self.cards) < 2 * self.hand_size * len(self.prizes):
            raise ValueError("the deck is too small to deal every season")
        for card in self.cards:
            if card.target is None and card.effect not in (Effect.PLAIN, Effect.SETS, Effect.TICKETS):
                raise card.error("target", "this effect needs a target wing")


@dataclass
class Player:
    hand: Private[list[Card]]
    chosen: Private[list[Card]]  # face down until both have picked
    cabinet: Public[list[Card]]
    counts: list[int]  # cards in each wing
    fame: list[int]  # fame in each wing
    points: int = 0


class State(BaseState):
    deck: Hidden[list[Card]]
    discards: Public[list[Card]]
    seats: list[Player]


def setup(s, rules, rng):
    s.deck = [card for card in rules.cards for _ in range(card.copies)]
    rng.shuffle(s.deck)
    s.seats = [Player([], [], [], [0, 0, 0, 0], [0, 0, 0, 0]) for _ in range(2)]


def turn_up(player):
    card = player.chosen.pop()
    player.cabinet.append(card)
    player.counts[card.wing] += 1
    player.fame[card.wing] += card.fame
    player.points += card.points


def exhibit(player, rival, prize):
    """Score the end of a season."""
    player.points += prize * sum(1 for wing in Wing if player.fame[wing] > rival.fame[wing])
    player.points += sum(card.bonus for card in player.cabinet if card.effect == Effect.TICKETS)


def final_bonus(card, player, rival):
    if card.effect == Effect.EACH:
        return card.bonus * player.counts[card.target]
    if card.effect == Effect.GOAL:
        return card.bonus if player.counts[card.target] >= card.need else 0
    if card.effect == Effect.FEW:
        return card.bonus if player.counts[card.target] <= card.need else 0
    if card.effect == Effect.SETS:
        return card.bonus * min(player.counts)
    if card.effect == Effect.ENVY:
        return card.bonus * rival.counts[card.target]
    if card.effect == Effect.LEAD:
        return card.bonus if player.fame[card.target] > rival.fame[card.target] else 0
    return 0


def play(s, rules, rng):
    first, second = s.seats
    for season, prize in enumerate(rules.prizes):
        s.round = season + 1
        for player in s.seats:
            player.hand = [s.deck.pop() for _ in range(rules.hand_size)]
        for _ in range(rules.hand_size - 1):
            for seat, player in enumerate(s.seats):
                options = [("take", card) for card in rules.cards if card in player.hand]
                choice = yield Ask(seat, options, secret=True)
                player.hand.remove(choice[1])
                player.chosen.append(choice[1])
            turn_up(first)
            turn_up(second)
            first.hand, second.hand = second.hand, first.hand
        for player in s.seats:
            s.discards.append(player.hand.pop())
        exhibit(first, second, prize)
        exhibit(second, first, prize)
    first.points += sum(final_bonus(card, first, second) for card in first.cabinet)
    second.points += sum(final_bonus(card, second, first) for card in second.cabinet)
    for seat in range(2):
        if s.seats[seat].points >= s.seats[1 - seat].points:
            declare_winner(s, seat)


GAME = Game(
    name="wunderkammer",
    summary="Draft curiosities from passed hands, for sets, majorities and synergies",
    players=(2, 2),
    rules=Rules,
    state=State,
    setup=setup,
    play=play,
    score=lambda s, rules, seat: s.seats[seat].points,
)
