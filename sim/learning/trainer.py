"""The memory that one stage of a training works in, and the threads that share its batches."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, Final

import numpy as np

from sim.backends.layout import INT, Code, Scalar, Vector, layout_of
from sim.backends.memory import allocate
from sim.backends.routines import CompiledFault, Unit
from sim.contract.play import OVER, start_stream
from sim.contract.primitives import clear, stride
from sim.engine.plan import Plan
from sim.engine.session import Session
from sim.learning import optimiser, task_queue
from sim.learning.features import MOST_INPUTS
from sim.learning.gradient import ROWS_IN_A_WORD, Step
from sim.learning.model import Feature, Linked, as_weights, new_model, rows_layout, with_model
from sim.learning.network import Input, Option
from sim.learning.selfplay import SHARDS, Shard, Tuning

STEPS: Final = 128
"""Decisions in one shard of a batch."""
BATCH: Final = SHARDS * STEPS
NAP: Final = 1e-4
"""Seconds, for a thread that has run out of patience."""


@dataclass
class GameFailed(Exception):
    """A game raised an error in training. The deal and the actions play it again."""

    fault: CompiledFault
    seed: int
    deal: int
    actions: list[int]

    def __reduce__(self) -> Any:
        return GameFailed, (self.fault, self.seed, self.deal, self.actions)


@cache
def training_unit() -> Unit:
    return Unit("the trainer", {"work": (task_queue.work, Code((layout_of(task_queue.Worker), INT), True))})


class Trainer:
    """`plan` is a table of learners. `seed` fixes the deals and all other chance."""

    def __init__(self, plan: Plan, max_moves: int, features: tuple[Feature, ...], seed: int) -> None:
        model, t = new_model(features, plan.seen.size), allocate(layout_of(optimiser.Optimiser))
        self._trainer, self._seed, self._routine = t, seed, training_unit().routines("fast")["work"]
        self._tasks, self._faults = allocate(Vector(INT, task_queue.COUNTS)), dict[int, CompiledFault]()
        self._leader = self._worker(leads=True)
        self.tuning = t.tuning = allocate(layout_of(Tuning))
        t.words = -(-model.rows // ROWS_IN_A_WORD)
        # One block for several tables is large enough to get huge pages, which are a tenth faster here.
        t.weights, t.magnet, t.means, t.squares = tables = allocate(Vector(rows_layout(model.rows), 4))
        self._gradients = allocate(Vector(rows_layout(model.rows), SHARDS))
        self.model, model.weights = model, t.weights
        t.updates = allocate(Vector(Scalar("i"), model.rows))
        self.tables = as_weights(tables).reshape(4, model.rows, -1)
        self.updates = np.frombuffer(t.updates._bytes, np.int32)
        self.shards = [self._shard(with_model(plan, Linked(model)), max_moves, number) for number in range(SHARDS)]
        self.tuning.decisions = STEPS

    def _shard(self, plan: Plan, max_moves: int, number: int) -> Any:
        t, session = self._trainer, Session(plan, self._seed)
        shard = t.shards[number].shard = allocate(layout_of(Shard))
        shard.match, shard.tuning, shard.weights, shard.magnet = session.match, t.tuning, t.weights, t.magnet
        shard.gradient.rows = self._gradients[number]
        shard.gradient.touched = allocate(Vector(Scalar("i"), t.words))
        for seat in range(len(plan.agents)):
            shard.learners[seat].me = session.match.agents[seat].me
        shard.stretch.steps = allocate(Vector(layout_of(Step), STEPS))
        shard.stretch.inputs = allocate(Vector(layout_of(Input), STEPS * (MOST_INPUTS + 2)))
        shard.stretch.options = allocate(Vector(layout_of(Option), STEPS * max_moves), sparse=True)
        start_stream(shard.rng, stride(~self._seed, number << 48))
        shard.next_deal, shard.stretches, session.state.player = number, number, OVER
        return shard

    def _worker(self, leads: bool) -> Any:
        worker = allocate(layout_of(task_queue.Worker))
        worker.trainer, worker.tasks, worker.leads = self._trainer, self._tasks, leads
        return worker

    def play_first_shard(self) -> None:
        """As the first task of a batch that goes no further."""
        self._work(self._leader, 1)
        clear(self._tasks)
        self._raise_failure()

    @contextlib.contextmanager
    def batches(self, threads: int) -> Iterator[Callable[[], None]]:
        """Gives a function that trains on one batch, with the help of other threads."""
        over = threading.Event()

        def assist(worker: Any) -> None:
            while not (over.is_set() or self._faults):
                self._work(worker, 0)
                time.sleep(NAP)

        def train() -> None:
            more = task_queue.TASKS
            while not self._work(self._leader, more):
                if self._faults or any(helper.done() for helper in helpers):
                    over.set()
                    for helper in helpers:
                        helper.result()
                    self._raise_failure()
                more = 0
                time.sleep(NAP)

        with ThreadPoolExecutor(threads) as pool:
            try:
                helpers = [pool.submit(assist, self._worker(leads=False)) for _ in range(min(threads, SHARDS) - 1)]
                yield train
            finally:
                over.set()

    def _work(self, worker: Any, more: int) -> bool:
        try:
            return bool(self._routine(worker, more))
        except CompiledFault as fault:
            self._faults[worker.shard] = fault
            return False

    def _raise_failure(self) -> None:
        """Of the first shard that failed, which is the same on any number of threads."""
        if self._faults:
            shard = self.shards[first := min(self._faults)]
            actions = [shard.history[index] for index in range(shard.noted)]
            raise GameFailed(self._faults[first], self._seed, shard.match.number, actions)

    def total(self, count: str) -> int:
        return sum(getattr(shard, count) for shard in self.shards)
