"""Setting a game of Telltaletown up."""

from sim import Rng, deal, first_bit, random_bit
from sim.games.telltale.play import begin_turn, survey
from sim.games.telltale.rules import Rules
from sim.games.telltale.state import GROUND, State
from sim.games.telltale.town import BOTH, cast_of, move, put


def setup(s: State, rules: Rules, rng: Rng) -> None:
    s.genre, s.incident = rng.below(len(rules.genres)), rng.below(len(rules.incidents))
    protagonist = 1 << rng.below(len(rules.characters))
    antagonist = 1 << random_bit(rules.everyone & ~protagonist, rng)
    s.leads[1], s.leads[2], s.leads[BOTH] = protagonist, antagonist, protagonist | antagonist
    for objective in range(2 * len(rules.fates)):
        if rules.eased[s.genre] >> objective // 2 & 1:
            s.story.totals[objective] = rules.genres[s.genre].head_start
    place_pieces(s, rules)
    survey(s, rules, rules.every_primary | rules.every_secondary)
    deal_cards(s, rules, rng)
    begin_turn(s, rules)


def place_pieces(s: State, rules: Rules) -> None:
    """Each piece goes to its start, unless the inciting incident calls for it."""
    town, incident = s.story.town, rules.openings[s.incident]
    cast, taker = cast_of(s, incident), cast_of(s, rules.takers[s.incident])
    for character, home in enumerate(rules.homes):
        move(town, character, incident.place if cast >> character & 1 else home)
    for prop, home in enumerate(rules.prop_homes):
        called = first_bit(taker) if taker else GROUND + incident.place
        put(town, prop, called if incident.props >> prop & 1 else GROUND + home)


def deal_cards(s: State, rules: Rules, rng: Rng) -> None:
    for card, row in enumerate(rules.actions):
        s.deck[card] = row.copies
    dealt = 0
    for player in range(rules.players):
        seat = s.seats[player]
        deal(s.deck, seat.hand, rules.hand, rng)
        seat.cards, seat.vetoes = rules.hand, rules.vetoes[player]
        seat.objectives = 1 << random_bit(rules.every_primary & ~dealt, rng)
        for _ in range(rules.secondaries_each):
            seat.objectives |= 1 << random_bit(rules.every_secondary & ~dealt & ~seat.objectives, rng)
        dealt |= seat.objectives
