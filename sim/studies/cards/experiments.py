"""A card's worth is what changes when it is taken away."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

from sim.engine.bans import CardAction
from sim.engine.series import Series
from sim.experiments.duels import Duel, seated, with_parameters
from sim.experiments.findings import run_command
from sim.experiments.pairs import paired
from sim.stats.intervals import USUAL, Estimate
from sim.variants.syntax import Setting
from sim.variants.variant import Variant


@dataclass(frozen=True)
class Table:
    """Where the experiments are made."""

    variant: Variant
    players: int
    bot: str
    seed: int


class Experiment(ABC):
    def __init__(self, table: Table, sheet: str, name: str, title: str) -> None:
        self.table, self.sheet, self.name, self.title = table, sheet, name, title
        self.series: list[Series] = []

    @abstractmethod
    def worth(self, alpha: float = USUAL) -> Estimate: ...

    @abstractmethod
    def at(self, table: Table) -> Self:
        """The same experiment elsewhere."""

    @property
    @abstractmethod
    def command(self) -> str: ...

    @property
    def row(self) -> Any:
        rows = getattr(self.series[0].arm.rules, self.sheet) if self.sheet else ()
        return next((row for row in rows if row.row_key == self.name), None)

    def setting(self, column: str, value: Any) -> Setting:
        return Setting(f"{self.sheet}.{self.name}.{column}", value)


class Denial(Experiment):
    """One seat may not take it. Its worth is how much more often each of the others then wins."""

    def __init__(self, table: Table, card_action: CardAction) -> None:
        super().__init__(table, card_action.sheet, card_action.name, card_action.title)
        self.card_action = card_action
        self.duel = Duel(
            table.variant,
            table.players,
            with_parameters(table.bot, forbid=card_action.key),
            table.bot,
            table.seed,
            True,
        )
        self.series = self.duel.series

    def worth(self, alpha: float = USUAL) -> Estimate:
        return _times(self.duel.edge(alpha), -1)

    def at(self, table: Table) -> Self:
        return type(self)(table, self.card_action)

    @property
    def command(self) -> str:
        return self.duel.command


class Dealing(Experiment):
    """The deck has none of it, or one more than it had. Its worth is what each copy adds to the first team's wins."""

    def __init__(self, table: Table, sheet: str, row: Any) -> None:
        super().__init__(table, sheet, row.row_key, getattr(row, "name", row.row_key))
        self._row, self._settings = row, [self.setting("copies", count) for count in (0, row.copies + 1)]
        variants = [table.variant.changed([setting]) for setting in self._settings]
        self.series = [Series(seated(each, table.players, [table.bot]), table.seed) for each in variants]

    def worth(self, alpha: float = USUAL) -> Estimate:
        return _times(
            paired(self.series[0], self.series[1]).estimate(self.series[0].arm.goal, alpha), 1 / (self._row.copies + 1)
        )

    def at(self, table: Table) -> Self:
        return type(self)(table, self.sheet, self._row)

    @property
    def command(self) -> str:
        return run_command(self.series[0], "compare", "--try", str(self._settings[1]))


def changed(table: Table, setting: Setting, seed: int, adapts: bool) -> Table:
    """With another number in a row. If it `adapts`, a learned bot is trained on for that."""
    variant = table.variant.changed([setting])
    return replace(table, variant=variant.adapted(table.variant, table.seed, int(adapts)), seed=seed)


def _times(estimate: Estimate, factor: float) -> Estimate:
    low, high = sorted((estimate.low * factor, estimate.high * factor))
    return Estimate(None if estimate.value is None else estimate.value * factor + 0.0, low, high)
