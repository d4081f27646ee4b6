"""A deck that one side plays against: each table has one copy more of half its cards, and one fewer of the rest."""

from collections.abc import Sequence

import numpy as np

from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.cards.cards import Card
from sim.experiments.cards.fit import Fit
from sim.experiments.duels import play_each, seated
from sim.experiments.metrics import estimates_of
from sim.stats.intervals import USUAL, normal_reach
from sim.variants.variant import Variant


def worth_of_copies(
    variant: Variant, players: int, bot: str, cards: Sequence[Card], seed: int, games: int, runner: Runner
) -> Fit:
    """A Hadamard design with its mirror image, so that no card's figure is mixed with another's, or with a pair's."""
    signs = np.ones((1, 1), int)
    while len(signs) <= len(cards):
        signs = np.block([[signs, signs], [signs, -signs]])
    signs = np.concatenate([signs, -signs])[:, 1 : len(cards) + 1]
    tables = []
    for number, row in enumerate(signs.tolist()):
        changes = [card.setting("copies", card.row.copies + sign) for card, sign in zip(cards, row, strict=True)]
        tables.append(Series(seated(variant.changed(changes), players, [bot]), seed ^ number << 32))
    play_each(runner, tables, -(-games // len(tables)))
    goals = [estimates_of(table).estimate(table.arm.goal) for table in tables]
    slopes = signs.T @ np.array([goal.value or 0 for goal in goals]) / len(tables)
    error = np.sqrt(sum((goal.half_width / normal_reach(USUAL)) ** 2 for goal in goals)) / len(tables)
    return Fit(slopes - slopes.mean(), np.full(len(cards), error))
