"""Gets a study out of compiled code after Ctrl-C or SIGTERM, which Python itself would only notice afterwards.

A thread hears of the signal at once. If a call of compiled code goes on regardless, the limit on the laps of a loop
is lowered step by step. So the loop that has run longest is the first to stop, and it says where it is.
"""

import contextlib
import logging
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Final

from sim.backends.llvm import laps
from sim.backends.routines import Compiled, stopped_loops
from sim.signals import interrupting

GRACE: Final = 0.6
"""Seconds. Most calls end at their next action, when they are asked to stop."""
STEP: Final = 0.2
LIMITS: Final = (100_000, 1000, laps.FEW_LAPS, 0)
LAST_STEP: Final = 2.0

_NAME: Final = "sim-watchdog"
_ending = threading.Lock()


def end_long_calls() -> bool:
    """Whether all the calls of compiled code that are now under way have ended, at most a few seconds later."""
    with _ending:
        calls = {each for each in sys._current_frames().values() if each.f_code is Compiled.__call__.__code__}
        try:
            for limit, seconds in ((laps.LAPS, GRACE), *((each, STEP if each else LAST_STEP) for each in LIMITS)):
                laps.limit.value, deadline = limit, time.monotonic() + seconds
                while (calls := calls & _all_frames()) and time.monotonic() < deadline:
                    time.sleep(0.005)
        finally:
            laps.limit.value = laps.LAPS
        while stopped_loops:
            logging.getLogger("sim").warning("%s", stopped_loops.pop())
        return not calls


def _all_frames() -> set[FrameType]:
    return {frame for top in sys._current_frames().values() for frame, _ in traceback.walk_stack(top)}


@contextlib.contextmanager
def watching(give_up: Callable[[], object] = lambda: None) -> Iterator[None]:
    """`give_up` is called, from another thread, if some code has no loop or call at which it can be stopped."""
    if not (numbers := interrupting()) or any(each.name == _NAME for each in threading.enumerate()):
        yield
        return
    hearing, telling = socket.socketpair()
    telling.setblocking(False)

    def watch() -> None:
        with hearing:
            while heard := hearing.recv(64):
                if set(heard) & set(numbers) and not end_long_calls():
                    give_up()

    thread = threading.Thread(target=watch, name=_NAME, daemon=True)
    thread.start()
    before = signal.set_wakeup_fd(telling.fileno(), warn_on_full_buffer=False)
    try:
        yield
    finally:
        signal.set_wakeup_fd(before)
        telling.shutdown(socket.SHUT_WR)  # a forked process may have it open too
        telling.close()
        thread.join()
