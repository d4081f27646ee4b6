"""The files in a study's folder, and reading them again."""

import contextlib
import io
import itertools
import logging
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final

import pydantic

from sim import atomic
from sim.contract.errors import InputError
from sim.inputs.files import read_bytes, read_json
from sim.inputs.problems import first_problem
from sim.output import study_notes
from sim.output.markdown import patch_notes
from sim.output.painter import Painted, start_painting
from sim.results.study_folder import TOTALS
from sim.results.summary import BOT_FILE, FORMAT, Summary
from sim.variants.stored_studies import INPUTS, LARGEST_SUMMARY, MAIN, SUMMARY
from sim.variants.writing import relocated

PAGE: Final = "report.html"
TUNED, BALANCED, PATCH_NOTES = "tuned.toml", "balanced.toml", "patch-notes.md"

_TABLES: Final = [f"{name}.{kind}" for name in ("metrics", "differences") for kind in ("csv", "parquet")]
OURS: Final = (
    SUMMARY,
    PAGE,
    TUNED,
    BALANCED,
    PATCH_NOTES,
    BOT_FILE,
    *_TABLES,
    study_notes.NOTES,
    TOTALS,
    f"{INPUTS}/{MAIN}",
)

Files = Iterator[tuple[str, str | bytes]]

log = logging.getLogger("sim")


def store(summary: Summary, out: Path, drawn: bool = True, drawn_again: bool = False) -> bool:
    """Write a study's files, and say whether it did: an unfinished study never takes a finished one's place.

    An earlier study's files are touched only once all the new ones are on disk. With `drawn_again`, the study is the
    folder's own, and only its drawings are written.
    """
    earlier = _earlier(out)
    if earlier and summary.partial and not earlier.partial:
        return False
    stale = _files_of(None if drawn_again else earlier, summary, out)
    if not (out / SUMMARY).exists():  # so the figures are safe even if they cannot be drawn
        for name, content in _essentials(summary, out):
            atomic.write(out / name, content)
    drawings = _drawings(summary, out, start_painting(summary)) if drawn else ()
    kept = () if drawn_again else itertools.chain(study_notes.files_of(summary.folder), _essentials(summary, out))
    stale |= set() if drawn_again else set(study_notes.notes_in(out).files)
    with tempfile.TemporaryDirectory(dir=out, prefix=".new-") as drafts:
        names: list[str] = []
        for name, content in itertools.chain(kept, drawings):
            atomic.write(Path(drafts, str(len(names))), content)
            names.append(name)
        for name in _TABLES:
            _remove(out / atomic.stand_in(name))
        for number, name in enumerate(names):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            atomic.put_in_place(Path(drafts, str(number)), out / name)
    for name in stale - set(names):
        _remove(out / name)
        for folder in Path(name).parents[:-1]:
            with contextlib.suppress(OSError):
                (out / folder).rmdir()
    return True


def _remove(stale: Path) -> None:
    try:
        stale.unlink(missing_ok=True)
    except PermissionError:
        log.warning("warning: %s is of an earlier study, but is open elsewhere and cannot be removed", stale)


def _earlier(out: Path) -> Summary | None:
    try:
        return read_summary(out)
    except InputError:
        return None


def _files_of(earlier: Summary | None, new: Summary, out: Path) -> set[str]:
    """An earlier study's files, but for a bot or a variant that the new one was played from.

    The page lists its plots, so a designer's own pictures in the folder are never taken for ours.
    """
    page = (out / PAGE).read_text("utf-8", "replace") if (out / PAGE).is_file() else ""
    plots = [f"plots/{name}.{kind}" for name in re.findall(r'<figure id="([\w-]+)"', page) for kind in ("png", "svg")]
    results = [BOT_FILE] * bool(earlier and earlier.training) + [name for name, _ in _results(earlier, out)]
    inputs = " ".join(word for arm in new.arms for word in (*arm.target, *arm.bots))
    return {*plots, *_TABLES, PAGE, *(name for name in results if name not in inputs)}


def _essentials(summary: Summary, out: Path) -> Files:
    if summary.training and summary.training.bot:
        yield BOT_FILE, summary.training.bot
    yield SUMMARY, summary.model_dump_json(indent=1) + "\n"
    yield from _results(summary, out)


def variant_file(summary: Summary) -> str:
    return BALANCED if summary.command == "balance" else TUNED


def _results(summary: Summary | None, out: Path) -> Files:
    """What a designer takes away from it."""
    if summary and summary.variant:
        yield variant_file(summary), relocated(summary.variant, out)
    for way in (each for each in summary.strategies if each.deck) if summary else ():
        yield way.deck, "".join([f"# {way.name}\n", *(f"{copies} {name}\n" for name, copies in way.cards.items())])
    if summary and summary.patch:
        yield PATCH_NOTES, patch_notes(summary)
        yield from ((f"balanced-{name}.csv", "\ufeff" + text) for name, text in summary.sheets.items())


def _tables(summary: Summary) -> Files:
    from sim.output import frames

    tables = {"metrics": frames.metrics_frame(summary)}
    if summary.differences:
        tables["differences"] = frames.differences_frame(summary)
    for name, frame in tables.items():
        yield f"{name}.csv", frames.csv_text(frame)
        data = io.BytesIO()
        frame.write_parquet(data)
        yield f"{name}.parquet", data.getvalue()


def _drawings(summary: Summary, out: Path, painting: Callable[[], Painted]) -> Files:
    """The tables, the plots and the page."""
    yield from _tables(summary)
    from sim.output.page import get_ready, page_text

    get_ready()
    pictures, advice = painting()
    yield from ((f"plots/{each.name}.{kind}", image) for each in pictures for kind, image in each.images.items())
    for text in advice:
        log.warning("warning: %s", text)
    yield PAGE, page_text(summary.model_copy(update={"warnings": [*summary.warnings, *advice]}), pictures, out)


def read_study(path: Path) -> Summary:
    """With all that its folder keeps."""
    summary = read_summary(path)
    if os.path.isdir(path) or path.name == SUMMARY:
        study_notes.read_into(summary.folder, path if os.path.isdir(path) else path.parent)
    return summary


def read_summary(path: Path) -> Summary:
    """From a study's folder, or from its summary.json."""
    file = path / SUMMARY if os.path.isdir(path) else path
    try:
        summary = Summary.model_validate(read_json(file, "summary of a study", FORMAT, LARGEST_SUMMARY))
    except pydantic.ValidationError as error:
        raise InputError(f"{file}: this is not a summary of a study ({': '.join(first_problem(error))})") from None
    if summary.training and file.with_name(BOT_FILE).is_file():
        summary.training.bot = read_bytes(file.with_name(BOT_FILE), LARGEST_SUMMARY)
    return summary
