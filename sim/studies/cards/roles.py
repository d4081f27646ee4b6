"""Roles, characters and objectives. If the deal alone says who gets each, its holder's wins are a randomised trial."""

from collections.abc import Iterator
from typing import Final, Self

import numpy as np

from sim.contract.measures import UNIT
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.match import FIRST_NOTE, ROW_FIELDS
from sim.engine.series import Series
from sim.experiments.duels import seated
from sim.experiments.findings import run_command
from sim.experiments.metrics import estimates_of
from sim.results.labels import plain
from sim.sheets.own import sheet_fields
from sim.stats.intervals import USUAL, Estimate
from sim.stats.totals import Ints, Rows, joined
from sim.studies.cards.experiments import Experiment, Table

FAMILY: Final = "win.by."
ROLE_WORDS: Final = ("role", "character", "faction", "hero")
FEWEST_ROLES: Final = 3
TRIAL_DEALS: Final = 128


class Allotment(Experiment):
    """Its worth is how much more often a seat that is dealt it wins than one that is dealt any of its peers."""

    def __init__(self, table: Table, series: Series, group: str, sheet: str, name: str, names: list[str]) -> None:
        super().__init__(table, sheet, name, plain(name))
        self.group, self._names, self.series = group, names, [series]
        self.title = getattr(self.row, "name", self.title)

    def worth(self, alpha: float = USUAL) -> Estimate:
        weights = dict.fromkeys(self._names, -1 / (len(self._names) - 1)) | {self.name: 1.0}
        metrics = {f"{FAMILY}{self.group}.{name}": weight for name, weight in weights.items()}
        return estimates_of(self.series[0]).contrast(metrics, alpha)

    def at(self, table: Table) -> Self:
        series = Series(seated(table.variant, table.players, [table.bot]), table.seed)
        return type(self)(table, series, self.group, self.sheet, self.name, self._names)

    @property
    def command(self) -> str:
        return run_command(self.series[0], "run", "--metric", FAMILY + self.group)


def role_groups(arm: Arm) -> dict[str, tuple[str, list[str]]]:
    """Each `win.by.` group that is a trait, a kind of role or the rows of a sheet: its sheet, and its labels."""
    rows = {name: {row.row_key for row in getattr(arm.rules, name)} for name in sheet_fields(arm.game.rules)}
    groups = {}
    for measure, labels in zip(arm.measures, arm.labels, strict=True):
        group = measure.name.removeprefix(FAMILY)
        if measure.name.startswith(FAMILY) and measure.labels is not None and len(labels) >= FEWEST_ROLES:
            sheet = next((name for name in rows if rows[name] >= set(labels)), "")
            if sheet or group in (*ROLE_WORDS, *(trait.name for trait in arm.game.traits)):
                groups[group] = sheet, list(labels)
    return groups


def allotments(table: Table, base: Series, runner: Runner) -> Iterator[Allotment]:
    """Of the groups that play has no say in. That is told by playing the same deals again, at random."""
    groups, rows = role_groups(base.arm), (list[Rows](), list[Rows]())
    tables = [
        Series(seated(table.variant, table.players, [bot]), table.seed, salt=salt, on_rows=own.append, full_rows=True)
        for salt, (bot, own) in enumerate(zip((table.bot, "random"), rows, strict=True))
    ]
    runner.play([(series, TRIAL_DEALS) for series in tables if groups])
    if runner.interrupted:
        raise KeyboardInterrupt
    for group, (sheet, names) in groups.items():
        notes = [_notes(series.arm, joined(own), group) for series, own in zip(tables, rows, strict=True)]
        winners = [joined(own)[:, ROW_FIELDS.index("winners")] for own in rows]
        seen = [name for name, times in zip(names, notes[0][:, :, 1].sum(0), strict=False) if times]
        if len(seen) >= FEWEST_ROLES and _is_dealt(notes, winners):
            yield from (Allotment(table, base, group, sheet, name, seen) for name in seen)


def _notes(arm: Arm, rows: Ints, group: str) -> Ints:
    """By game and label: the wins of its holders, and their number."""
    names = [name for measure in arm.measures for name in measure.metrics_for(arm.rules)][
        : arm.plan.listed_columns // 2
    ]
    places = [FIRST_NOTE + 2 * at for at, name in enumerate(names) if name.startswith(f"{FAMILY}{group}.")]
    return np.stack([rows[:, places], rows[:, [place + 1 for place in places]]], 2)


def _is_dealt(notes: list[Ints], winners: list[Ints]) -> bool:
    """Each label stays with its seat however the game is played, and so never follows the winner."""
    (first, second), same = notes, winners[0] == winners[1]
    if first.shape != second.shape or (first[:, :, 1] != second[:, :, 1]).any() or (first[same] != second[same]).any():
        return False
    apart = winners[0] & winners[1] == 0
    alone = first[apart, :, 1] == UNIT
    return not (alone & (first[apart, :, 0] > 0) & (second[apart, :, 0] > 0)).any()
