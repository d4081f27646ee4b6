"""The memory that one stage of a training works in, and the threads that share its batches."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.backends.layout import INT, Code, Scalar, Vector, layout_of
from sim.backends.memory import allocate, as_numbers, dtype_of
from sim.backends.routines import CompiledFault, Unit
from sim.backends.vectors import Lanes
from sim.contract.play import OVER, start_stream
from sim.contract.primitives import stride
from sim.engine.plan import AgentPlan, Plan
from sim.engine.session import Session
from sim.learning import task_queue
from sim.learning.inputs import MOST_ENTITIES
from sim.learning.model import (
    Keys,
    Weights,
    as_weights,
    fill_network,
    new_desk,
    rows_layout,
    scratch,
)
from sim.learning.network import ENTITY_VECTORS, FIRST_ROW
from sim.learning.optimiser import Moments, Optimiser
from sim.learning.policy import NetworkRecord
from sim.learning.shard import SHARDS, TAPE_ROOM, Shard, Totals, Tuning
from sim.learning.vocabulary import MOST_MISSES, MOST_ROWS

NAP: Final = 1e-4
"""Seconds, for a thread that has run out of patience."""
TOTALS: Final = (*layout_of(Totals).fields, "garbage")


@dataclass
class GameFailed(Exception):
    """A game raised an error in training. The deal and the actions play it again."""

    fault: CompiledFault
    seed: int
    deal: int
    actions: list[int]

    def __reduce__(self) -> Any:
        return GameFailed, (self.fault, self.seed, self.deal, self.actions)


class Tables(NamedTuple):
    """All that the optimiser keeps."""

    keys: Keys
    weights: Weights
    magnet: Weights
    moments: NDArray[Any]
    batches: int


def new_tables(keys: Keys, weights: Weights) -> Tables:
    return Tables(keys, weights, weights, np.zeros(len(weights), dtype_of(Moments)), 0)


@cache
def training_unit() -> Unit:
    return Unit("the trainer", {"work": (task_queue.work, Code((layout_of(task_queue.Worker), INT), True))})


class _AtDesk:
    """The `Model` of a shard's learners, which the shard decides for."""

    key, repeats, units = "training", 1, ()

    def __init__(self) -> None:
        self.desk = new_desk(TAPE_ROOM)

    def prepare(self, models: Any, runner: Any) -> None:
        """It needs no training."""

    def link(self, params: Any) -> None:
        params.desk = self.desk


class Trainer:
    """`plan` is a table of learners. `seed` fixes the deals and all other chance."""

    def __init__(self, plan: Plan, tables: Tables, format: int, seed: int, teacher: AgentPlan | None = None) -> None:
        t = self.optimiser = allocate(layout_of(Optimiser))
        self._seed, self._routine = seed, training_unit().routines("fast")["work"]
        self._tasks, self._faults = allocate(Vector(INT, task_queue.COUNTS)), dict[int, CompiledFault]()
        self._leader, self._sessions = self._worker(0), list[Session]()
        self.tuning = t.tuning = allocate(layout_of(Tuning))
        self.network = t.network = allocate(layout_of(NetworkRecord))
        fill_network(t.network, tables.keys, tables.weights, MOST_ROWS)
        t.magnet, t.moments, t.keys = (
            allocate(rows_layout(MOST_ROWS)),
            scratch(Moments, MOST_ROWS),
            scratch(INT, MOST_ROWS),
        )
        t.rows, t.batches, t.seed = len(tables.weights), tables.batches, seed
        as_weights(t.magnet)[: t.rows], self._moments()[:] = tables.magnet, tables.moments
        as_numbers(t.keys)[FIRST_ROW : t.rows] = tables.keys
        self.shards = [self._shard(plan, teacher, number) for number in range(SHARDS)]
        for shard in self.shards:
            shard.desk.encoder.format = format
        self._totals = [np.frombuffer(shard.totals._bytes) for shard in self.shards]

    def _moments(self) -> NDArray[Any]:
        return np.frombuffer(self.optimiser.moments._bytes, dtype_of(Moments))[: self.optimiser.rows]

    def _shard(self, plan: Plan, teacher: AgentPlan | None, number: int) -> Any:
        t, model = self.optimiser, _AtDesk()
        session = Session(replace(plan, agents=(replace(plan.agents[0], model=model),) * len(plan.agents)), self._seed)
        shard = t.shards[number].shard = allocate(layout_of(Shard))
        shard.match, shard.tuning, shard.network, shard.magnet = session.match, t.tuning, t.network, t.magnet
        shard.desk, gradient, misses = model.desk, shard.gradient, model.desk.encoder.misses
        misses.keys, misses.room = scratch(INT, MOST_MISSES), MOST_MISSES
        gradient.rows, gradient.touched = allocate(rows_layout(MOST_ROWS)), scratch(Scalar("b"), MOST_ROWS)
        gradient.entities, gradient.units = scratch(Lanes, ENTITY_VECTORS * MOST_ENTITIES), allocate(layout_of(Lanes))
        gradient.sizes, gradient.on_view = scratch(Scalar("f"), MOST_ROWS), allocate(layout_of(Lanes))
        for seat in range(len(plan.agents)):
            shard.learners[seat].me = session.match.agents[seat].me
            if teacher:
                session.add_agent(shard.learners[seat].teacher, teacher)
        start_stream(shard.rng, stride(~self._seed, number << 48))
        shard.next_deal, shard.has_teacher, session.state.player = number, teacher is not None, OVER
        shard.copies_chances = bool(teacher and teacher.model and not teacher.menus)
        shard.is_observed = session.match.observed
        self._sessions.append(session)
        return shard

    def _worker(self, home: int) -> Any:
        worker = allocate(layout_of(task_queue.Worker))
        worker.trainer, worker.tasks, worker.home, worker.leads = self.optimiser, self._tasks, home, home == 0
        return worker

    def tables(self) -> Tables:
        t = self.optimiser
        keys, batches = as_numbers(t.keys)[FIRST_ROW : t.rows].copy(), t.batches + self.shards[0].batches
        weights, magnet = (as_weights(each)[: t.rows].copy() for each in (t.network.weights, t.magnet))
        return Tables(keys, weights, magnet, self._moments().copy(), batches)

    def totals(self) -> NDArray[np.float64]:
        """So far, in the order of TOTALS."""
        return np.append(sum(self._totals), sum(session.store.garbage for session in self._sessions))

    def sketch(self) -> NDArray[np.uint8]:
        met: NDArray[np.uint8] = np.max([np.frombuffer(shard.sketch._bytes, np.uint8) for shard in self.shards], 0)
        return met

    @contextlib.contextmanager
    def batches(self, threads: int) -> Iterator[Callable[[int], None]]:
        """Gives a function that trains on so many batches, with the help of other threads."""
        over = threading.Event()

        def assist(worker: Any) -> None:
            while not (over.is_set() or self._faults):
                self._work(worker, 0)
                time.sleep(NAP)

        def train(batches: int) -> None:
            more = batches * task_queue.TASKS
            while not self._work(self._leader, more):
                if self._faults or any(helper.done() for helper in helpers):
                    over.set()
                    for helper in helpers:
                        helper.result()
                    self._work(self._leader, 0)  # an earlier shard may fail too
                    self._raise_failure()
                more = 0
                time.sleep(NAP)

        with ThreadPoolExecutor(threads) as pool:
            try:
                used = min(threads, SHARDS)
                helpers = [pool.submit(assist, self._worker(number * SHARDS // used)) for number in range(1, used)]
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
