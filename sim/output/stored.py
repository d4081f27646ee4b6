"""Two stored studies, read for a comparison."""

import logging
import os
from pathlib import Path

from sim.contract.errors import InputError
from sim.output import files
from sim.results.study_folder import TOTALS
from sim.results.summary import Summary
from sim.stats import storing
from sim.studies.diff import Stored, diff


def difference(first: Path, second: Path, out: Path | None = None) -> Summary:
    if out and os.path.realpath(out) in map(os.path.realpath, (first, second)):
        raise InputError(f"{out} is one of the two studies; choose another folder for their difference")
    return diff(_stored(first), _stored(second))


def _stored(path: Path) -> Stored:
    summary = files.read_study(path)
    try:
        totals = storing.decoded(summary.folder.files[TOTALS]) if TOTALS in summary.folder.files else []
    except ValueError as problem:
        logging.getLogger("sim").warning("warning: %s cannot be read (%s)", path / TOTALS, problem)
        totals = []
    name = summary.name or Path(os.path.abspath(path if path.is_dir() else path.parent)).name
    return Stored(name, summary, totals, summary.folder.cells)
