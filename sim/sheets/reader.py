"""Reads the rows under a sheet's header, and keeps account of all that it did not read."""

import contextlib
import math
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final

import pydantic

from sim.contract.errors import InputError
from sim.contract.sheets import Row, slug
from sim.contract.values import About, about
from sim.inputs.files import read_bytes
from sim.inputs.problems import first_problem
from sim.sheets.cells import cleaned, decimal_marks, is_error, means_blank, parse
from sim.sheets.grids import Grid, split, text_grids
from sim.sheets.headers import COPIES, Header, find_header, heading
from sim.sheets.workbooks import workbook_grids

_ZIP: Final = b"PK\x03\x04"
_TOTALS: Final = ("total", "totals", "grand_total", "sum")


@dataclass(frozen=True)
class SheetFile:
    """Where a sheet is kept, and how to read it. A workbook's tab can be named as `book.xlsx#Tab`."""

    path: Path
    encoding: str = ""
    columns: tuple[tuple[str, str], ...] = ()
    """The file's own titles, each with the field that it means."""

    @property
    def file_and_tab(self) -> tuple[Path, str]:
        file, _, tab = self.path.name.rpartition("#")
        return (self.path.with_name(file), tab) if file and not os.path.exists(self.path) else (self.path, "")


@dataclass(frozen=True)
class Sheet:
    rows: tuple[Row, ...]
    header: Header
    unread: tuple[str, ...]
    """The titles of the columns that hold something, and were not read."""
    skipped: tuple[int, ...]
    """The numbers of the rows that hold something, and were not read."""
    keys: dict[int, str]
    """Of the row on each line that was read."""


def header_of(source: SheetFile, name: str, kind: type[Row]) -> Header:
    return find_header(grids_of(source), name, kind, dict(source.columns))


def read_sheet(source: SheetFile, name: str, kind: type[Row], most: int) -> Sheet:
    for column in (each for each in kind.key_columns if each not in kind.model_fields):
        example = f'key_columns = ("{next(iter(kind.model_fields), "title")}",)'
        raise InputError(f"{kind.__name__} has no column '{column}'; say which tell its rows apart, as in {example}")
    header = header_of(source, name, kind)
    grid, rows, skipped = header.grid, dict[str, Row](), list[int]()
    lines, keys = range(header.line + 1, len(grid.rows)), dict[int, str]()
    numeric = [
        at
        for at, field in header.columns.items()
        if field in kind.model_fields and kind.model_fields[field].annotation is not str
    ]
    marks = decimal_marks(grid.cell(line, at) for line in lines for at in numeric)
    for line in lines:
        _check_quotes(header, line, kind)
        row = None if is_total(header, line, list(rows.values())) else _read_row(header, line, kind, marks)
        if row is not None:
            key = row.row_key if kind.key_columns else str(line)
            rows[key], keys[line] = _merged(rows[key], row, header) if key in rows else row, row.row_key
        elif any(cleaned(cell) != "" for cell in grid.rows[line]):
            skipped.append(line + 1)
        if len(rows) > most:
            raise InputError(f"{grid.place}, row {line + 1}: the {name} sheet can have at most {most:,} rows")
    if not rows:
        raise InputError(f"{header.place}: there are no rows under the header")
    used = {at for line in lines for at, cell in enumerate(grid.rows[line]) if cleaned(cell) != ""}
    titles = dict(enumerate(header.titles))
    unread = [
        f"'{titles[at]}'" if titles.get(at) else f"column {at + 1}"
        for at in sorted(used - {*header.columns, *header.notes})
    ]
    return Sheet(tuple(rows.values()), header, tuple(unread), tuple(skipped), keys)


def grids_of(source: SheetFile) -> list[Grid]:
    path, tab = source.file_and_tab
    data = read_bytes(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: this is an old or a password-protected Excel file; save it as .xlsx or .csv")
    if data.startswith(_ZIP) and source.encoding:
        raise InputError(f"{path}: a workbook needs no encoding; remove it from the variant")
    grids = workbook_grids(data, path) if data.startswith(_ZIP) else text_grids(data, path, source.encoding)
    grids = [grid for grid in grids if not tab or slug(grid.tab) == slug(tab)]
    if not grids:
        raise InputError(f"{source.path}: the workbook has no such tab")
    return grids


def _check_quotes(header: Header, line: int, kind: type[Row]) -> None:
    """A stray quote makes one cell of all that follows it, as far as the next quote or the end of the file."""
    grid = header.grid
    for cell in grid.rows[line] if grid.delimiter else ():
        later = [text for text in cell.split("\n")[1:] if text.strip()]
        unclosed = grid.open_quote and line == len(grid.rows) - 1
        if later and (unclosed or any(_is_a_row(text, header, kind) for text in later)):
            problem = f'a quote opens here and is not closed, so the rows from "{later[0][:40]}" on would be lost'
            raise InputError(f"{grid.place}, row {line + 1}: {problem}")


def _is_a_row(text: str, header: Header, kind: type[Row]) -> bool:
    """Whether a line of a cell's text would pass for a row, with a number or a choice in its place."""
    alone = replace(
        header, line=0, grid=replace(header.grid, rows=[header.titles, *split(text, header.grid.delimiter)])
    )
    with contextlib.suppress(InputError):
        row = _read_row(alone, 1, kind, frozenset())
        return row is not None and any(not isinstance(value, str) for value in row.given.values())
    return False


def is_total(header: Header, line: int, above: list[Row]) -> bool:
    """A row headed "Total" whose numbers are the sums of those above it. With other numbers, it is a card.

    Under three rows or more, one such sum will do, since an edit may have left the others stale.
    """
    cells = [cleaned(cell) for cell in header.grid.rows[line]]
    label = next((cell for cell in cells if heading(cell) in _TOTALS), "")
    if not above or not label:
        return False
    given = {name: cells[at] for at, name in header.columns.items() if at < len(cells) and cells[at] not in ("", label)}
    try:
        sums = {name: sum(getattr(row, name) for row in above) for name in given}
        right = [name for name in given if math.isclose(parse(given[name], float, About()), sums[name], abs_tol=1e-6)]
        return len(right) == len(given) or any(sum(getattr(row, name) > 0 for row in above) > 2 for name in right)
    except (ValueError, TypeError, AttributeError):
        return False


def _read_row(header: Header, line: int, kind: type[Row], marks: frozenset[str]) -> Row | None:
    grid = header.grid
    cells = [cleaned(cell) for cell in grid.rows[line]]
    remark = sum(cell != "" for cell in cells) == 1 and str(cells[0]).startswith("#") and not is_error(cells[0])
    if remark or cells == header.titles or all(cleaned(grid.cell(line, at)) == "" for at in header.columns):
        return None
    place = f"{grid.place}, row {line + 1}"
    if not grid.tab and any(cells[len(header.titles) :]):
        raise InputError(f"{place}: this row has more cells than the header; put quotes round a cell that has a comma")
    values = {}
    for at, name in header.columns.items():
        info, cell = kind.model_fields.get(name), cleaned(grid.shown(line, at))
        try:
            if info is None:
                if cell not in ("", 1, "1"):
                    raise ValueError("this sheet takes no copies; give each its own row and name")
            elif not means_blank(cell, info):
                values[name] = parse(cell, info.annotation, about(info), marks)
            elif info.is_required():
                raise ValueError("the cell is blank")
        except ValueError as problem:
            raise InputError(f"{place}, column '{header.titles[at]}': {problem}") from None
    return make_row(kind, values, place, grid.place)


def make_row(kind: type[Row], values: dict[str, Any], place: str, file: str) -> Row:
    try:
        row = kind.model_validate(values)
    except pydantic.ValidationError as error:
        column, problem = first_problem(error)
        raise InputError(f"{place}, column '{column}': {problem}" if column else f"{place}: {problem}") from None
    row._place, row._file = place, file
    return row


def _merged(first: Row, second: Row, header: Header) -> Row:
    """A deck without a Copies column may list a card once for each copy. Any other repeat is a mistake."""
    kind = type(first)
    values, others = (row.model_dump(exclude={COPIES, *kind.key_columns}) for row in (first, second))
    if COPIES not in kind.model_fields or COPIES in header.fields or values != others:
        earlier = first._place.rsplit(", ", 1)[-1]
        raise second.error(kind.key_columns[-1], f"'{second.row_key}' already has a row ({earlier}); keep one")
    return make_row(kind, first.given | {COPIES: dict(first)[COPIES] + 1}, first._place, first._file)
