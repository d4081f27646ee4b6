"""What a seat cannot see, and a guess at it."""

import math

from sim import Rng, copy, deal, hide_hands, local_floats, weighted
from sim.games.jim.board import OUTER
from sim.games.jim.evaluation import FAR, board_effort
from sim.games.jim.rules import ACTION, MOST_HOME_SETS, Rules
from sim.games.jim.state import CARD_KINDS, Seat, State

TRUST = 0.3
"""A home is this much less likely, on a log scale, for each further action that its tokens stand from it."""


def hide(s: State, rules: Rules, viewer: int) -> None:
    """A rival's hand joins the deck, but for the cards that everyone saw them buy."""
    hide_hands(s.seats, s.deck, viewer, rules)
    for player in range(rules.players):
        if player != viewer:
            seat = s.seats[player]
            for card in range(CARD_KINDS):
                s.deck[card] -= seat.shown[card]
            copy(seat.hand, seat.shown)
            seat.opening_pair = False
            if rules.secret_characters:
                seat.homes = 0


def refill(s: State, rules: Rules, viewer: int, rng: Rng) -> None:
    for player in range(rules.players):
        seat = s.seats[player]
        deal(s.deck, seat.hand, seat.cards - sum(seat.hand), rng)
    dealt = s.seats[viewer].homes
    for _ in range(rules.players - 1 if rules.secret_characters else 0):
        seat = s.seats[most_telling(s, rules)]
        seat.homes = guess_homes(seat, dealt, rules, rng)
        dealt |= seat.homes


def most_telling(s: State, rules: Rules) -> int:
    """The seat without a home whose tokens say most about it. It chooses first."""
    chosen, deepest = 0, -1
    for player in range(rules.players):
        placed = s.seats[player].placed
        progress = placed.bit_count() + 2 * (placed & ~rules.rings[OUTER].circles).bit_count()
        if s.seats[player].homes == 0 and progress > deepest:
            chosen, deepest = player, progress
    return chosen


def guess_homes(seat: Seat, dealt: int, rules: Rules, rng: Rng) -> int:
    weights = local_floats(MOST_HOME_SETS)
    for index, homes in enumerate(rules.home_sets):
        if homes & dealt == 0:
            effort = board_effort(seat.placed, rules.goal[homes], rules)[0]
            # Homes that are already full would have ended the game.
            weights[index] = math.exp(-TRUST * min(effort / ACTION, 1000) if effort else -600)
    return rules.home_sets[weighted(weights, rng)]


def likeliest_homes(seat: Seat, dealt: int, rules: Rules) -> int:
    """The homes, other than those in `dealt`, that the seat's tokens are nearest to."""
    best, nearest = 0, FAR
    for homes in rules.rival_homes[dealt]:
        effort = board_effort(seat.placed, rules.goal[homes], rules)[0]
        if 0 < effort < nearest:
            best, nearest = homes, effort
    return best
