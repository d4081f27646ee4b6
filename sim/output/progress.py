"""Progress: a bar on a terminal, an occasional line in a log, and one line that changes in a notebook."""

import contextlib
import datetime
import sys
import time
from collections.abc import Callable, Iterator
from typing import Final

from sim.output.terminal import console, say

SECONDS_BETWEEN_LINES: Final = 10


class _Pace:
    """Measured from the first games that come in to the latest, since they come in chunks, and after any compiling."""

    def __init__(self) -> None:
        self.start = self.end = self.last_line = 0.0
        self.unit, self.before, self.done = "", 0, 0

    def text(self, done: int, planned: int, unit: str) -> str:
        """With nothing planned, the unit is what is being done."""
        if unit != self.unit or not self.before or done < self.done:
            self.start, self.unit, self.before = time.monotonic(), unit, done
        if done != self.done:
            self.end, self.done = time.monotonic(), done
        text = f"{done:,} of {planned:,} {unit}" if planned else unit or "starting"
        if done == self.before or self.end - self.start < 0.2:
            return text
        rate = (done - self.before) / (self.end - self.start)
        left = datetime.timedelta(seconds=round(min(max(planned - done, 0) / rate, 1e9)))
        return f"{text}, {rate:,.{0 if rate > 20 else 1}f} a second" + f", {left} left" * bool(left)

    def log(self, done: int, planned: int, unit: str) -> None:
        text = self.text(done, planned, unit)
        self.last_line = self.last_line or time.monotonic()
        if time.monotonic() - self.last_line > SECONDS_BETWEEN_LINES:
            self.last_line = time.monotonic()
            say(text, errors=True)


@contextlib.contextmanager
def notebook_progress() -> Iterator[Callable[[int, int, str], None] | None]:
    """Outside a notebook, the Python API prints nothing."""
    shell = "ipykernel" in sys.modules and sys.modules["IPython"].get_ipython()
    if not shell:
        yield None
        return
    pace, due = _Pace(), 0.0
    line = sys.modules["IPython.display"].display({"text/plain": "starting"}, raw=True, display_id=True)

    def show(done: int, planned: int, unit: str) -> None:
        nonlocal due
        text = pace.text(done, planned, unit)
        if time.monotonic() > due:
            due = time.monotonic() + 0.25
            line.update({"text/plain": text}, raw=True)

    try:
        yield show
    finally:
        line.update({"text/plain": ""}, raw=True)


@contextlib.contextmanager
def showing_progress() -> Iterator[Callable[[int, int, str], None]]:
    pace = _Pace()
    if not sys.stderr.isatty():
        yield pace.log
        return
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(bar_width=20), TextColumn("{task.description}")
    with Progress(*columns, console=console(errors=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda done, planned, unit: bar.update(
            task, completed=done, total=planned or None, description=pace.text(done, planned, unit)
        )
