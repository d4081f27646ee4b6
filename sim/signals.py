"""Keeps Ctrl-C out of the places where it would do harm.

Python raises KeyboardInterrupt between any two steps. So games could be counted and not listed; a zip file could fail
to close, with an error of its own; or a future could be left locked, and its worker keep the process from ending.
"""

import contextlib
import signal
import threading
from collections.abc import Iterator


def interrupting() -> list[int]:
    """The signals that raise KeyboardInterrupt in this thread."""
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    return [number for number in numbers if signal.getsignal(number) is signal.default_int_handler]


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """For a short block. A Ctrl-C during it is raised at its end, and a second one at once."""
    pressed = False

    def note(number: int, frame: object) -> None:
        nonlocal pressed
        if pressed:
            raise KeyboardInterrupt
        pressed = True

    raising = interrupting()
    try:
        for number in raising:
            signal.signal(number, note)
        yield
    finally:
        for number in raising:
            signal.signal(number, signal.default_int_handler)
        if pressed:
            raise KeyboardInterrupt
