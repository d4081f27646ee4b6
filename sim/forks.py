"""Pure Python work on several cores, where a process can be forked. Elsewhere it is done in turn."""

import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import BinaryIO, NoReturn, TypeVar

T = TypeVar("T")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(tasks: Sequence[Callable[[], T]]) -> list[T]:
    """Their results. The first is done here, and so is any that fails elsewhere, so that its error is raised here.

    A task must need no other thread, print nothing, and change nothing but what it returns.
    """
    if sys.platform != "linux" or usable_cores() < 2:
        return [task() for task in tasks]
    children: list[tuple[int, BinaryIO]] = []
    try:
        for task in tasks[1:]:
            try:
                children.append(_forked(task))
            except OSError:
                break
        results = [task() for task in tasks[:1]]
        for (_, pipe), task in zip(children, tasks[1:], strict=False):
            try:
                results.append(pickle.loads(pipe.read()))
            except (EOFError, pickle.UnpicklingError):
                results.append(task())
        return results + [task() for task in tasks[len(results) :]]
    finally:
        for child, pipe in children:
            pipe.close()
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _forked(task: Callable[[], object]) -> tuple[int, BinaryIO]:
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of threads, which it leaves alone
        child = os.fork()
    if child == 0:
        _serve(task, reading, writing)
    os.close(writing)
    return child, open(reading, "rb")


def _serve(task: Callable[[], object], reading: int, writing: int) -> NoReturn:
    try:
        os.close(reading)
        with open(writing, "wb") as pipe:
            pipe.write(pickle.dumps(task()))
    finally:
        os._exit(0)
