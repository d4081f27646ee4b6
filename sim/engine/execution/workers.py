"""Plays one chunk of deals on a thread."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from sim.backends.routines import CompiledFault, CompiledLimit, Mode
from sim.contract.errors import InputError
from sim.engine.plan import Plan
from sim.engine.session import Session, new_stop
from sim.forks import usable_cores
from sim.stats.totals import Rows, Totals

T = TypeVar("T")


@dataclass(frozen=True)
class Chunk:
    seed: int
    salt: int
    tension: bool
    listed: bool
    mode: Mode | None
    first: int
    deals: int
    full: bool = False


@dataclass(frozen=True)
class Played:
    totals: Totals
    rows: Rows | None
    seconds: float
    failed: int | None = None
    """The number of a game that raised an error. The totals are then of no use."""
    setting_up: float = 0.0
    """Seconds, before the first game."""


class Workers(Protocol):
    size: int
    seconds: float
    """How long a chunk should take."""
    stop: Any
    """The flag that `halt` raises next; or None if the workers are in other processes."""

    def call(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Have a worker do something other than play a chunk. It may be done twice."""

    def submit(self, plan: Plan, chunk: Chunk) -> Future[Played]: ...
    def aside(self, work: Callable[[], T]) -> Future[T]:
        """Do some Python work in this process, while later chunks are played."""

    def watch(self) -> None: ...
    def halt(self) -> None: ...
    def close(self) -> None: ...


MOST_THREADS = 1024

_local = threading.local()


def play_chunk(plan: Plan, chunk: Chunk, stop: Any = None) -> Played:
    mode, called = chunk.mode or plan.batch_mode, time.perf_counter()
    setting = plan, chunk.seed, chunk.salt, chunk.tension, mode, stop, [unit.seconds_put_off for unit, _ in plan.units]
    if getattr(_local, "setting", None) != setting:
        _local.session = Session(plan, chunk.seed, mode=mode, salt=chunk.salt, tension=chunk.tension, stop=stop)
        _local.setting = setting
    start = time.perf_counter()
    try:
        totals, rows = _local.session.play(chunk.first, chunk.deals, chunk.listed, chunk.full)
    except CompiledFault as fault:
        _local.setting = None
        if mode == "narrow" and isinstance(fault, CompiledLimit):
            plan.give_up_narrow()
            return play_chunk(plan, chunk, stop)
        return Played(Totals.empty(1), None, 0, _local.session.match.number)
    return Played(totals, rows, time.perf_counter() - start, None, start - called)


class Threads:
    seconds = 0.1

    def __init__(self, size: int | None) -> None:
        if size is not None and not 1 <= size <= MOST_THREADS:
            raise InputError(f"--threads {size}: give a number from 1 to {MOST_THREADS}")
        self.size = size or usable_cores()
        self._pool = ThreadPoolExecutor(self.size, "sim")
        self.stop = new_stop()

    def call(self, function: Callable[..., T], *args: Any) -> Future[T]:
        return self._pool.submit(function, *args)

    def submit(self, plan: Plan, chunk: Chunk) -> Future[Played]:
        return self._pool.submit(play_chunk, plan, chunk, self.stop)

    def aside(self, work: Callable[[], T]) -> Future[T]:
        return self._pool.submit(work)

    def watch(self) -> None:
        """Threads do not go missing."""

    def halt(self) -> None:
        """End the chunks in hand early. Each still reports the deals that it finished."""
        self.stop.raised = True
        self.stop = new_stop()

    def close(self) -> None:
        self.halt()
        self._pool.shutdown(wait=False, cancel_futures=True)
