"""A bot that is trained on first use, and the sharing of several trainings among a runner's workers."""

import contextlib
import hashlib
import logging
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Final

from sim.backends.routines import CompiledRunaway, Unit
from sim.contract.errors import PlayError
from sim.contract.primitives import scramble, stride
from sim.engine.execution.runner import Runner
from sim.engine.faults import error_after
from sim.engine.session import Session, engine_unit
from sim.learning import bot_cache
from sim.learning.bot_file import History, Shape, StoredBot
from sim.learning.model import UNTRAINED, Network, Trained, with_model
from sim.learning.selection import select
from sim.learning.trainer import GameFailed, training_unit
from sim.learning.training import Progress, TrainingJob, TrainingState, begin, train_stage
from sim.signals import uninterrupted
from sim.stats.intervals import REPLICAS

FURTHER_EFFORT: Final = 1 / 12
"""Of the first training's effort, for each repeat of an adaptation."""
LEAST_FURTHER: Final = 0.01
"""With less, there are too few updates to change its mind about anything."""
REPLICA_EFFORT: Final = 1 / 16

Outcome = tuple[Network, History]


@cache
def _recipe() -> str:
    """Changes whenever the way of training does."""
    here = Path(__file__).parent
    paths = [*here.glob("*.py"), *(here.parent / "backends").rglob("*.py")]  # the backends word its inputs
    sources = b"".join(path.read_bytes() for path in sorted(paths))
    return hashlib.sha256(sources + engine_unit().fingerprint.encode()).hexdigest()


class LazyModel:
    """A `Model` with a job for each repeat. With a `parent`, each starts from that one's network."""

    def __init__(self, jobs: Sequence[TrainingJob], shape: Shape, parent: "LazyModel | None" = None) -> None:
        self.jobs, self.shape, self.parent, self.repeats = jobs, shape, parent, len(jobs)
        self.bots: dict[str, StoredBot] = {}

    def adapted_from(self, parent: "LazyModel", seed: int, repeats: int) -> "LazyModel":
        """Every arm of a study gets the same seeds, so its repeats pair up."""
        job = self.jobs[0]
        seeds = [scramble(stride(scramble(seed) ^ job.seed, repeat + 1)) % 2**63 for repeat in range(repeats)]
        effort = max(job.effort * FURTHER_EFFORT, min(job.effort, LEAST_FURTHER))
        jobs = [replace(job, seed=each, effort=effort, measured=False) for each in seeds]
        return LazyModel(jobs, self.shape, parent)

    @cached_property
    def replicas(self) -> "LazyModel":
        """Short trainings from nothing. They differ more than long ones do, so their spread is on the safe side."""
        job = self.jobs[0]
        seeds = [job.seed_for(-10 - number) % 2**63 for number in range(REPLICAS)]
        effort = max(job.effort * REPLICA_EFFORT, min(job.effort, LEAST_FURTHER / REPLICAS))
        return LazyModel([replace(job, seed=each, effort=effort, measured=False) for each in seeds], self.shape)

    @cached_property
    def keys(self) -> list[str]:
        """One for each job."""
        start = self.parent.key if self.parent else self.jobs[0].start and self.jobs[0].start.digest
        teacher = self.jobs[0].teacher and replace(self.jobs[0].plan, agents=(self.jobs[0].teacher,))
        common = _recipe(), self.shape.model_dump_json(), self.jobs[0].plan.key, start, teacher and teacher.key
        parts = [(common, job.seed, job.effort, job.measured) for job in self.jobs]
        return [hashlib.sha256(repr(each).encode()).hexdigest()[:32] for each in parts]

    def take(self, bot: StoredBot) -> None:
        """In place of its one training."""
        self.keys = [bot.network.digest]
        self.bots = {self.keys[0]: bot}

    @property
    def key(self) -> str:
        return "+".join(self.keys)

    @property
    def ready(self) -> bool:
        return len(self.bots) == self.repeats

    @property
    def units(self) -> list[Unit]:
        return [] if self.ready or all(map(bot_cache.find_bot, self.keys)) else [training_unit()]

    @property
    def bot(self) -> StoredBot:
        return self.bots[self.keys[0]]

    @property
    def seconds_per_decision(self) -> float:
        """As its training was sized by, from counts alone. An action in play takes about as long."""
        return 1e-6 * self.bot.history.microseconds

    @cached_property
    def trained(self) -> Trained:
        if not self.ready:
            with Runner() as runner:
                self.prepare([self], runner)
        return Trained([self.bots[key].network for key in self.keys])

    def link(self, params: Any) -> None:
        self.trained.link(params)

    def __reduce__(self) -> Any:
        """A cluster's workers get the networks alone."""
        return Trained, (self.trained.networks,)

    def prepare(self, models: Sequence[Any], runner: Runner) -> None:
        lazy_models = [model for model in models if isinstance(model, LazyModel) and not model.ready]
        if parents := [lazy.parent for lazy in lazy_models if lazy.parent and not lazy.parent.ready]:
            self.prepare(parents, runner)
        runs: dict[str, _Run] = {}
        for lazy in lazy_models:
            start = lazy.parent.bot if lazy.parent else None
            for key, job in zip(lazy.keys, lazy.jobs):
                # A bot that only follows the heuristic has nothing to adapt: the heuristic reads the rules.
                if found := start if start and start.network.follows else bot_cache.find_bot(key):
                    lazy.bots[key] = found
                else:
                    job = replace(job, start=start.network) if start else job
                    runs.setdefault(key, _Run(key, job)).lazy_models.append(lazy)
        if runs:
            run_jobs(list(runs.values()), runner)


@dataclass(eq=False)
class _Run:
    key: str
    job: TrainingJob
    lazy_models: list[LazyModel] = field(default_factory=list)
    so_far: TrainingState | None = None
    progress: Progress = field(default_factory=Progress)
    planned: int = 0

    def take(self, result: TrainingState | Outcome) -> bool:
        """Keep what a step gave, and say whether the training goes on."""
        if not isinstance(result, TrainingState):
            bot, self.so_far = StoredBot(self.lazy_models[0].shape, result[1], result[0]), None
            bot_cache.keep_bot(self.key, bot)
            for lazy in self.lazy_models:
                lazy.bots[self.key] = bot
            return False
        self.so_far, self.progress.decisions = result, result.decisions
        self.planned = result.planned(self.job)
        if result.stage and self.job.stages > 1:
            bot_cache.keep_state(self.key, result)
        return True


def step(job: TrainingJob, so_far: TrainingState | None, threads: int, progress: Progress) -> TrainingState | Outcome:
    """The next piece of a training. It may run on another machine.

    Each of its shards may reserve much memory, so it is first tried with less. The result is the same either way.
    """
    if job.plan.prepared.reduced() is not job.plan.prepared:
        with contextlib.suppress(GameFailed):
            return _step(replace(job, reduced=True), so_far, threads, progress)
    return _step(job, so_far, threads, progress)


def _step(job: TrainingJob, so_far: TrainingState | None, threads: int, progress: Progress) -> TrainingState | Outcome:
    if so_far is None:
        return begin(job)
    return (train_stage if so_far.stage < job.stages else select)(job, so_far, threads, progress)


def run_jobs(runs: list[_Run], runner: Runner) -> None:
    """Each worker has a training of its own. Where there are threads to spare, the trainings share them."""
    workers, waiting, running = runner.workers, runs[::-1], dict[Future[Any], _Run]()
    for run in runs:
        run.job.plan.compile()
    training_unit().routines("fast")
    shape = runs[0].lazy_models[0].shape
    what = "Training the learned bot" if runs[0].job.measured else "Measuring the luck of training"
    what = "Adapting the learned bot" if runs[0].lazy_models[0].parent else what
    times = f", {len(runs)} times" if len(runs) > 1 else ""
    logging.getLogger("sim").info("%s for %s, %d players%s (first use)", what, shape.game, shape.players, times)

    def start(run: _Run) -> None:
        threads = 1 if workers.stop is None else max(workers.size // (len(running) + len(waiting) + 1), 1)
        run.progress.stop = workers.stop
        with uninterrupted():
            running[workers.call(step, run.job, run.so_far, threads, run.progress)] = run

    try:
        while waiting or running:
            while waiting and len(running) < workers.size:
                run = waiting.pop()
                if saved := bot_cache.find_state(run.key):
                    run.take(saved)
                start(run)
            with uninterrupted():
                finished = wait(running, 0.1, FIRST_COMPLETED).done
            for future in finished:
                run = running.pop(future)
                if run.take(_result(future, run.job)):
                    start(run)
            usual = max(run.planned for run in runs)
            done, planned = zip(*((run.progress.decisions, run.planned or usual) for run in runs))
            if running and all(run.so_far and run.so_far.stage == run.job.stages for run in running.values()):
                runner.keep_watch(0, 0, "testing the learned bot's checkpoints" * runs[0].job.measured)
            else:
                runner.keep_watch(sum(done), sum(planned), "decisions" * any(planned))
    except BaseException:
        workers.halt()
        raise


def _result(future: Future[Any], job: TrainingJob) -> Any:
    if future.cancelled():
        raise PlayError("the training was cancelled from outside; was the scheduler shut down?")
    try:
        return future.result()
    except GameFailed as failure:
        error = _explained(failure, job)
    raise error from error.__cause__


def _explained(failure: GameFailed, job: TrainingJob) -> PlayError:
    """Take the same actions again, and the step that fails as plain Python, for its traceback."""
    session = Session(with_model(job.plan, Trained([UNTRAINED])), failure.seed)
    cause = None if isinstance(failure.fault, CompiledRunaway) else error_after(session, failure.deal, failure.actions)
    problem = f"{type(cause).__name__}: {cause}" if cause else str(failure.fault)
    error = PlayError(f"a game failed while the learned bot was training: {problem}\nTry `sim check` on the game.")
    error.__cause__ = cause
    return error
