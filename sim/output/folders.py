"""Claims the folder or the file that a study will write, so that no result is ever lost to another."""

import contextlib
import datetime
import itertools
import logging
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Final

from sim.contract.errors import InputError, PlayError
from sim.engine.execution.checkpoint import FOLDER, Checkpoint
from sim.output.files import OURS
from sim.results.summary import Summary
from sim.variants.stored_studies import SUMMARY

RUNS: Final = Path("reports/runs")


def check_writable(path: Path) -> None:
    """Refuse a file that could not be written, before any game is played for it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"{path.parent}: the folder cannot be written: {error.strerror}") from None
    if os.path.isdir(path):
        raise InputError(f"{path}: this is a folder; name a file")


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other studies from writing this file meanwhile. The lock ends with the process, however that ends."""
    import filelock

    check_writable(path)
    lock = filelock.FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"another study is writing {path}; wait for it, or choose another place") from None
    try:
        yield
    finally:
        with contextlib.suppress(OSError):  # Windows removes it on release instead
            os.unlink(lock.lock_file)
        lock.release()


@contextlib.contextmanager
def claimed(out: Path | None, name: str, reuse: bool) -> Iterator[Path]:
    """A folder that holds no earlier run, unless `reuse`. Folders made for it go again if nothing is written."""
    made = [folder for folder in (out or RUNS, *(out or RUNS).parents) if not os.path.exists(folder)]
    if out is None:
        stem = f"{datetime.datetime.now():%Y%m%d-%H%M%S}-{re.sub(r'[^A-Za-z0-9_-]+', '-', name)[:60].rstrip('-')}"
        check_writable(RUNS / SUMMARY)
        names = (RUNS / (f"{stem}-{number}" if number > 1 else stem) for number in itertools.count(1))
        out = next(path for path in names if _made(path))
        made.insert(0, out)
    try:
        with locked(out / SUMMARY):
            earlier = [each for each in (*OURS, "plots", FOLDER) if (out / each).exists()]
            if earlier and not reuse:
                raise InputError(f"{out} already holds {earlier[0]}; choose another folder, or add --overwrite")
            yield out
    finally:
        for folder in made:
            with contextlib.suppress(OSError):
                folder.rmdir()


def _made(path: Path) -> bool:
    try:
        path.mkdir()
    except FileExistsError:
        return False
    return True


@contextlib.contextmanager
def resumable(
    out: Path | None, resume: Path | None, overwrite: bool, name: str, words: list[str]
) -> Iterator[Checkpoint]:
    """The checkpoint of a study, in a folder that is claimed for it. `words` is its command line, if it has one."""
    if out and resume and os.path.realpath(out) != os.path.realpath(resume):
        logging.getLogger("sim").warning("warning: a resumed study stays in %s, so --out is not used", resume)
    with claimed(resume or out, name, overwrite or resume is not None) as folder:
        checkpoint = Checkpoint(folder, words, resume=resume is not None)
        try:
            yield checkpoint
        except PlayError as error:
            if error.game is not None:
                checkpoint.remove()  # the game must be mended, and then it could not be resumed
            raise


def listing_games(run: Callable[..., Summary], path: Path | None, replace: bool = False) -> Callable[..., Summary]:
    """The run, made to write one row for each game to `path` if there is one."""
    if path is None:
        return run

    def listing(*args: Any) -> Summary:
        from sim.output.frames import GameRows

        with locked(path):
            if path.exists() and not replace:
                raise InputError(f"{path} exists already; choose another name")
            with contextlib.closing(GameRows(path)) as rows:
                summary = run(*args, rows.add)
                names = [name for arm in summary.arms for name in arm.metrics if name.startswith("uses.")]
                rows.finish([name.removeprefix("uses.") for name in dict.fromkeys(names)])
        return summary

    return listing
