"""How often each thing is taken when it is offered, and how early."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

import numpy as np

from sim.backends.routines import CompiledFault
from sim.contract.play import KIND_SHIFT
from sim.engine.arm import Arm
from sim.engine.bans import CardAction
from sim.engine.faults import diagnose
from sim.engine.session import Session
from sim.stats.intervals import Estimate, pooled

FEWEST_GAMES: Final = 12
LONGEST_GAME: Final = 3000
OFFERS, TAKES, TAKERS, ROUNDS = range(4)


class Usage(NamedTuple):
    taken: Estimate
    """Of the decisions at which it could be."""
    round: Estimate
    """In which a seat that takes it first does."""


def usage_of(arm: Arm, card_actions: Sequence[CardAction], seed: int, decisions: int) -> list[Usage]:
    session, games = Session(arm.plan, seed), list[Any]()
    while card_actions and (len(games) < FEWEST_GAMES or decisions > 0):
        try:
            games.append(_one_game(session, card_actions, len(games)))
        except CompiledFault:
            raise diagnose(arm, seed, len(games)) from None
        decisions -= 1 + session.match.live[session.match.rotation].streams.actions
    return [
        Usage(
            pooled(counts[TAKES], counts[OFFERS], (0, 1)),
            pooled(counts[ROUNDS], counts[TAKERS], (1, arm.rules.max_rounds)),
        )
        for counts in (np.transpose(games, (1, 2, 0)) if games else ())
    ]


def _one_game(
    session: Session, card_actions: Sequence[CardAction], number: int
) -> "np.ndarray[tuple[int, int], np.dtype[np.float64]]":
    counts, first = np.zeros((len(card_actions), 4)), dict[tuple[int, int], float]()
    kinds = {card_action.pattern.value >> KIND_SHIFT for card_action in card_actions}
    by_card = defaultdict(list)
    for at, card_action in enumerate(card_actions):
        by_card[card_action.pattern.card].append(at)
    session.begin(number)
    for _ in range(LONGEST_GAME):
        if (s := session.state).player < 0:
            break
        legal, chosen, seat = session.legal(), session.decide(), s.player
        codes, state = [code for code in legal if code >> KIND_SHIFT in kinds and len(legal) > 1], bytes(s._bytes)
        cards = dict(zip(codes, session.cards(codes), strict=True))
        for at in [at for card in {0, *cards.values()} for at in by_card[card]] if codes else ():
            if offered := [code for code in codes if card_actions[at].pattern.matches(code, state, seat, cards[code])]:
                counts[at, OFFERS] += 1
                if chosen in offered:
                    counts[at, TAKES] += 1
                    first[at, seat] = min(first.get((at, seat), math.inf), s.round)
        session.advance(chosen)
    for (at, _), when in first.items():
        counts[at, TAKERS:] += 1, when
    return counts
