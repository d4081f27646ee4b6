"""What a seat cannot see, and a guess at it."""

import math

from sim import Rng, deal, hide_hands, local_floats, local_ints, weighted
from sim.games.agents.board import in_tiebreak
from sim.games.agents.play import STRONGEST_LEANING
from sim.games.agents.rules import GOALS, MAX_DOOMS, Bond, Fate, Rules, World
from sim.games.agents.state import CARD_KINDS, HIDDEN, Seat, State

TRUST = 0.4
"""A goal is this much likelier, on a log scale, for each push that a seat has given toward it."""
MOST_PUSHES = GOALS * STRONGEST_LEANING
FITS = tuple(math.exp(TRUST * pushes) for pushes in range(-MOST_PUSHES, MOST_PUSHES + 1))


def hide(s: State, rules: Rules, viewer: int) -> None:
    hide_hands(s.seats, s.deck, viewer, rules)
    if rules.reveal_at_tie and in_tiebreak(s, rules):
        return
    for player in range(rules.players):
        if player != viewer:
            s.seats[player].doom = HIDDEN


def refill(s: State, rules: Rules, viewer: int, rng: Rng) -> None:
    refill_hands(s, rules, viewer, rng)
    dealt = 1 << s.seats[viewer].doom
    # The first to be guessed has the pick of the cards, so no seat is always first.
    start = rng.below(rules.players)
    for step in range(rules.players):
        seat = s.seats[(start + step) % rules.players]
        if seat.doom == HIDDEN:
            seat.doom = guess_doom(seat, dealt, rules, rng)
            dealt |= 1 << seat.doom


def refill_hands(s: State, rules: Rules, viewer: int, rng: Rng) -> None:
    """Unseen cards that were not in the last shuffle must be in rivals' hands. The others may be."""
    held = local_ints(CARD_KINDS)
    for card in range(CARD_KINDS):
        held[card] = max(s.deck[card] - s.shuffled[card], 0)
        s.deck[card] -= held[card]
    wanted = sum(s.seats[player].cards for player in range(rules.players)) - s.seats[viewer].cards
    deal(s.deck, held, wanted - sum(held), rng)
    for player in range(rules.players):
        if player != viewer:
            deal(held, s.seats[player].hand, s.seats[player].cards, rng)


def guess_doom(seat: Seat, dealt: int, rules: Rules, rng: Rng) -> int:
    """Seats with different announced scores have no card in common to be given, so one is always left."""
    weights = local_floats(MAX_DOOMS)
    for doom in range(len(rules.dooms)):
        weights[doom] = 0.0 if dealt >> doom & 1 else likelihood(seat, doom, rules)
    return weighted(weights, rng)


def likelihood(seat: Seat, index: int, rules: Rules) -> float:
    """How well a Doom card fits what everyone has seen the seat do and say."""
    if seat.ruled_out >> index & 1:
        return 0.0
    doom, leaning = rules.dooms[index], seat.leaning
    pushes = leaning.treaty if doom.world == World.TREATY else -leaning.treaty
    pushes += leaning.love if doom.bond == Bond.LOVE else -leaning.love
    pushes += leaning.middle if doom.agents == Fate.ONE_DEAD else leaning.death * (doom.agents - Fate.ONE_DEAD)
    return FITS[pushes + MOST_PUSHES]
