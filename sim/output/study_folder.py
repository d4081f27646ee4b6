"""What a study's folder keeps beside its summary: study.json, its inputs and its totals."""

import contextlib
import datetime
import json
import logging
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, Final

import pydantic

from sim.contract.errors import InputError, PlayError
from sim.inputs.files import read_bytes, read_json
from sim.results.extras import Extras
from sim.results.summary import Data, Summary
from sim.stats import storing
from sim.variants.stored_studies import INPUTS, LARGEST_SUMMARY, SUMMARY

NOTES: Final = "study.json"
TOTALS: Final = "totals.zip"
FORMAT: Final = 1
MOST_EXAMPLES: Final = 3


class Notes(Data):
    """Its fields are those of `Extras`."""

    format: int = FORMAT
    date: str
    files: list[str] = []
    targets: list[str] = []
    again: list[str] = []
    cells: dict[str, Any] = {}
    games: dict[str, list[str]] = {}

    @pydantic.field_validator("files")
    @classmethod
    def _stay_inside(cls, names: list[str]) -> list[str]:
        """They are deleted when another study takes the folder."""
        for name in names:
            parts = PurePosixPath(name.replace("\\", "/")).parts
            if name != TOTALS and (parts[:1] != (INPUTS,) or ".." in parts):
                raise ValueError(f"{name} is not in {INPUTS}")
        return names


def complete(summary: Summary, with_examples: bool) -> None:
    """Add what is worked out only if the study is stored."""
    extras = summary.extras
    extras.date = extras.date or _date(datetime.datetime.now())
    if extras.totals:
        extras.files[TOTALS] = storing.encoded(extras.totals)
    for finding in summary.findings if with_examples else ():
        if finding.steps.value and finding.example not in extras.games and len(extras.games) < MOST_EXAMPLES:
            with contextlib.suppress(PlayError):  # a game's own text may fail, and its command then says where
                extras.games[finding.example] = finding.steps.value()


def files_of(extras: Extras) -> Iterator[tuple[str, str | bytes]]:
    yield from extras.files.items()
    notes = Notes(
        **{name: getattr(extras, name) for name in Notes.model_fields.keys() - {"format", "files"}},
        files=list(extras.files),
    )
    yield NOTES, json.dumps(notes.model_dump(mode="json"), indent=1) + "\n"


def notes_in(folder: Path) -> Notes:
    """A folder that has none is dated by its summary's file."""
    try:
        if os.path.lexists(folder / NOTES):
            return Notes.model_validate(read_json(folder / NOTES, "note on a study", FORMAT, LARGEST_SUMMARY))
    except (InputError, pydantic.ValidationError) as error:
        logging.getLogger("sim").warning("warning: %s is not used: %s", folder / NOTES, str(error).splitlines()[0])
    summary = folder / SUMMARY
    return Notes(date=_date(datetime.datetime.fromtimestamp(summary.stat().st_mtime)) if summary.exists() else "")


def read_into(extras: Extras, folder: Path) -> None:
    notes = notes_in(folder)
    vars(extras).update(notes.model_dump(exclude={"format", "files"}))
    extras.files = {
        name: read_bytes(folder / name, LARGEST_SUMMARY) for name in notes.files if (folder / name).is_file()
    }


def _date(moment: datetime.datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}"
