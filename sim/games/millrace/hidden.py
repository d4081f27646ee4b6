"""What a seat cannot see in Millrace: which of the rival's undiscarded cards are in its hand."""

from sim import Rng, deal, pour
from sim.games.millrace.rules import Rules
from sim.games.millrace.state import State


def hide(s: State, rules: Rules, seat: int) -> None:
    rival = s.seats[1 - seat]
    pour(rival.hand, rival.deck)


def refill(s: State, rules: Rules, seat: int, rng: Rng) -> None:
    rival = s.seats[1 - seat]
    deal(rival.deck, rival.hand, rival.held, rng)
