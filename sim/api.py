"""The studies as Python functions, for notebooks and tests. docs/python.md describes them."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from sim.contract.errors import InputError, unknown
from sim.engine.cluster import start_workers
from sim.engine.runner import Runner
from sim.output import files
from sim.studies import audit as _audit
from sim.studies import check as _check
from sim.studies import compare as _compare
from sim.studies import gate as _gate
from sim.studies import replay as _replay
from sim.studies import run as _run
from sim.studies import sweep as _sweep
from sim.studies import train as _train
from sim.studies import tune as _tune
from sim.studies.options import Options
from sim.studies.summary import Figure, Summary
from sim.variants.variant import Target

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas
    import polars

PathLike = str | os.PathLike[str]
Table = Literal["metrics", "differences"]


class Common(TypedDict, total=False):
    """The keywords that every study takes. They mean what the command's options do."""

    players: int | str | Sequence[int]
    bots: str | Sequence[str]
    rotate: bool
    set: Mapping[str, Any]
    games: int | float | str
    precision: float | str
    seed: int
    tension: bool
    threads: int
    scheduler: str


class Result(Summary):
    """What a study found. Its fields are those of summary.json."""

    @property
    def metrics(self) -> dict[str, Figure]:
        """The first arm's figures."""
        return self.arms[0].metrics

    def to_polars(self, table: Table = "metrics") -> "polars.DataFrame":
        from sim.output import frames

        makers = {"metrics": frames.metrics_frame, "differences": frames.differences_frame}
        if table not in makers:
            raise InputError(unknown("table", table, makers))
        return makers[table](self)

    def to_pandas(self, table: Table = "metrics") -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame({column.name: column.to_numpy() for column in self.to_polars(table)})

    def plots(self) -> "dict[str, matplotlib.figure.Figure]":
        from sim.output.plots import plots_of

        return {plot.name: plot.figure for plot in plots_of(self)}

    def save(self, folder: PathLike, overwrite: bool = False) -> Path:
        """Write the files that the command would. Returns the page."""
        with files.claimed(Path(folder), self.command, overwrite) as out:
            files.write_summary(self, out)
            return files.write_report(self, out)

    def __str__(self) -> str:
        from sim.output.terminal import summary_text

        return summary_text(self)

    __repr__ = __str__


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a study. `result` holds the games that were finished."""

    def __init__(self, result: Result) -> None:
        super().__init__("the study was interrupted; see .result")
        self.result = result


def _conduct(study: Callable[[Options, Runner], Summary], given: Common) -> Result:
    values: dict[str, Any] = dict(given)
    for key in values.keys() - Common.__annotations__.keys():
        raise TypeError(unknown("keyword", key, Common.__annotations__))
    threads, scheduler = values.pop("threads", None), values.pop("scheduler", None)
    options = Options(**values)
    with Runner(start_workers(threads, scheduler)) as runner:
        result = Result.model_construct(**dict(study(options, runner)))
    if result.partial:
        raise Interrupted(result)
    return result


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Mapping) else list(given)


def run(target: Target, *, rows: PathLike | None = None, **options: Unpack[Common]) -> Result:
    """Who wins, how long it takes, and what gets used. `rows` is a Parquet file to get one row for each game."""
    return _conduct(files.listing_games(partial(_run.run, target), None if rows is None else Path(rows)), options)


def compare(
    baseline: Target, *variants: Target, tries: Sequence[str | Mapping[str, Any]] = (), **options: Unpack[Common]
) -> Result:
    """What each variant, and each change in `tries`, does on the same deals."""
    return _conduct(partial(_compare.compare, [baseline, *variants], _listed(tries)), options)


def sweep(
    target: Target, vary: Mapping[str, Sequence[Any] | str], *, metrics: Sequence[str] = (), **options: Unpack[Common]
) -> Result:
    """Every combination of the values in `vary`. `metrics` chooses what is shown and plotted."""
    return _conduct(partial(_sweep.sweep, target, vary, _listed(metrics)), options)


def gate(file: PathLike, *, update: bool = False, **options: Unpack[Common]) -> Result:
    """Run a gate file. The result's `status` is "passed", "failed" or "undecided"."""
    return _conduct(partial(_gate.gate, Path(file), update), options)


def audit(target: Target, *, effort: float = 1.0, **options: Unpack[Common]) -> Result:
    """What is wrong with a game: see the result's `findings`."""
    return _conduct(partial(_audit.audit, target, effort), options)


def tune(
    target: Target,
    vary: Mapping[str, Sequence[Any] | str],
    goals: Sequence[str],
    *,
    trials: int = 60,
    **options: Unpack[Common],
) -> Result:
    """The smallest change that meets goals such as "seat_gap<=0.03". The result's `variant` is its file's text."""
    return _conduct(partial(_tune.tune, target, vary, _listed(goals), trials), options)


def train(target: Target, *, effort: float = 1.0, start: PathLike | None = None, **options: Unpack[Common]) -> Result:
    """Train the learned bot, from the .bot file `start` if given. The result's `save` writes learned.bot."""
    return _conduct(partial(_train.train, target, effort, None if start is None else Path(start)), options)


def check(target: Target, **options: Unpack[Common]) -> Result:
    """Whether a game is sound. The result's `status` is "passed" or "failed"."""
    return _conduct(partial(_check.check, target), options)


def replay(
    target: Target,
    game: int = 0,
    *,
    explain: bool = False,
    players: int | None = None,
    bots: str | Sequence[str] | None = None,
    rotate: bool = True,
    set: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> str:
    """One game, in words."""
    arm = _replay.one_arm(target, Options(players, bots, rotate, set or (), seed=seed))
    return "\n".join(_replay.replay(arm, seed, game, explain=explain))


def load(folder: PathLike) -> Result:
    """A stored study."""
    return Result.model_construct(**dict(files.read_summary(Path(folder))))
