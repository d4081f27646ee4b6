"""Plays chunks on a Dask cluster. A chunk is a pure function of its numbers, so Dask may safely run it again."""

import logging
import pickle
import sys
import time
import warnings
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache
from typing import Any, Final, cast

from sim import version
from sim.contract.errors import InputError, PlayError
from sim.engine.execution.workers import Chunk, Played, T, Threads, Workers, play_chunk
from sim.engine.plan import Plan
from sim.engine.session import engine_unit

CONNECT_SECONDS: Final = 5
WAIT_FOR_WORKERS: Final = 30
_DASKS_LOGS: Final = (
    "distributed.client",
    "distributed.batched",
    "distributed.utils",
    "distributed.core",
    "tornado.application",  # if a result is on its way at that moment
    "asyncio",
)


def start_workers(threads: int | None, scheduler: str | None) -> Workers:
    if scheduler is not None and threads is not None:
        raise InputError("give --threads or --scheduler, not both; a cluster's workers have their own threads")
    return Threads(threads) if scheduler is None else Cluster(scheduler)


def identity() -> str:
    """Two machines play the same games if this is the same on both."""
    python = ".".join(map(str, sys.version_info[:2]))
    return f"balance-sim {version.VERSION} (engine {engine_unit().fingerprint[:8]}) on Python {python}"


@lru_cache(maxsize=64)
def _unpickled(plan: bytes) -> Plan:
    return cast(Plan, pickle.loads(plan))


def _play(plan: bytes, chunk: Chunk) -> Played:
    return play_chunk(_unpickled(plan), chunk)


def _call(work: bytes) -> Any:
    function, args = pickle.loads(work)
    return function(*args)


def _if_alike(expected: str, function: Callable[..., T], *args: Any) -> T:
    if identity() != expected:
        raise PlayError(f"a worker that joined late has {identity()}, but this is {expected}")
    return function(*args)


class Cluster:
    seconds = 0.5
    stop: Any = None

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask: install balance-sim with its `cluster` extra") from None
        for name in _DASKS_LOGS:  # each logs a traceback when the scheduler goes, which we report ourselves
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            with warnings.catch_warnings(action="ignore"):  # Dask compares its own packages; we compare ours below
                self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"--scheduler {address}: no Dask scheduler can be reached there ({error})") from None
        self._executor = self._client.get_executor(pure=False)
        self._here = Threads(1)
        self._plans: weakref.WeakKeyDictionary[Plan, Any] = weakref.WeakKeyDictionary()
        self._futures: weakref.WeakSet[Future[Any]] = weakref.WeakSet()
        self._seen = self._looked = time.monotonic()
        try:
            self._admit(address)
        except BaseException:
            self.close()
            raise

    def _admit(self, address: str) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS)
        except TimeoutError:
            raise InputError(f"--scheduler {address}: the cluster has no workers") from None
        for worker, found in self._client.run(identity, on_error="return").items():
            if found != identity():
                has = found if isinstance(found, str) else f"no balance-sim that works ({found})"
                raise InputError(f"the worker at {worker} has {has}, but this is {identity()}; install the same on all")
        self.size = sum(self._client.nthreads().values())

    def submit(self, plan: Plan, chunk: Chunk) -> Future[Played]:
        if plan not in self._plans:
            # As a task, unlike scattered data, the plan outlives the worker that holds it.
            self._plans[plan] = self._client.submit(bytes, pickle.dumps(plan), pure=False)
        return self._submit(_play, self._plans[plan], chunk)

    def call(self, function: Callable[..., T], *args: Any) -> Future[T]:
        with warnings.catch_warnings(action="ignore"):  # Dask warns of large tasks, and a network is one
            return self._submit(_call, pickle.dumps((function, args)))

    def _submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        future: Future[T] = self._executor.submit(_if_alike, identity(), function, *args)
        self._futures.add(future)
        return future

    def aside(self, work: Callable[[], T]) -> Future[T]:
        return self._here.aside(work)

    def watch(self) -> None:
        """Follow the size of the cluster, and give up on one that has gone."""
        now = time.monotonic()
        if now - self._looked < 1:
            return
        self._looked = now
        try:
            threads = sum(self._client.nthreads().values())
        except Exception as error:
            raise PlayError(f"the scheduler was lost: {error}") from None
        if threads:
            self.size, self._seen = threads, now
        elif now - self._seen > WAIT_FOR_WORKERS:
            raise PlayError(f"the cluster has had no workers for {WAIT_FOR_WORKERS} seconds")

    def halt(self) -> None:
        for future in list(self._futures):
            future.cancel()

    def close(self) -> None:
        self.halt()
        self._here.close()
        self._client.close()
