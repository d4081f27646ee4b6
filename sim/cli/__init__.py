"""The `sim` command. Its commands only parse, call a study and print; each imports what it needs when it runs."""

import gc
import logging
import os
import sys

from sim.cli import (
    listings,  # noqa: F401  (importing them adds their commands)
    single_game,  # noqa: F401  (importing them adds their commands)
    stored,  # noqa: F401  (importing them adds their commands)
    studies,  # noqa: F401  (importing them adds their commands)
    templates,  # noqa: F401  (importing them adds their commands)
)
from sim.cli.app import Exit, app
from sim.cli.failures import failure_text
from sim.cli.interrupts import prepare_signals
from sim.cli.resume import completed
from sim.cli.streams import prepare_streams
from sim.contract.errors import InputError


def main() -> None:
    # Our threads have the cores, and NumPy's own would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    prepare_signals()
    # Start-up makes many objects and little garbage, and nothing needs collecting at the exit.
    gc.set_threshold(100_000)
    status = invoke(sys.argv[1:])
    gc.freeze()
    if status == Exit.BROKE:  # output that found no room would fail again at the exit, with a traceback
        sys.stdout = None
    sys.exit(status)


def invoke(words: list[str]) -> int:
    """Run a command, and return its exit status."""
    log, notices = logging.getLogger("sim"), _Notices()
    log.addHandler(notices)
    log.setLevel(logging.INFO)
    try:
        words = completed(words)
        app(words, prog_name="sim", obj=words)
    except SystemExit as done:
        return int(done.code or 0)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except Exception as error:
        _complain(failure_text(error))
        return Exit.BAD_INPUT if isinstance(error, InputError) else Exit.BROKE
    finally:
        log.removeHandler(notices)
    return Exit.DONE


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _complain(record.getMessage(), "dim" if record.levelno == logging.INFO else "")


def _complain(text: str, style: str = "") -> None:
    from sim.output.terminal import say

    say(text, style, errors=True)
