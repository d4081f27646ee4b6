"""The life event cards: the draft, and CHANGE CARD."""

from sim import Array, Rng, draw, local_ints, shuffle
from sim.games.blalil.rules import Draft, Rules
from sim.games.blalil.scroll import BLANK, MAX_ROWS
from sim.games.blalil.state import Seat, State


def order_draft(s: State, rules: Rules, rng: Rng) -> None:
    for stage in range(len(rules.steps)):
        backward = rules.draft == Draft.SNAKE and stage % 2 == 1
        for pick in range(rules.players):
            s.order[stage][pick] = rules.players - 1 - pick if backward else pick
        if rules.draft == Draft.RANDOM:
            shuffle(s.order[stage], rules.players, rng)


def sold_out(s: State, rules: Rules, stage: int, picks: int) -> int:
    """The outcomes of which the first `picks` players drafted every copy."""
    taken, gone = local_ints(MAX_ROWS), 0
    for pick in range(picks):
        card = s.seats[s.order[stage][pick]].drafted[stage]
        taken[card] += 1
        if taken[card] == rules.copies:
            gone |= 1 << card
    return gone


def on_offer(s: State, rules: Rules) -> int:
    return rules.sections[s.stage].outcomes & ~s.seats[s.player].sold_out[s.stage]


def fill_pile(pile: Array[int], rules: Rules, stage: int) -> None:
    for card in range(MAX_ROWS):
        pile[card] = rules.copies if rules.sections[stage].outcomes >> card & 1 else 0


def change_card(s: State, rules: Rules, seat: Seat, rng: Rng) -> None:
    """The card goes back among the unused ones, so it may be drawn again."""
    seat.cards[s.stage] = BLANK
    unused = local_ints(MAX_ROWS)
    fill_pile(unused, rules, s.stage)
    for player in range(rules.players):
        card = s.seats[player].cards[s.stage]
        if card != BLANK:
            unused[card] -= 1
    seat.cards[s.stage] = draw(unused, rng)
