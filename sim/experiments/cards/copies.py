"""A deck that one side plays against: each table has one copy more of half its cards, and one fewer of the rest."""

from collections.abc import Sequence

import numpy as np

from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.cards.cards import Card
from sim.experiments.cards.fit import Fit
from sim.experiments.cards.logs import Ints
from sim.experiments.duels import play_each, seated
from sim.experiments.metrics import estimates_of
from sim.stats.intervals import USUAL, normal_reach
from sim.variants.variant import Variant


def worth_of_copies(
    variant: Variant, players: int, bot: str, cards: Sequence[Card], seed: int, games: int, runner: Runner
) -> Fit:
    """Each table has its mirror image, so that no card's figure is mixed with a pair's."""
    signs = balanced_signs(len(cards), seed)
    signs = np.concatenate([signs, -signs])
    tables = []
    for number, row in enumerate(signs.tolist()):
        changes = [card.setting("copies", card.row.copies + sign) for card, sign in zip(cards, row, strict=True)]
        tables.append(Series(seated(variant.changed(changes), players, [bot]), seed ^ number << 32))
    play_each(runner, tables, -(-games // len(tables)))
    goals = [estimates_of(table).estimate(table.arm.goal) for table in tables]
    weights, variances = np.linalg.pinv(signs), [(goal.half_width / normal_reach(USUAL)) ** 2 for goal in goals]
    return Fit(weights @ [goal.value or 0 for goal in goals], np.sqrt(weights**2 @ variances))


def balanced_signs(cards: int, seed: int) -> Ints:
    """The rows of a Hadamard design, each made to add up to 0: a deck of another size might run out."""
    signs, random = np.ones((1, 1), np.int64), np.random.default_rng(seed % 2**63)
    while len(signs) <= cards:
        signs = np.block([[signs, signs], [signs, -signs]])
    signs = signs[:, 1 : cards + 1]
    for row in signs:
        for card in random.permutation(np.flatnonzero(row == np.sign(row.sum()))):
            row[card] -= np.clip(row.sum(), -2, 2)
    return signs
