"""Goals on a card's worth, which is measured as `sim cards` does."""

from dataclasses import replace
from typing import Final

from sim.contract.errors import InputError, unknown
from sim.contract.sheets import slug
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.experiments.cards.appraisal import appraisals_for
from sim.experiments.cards.worths import within
from sim.stats.intervals import USUAL, Estimate
from sim.variants.variant import Variant

WORTH: Final = "worth."


def is_worth(metric: str, arm: Arm) -> bool:
    """Unless the game has a measure of that name."""
    return metric.startswith(WORTH) and all(measure.name.partition(".")[0] != "worth" for measure in arm.measures)


class CardGoals:
    def __init__(self, variant: Variant, metrics: list[str], seed: int, games: int, runner: Runner) -> None:
        appraisal, *more = appraisals_for(replace(variant, adaptation=None), 1, seed, runner)
        if more:
            raise InputError("a goal on worth takes one player count")
        self.valuer, self.is_share = appraisal.valuer, appraisal.report.is_share
        self._names = {metric: slug(metric.removeprefix(WORTH)) for metric in metrics}
        self._numbers(bool(self.valuer.cards))
        if not appraisal.prepare(max(games // max(len(self.valuer.cards), 1), 1)):
            raise InputError(f"--goal {metrics[0]}: no card can be valued here; `sim cards` says why")
        self._cards = self._numbers(True)

    def _numbers(self, are_all_known: bool) -> dict[str, int]:
        known = {slug(card.key): at for at, card in enumerate(self.valuer.cards)}
        for name in (each for each in self._names.values() if each not in known and are_all_known):
            raise InputError(f"--goal: {unknown('card', name, known)}")
        return {metric: known[name] for metric, name in self._names.items() if name in known}

    def estimates(self, variant: Variant, seed: int, games: int, alpha: float = USUAL) -> dict[str, Estimate]:
        worths = self.valuer.measure(replace(variant, bots=()), seed, games, list(self._cards.values()))
        return {metric: within(worths.values[at], worths.errors[at], alpha) for metric, at in self._cards.items()}
