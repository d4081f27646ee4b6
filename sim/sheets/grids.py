"""A CSV, TSV or xlsx file as rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Final

from sim.contract.errors import InputError
from sim.inputs.files import decode, read_bytes

MOST_LINES: Final = 10_000
MOST_COLUMNS: Final = 256
LARGEST_UNPACKED: Final = 10_000_000

UNCALCULATED: Final = object()
"""A formula whose result was not saved with the workbook."""


@dataclass(frozen=True)
class Grid:
    """One way of reading a file: a tab of a workbook, or text split at one delimiter."""

    place: str
    rows: list[list[Any]]
    tab: str = ""


def read_grids(path: Path) -> list[Grid]:
    data = read_bytes(path)
    if data.startswith(b"PK"):
        return _tabs(data, path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: this is an old or a password-protected Excel file; save it as .xlsx or .csv")
    text = decode(data, path)
    stated = re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE)
    body = text[stated.end() :] if stated else text
    if body.rstrip(" \t\n,;").count("\n") >= MOST_LINES:
        raise InputError(f"{path}: a sheet can have at most {MOST_LINES:,} lines")
    return [_split(body, delimiter, path) for delimiter in (stated[1] if stated else ",;\t|")]


def _split(text: str, delimiter: str, path: Path) -> Grid:
    try:
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " ")
        return Grid(str(path), [row[:MOST_COLUMNS] for row in islice(rows, MOST_LINES)])
    except (csv.Error, ValueError) as error:
        raise InputError(f"{path}: this cannot be read as CSV: {error}") from None


def _tabs(data: bytes, path: Path) -> list[Grid]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > LARGEST_UNPACKED:
            raise InputError(f"{path}: the workbook unpacks to more than the limit of {LARGEST_UNPACKED // 10**6} MB")
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles that it skips
            results, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
            )
            return [_tab(*tabs, path) for tabs in zip(results.worksheets, formulas.worksheets)]
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path}: this is not a readable .xlsx workbook ({error}); save it as .xlsx or .csv") from None


def _tab(results: Any, formulas: Any, path: Path) -> Grid:
    place = f"{path}, tab '{results.title}'"
    rows = []
    for tab in (results, formulas):
        tab.reset_dimensions()
    for number, (cells, sources) in enumerate(zip(results.iter_rows(), formulas.iter_rows())):
        row = [_content(cell, source) for cell, source in zip(cells[:MOST_COLUMNS], sources)]
        if number < MOST_LINES:
            rows.append(row)
        elif any(cell != "" for cell in row):
            raise InputError(f"{place}: a sheet can have at most {MOST_LINES:,} lines")
    return Grid(place, rows, results.title)


def _content(cell: Any, source: Any) -> Any:
    if cell.value is not None:
        return cell.value
    return UNCALCULATED if source.data_type == "f" and cell.data_type != "str" else ""
