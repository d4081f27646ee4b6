"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import contextlib
import datetime
import logging
import sys
import time
from collections.abc import Callable, Iterator
from typing import Final

from sim.output.terminal import console, say

SECONDS_BETWEEN_LINES: Final = 10


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "dim", errors=True)


class _Pace:
    """Measured from the first game, so that compiling does not count."""

    def __init__(self) -> None:
        self.start = self.last_line = 0.0

    def text(self, done: int, planned: int) -> str:
        self.start = self.start or time.monotonic()
        seconds = time.monotonic() - self.start
        if not done or seconds < 0.2:
            return f"{done:,} of {planned:,} games"
        rate = done / seconds
        left = datetime.timedelta(seconds=round(min(max(planned - done, 0) / rate, 1e9)))
        return f"{done:,} of {planned:,} games, {rate:,.{0 if rate > 20 else 1}f} a second, {left} left"

    def log(self, done: int, planned: int) -> None:
        text = self.text(done, planned)
        if time.monotonic() - max(self.last_line, self.start) > SECONDS_BETWEEN_LINES:
            self.last_line = time.monotonic()
            say(text, errors=True)


@contextlib.contextmanager
def showing_progress() -> Iterator[Callable[[int, int], None]]:
    log, notices, pace = logging.getLogger("sim"), _Notices(), _Pace()
    log.addHandler(notices)
    log.setLevel(logging.INFO)
    try:
        if not sys.stderr.isatty():
            yield pace.log
            return
        from rich.progress import BarColumn, Progress, TextColumn

        columns = BarColumn(bar_width=20), TextColumn("{task.description}")
        with Progress(*columns, console=console(errors=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("starting", total=None)
            yield lambda done, planned: bar.update(
                task, completed=done, total=planned, description=pace.text(done, planned)
            )
    finally:
        log.removeHandler(notices)
