"""Finds the header in a sheet and reads the rows under it."""

import math
import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Final

import pydantic

from sim.contract.errors import InputError
from sim.contract.sheets import Row, slug
from sim.contract.values import About, about
from sim.inputs.problems import first_problem
from sim.sheets.cells import cleaned, parse
from sim.sheets.grids import Grid, read_grids

COPIES: Final = "copies"
_COPIES_HEADERS: Final = (COPIES, "qty", "quantity", "count")
_TOTALS: Final = ("total", "totals", "grand_total", "sum")
_HEADER_WITHIN: Final = 50


@dataclass(frozen=True)
class _Header:
    grid: Grid
    line: int
    columns: list[tuple[int, str]]
    """The position of each column that we know, and its field."""

    @property
    def fields(self) -> set[str]:
        return {name for _, name in self.columns}

    @property
    def place(self) -> str:
        return f"{self.grid.place}, row {self.line + 1}"


def _heading(cell: Any) -> str:
    return slug(re.sub(r"[-.:*#]", " ", str(cleaned(cell))))


def read_sheet(path: Path, name: str, kind: type[Row], most: int) -> tuple[Row, ...]:
    """The checked rows of the sheet called `name`. A workbook's tab can be named as `book.xlsx#Tab`."""
    file, mark, tab = path.name.rpartition("#")
    grids = read_grids(path.with_name(file) if mark and file and not path.exists() else path)
    if mark and file and not path.exists():
        grids = [grid for grid in grids if slug(grid.tab) == slug(tab)]
    if not grids:
        raise InputError(f"{path}: the workbook has no such tab")
    header = _best_header(grids, name, kind)
    _check_header(header, kind)
    rows: dict[str, Row] = {}
    for line in range(header.line + 1, len(header.grid.rows)):
        row = None if _is_total(header, line, list(rows.values())) else _read_row(header, line, kind)
        if row is not None:
            rows[row.row_key] = _merged(rows[row.row_key], row, header) if row.row_key in rows else row
        if len(rows) > most:
            raise InputError(f"{header.grid.place}, row {line + 1}: the {name} sheet can have at most {most:,} rows")
    if not rows:
        raise InputError(f"{header.place}: there are no rows under the header")
    return tuple(rows.values())


def _best_header(grids: list[Grid], name: str, kind: type[Row]) -> _Header:
    known = dict.fromkeys(_COPIES_HEADERS, COPIES)
    for field, info in kind.model_fields.items():
        known |= {_heading(heading): field for heading in (field, *about(info).aliases)}
    headers = []
    for grid in [grid for grid in grids if slug(grid.tab) == name] or grids:
        lines = [
            _Header(grid, line, [(at, known[text]) for at, text in enumerate(map(_heading, row)) if text in known])
            for line, row in enumerate(grid.rows[:_HEADER_WITHIN])
        ]
        headers.append(max(lines, key=lambda header: len(header.fields), default=_Header(grid, 0, [])))
    best = max(headers, key=lambda header: len(header.fields))
    if not best.fields:
        raise InputError(
            f"{best.grid.place}: no header was found; {name} has the columns {', '.join(kind.model_fields)}"
        )
    tabs = [header.grid.tab for header in headers if header.grid.tab and header.fields == best.fields]
    if len(tabs) > 1:
        raise InputError(f"{best.grid.place}: tab '{tabs[1]}' has the same columns; choose one, as FILE.xlsx#{tabs[0]}")
    return best


def _check_header(header: _Header, kind: type[Row]) -> None:
    """Unknown columns are notes. So a column that is missing, and perhaps misspelt, must never pass for blank."""
    found = [name for _, name in header.columns]
    cells = header.grid.rows[header.line]
    others = [_heading(cell) for at, cell in enumerate(cells) if at not in dict(header.columns)]
    for name, info in kind.model_fields.items():
        if found.count(name) > 1:
            raise InputError(f"{header.place}, column '{name}': two columns have this meaning; remove one")
        close = get_close_matches(name, others, n=1, cutoff=0.7)
        optional = not info.is_required() and (name == COPIES or info.annotation is str)
        if name not in found and (close or not optional):
            hint = f"; is '{close[0]}' meant to be it?" if close else ""
            raise InputError(f"{header.place}: the column '{name}' is missing{hint}")


def _is_total(header: _Header, line: int, above: list[Row]) -> bool:
    """A row headed "Total" whose numbers are the sums of those above it. With other numbers, it is a card."""
    cells = [cleaned(cell) for cell in header.grid.rows[line]]
    label = next((cell for cell in cells if cell != ""), "")
    if not above or _heading(label) not in _TOTALS:
        return False
    given = {name: cells[at] for at, name in header.columns if at < len(cells) and cells[at] not in ("", label)}
    try:
        sums = {name: sum(getattr(row, name) for row in above) for name in given}
        return all(math.isclose(parse(given[name], float, About()), sums[name], abs_tol=1e-6) for name in given)
    except (ValueError, TypeError, AttributeError):
        return False


def _read_row(header: _Header, line: int, kind: type[Row]) -> Row | None:
    cells = [cleaned(cell) for cell in header.grid.rows[line]]
    titles = [cleaned(cell) for cell in header.grid.rows[header.line]]
    given = {name: cells[at] for at, name in header.columns if at < len(cells) and cells[at] != ""}
    remark = sum(cell != "" for cell in cells) == 1 and str(cells[0]).startswith("#")
    if not given or remark or cells == titles:
        return None
    place = f"{header.grid.place}, row {line + 1}"
    if not header.grid.tab and any(cells[len(titles) :]):
        raise InputError(f"{place}: this row has more cells than the header; put quotes round a cell that has a comma")
    values = {}
    for at, name in header.columns:
        info = kind.model_fields.get(name)
        try:
            if info is None:
                if given.get(name, 1) not in (1, "1"):
                    raise ValueError("this sheet takes no copies; give each its own row and name")
            elif name in given:
                values[name] = parse(given[name], info.annotation, about(info))
            elif info.is_required() or name == COPIES:
                raise ValueError("the cell is blank")
        except ValueError as problem:
            raise InputError(f"{place}, column '{titles[at]}': {problem}") from None
    return make_row(kind, values, place, header.grid.place)


def make_row(kind: type[Row], values: dict[str, Any], place: str, file: str) -> Row:
    try:
        row = kind.model_validate(values)
    except pydantic.ValidationError as error:
        column, problem = first_problem(error)
        raise InputError(f"{place}, column '{column}': {problem}" if column else f"{place}: {problem}") from None
    row._place, row._file = place, file
    return row


def _merged(first: Row, second: Row, header: _Header) -> Row:
    """A deck without a Copies column may list a card once for each copy. Any other repeat is a mistake."""
    kind = type(first)
    values, others = (row.model_dump(exclude={COPIES, *kind.key_columns}) for row in (first, second))
    if COPIES not in kind.model_fields or COPIES in header.fields or values != others:
        earlier = first._place.rsplit(", ", 1)[-1]
        raise second.error(kind.key_columns[-1], f"'{second.row_key}' already has a row ({earlier}); keep one")
    return make_row(kind, first.given | {COPIES: dict(first)[COPIES] + 1}, first._place, first._file)
