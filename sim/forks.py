"""Work in other processes: to use several cores, where a process can be forked, and to outlive a crash.

A task must need no other thread, print nothing, and change nothing but what it returns.
"""

import atexit
import contextlib
import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final, NoReturn, TypeVar, cast

T = TypeVar("T")

MOST_PROCESSES: Final = 6
MOST_TASKS: Final = 256
FORKS = sys.platform == "linux"
_SERVE: Final = """
import pickle, signal, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
sys.path[:] = pickle.load(sys.stdin.buffer)
pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
"""


class Crashed(Exception):
    """A process ended without a result. The message says how."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    return FORKS and usable_cores() > 1


def isolated(task: Callable[[], T]) -> T:
    """Its result, or its error, from a process of its own. The task must pickle."""
    if FORKS:
        with contextlib.closing(_Child(partial(_outcome, task))) as child:
            output, status = child.output()
    else:
        orders = pickle.dumps(sys.path) + pickle.dumps(partial(_outcome, task))
        done = subprocess.run([sys.executable, "-I", "-c", _SERVE], input=orders, stdout=subprocess.PIPE, check=False)
        output, status = done.stdout, done.returncode
    if status or not output:
        raise Crashed(f"crashed ({signal.strsignal(-status) if status < 0 else f'exit status {status:#x}'})")
    result, error = pickle.loads(output)
    if error:
        raise error
    return cast(T, result)


def _outcome(task: Callable[[], T]) -> tuple[T | None, Exception | None]:
    try:
        return task(), None
    except Exception as error:
        return None, error


def side_by_side(tasks: Sequence[Callable[[], T]]) -> list[T]:
    """Their results. They are begun in order, each on the first core to be free.

    One that fails in another process is done again in this one, so that its error is raised here.
    """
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
            children = [stack.enter_context(contextlib.closing(_helper(work))) for _ in range(others)]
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

        self._child, self._orders = _helper(serve), writing
        os.close(reading)
        atexit.register(self._child.close)

    def start(self, task: Callable[[], T], otherwise: Callable[[], T]) -> Callable[[], T]:
        """The task must pickle. What this returns waits for its result, or if there is none does `otherwise` here."""
        with contextlib.suppress(OSError), open(self._orders, "wb") as orders:
            orders.write(pickle.dumps(task) if self._child.number else b"")
        return lambda: self._child.result(otherwise)


def _helper(task: Callable[[], object]) -> "_Child":
    """One with no process, unless a core and a process can be had for it."""
    with contextlib.suppress(OSError):
        return _Child(task if _can_fork() else None)
    return _Child(None)


class _Child:
    """`number` is 0 if it has no process, and once that has ended."""

    def __init__(self, task: Callable[[], object] | None) -> None:
        self.number = 0
        if task:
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
            faulthandler.disable()
            self._results.close()
            pipe.write(pickle.dumps(task()))
            pipe.close()
        finally:
            os._exit(0)

    def output(self) -> tuple[bytes, int]:
        """What it wrote; and if that is nothing, its exit status."""
        if written := self._results.read():
            return written, 0
        self._results.close()
        number, self.number = self.number, 0
        return b"", os.waitstatus_to_exitcode(os.waitpid(number, 0)[1])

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
