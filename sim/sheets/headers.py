"""Finds the tab and the row that hold a sheet's header, and which column is which."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Final

from sim.contract.errors import InputError, unknown
from sim.contract.sheets import Row, slug
from sim.contract.values import about
from sim.sheets.cells import cleaned
from sim.sheets.grids import Grid

COPIES: Final = "copies"
NOTES: Final = ""
"""What a variant maps a column to, to say that it is not meant to be read."""
COPIES_HEADERS: Final = (COPIES, "qty", "quantity", "count")
_HEADER_WITHIN: Final = 50


@dataclass(frozen=True)
class Header:
    grid: Grid
    line: int
    """Its last, if it takes two."""
    titles: list[str]
    columns: dict[int, str]
    """The field of each column that we know, by its position."""
    notes: frozenset[int] = frozenset()

    @property
    def fields(self) -> set[str]:
        return set(self.columns.values())

    @property
    def place(self) -> str:
        return f"{self.grid.place}, row {self.line + 1}"


def heading(cell: Any) -> str:
    """A title without its case and punctuation, unless it is nothing but that, as `#` is."""
    return slug(re.sub(r"[-.:*#]", " ", str(cleaned(cell)))) or str(cleaned(cell))


def find_header(grids: list[Grid], name: str, kind: type[Row], renamed: Mapping[str, str]) -> Header:
    """`renamed` maps the file's own titles to our fields."""
    known = _known_titles(kind, renamed)
    headers = [_best_line(grid, known) for grid in grids]
    # A hidden tab is usually an old one, so it is read only if no visible tab has as many of the columns.
    most = max((len(each.fields) for each in headers if not each.grid.hidden), default=0)
    headers = [each for each in headers if not each.grid.hidden or len(each.fields) > most]
    headers = [each for each in headers if slug(each.grid.tab) == name] or headers
    best = max(headers, key=lambda header: len(header.fields))
    if not best.fields:
        columns = ", ".join(column for column, info in kind.model_fields.items() if about(info).meaning)
        raise InputError(f"{best.grid.place}: no header was found; {name} has the columns {columns}")
    tabs = [header.grid.tab for header in headers if header.grid.tab and header.fields == best.fields]
    if len(tabs) > 1:
        raise InputError(f"{best.grid.place}: tab '{tabs[1]}' has the same columns; choose one, as FILE.xlsx#{tabs[0]}")
    for title in renamed:
        if heading(title) not in map(heading, best.titles):
            raise InputError(f"{best.place}: the variant maps an {unknown('column', title, filter(None, best.titles))}")
    _check_columns(best, kind)
    return best


def _known_titles(kind: type[Row], renamed: Mapping[str, str]) -> dict[str, str]:
    known = dict.fromkeys(COPIES_HEADERS if kind.key_columns else (), COPIES)
    for field, info in kind.model_fields.items():
        known |= {heading(title): field for title in (field, *about(info).aliases)}
    for field in renamed.values():
        if field != NOTES and field not in kind.model_fields:
            raise InputError(f'columns: {unknown("column of ours", field, kind.model_fields)}; write "Yours" = "ours"')
    kept = {title: field for title, field in known.items() if field not in renamed.values()}
    return kept | {heading(title): field for title, field in renamed.items()}


def _best_line(grid: Grid, known: dict[str, str]) -> Header:
    def header(line: int, titles: list[str]) -> Header:
        found = {at: known[text] for at, text in enumerate(map(heading, titles)) if text in known}
        notes = frozenset(at for at, field in found.items() if field == NOTES)
        return Header(grid, line, titles, {at: field for at, field in found.items() if field != NOTES}, notes)

    lines = [[str(cleaned(cell)) for cell in row] for row in grid.rows[:_HEADER_WITHIN]]
    single = [header(line, titles) for line, titles in enumerate(lines)]
    double = [
        header(upper.line + 1, _joined(upper.titles, lower, known))
        for upper, lower in zip(single, lines[1:])
        if upper.columns and _continues(upper, lower, known)
    ]
    return max([*single, *double], key=lambda each: len(each.fields), default=Header(grid, 0, [], {}))


def _continues(upper: Header, lower: list[str], known: dict[str, str]) -> bool:
    """Whether the next row is more of the header: under each column that we know, it is blank or names one too."""
    return all(not lower[at] or heading(lower[at]) in known for at in upper.columns if at < len(lower))


def _joined(upper: list[str], lower: list[str], known: dict[str, str]) -> list[str]:
    width = max(len(upper), len(lower))
    pairs = zip(*([*row, *[""] * (width - len(row))] for row in (upper, lower)))
    return [next((each for each in (f"{a} {b}", b, a) if heading(each) in known), f"{a} {b}").strip() for a, b in pairs]


def _check_columns(header: Header, kind: type[Row]) -> None:
    """Unknown columns are notes. So a column that is missing, and perhaps misspelt, must never pass for blank."""
    found = list(header.columns.values())
    others = [heading(title) for at, title in enumerate(header.titles) if at not in {*header.columns, *header.notes}]
    for name, info in kind.model_fields.items():
        if found.count(name) > 1:
            raise InputError(f"{header.place}, column '{name}': two columns have this meaning; remove one")
        close = get_close_matches(name, others, n=1, cutoff=0.7)
        optional = not info.is_required() and (name == COPIES or info.annotation is str)
        is_a_log = not kind.key_columns and not info.is_required()  # such as playtests, where any fact may be unknown
        if name not in found and (close or not optional) and not is_a_log:
            hint = f"; is '{close[0]}' meant to be it?" if close else "."
            hint += f' A variant can name it: columns = {{ "YOUR TITLE" = "{name}" }}'
            raise InputError(f"{header.place}: the column '{name}' is missing{hint}")
