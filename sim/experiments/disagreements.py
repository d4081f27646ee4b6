"""Where one bot plays unlike another: both are asked at each decision of the first one's games."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Final

import numpy as np

from sim.backends.routines import CompiledFault
from sim.engine import game_text
from sim.engine.arm import Arm
from sim.engine.faults import diagnose
from sim.engine.session import Session
from sim.results.summary import Disagreement, Figure
from sim.stats.intervals import pooled

FEWEST_GAMES: Final = 8
LONGEST_GAME: Final = 2000
"""The actions of one game that are looked at."""
SHOWN: Final = 8

Kinds = tuple[str, str]


def departures(ours: Arm, theirs: Arm, seed: int, decisions: int) -> list[Disagreement]:
    """The commonest pairs of kinds, theirs and ours, among about this many decisions. A game is one observation."""
    ours = replace(ours, known_kinds=theirs.known_kinds or tuple(theirs.kinds))  # so that a code means the same to both
    tables = Session(ours.plan, seed), Session(replace(theirs, known_kinds=ours.known_kinds).plan, seed)
    games: list[Counter[Kinds | None]] = []
    cases: dict[Kinds, Counter[str]] = defaultdict(Counter)
    while len(games) < FEWEST_GAMES or decisions > 0:
        try:
            games.append(_one_game(ours, *tables, len(games), cases))
        except CompiledFault:
            raise diagnose(ours, seed, len(games)) from None
        decisions -= games[-1].total() or 1
    return [
        Disagreement(theirs=old, ours=new, share=_share(games, (old, new)), example=found.most_common(1)[0][0])
        for (old, new), found in sorted(cases.items(), key=lambda item: -item[1].total())[:SHOWN]
    ]


def _one_game(
    arm: Arm, ours: Session, theirs: Session, number: int, cases: dict[Kinds, Counter[str]]
) -> Counter[Kinds | None]:
    """Counts the decisions by the kinds chosen, and those on which both agree under None."""
    counts: Counter[Kinds | None] = Counter()
    ours.begin(number)
    theirs.begin(number)
    for _ in range(LONGEST_GAME):
        if ours.state.player < 0:
            break
        theirs.take_state(ours.state)
        new, old = ours.decide(), theirs.decide()
        weights = theirs.weights()
        if new == old or (new in weights and weights[new] == weights.get(old)):  # a tie is no disagreement
            counts[None] += len(ours.match.moves) > 1
        else:
            seen = ours.view(ours.state.player)
            kinds = game_text.kind_text(arm, seen, old), game_text.kind_text(arm, seen, new)
            counts[kinds] += 1
            cases[kinds][
                f"'{game_text.action_text(arm, seen, new)}' for '{game_text.action_text(arm, seen, old)}'"
            ] += 1
        theirs.advance(new)
        ours.advance(new)
    return counts


def _share(games: list[Counter[Kinds | None]], kinds: Kinds) -> Figure:
    found, asked = np.array([(game[kinds], game.total()) for game in games], float).T
    return Figure.of(pooled(found, asked, (0, 1)))
