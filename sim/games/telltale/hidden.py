"""What a seat cannot see, and a guess at it."""

from sim import Rng, clear, deal, hide_hands, members, random_bit
from sim.games.telltale.clues import candidates, odds, total_odds, unrevealed
from sim.games.telltale.rules import Rules
from sim.games.telltale.state import PRIMARY, SECONDARY, Seat, State


def hide(s: State, rules: Rules, viewer: int) -> None:
    hide_hands(s.seats, s.deck, viewer, rules)
    for player in range(rules.players):
        if player != viewer:
            s.seats[player].objectives = s.seats[player].revealed
    clear(s.ledger)  # it knows who is ahead, which depends on the secret objectives


def refill(s: State, rules: Rules, viewer: int, rng: Rng) -> None:
    dealt = s.seats[viewer].objectives
    start = rng.below(rules.players)
    for turn in range(rules.players):
        player = (start + turn) % rules.players
        seat = s.seats[player]
        if player != viewer:
            deal(s.deck, seat.hand, seat.cards, rng)
            for sought in (PRIMARY, SECONDARY):
                for _ in range(unrevealed(seat, rules, sought)):
                    dealt |= deal_objective(s, rules, viewer, player, sought, dealt, rng)


def deal_objective(s: State, rules: Rules, viewer: int, player: int, sought: int, dealt: int, rng: Rng) -> int:
    """Give the player one more objective that fits the evidence. Returns the card that left the deck.

    If rivals have been given all that would fit, take one of theirs, and deal to that rival instead. The true deal
    fits, so this ends.
    """
    while True:
        seat = s.seats[player]
        possible = candidates(s, rules, player, sought) & ~s.seats[viewer].objectives & ~seat.objectives
        if possible & ~dealt:
            card = likely_card(seat, possible & ~dealt, rng)
            seat.objectives |= card
            return card
        card = 1 << random_bit(possible, rng)
        for rival in range(rules.players):
            if s.seats[rival].objectives & card:
                player = rival
        s.seats[player].objectives &= ~card
        seat.objectives |= card


def likely_card(seat: Seat, possible: int, rng: Rng) -> int:
    """One of the possible objectives, as a set, drawn in proportion to its odds."""
    left, chosen = rng.fraction() * total_odds(seat, possible)[0], 0
    for objective in members(possible):
        chosen = objective
        left -= odds(seat, objective)
        if left < 0:
            break
    return 1 << chosen
