"""Ctrl-C and SIGTERM end a command within seconds, and say where a designer's code was."""

import _thread
import contextlib
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator

from sim.cli.app import Exit

log = logging.getLogger("sim")


def prepare_signals() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as CI sends when it cancels a job
    sys.unraisablehook = _interrupt_again


def _interrupt_again(dropped: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finalizer, and would drop one that was raised here."""
    if isinstance(dropped.exc_value, KeyboardInterrupt):
        later = threading.Timer(0.05, _thread.interrupt_main, [signal.SIGTERM])
        later.daemon = True
        later.start()
    else:
        sys.__unraisablehook__(dropped)


@contextlib.contextmanager
def interruptible() -> Iterator[None]:
    """For a command that runs a designer's code, compiled or not."""
    from sim.backends.errors import at_line
    from sim.engine.watchdog import watching
    from sim.plugins.loader import last_own_line

    try:
        with watching(_give_up):
            yield
    except KeyboardInterrupt as stop:
        if place := last_own_line(stop):
            log.warning("%s", at_line(place.filename, place.lineno or 0, "it was stopped here"))
        raise


def _give_up() -> None:
    log.warning("The game's code did not stop, so the process was ended. --resume goes on from the last checkpoint.")
    os._exit(Exit.INTERRUPTED)
