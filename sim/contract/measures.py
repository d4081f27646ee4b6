"""Figures that a game adds to every report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Final, Literal, SupportsIndex

from sim.contract.errors import InputError
from sim.contract.records import I32, MAX_PLAYERS, Array, Link, Record, array

MAX_MEASURES: Final = 32
UNIT: Final = 840 * 1024
"""Totals are whole numbers of this part of 1. It divides by 1 to 8, so shared wins add up exactly."""
WIDEST_MEASURE: Final = 1e6

Plot = Literal["bars", "line", "matrix", "map", "grid", "none"]


@dataclass(eq=False)
class Measure:
    """One metric, or with `labels` a family of them named NAME.LABEL. Each is the mean of what was noted for it.

    Name it `win.by.GROUP` for win rates by character, role or card: audits compare those with their peers.
    `labels` is a list of names, or a function from the rules to one. A `share` lies between 0 and 1.
    `plot` is "bars"; "line" for labels in order; "matrix" for labels PANEL.ROW, drawn against the player count;
    or "map" for labels COLUMN.ROW, both whole numbers; or "grid" for labels ROW.COLUMN.
    `unit` names the axis of the values, and `across` a line's other axis. `marks` is a function from the rules to
    the places to point out on that axis or among a map's columns, such as {"winter": 9}.
    `range` is the least and the most that one note of a mean can be, or a function from the rules to those two.
    """

    name: str
    meaning: str
    labels: Sequence[str] | Callable[[Any], Sequence[str]] | None = None
    share: bool = True
    plot: Plot = "bars"
    _: KW_ONLY
    unit: str = ""
    across: str = ""
    marks: Callable[[Any], Mapping[str, float]] | None = None
    range: tuple[float, float] | Callable[[Any], tuple[float, float]] | None = None
    slot: int = field(default=-1, init=False, repr=False)

    def __index__(self) -> int:
        if self.slot < 0:
            raise ValueError(f"the measure '{self.name}' is missing from Game(measures=...)")
        return self.slot

    def range_for(self, rules: Any) -> tuple[float, float] | None:
        if self.range is None:
            return (0, 1) if self.share else None
        low, high = self.range(rules) if callable(self.range) else self.range
        if not -WIDEST_MEASURE <= low <= high <= WIDEST_MEASURE or (self.share and (low, high) != (0, 1)):
            right = "needs share=False" if self.share else f"must be (least, most), within ±{WIDEST_MEASURE:,.0f}"
            raise InputError(f"the measure '{self.name}': its range, ({low}, {high}), {right}")
        return low, high

    def labels_for(self, rules: Any) -> list[str]:
        if self.labels is None:
            return [""]
        return list(self.labels(rules) if callable(self.labels) else self.labels)

    def metrics_for(self, rules: Any) -> list[str]:
        return [self.name] if self.labels is None else [f"{self.name}.{label}" for label in self.labels_for(rules)]


class Tally(Record):
    """Where a game's `record` function notes its measures, once the game has ended."""

    _sums: Link[Array[int]]
    _row: int
    _start: Array[I32] = array(MAX_MEASURES + 1)
    """The column of each measure's first label. A label has two columns: the total, and the times noted."""
    _least: Array[float] = array(MAX_MEASURES)
    _most: Array[float] = array(MAX_MEASURES)
    _deal: int
    """From 1."""
    _seen: Link[Array[int]]
    """For each label, at its own two columns: in how many deals it was noted, and the latest of them."""
    _won: Array[int] = array(MAX_PLAYERS)

    def note(self, measure: SupportsIndex, value: float, label: int = 0) -> None:
        """Note one value. A truth value counts as 0 or 1."""
        slot = int(measure)
        column = self._start[slot] + 2 * label
        assert label >= 0 and column < self._start[slot + 1], "the measure has no label of this number"
        assert self._least[slot] <= float(value) <= self._most[slot], (
            f"{value} is outside {self._least[slot]:,g} to {self._most[slot]:,g}; see the measure's `share` and `range`"
        )
        add_units(self, column, round(value * UNIT))

    def note_win(self, measure: SupportsIndex, seat: int, label: int = 0) -> None:
        """Note the share of the win that this seat took."""
        self.note(measure, self._won[seat] / UNIT, label)

    def note_one_of(self, measure: SupportsIndex, label: int) -> None:
        """Note 1 for this label and 0 for the measure's others, so that their shares add up to 1."""
        slot = int(measure)
        labels = (self._start[slot + 1] - self._start[slot]) // 2
        assert 0 <= label < labels, "the measure has no label of this number"
        assert self._least[slot] <= 0.0, "note_one_of notes 0 and 1, so the measure's range must hold both"
        self.note(measure, 1, label)
        for each in range(labels):
            if each != label:
                add_units(self, self._start[slot] + 2 * each, 0)


def add_units(tally: Tally, column: int, units: int) -> None:
    sums, seen, place, deal = tally._sums, tally._seen, tally._row + column, tally._deal
    sums[place] += units
    sums[place + 1] += UNIT
    seen[column] += seen[column + 1] != deal
    seen[column + 1] = deal
