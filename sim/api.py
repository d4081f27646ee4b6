"""The studies as Python functions, for notebooks and tests. docs/python.md describes them."""

import contextlib
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from sim.contract.bot import Bot
from sim.contract.errors import InputError, unknown
from sim.engine.execution.cluster import start_workers
from sim.engine.execution.runner import Runner
from sim.experiments import narration
from sim.experiments.options import Options, one_arm
from sim.experiments.own_options import NOT_TAKEN
from sim.experiments.summaries import for_storing
from sim.output import ci, files, folders, stored
from sim.output.progress import notebook_progress
from sim.results.summary import Figure, Summary
from sim.studies import audit as _audit
from sim.studies import balance as _balance
from sim.studies import cards as _cards
from sim.studies import check as _check
from sim.studies import compare as _compare
from sim.studies import gate as _gate
from sim.studies import playtests as _playtests
from sim.studies import replay as _replay
from sim.studies import run as _run
from sim.studies import strategies as _strategies
from sim.studies import sweep as _sweep
from sim.studies import train as _train
from sim.studies import tune as _tune
from sim.variants.input_copies import InputCopies
from sim.variants.position import Position as Position
from sim.variants.variant import Target

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas
    import polars

PathLike = str | os.PathLike[str]
TableName = Literal["metrics", "differences"]


class Common(TypedDict, total=False):
    """The keywords that the studies share. They mean what the command's options do."""

    players: int | str | Sequence[int]
    bots: str | Bot | Sequence[str | Bot]
    decks: str | Sequence[PathLike]
    rotate: bool
    set: Mapping[str, Any]
    games: int | float | str
    precision: float | str
    seed: int
    tension: bool
    threads: int
    scheduler: str
    name: str
    out: PathLike
    overwrite: bool
    resume: PathLike


class Result(Summary):
    """What a study found. Its fields are those of summary.json."""

    @property
    def metrics(self) -> dict[str, Figure]:
        """The first arm's figures."""
        return self.arms[0].metrics

    def to_polars(self, table: TableName = "metrics") -> "polars.DataFrame":
        from sim.output import frames

        makers = {"metrics": frames.metrics_frame, "differences": frames.differences_frame}
        if table not in makers:
            raise InputError(unknown("table", table, makers))
        return makers[table](self)

    def to_pandas(self, table: TableName = "metrics") -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame({column.name: column.to_numpy() for column in self.to_polars(table)})

    def plots(self) -> "dict[str, matplotlib.figure.Figure]":
        from sim.output.plots import Gallery, plots_of

        return Gallery({plot.name: plot.canvas for plot in plots_of(self)})

    def save(self, folder: PathLike, overwrite: bool = False) -> Path:
        """Write the files that the command would. Returns the page."""
        with folders.claimed(Path(folder), self.command, overwrite) as out:
            if not files.store(for_storing(self), out):
                raise InputError(f"{out} holds a finished study, which an unfinished one does not replace")
            return out / files.PAGE

    def __str__(self) -> str:
        from sim.output.terminal import summary_text

        return summary_text(self)

    __repr__ = __str__


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a study. `result` holds the games that were finished."""

    def __init__(self, result: Result) -> None:
        super().__init__("the study was interrupted; see .result")
        self.result = result


def _conduct(
    study: Callable[[Options, Runner], Summary], given: Common, also: Callable[[Summary], None] | None = None
) -> Result:
    values: dict[str, Any] = dict(given)
    for key in values.keys() - Common.__annotations__.keys():
        raise TypeError(unknown("keyword", key, Common.__annotations__))
    threads, scheduler = values.pop("threads", None), values.pop("scheduler", None)
    out, resume, overwrite = (
        _path(values.pop("out", None)),
        _path(values.pop("resume", None)),
        values.pop("overwrite", False),
    )
    name, options = str(values.pop("name", "")), Options(**values, copies=InputCopies())
    with folders.resumable(out, resume, overwrite, "", []) if out or resume else contextlib.nullcontext() as checkpoint:
        with notebook_progress() as progress, Runner(start_workers(threads, scheduler), progress, checkpoint) as runner:
            result = _result(study(options, runner))
        result.name = name
        if also:
            also(result)
        if checkpoint:
            files.store(for_storing(result, not result.partial), checkpoint.out, drawn=not result.partial)
        if result.partial:
            raise Interrupted(result)
        if checkpoint:
            checkpoint.remove()
    return result


def _taken(study: str, given: Common) -> Common:
    for key in given.keys() & NOT_TAKEN[study]:
        raise TypeError(f"{study}() has no use for '{key}'")
    return given


def _result(summary: Summary) -> Result:
    result = Result.model_construct(**dict(summary))
    vars(result.folder).update(vars(summary.folder))
    return result


def _path(given: PathLike | None) -> Path | None:
    return None if given is None else Path(given)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Mapping) else list(given)


def run(
    target: Target, *, rows: PathLike | None = None, metrics: Sequence[str] = (), **options: Unpack[Common]
) -> Result:
    """Who wins, how long it takes, and what gets used. `rows` is a .csv or .parquet file for a row per game."""
    replace = bool(options.get("overwrite") or options.get("resume"))
    return _conduct(
        folders.listing_games(partial(_run.run, target, focus=_listed(metrics)), _path(rows), replace), options
    )


def compare(
    baseline: Target,
    *variants: Target,
    tries: Sequence[str | Mapping[str, Any]] = (),
    metrics: Sequence[str] = (),
    markdown: PathLike | None = None,
    **options: Unpack[Common],
) -> Result:
    """What each variant, and each change in `tries`, does on the same deals."""
    study = partial(_compare.compare, [baseline, *variants], _listed(tries), focus=_listed(metrics))
    with ci.writing_changes(_path(markdown)) as write:
        return _conduct(study, options, write)


def sweep(
    target: Target, vary: Mapping[str, Sequence[Any] | str], *, metrics: Sequence[str] = (), **options: Unpack[Common]
) -> Result:
    """Every combination of the values in `vary`. `metrics` chooses what is shown and plotted."""
    return _conduct(partial(_sweep.sweep, target, vary, _listed(metrics)), options)


def gate(
    file: PathLike,
    *,
    update: bool = False,
    junit: PathLike | None = None,
    markdown: PathLike | None = None,
    **options: Unpack[Common],
) -> Result:
    """Run a gate file. The result's `status` is "passed", "failed" or "undecided"."""
    with ci.writing(_path(junit), _path(markdown)) as write:
        return _conduct(partial(_gate.gate, Path(file), update), _taken("gate", options), write)


def audit(target: Target, *, effort: float = 1.0, **options: Unpack[Common]) -> Result:
    """What is wrong with a game: see the result's `findings`."""
    return _conduct(partial(_audit.audit, target, effort), _taken("audit", options))


def tune(
    target: Target,
    vary: Mapping[str, Sequence[Any] | str],
    goals: Sequence[str],
    *,
    trials: int = 60,
    **options: Unpack[Common],
) -> Result:
    """The smallest change that meets goals such as "seat_gap<=0.03". The result's `variant` is its file's text."""
    return _conduct(partial(_tune.tune, target, vary, _listed(goals), trials), _taken("tune", options))


def train(
    target: Target, *, effort: float = 1.0, start: PathLike | None = None, against: str = "", **options: Unpack[Common]
) -> Result:
    """Train the learned bot, from the .bot file `start` if given. The result's `save` writes learned.bot."""
    return _conduct(partial(_train.train, target, effort, _path(start), against), _taken("train", options))


def cards(target: Target, *, effort: float = 1.0, **options: Unpack[Common]) -> Result:
    """What each card is worth, by experiment. The result's `cards` has the figures."""
    return _conduct(partial(_cards.cards, target, effort), _taken("cards", options))


def balance(
    target: Target, *, columns: str | Sequence[str] = (), effort: float = 1.0, **options: Unpack[Common]
) -> Result:
    """The fewest changes that bring every card into line. The result's `patch` lists them."""
    return _conduct(partial(_balance.balance, target, columns, effort), _taken("balance", options))


def strategies(target: Target, *, effort: float = 1.0, **options: Unpack[Common]) -> Result:
    """The ways to win, or the decks. The result's `strategies` lists them, the strongest first."""
    return _conduct(partial(_strategies.strategies, target, effort), _taken("strategies", options))


def playtests(target: Target, file: PathLike, *, first_seat: int | None = None, **options: Unpack[Common]) -> Result:
    """A sheet of games that people played, beside the simulation. The result's `agreements` has the figures."""
    return _conduct(partial(_playtests.playtests, target, Path(file), first_seat), _taken("playtests", options))


def check(target: Target, **options: Unpack[Common]) -> Result:
    """Whether a game is sound. The result's `status` is "passed" or "failed"."""
    return _conduct(partial(_check.check, target), _taken("check", options))


def replay(
    target: Target,
    game: int = 0,
    *,
    explain: bool = False,
    players: int | None = None,
    bots: str | Bot | Sequence[str | Bot] | None = None,
    decks: str | Sequence[PathLike] | None = None,
    rotate: bool = True,
    set: Mapping[str, Any] | None = None,
    seed: int = 0,
    pick: str | None = None,
    games: int | float | str | None = None,
    boards: Literal["action", "turn", "round", "end"] = "round",
    seat: int | None = None,
    plain: bool = False,
    baseline: Target | None = None,
    threads: int | None = None,
) -> str:
    """One game, in words. `seat` counts from 1."""
    options = Options(players, bots, rotate, set or (), games, seed=seed, decks=decks)
    arm = one_arm(target, options, baseline)
    with Runner(start_workers(threads, None)) as runner:
        number = _replay.game_to_show(arm, game or None, pick, plain, options, runner)
    viewer = None if seat is None else seat - 1
    return "\n".join(narration.replay(arm, seed, number, explain=explain, boards=boards, plain=plain, seat=viewer))


def load(folder: PathLike) -> Result:
    """A stored study."""
    return _result(files.read_study(Path(folder)))


def diff(
    first: PathLike,
    second: PathLike,
    *,
    markdown: PathLike | None = None,
    name: str = "",
    out: PathLike | None = None,
    overwrite: bool = False,
) -> Result:
    """What differs between two stored studies: the second less the first."""
    with ci.writing_changes(_path(markdown)) as write:
        result = _result(stored.difference(Path(first), Path(second), _path(out)))
        result.name = name
        write(result)
    if out:
        result.save(out, overwrite)
    return result


def list_studies(folder: PathLike = "reports/runs") -> list[dict[str, Any]]:
    """The studies that are stored under a folder, the newest first."""
    from sim.output import study_index

    return study_index.list_studies(Path(folder))
