"""A menu, as in Fisher's Provincial: a plan with rules for every label of action, and the genes that it is bred from.

It needs no bot where the labels tell the actions apart, so it can find what the bot never learned.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np

from sim.engine.arm import Arm
from sim.engine.plans import ALWAYS, Rule, Rules
from sim.stats.totals import Floats

SHARED: Final = 0.7
"""The weight of the genes of kinds and of columns, beside that of a label's own."""


class Genome:
    """A row of genes holds two ranks, the first for an opening quota and the second from some round on; and those two.

    Each label has a row. So has each kind of action with each column of the cards, so that one lesson, such as to trash
    what is cheap, serves every card.
    """

    def __init__(self, labels: Sequence[str], arm: Arm, rounds: float) -> None:
        self.labels, self.rounds, parts = labels, rounds, [np.eye(len(labels))]
        rows = {
            each.key: arm.spec.cards[each.name].value
            for each in arm.card_actions
            if each.sheet and each.name in arm.spec.cards
        }
        numbers = [
            {name: value for name, value in rows.get(label, ()) if type(value) in (int, float)} for label in labels
        ]
        for kind in arm.kinds:
            own = np.array([label.startswith(f"{kind}.") for label in labels])
            columns = sorted({name for each, is_own in zip(numbers, own, strict=True) if is_own for name in each})
            parts += [SHARED * own[:, None]] * bool(own.any())
            if columns:
                cells = np.array([[each.get(name, 0) for name in columns] for each in numbers], float)
                scaled = (cells - cells[own].mean(0)) / np.maximum(cells[own].std(0), 1e-9)
                parts.append(SHARED * own[:, None] * scaled / np.sqrt(len(columns)))
        self._to_labels = np.hstack(parts)
        self.blank: Floats = np.zeros((self._to_labels.shape[1], 4))

    def menu(self, genes: Floats) -> Rules:
        genes = self._to_labels @ genes
        quotas = (1.2 * np.exp(0.6 * np.minimum(genes[:, 2], 7))).astype(int).tolist()
        starts = np.maximum(np.round(self.rounds * (genes[:, 3] + 0.5) / 4), 0).astype(int).tolist()
        rules, unlimited = [], set[int]()
        for place in np.argsort(-genes[:, :2], None, "stable").tolist():
            at, is_lasting = divmod(place, 2)
            if is_lasting:
                rules.append(Rule(self.labels[at], ALWAYS, starts[at]))
                unlimited.add(at if starts[at] <= 1 else -1)
            elif quotas[at] and at not in unlimited:
                rules.append(Rule(self.labels[at], quotas[at]))
        return tuple(rules)
