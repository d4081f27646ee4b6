"""Why each copy of a dealt card costs wins: it may do harm, or only take the place of a card that helps more."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.contract.errors import InputError
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.duels import play_each, seated
from sim.experiments.pairs import paired
from sim.studies.cards.experiments import Experiment
from sim.studies.cards.verdicts import numbers_of


def why_feeble(card: Experiment, peers: Sequence[Experiment], base: Series, runner: Runner, stands_out: bool) -> str:
    """Its numbers are set to 0, and then raised, on the deals of `base`. Empty unless they are what it lacks.

    Some card must come last, so one that does help a little is feeble only if it `stands_out`.
    """
    own, table, goal = numbers_of(card.row), card.table, base.arm.goal

    def played(numbers: dict[str, float]) -> Iterator[Series]:
        """Nothing, if the rules refuse them."""
        try:
            variant = table.variant.changed([card.setting(name, value) for name, value in numbers.items()])
            series = Series(seated(variant, table.players, [table.bot]), base.seed)
        except InputError:
            return
        play_each(runner, [series], base.totals.games)
        yield series

    def is_better(series: Series) -> bool:
        return paired(base, series).estimate(goal).low > 0

    blank = next(played({name: type(value)() for name, value in own.items()}), None)
    is_inert = blank is not None and np.array_equal(blank.totals.sums, base.totals.sums)
    if blank is None or is_better(blank) or not (is_inert or stands_out):
        return ""
    most = {name: max(numbers_of(each.row).get(name, 0) for each in peers) for name in own}
    if not any(is_better(raised) for name in own if most[name] > own[name] for raised in played({name: most[name]})):
        return ""
    how = "No number in its row changes any game" if is_inert else "It helps far less than the rest"
    return f"{how}, so each copy takes the place of a better card"
