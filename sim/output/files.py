"""The folder that a study writes, and reading it again."""

import contextlib
import datetime
import io
import itertools
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Final

import pydantic

from sim import atomic
from sim.contract.errors import InputError, PlayError
from sim.engine.execution.checkpoint import Checkpoint
from sim.inputs.files import read_json
from sim.inputs.problems import first_problem
from sim.results.summary import BOT_FILE, FORMAT, Summary

RUNS: Final = Path("reports/runs")
SUMMARY: Final = "summary.json"
PAGE: Final = "report.html"
TUNED: Final = "tuned.toml"
LARGEST_SUMMARY: Final = 500_000_000

_TABLES: Final = [f"{name}.{kind}" for name in ("metrics", "differences") for kind in ("csv", "parquet")]
_OURS: Final = (SUMMARY, PAGE, TUNED, BOT_FILE, *_TABLES, "plots", "checkpoint")


def check_writable(path: Path) -> None:
    """Refuse a file that could not be written, before any game is played for it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"{path.parent}: the folder cannot be written: {error.strerror}") from None
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file")


@contextlib.contextmanager
def claimed(out: Path | None, name: str, reuse: bool) -> Iterator[Path]:
    """A folder that holds no earlier run, unless `reuse`. Folders made for it go again if nothing is written."""
    if out is None:
        stem = f"{datetime.datetime.now():%Y%m%d-%H%M%S}-{re.sub(r'[^A-Za-z0-9_-]+', '-', name)[:60]}"
        names = (RUNS / (f"{stem}-{number}" if number > 1 else stem) for number in itertools.count(1))
        made = [folder for folder in (RUNS, *RUNS.parents) if not folder.exists()]
        check_writable(RUNS / SUMMARY)
        out = next(path for path in names if _made(path))
        made.insert(0, out)
    else:
        made = [folder for folder in (out, *out.parents) if not folder.exists()]
        earlier = [each for each in _OURS if (out / each).exists()]
        if earlier and not reuse:
            raise InputError(f"{out} already holds {earlier[0]}; choose another folder, or add --overwrite")
        check_writable(out / SUMMARY)
    try:
        yield out
    finally:
        for folder in made:
            with contextlib.suppress(OSError):
                folder.rmdir()


@contextlib.contextmanager
def resumable(
    out: Path | None, resume: Path | None, overwrite: bool, name: str, words: list[str]
) -> Iterator[Checkpoint]:
    """The checkpoint of a study, in a folder that is claimed for it. `words` is its command line, if it has one."""
    with claimed(resume or out, name, overwrite or resume is not None) as folder:
        checkpoint = Checkpoint(folder, words, resume=resume is not None)
        try:
            yield checkpoint
        except PlayError as error:
            if error.game is not None:
                checkpoint.remove()  # the game must be mended, and then it could not be resumed
            raise


def _made(path: Path) -> bool:
    try:
        path.mkdir()
    except FileExistsError:
        return False
    return True


def listing_games(run: Callable[..., Summary], path: Path | None, replace: bool = False) -> Callable[..., Summary]:
    """The run, made to write one row for each game to `path` if there is one."""
    if path is None:
        return run
    if path.exists() and not replace:
        raise InputError(f"{path} exists already; choose another name")

    def listing(*args: Any) -> Summary:
        from sim.output.frames import GameRows

        check_writable(path)
        with contextlib.closing(GameRows(path)) as rows:
            summary = run(*args, rows.add)
            rows.finish()
        return summary

    return listing


def write_summary(summary: Summary, out: Path) -> None:
    """Store a summary, and remove whatever was drawn from an earlier one in this folder."""
    for stale in _drawn(out):
        stale.unlink(missing_ok=True)
    if summary.training and summary.training.bot:
        atomic.write(out / BOT_FILE, summary.training.bot)
    atomic.write(out / SUMMARY, summary.model_dump_json(indent=1) + "\n")
    if summary.variant:
        atomic.write(out / TUNED, summary.variant)


def _drawn(out: Path) -> list[Path]:
    """The page lists its plots, so a designer's own pictures in the folder are never taken for ours."""
    page = (out / PAGE).read_text("utf-8", "replace") if (out / PAGE).is_file() else ""
    plots = [f"plots/{name}.{kind}" for name in re.findall(r'<figure id="([\w-]+)"', page) for kind in ("png", "svg")]
    return [out / name for name in (*plots, *_TABLES, PAGE)]


def write_report(summary: Summary, out: Path) -> Path:
    """Write the tables, the plots and the page. Returns the page."""
    from sim.output import frames
    from sim.output.drawing import rendered
    from sim.output.page import page_text
    from sim.output.plots import plots_of

    tables = {"metrics": frames.metrics_frame(summary)}
    if summary.differences:
        tables["differences"] = frames.differences_frame(summary)
    for name, frame in tables.items():
        atomic.write(out / f"{name}.csv", frames.csv_text(frame))
        data = io.BytesIO()
        frame.write_parquet(data)
        atomic.write(out / f"{name}.parquet", data.getvalue())
    (out / "plots").mkdir(exist_ok=True)
    drawn = []
    for plot in plots_of(summary):
        images = rendered(plot.canvas)
        for kind, image in images.items():
            atomic.write(out / "plots" / f"{plot.name}.{kind}", image)
        drawn.append((plot, images["svg"]))
    atomic.write(out / PAGE, page_text(summary, drawn))
    return out / PAGE


def read_summary(path: Path) -> Summary:
    """From a study's folder, or from its summary.json."""
    file = path / SUMMARY if path.is_dir() else path
    try:
        return Summary.model_validate(read_json(file, "summary of a study", FORMAT, LARGEST_SUMMARY))
    except pydantic.ValidationError as error:
        raise InputError(f"{file}: this is not a summary of a study ({': '.join(first_problem(error))})") from None
