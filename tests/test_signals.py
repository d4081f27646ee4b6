"""Ctrl-C is safe at any moment. Python handles a signal on entering a function, and after calling one written in C."""

import contextlib
import gc
import os
import signal
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from sim.engine.execution.checkpoint import Checkpoint
from sim.engine.execution.runner import Runner
from sim.engine.execution.workers import Threads
from sim.engine.series import Series
from sim.signals import uninterrupted
from tests.helpers import arm

WATCHED = [os.path.normpath(part) for part in ("sim/signals.py", "engine/execution", "concurrent/futures", "zipfile")]
LOOKS = 20, 60


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    """A shell starts a background job with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@contextlib.contextmanager
def ctrl_c_at(moment):
    """Gives how often each place was passed. A moment is a place and the number of a pass."""
    passes = Counter()

    def watch(frame, event, called):
        if event in ("call", "c_return") and any(part in frame.f_code.co_filename for part in WATCHED):
            place = frame.f_code.co_qualname, frame.f_lasti, event
            passes[place] += 1
            if (place, passes[place]) == moment:
                signal.raise_signal(signal.SIGINT)

    gc.disable()  # it could run the finalizers of another test's objects
    sys.setprofile(watch)
    try:
        yield passes
    finally:
        sys.setprofile(None)
        gc.enable()


def study(pig, checkpoint, moment=None):
    """Two looks at two series, of which one lists its games. Gives what each look saw, and the places passed."""
    rows, looks, threads = [], [], set(threading.enumerate())
    counted, listed = Series(pig, 0), Series(pig, 1, on_rows=lambda part: rows.extend(part.table))
    with Runner(Threads(2), None, checkpoint) as runner, runner.interruptible(), ctrl_c_at(moment) as passes:
        for deals in LOOKS:
            runner.play([(counted, deals), (listed, deals)])
            looks.append([series.totals.sums.tolist() for series in (counted, listed)])
    assert runner.interrupted == (moment is not None and passes[moment[0]] >= moment[1]), moment
    assert len(rows) == listed.totals.games, moment
    for worker in set(threading.enumerate()) - threads:
        worker.join(30)
        assert not worker.is_alive(), moment
    return looks, passes


def test_a_study_resumes_to_the_same_figures_wherever_it_was_interrupted(folder, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    pig = arm("pig", 2, "random")
    unbroken, passes = study(pig, Checkpoint(folder, [], resume=False))
    assert {"Checkpoint.begin", "Checkpoint.save", "wait"} <= {name for name, _, _ in passes}
    for moment in ((place, min(count, 2)) for place, count in passes.items()):
        Checkpoint(folder, [], resume=False).remove()
        study(pig, Checkpoint(folder, [], resume=False), moment)
        resumed = Checkpoint(folder, [], resume=(folder / "checkpoint").exists())
        assert study(pig, resumed)[0] == unbroken, moment


@pytest.mark.parametrize("presses", [1, 3])
def test_one_ctrl_c_waits_for_the_end_of_a_block_and_a_second_does_not(presses):
    steps = []
    with pytest.raises(KeyboardInterrupt), uninterrupted():
        for step in range(presses):
            signal.raise_signal(signal.SIGINT)
            steps.append(step)
    assert (len(steps), signal.getsignal(signal.SIGINT)) == (1, signal.default_int_handler)


def test_a_study_can_be_played_from_another_thread():
    series = Series(arm("pig", 2, "random"), 0)
    with Runner(Threads(1)) as runner, ThreadPoolExecutor(1) as pool:
        pool.submit(runner.play, [(series, 10)]).result()
    assert series.totals.deals == 10
