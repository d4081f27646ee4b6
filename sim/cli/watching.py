"""`--watch`: a study is played again whenever one of its files is saved."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Final

from sim.cli.failures import failure_text
from sim.cli.flags import Flags
from sim.cli.study_runner import show
from sim.contract.errors import InputError
from sim.engine.execution.cluster import start_workers
from sim.engine.execution.runner import Runner
from sim.experiments.options import Options
from sim.output.progress import showing_progress
from sim.output.terminal import say
from sim.plugins.catalog import Carried
from sim.results.summary import Summary
from sim.studies.since import changes_since
from sim.variants.input_copies import InputCopies

SECONDS: Final = 0.25
"""Between two looks at the files."""
INPUTS: Final = (".py", ".toml", ".csv", ".tsv", ".xlsx", ".ods", ".txt")


def watch(flags: Flags, target: str, study: Callable[[Options, Runner], Summary]) -> None:
    if flags.out or flags.resume or flags.open:
        raise InputError("--watch writes no files, so it does not go with --out, --resume or --open")
    options, carried, known = flags.options(), Carried(), {Path(target)}
    last: Summary | None = None
    while True:
        copies, started = InputCopies(), time.time()
        before = _stamps(known | set(_beside(known)))
        try:
            with (
                showing_progress() as progress,
                Runner(start_workers(flags.threads, flags.scheduler), progress) as runner,
            ):
                summary = study(replace(options, copies=copies, carried=carried), runner)
        except Exception as error:
            say(failure_text(error), errors=True)
            copies.sources |= set(_beside(known | copies.sources))  # the fault may lie in a file that was never reached
        else:
            show(summary, flags.json)
            if summary.partial:
                raise KeyboardInterrupt
            for line in changes_since(last, summary) if last else ():
                say(line, "bold", errors=flags.json)
            last = summary
        carried.move_on()
        known |= copies.sources
        say("Watching for the next save. Ctrl-C ends it.", "dim", errors=True)
        now = _stamps(known)
        _wait(known, {path: before.get(path, min(stamp, started)) for path, stamp in now.items()})


def _beside(paths: Iterable[Path]) -> Iterator[Path]:
    for folder in {path.parent for path in paths}:
        with contextlib.suppress(OSError):
            yield from (path for path in folder.iterdir() if path.suffix.lower() in INPUTS)


def _stamps(paths: Iterable[Path]) -> dict[Path, float]:
    stamps = {}
    for path in paths:
        with contextlib.suppress(OSError):  # an editor may save by taking the old file away first
            stamps[path] = path.stat().st_mtime
    return stamps


def _wait(paths: set[Path], played: dict[Path, float]) -> None:
    """Until they differ from those that were played, and have been left alone for a moment."""
    earlier = played
    while (now := _stamps(paths)) == played or now != earlier:
        earlier = now
        time.sleep(SECONDS)
