"""What a seat cannot see, and a guess at it. The decks are sets, so they have no order to hide."""

import math

from sim import Array, Rng, local_floats, members, random_bit, weighted
from sim.games.heist.board import traitor_hidden
from sim.games.heist.rules import Rules
from sim.games.heist.snafu import deal_chits
from sim.games.heist.state import State, Team
from sim.games.heist.terms import INDOORS, MAX_SEATS, PLACES, Chit

SUREST = 200.0
"""A bound on log odds, which keeps every suspect's weight above zero and finite."""


def hide(s: State, rules: Rules, viewer: int) -> None:
    for place in range(PLACES):
        if not s.known >> place & 1:
            s.room[place] = 0
        if s.unseen >> place & 1:
            s.chit[place] = Chit.NONE
    if traitor_hidden(s):
        for player in range(rules.players):
            if player != viewer:
                s.team[player] = Team.CREW


def refill(s: State, rules: Rules, viewer: int, rng: Rng) -> None:
    rooms = INDOORS - sum(1 << s.room[place] for place in members(s.known))
    for place in members(INDOORS & ~s.known):
        s.room[place] = random_bit(rooms, rng)
        rooms &= ~(1 << s.room[place])
    deal_chits(s, rng)
    if traitor_hidden(s) and s.team[viewer] == Team.CREW:
        chances = local_floats(MAX_SEATS)
        suspect(s, rules, viewer, chances)
        s.team[weighted(chances, rng)] = Team.TRAITOR


def suspect(s: State, rules: Rules, viewer: int, chances: Array[float]) -> None:
    """Each seat's chance of being the hidden traitor, for a loyal viewer who has counted whose turns bring trouble."""
    for player in range(rules.players):
        seat = s.seats[player]
        if player != viewer and not seat.cleared:
            against = seat.quiet * rules.evidence[0] + seat.troubles * rules.evidence[1]
            chances[player] = math.exp(min(max(against, -SUREST), SUREST))
    total = sum(chances)
    for player in range(rules.players):
        chances[player] /= total
