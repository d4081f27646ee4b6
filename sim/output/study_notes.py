"""Writes and reads what a study's folder keeps beside its summary: study.json, its inputs and its totals."""

import datetime
import json
import logging
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, Final

import pydantic

from sim.contract.errors import InputError
from sim.inputs.files import read_bytes, read_json
from sim.results.study_folder import TOTALS, StudyFolder, date_of
from sim.results.summary import Data
from sim.variants.stored_studies import INPUTS, LARGEST_SUMMARY, SUMMARY

NOTES: Final = "study.json"
FORMAT: Final = 1


class Notes(Data):
    """Its fields are those of `StudyFolder`."""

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


def files_of(kept: StudyFolder) -> Iterator[tuple[str, str | bytes]]:
    yield from kept.files.items()
    notes = Notes(
        **{name: getattr(kept, name) for name in Notes.model_fields.keys() - {"format", "files"}},
        files=list(kept.files),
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
    return Notes(date=date_of(datetime.datetime.fromtimestamp(summary.stat().st_mtime)) if summary.exists() else "")


def read_into(kept: StudyFolder, folder: Path) -> None:
    notes = notes_in(folder)
    vars(kept).update(notes.model_dump(exclude={"format", "files"}))
    kept.files = {name: read_bytes(folder / name, LARGEST_SUMMARY) for name in notes.files if (folder / name).is_file()}
