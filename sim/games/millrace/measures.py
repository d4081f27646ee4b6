"""What a game of Millrace adds to a report."""

from sim import Measure, Tally, slug
from sim.games.millrace.rules import Rules
from sim.games.millrace.state import State


def points_range(rules: Rules) -> tuple[int, int]:
    piles = [card.points * (card.copies + card.start) for card in rules.cards]
    return sum(min(pile, 0) for pile in piles), sum(max(pile, 0) for pile in piles)


BOUGHT = Measure(
    "bought",
    "Copies bought in a game, by both players together",
    lambda rules: [slug(card.name) for card in rules.cards],
    share=False,
    range=lambda rules: (0, max(card.copies for card in rules.cards)),
    unit="copies",
)
POINTS = Measure("points", "A player's points at the end", share=False, range=points_range, unit="points")

MEASURES = (BOUGHT, POINTS)


def record(s: State, rules: Rules, tally: Tally) -> None:
    for card in range(len(rules.cards)):
        tally.note(BOUGHT, s.bought[card], card)
    for seat in s.seats:
        tally.note(POINTS, seat.points)
