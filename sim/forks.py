"""Pure Python work on several cores, where a process can be forked. Elsewhere it is done in turn.

A task must need no other thread, print nothing, and change nothing but what it returns. One that fails in another
process is done again in this one, so that its error is raised here.
"""

import atexit
import contextlib
import gc
import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Final, NoReturn, TypeVar, cast

T = TypeVar("T")

MOST_PROCESSES: Final = 6
MOST_TASKS: Final = 256


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    return sys.platform == "linux" and usable_cores() > 1


def side_by_side(tasks: Sequence[Callable[[], T]]) -> list[T]:
    """Their results. They are begun in order, each on the first core to be free."""
    done: dict[int, T] = {}
    if _can_fork() and 1 < len(tasks) <= MOST_TASKS:
        reading, writing = os.pipe()
        with contextlib.ExitStack() as stack:
            tickets = stack.enter_context(open(reading, "rb", buffering=0))
            with open(writing, "wb") as pipe:
                pipe.write(bytes(range(len(tasks))))

            def work() -> dict[int, T]:
                return {number: tasks[number]() for (number,) in iter(lambda: tickets.read(1), b"")}

            others = min(usable_cores(), len(tasks), MOST_PROCESSES) - 1
            children = [stack.enter_context(contextlib.closing(_Child(work))) for _ in range(others)]
            done = work()
            for child in children:
                done |= child.result(dict)
    return [done[number] if number in done else task() for number, task in enumerate(tasks)]


class Waiter:
    """A process that starts to get ready now, for one task that it is given later."""

    def __init__(self, get_ready: Callable[[], None]) -> None:
        reading, writing = os.pipe()

        def serve() -> Any:
            os.close(writing)
            get_ready()
            with open(reading, "rb") as orders:
                return pickle.load(orders)()

        self._child, self._orders = _Child(serve), writing
        os.close(reading)
        atexit.register(self._child.close)

    def start(self, task: Callable[[], T], otherwise: Callable[[], T]) -> Callable[[], T]:
        """The task must pickle. What this returns waits for its result, or if there is none does `otherwise` here."""
        with contextlib.suppress(OSError), open(self._orders, "wb") as orders:
            orders.write(pickle.dumps(task) if self._child.number else b"")
        return lambda: self._child.result(otherwise)


class _Child:
    """`number` is 0 if no process could be forked, and once it has ended."""

    def __init__(self, task: Callable[[], object]) -> None:
        self.number = 0
        if _can_fork():
            with contextlib.suppress(OSError):
                self._fork(task)

    def _fork(self, task: Callable[[], object]) -> None:
        reading, writing = os.pipe()
        self._results = open(reading, "rb")  # noqa: SIM115
        with open(writing, "wb") as pipe:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of threads, which it leaves
                self.number = os.fork()
            if self.number == 0:
                self._serve(task, pipe)

    def _serve(self, task: Callable[[], object], pipe: Any) -> NoReturn:
        try:
            gc.disable()
            self._results.close()
            pipe.write(pickle.dumps(task()))
            pipe.close()
        finally:
            os._exit(0)

    def result(self, otherwise: Callable[[], T]) -> T:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            return cast(T, pickle.loads(self._results.read() if self.number else b""))
        return otherwise()

    def close(self) -> None:
        if self.number:
            self._results.close()
            os.kill(self.number, signal.SIGKILL)
            os.waitpid(self.number, 0)
            self.number = 0
