"""What is kept of any number of games."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sim.stats.columns import BATCHES, EXAMPLES, GAMES, LENGTH_BATCHES, MEASURES, NO_EXAMPLE

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Totals:
    """Sums that merge in any order, and whose size does not grow with the number of games."""

    deals: int
    sums: Ints
    """By batch and column."""
    lengths: Ints
    """Games by bin, then by actions (0), rounds (1) or each kind of score, then by batch."""
    examples: Ints
    noted: Ints
    """For each label of the game's measures, the deals in which it was noted at all."""
    uses: dict[str, Ints] = field(default_factory=dict)
    """For each kind of action that was offered, by batch. Its columns of `sums` are filled in for the estimates."""

    @classmethod
    def empty(cls, columns: int, histograms: int = 2) -> Self:
        lengths = np.zeros((1, histograms, LENGTH_BATCHES), np.int64)
        noted = np.zeros(max(columns - MEASURES, 0) // 2, np.int64)
        return cls(0, np.zeros((BATCHES, columns), np.int64), lengths, np.full(EXAMPLES, NO_EXAMPLE), noted)

    @property
    def games(self) -> int:
        return int(self.sums[:, GAMES].sum())

    @property
    def times_used(self) -> dict[str, int]:
        return {name: int(batches.sum()) for name, batches in self.uses.items()}

    def __add__(self, other: "Totals") -> "Totals":
        if not self.deals:
            return other
        shorter, longer = sorted((self.lengths, other.lengths), key=len)
        lengths = longer.copy()
        lengths[: len(shorter)] += shorter
        examples = np.minimum(self.examples, other.examples)
        uses = self.uses | {name: batches + self.uses.get(name, 0) for name, batches in other.uses.items()}
        return Totals(
            self.deals + other.deals, self.sums + other.sums, lengths, examples, self.noted + other.noted, uses
        )


class Rows(NamedTuple):
    """Some games, each by itself."""

    table: Ints
    """Its first columns are `sim.engine.match.ROW_FIELDS`."""
    uses: dict[str, Ints]


def joined(parts: Iterable[Rows]) -> Ints:
    return np.concatenate([rows.table for rows in parts])
