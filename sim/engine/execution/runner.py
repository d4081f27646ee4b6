"""Shares deals out among workers, and adds up what comes back in number order.

The size of a chunk follows the measured speed. No figure depends on it, since totals are sums over numbered deals.
"""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any, Final, Self

from sim.contract.errors import PlayError
from sim.engine.crosscheck import verify_once
from sim.engine.declarations import require_declared
from sim.engine.execution.checkpoint import Checkpoint
from sim.engine.execution.workers import Chunk, Played, Threads, Workers
from sim.engine.faults import diagnose
from sim.engine.plan import Plan
from sim.engine.series import Series
from sim.engine.session import MOST_LISTED, engine_unit
from sim.engine.watchdog import end_long_calls, watching
from sim.signals import uninterrupted

GROWTH: Final = 16
TIMES_SETTING_UP: Final = 20
"""A worker sets a table for each change of series. With a large network, that can take as long as a usual chunk."""
LONGEST_CHUNK: Final = 2.0
PATIENCE: Final = 0.3
"""Seconds to wait, after Ctrl-C, for the chunks in hand."""


@dataclass(eq=False)
class _Job:
    series: Series
    target: int
    issued: int
    pending: deque[tuple[Chunk, Future[Played]]] = field(default_factory=deque)
    failed: int | None = None
    """The number of a game that raised an error."""

    @property
    def pace_key(self) -> tuple[Any, ...]:
        series = self.series
        return series.arm.game, series.tension, *(agent.packed for agent in series.arm.plan.agents), *series.arm.specs


class Runner:
    """After Ctrl-C, `interrupted` is set and `play` returns at once: each series keeps the deals that it finished."""

    def __init__(
        self,
        workers: Workers | None = None,
        progress: Callable[[int, int, str], None] | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        self._checkpoint = checkpoint
        self.workers = workers or Threads(None)
        self.interrupted = False
        self._progress = progress or (lambda done, planned, unit: None)
        self._chunk_sizes: dict[tuple[Any, ...], int] = {}
        self._done = self._expected = 0
        self._seconds = 0.0
        self._watch = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._watch.enter_context(watching())
        return self

    def __exit__(self, *error: object) -> None:
        with self._watch, uninterrupted():
            self.workers.close()

    @contextlib.contextmanager
    def interruptible(self) -> Iterator[None]:
        """Take a Ctrl-C that comes between two calls of `play` like one that comes during them."""
        try:
            yield
        except KeyboardInterrupt:
            self.interrupted = True
            self._save()

    def expect(self, games: int) -> None:
        """Tell the progress bar of games that several calls of `play` will ask for."""
        self._expected = self._done + games

    def play(self, targets: Sequence[tuple[Series, int]]) -> None:
        """Play each series on until it has this many deals."""
        if self.interrupted:
            return
        for series, _ in targets:
            plan = series.arm.plan  # a stored study has example games
            plan.compile(series.mode or plan.batch_mode, engine_unit(), stepped=self._checkpoint is not None)
        engine_unit().routines("fast", whole=False)
        if self._checkpoint:
            self._checkpoint.begin(targets)
        jobs = [_Job(series, deals, series.totals.deals) for series, deals in targets if deals > series.totals.deals]
        wanted = sum((job.target - job.issued) * job.series.arm.rotations for job in jobs)
        self._expected = max(self._expected, self._done + wanted)
        try:
            for job in jobs:
                require_declared(job.series.arm)
            self.prepare(series.arm.plan for series, _ in targets)  # what comes next is sized by their bots
            for series in (job.series for job in jobs):
                verify_once(series.arm, series.seed)
            self._drive(jobs)
            self._save()
        except KeyboardInterrupt:
            self.interrupted = True
            self.workers.halt()
            end_long_calls()
            with uninterrupted():
                wait([future for job in jobs for _, future in job.pending], PATIENCE)
                for job in jobs:
                    self._collect(job)
            self._explain_failure(jobs)
            self._save()
        except BaseException:
            self.workers.halt()
            raise

    def play_or_raise(self, targets: Sequence[tuple[Series, int]]) -> None:
        """For a step that is of no use unfinished: Ctrl-C is raised again."""
        self.play(targets)
        if self.interrupted:
            raise KeyboardInterrupt

    def _save(self) -> None:
        if self._checkpoint:
            self._checkpoint.save(now=self.interrupted)

    def _drive(self, jobs: list[_Job]) -> None:
        running: set[Future[Played]] = set()
        quick = {unit for job in jobs for unit, _ in job.series.arm.plan.units if unit.seconds_put_off}
        while jobs := [job for job in jobs if job.pending or job.issued < job.target]:
            unissued = [job for job in jobs if job.issued < job.target]
            with uninterrupted():
                while unissued and len(running) < 2 * self.workers.size:
                    job = min(unissued, key=lambda job: job.issued / job.target)
                    running.add(self._issue(job, alone=len(unissued) <= self.workers.size))
                    unissued = [job for job in unissued if job.issued < job.target]
                running = wait(running, 0.1, FIRST_COMPLETED).not_done
                for job in jobs:
                    self._collect(job)
            self._explain_failure(jobs)
            ahead = self._seconds / max(self._done, 1) * (self._expected - self._done)
            if sum(unit.optimise_for(ahead) for unit in quick):
                self._progress(0, self._expected, "")  # the pace so far is no guide
            self.keep_watch(self._done, self._expected, "games")

    def prepare(self, plans: Iterable[Plan]) -> None:
        """Train whichever bots of these plans need it."""
        models = [bot.model for plan in plans for bot in plan.bots if bot.model]
        for model in {type(model): model for model in models}.values():
            model.prepare(models, self)

    def keep_watch(self, done: int, planned: int, unit: str) -> None:
        """What must be done a few times a second while workers are busy."""
        self._progress(done, planned, unit)
        self.workers.watch()
        self._save()

    def _issue(self, job: _Job, alone: bool) -> Future[Played]:
        series, left = job.series, job.target - job.issued
        usual = self._chunk_sizes.get(job.pace_key, 1)
        if alone:  # near the end, smaller chunks keep every worker busy
            deals = min(usual, left, max(usual // 16, left // (2 * self.workers.size), 1))
        else:  # a worker sets a table for each change of series, which a small remainder is not worth
            deals = left if left < 2 * usual else usual
        listed = series.on_rows is not None
        full = listed and series.full_rows
        width = full * series.arm.plan.listed_columns + len(series.totals.uses)
        deals = min(deals, max(MOST_LISTED // (1 + width // 32), 1)) if listed else deals
        chunk = Chunk(series.seed, series.salt, series.tension, listed, series.mode, job.issued, deals, full)
        future = self.workers.submit(series.arm.plan, chunk)
        job.pending.append((chunk, future))
        job.issued += deals
        return future

    def _collect(self, job: _Job) -> None:
        series = job.series
        while job.failed is None and job.pending and job.pending[0][1].done():
            chunk, future = job.pending.popleft()
            if self.interrupted and (future.cancelled() or future.exception() or chunk.first != series.totals.deals):
                return  # an unfinished chunk left a gap
            if future.cancelled():
                raise PlayError("the work was cancelled from outside; was the scheduler shut down?")
            played = future.result()
            if played.failed is not None:
                job.failed = played.failed
                return
            series.totals += played.totals
            series.arm.spec.met.update(played.totals.uses)
            series.seconds += played.seconds
            self._seconds += played.seconds
            for unit in dict(series.arm.plan.units):
                unit.seconds_played += played.seconds
            if series.on_rows and played.rows is not None:
                series.on_rows(played.rows)
            self._done += played.totals.deals * series.arm.rotations
            seconds = max(self.workers.seconds, min(TIMES_SETTING_UP * played.setting_up, LONGEST_CHUNK))
            fitting = int(chunk.deals * seconds / max(played.seconds, 1e-6))
            largest = GROWTH * max(chunk.deals, self._chunk_sizes.get(job.pace_key, 1) // GROWTH)
            self._chunk_sizes[job.pace_key] = max(1, min(fitting, largest))

    def _explain_failure(self, jobs: list[_Job]) -> None:
        """This plays the game again as plain Python, so it can take long, and Ctrl-C must be able to end it."""
        for job in jobs:
            if job.failed is not None:
                self.workers.halt()
                series, game, job.failed = job.series, job.failed, None
                raise diagnose(
                    series.arm, series.seed, game, salt=series.salt, tension=series.tension, mode=series.mode
                )
