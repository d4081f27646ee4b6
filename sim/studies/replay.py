"""Which game to replay."""

from typing import Final

from sim.contract.errors import InputError, unknown
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.match import ROW_FIELDS
from sim.engine.series import Series
from sim.engine.session import engine_unit
from sim.experiments.metrics import estimates_of
from sim.experiments.options import Options
from sim.experiments.play import play_games
from sim.stats.columns import ENDINGS
from sim.stats.totals import Rows

PICKS: Final = ("longest", "shortest", "typical", "deadlock", "timeout", "shared", "none")
PICK_AMONG: Final = 10_000


def pick_game(arm: Arm, pick: str, options: Options, runner: Runner) -> int:
    """The number of the first game of this sort. Length is in actions, and a typical game has the median length."""
    if pick not in PICKS:
        raise InputError(unknown("pick", pick, PICKS))
    first_of_length: dict[int, int] = {}

    def note(rows: Rows) -> None:
        for number, actions in rows.table[:, [ROW_FIELDS.index("game"), ROW_FIELDS.index("actions")]].tolist():
            first_of_length.setdefault(actions, number)

    series = Series(arm, options.base_seed, on_rows=None if pick in ENDINGS else note)
    play_games(runner, [series], options.games_for([arm], PICK_AMONG))
    if runner.interrupted:
        raise KeyboardInterrupt
    estimates = estimates_of(series)
    if pick in ENDINGS:
        if not estimates.estimate(f"end.{pick}").value:
            raise InputError(f"none of the first {series.totals.games:,} games ended in '{pick}'; try more --games")
        return int(series.totals.examples[ENDINGS.index(pick)])
    median = estimates.estimate("length.actions.median").value or 0
    typical = min(first_of_length, key=lambda length: abs(length - median))
    return first_of_length[{"longest": max(first_of_length), "shortest": min(first_of_length)}.get(pick, typical)]


def game_to_show(arm: Arm, game: int | None, pick: str | None, plain: bool, options: Options, runner: Runner) -> int:
    """The number of the game that was asked for. Its bots are then compiled and trained."""
    if pick and game is not None:
        raise InputError("give --game or --pick, not both")
    number = pick_game(arm, pick, options, runner) if pick else game or 0
    if not plain:
        arm.plan.compile(None, engine_unit(), stepped=True)
    runner.prepare([arm.plan])
    return number
