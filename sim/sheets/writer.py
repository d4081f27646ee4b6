"""Writes sheets: as one .xlsx workbook with drop-down lists for the choices, or as a changed copy of a file."""

import csv
import io
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any, Final

from sim.contract.sheets import Row
from sim.contract.values import about, is_a, plain, span, without_none
from sim.sheets.grids import UNCALCULATED
from sim.sheets.reader import Sheet, is_total

LONGEST_TITLE: Final = 31
CHOICES: Final = "drop-down choices"
"""A hidden tab, since a list within a cell's own rule can have only 255 characters."""


def tab_title(sheet: str) -> str:
    return sheet[:LONGEST_TITLE]


def changed_copy(sheet: Sheet, rows: Sequence[Row]) -> str:
    """As CSV, with all the file's own columns and remarks, and with the cells in which `rows` differ from its own.

    A row of totals is brought up to date.
    """
    grid, columns, text = sheet.header.grid, sheet.header.columns, io.StringIO()
    cells = [[grid.shown(line, at) for at in range(len(row))] for line, row in enumerate(grid.rows)]
    own, now = ({row.row_key: row for row in each} for each in (sheet.rows, rows))
    titles = cells[sheet.header.line]
    for line, key in sheet.keys.items():
        for name, value in now.get(key, own[key]):
            if value != getattr(own[key], name):
                if name not in columns.values():
                    columns = columns | {max(map(len, cells)): name}
                    titles += [""] * (max(columns) - len(titles)) + [name]
                at = next(at for at in columns if columns[at] == name)
                cells[line] += [""] * (at + 1 - len(cells[line]))
                cells[line][at] = _cell(value)
    _update_totals(sheet, cells, own, own | now)
    shown = [["" if cell is UNCALCULATED else cell for cell in row] for row in cells]
    while shown and not any(cell != "" for cell in shown[-1]):
        shown.pop()
    csv.writer(text, delimiter=grid.delimiter or ",", lineterminator="\n").writerows(shown)
    return text.getvalue()


def _update_totals(sheet: Sheet, cells: list[list[Any]], own: Mapping[str, Row], now: Mapping[str, Row]) -> None:
    for line in (number - 1 for number in sheet.skipped):
        keys = dict.fromkeys(key for at, key in sheet.keys.items() if at < line)
        if not is_total(sheet.header, line, [own[key] for key in keys]):
            continue
        for at, name in sheet.header.columns.items():
            old, new = ([getattr(rows[key], name, None) for key in keys] for rows in (own, now))
            if old != new and at < len(cells[line]) and cells[line][at] != "":
                cells[line][at] = round(sum(each for each in new if isinstance(each, int | float)), 9)


def workbook_bytes(sheets: Mapping[str, tuple[Sequence[Row], int]]) -> bytes:
    """`sheets` gives each one's rows, and the most that it may have."""
    import openpyxl

    book = openpyxl.Workbook()
    choices = book.active
    for name, (rows, most) in sheets.items():
        _fill(book.create_sheet(tab_title(name), len(book.worksheets) - 1), rows, most, choices)
    choices.title, choices.sheet_state, book.active = CHOICES, "hidden", 0
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _fill(tab: Any, rows: Sequence[Row], most: int, choices: Any) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.comments import Comment
    from openpyxl.styles import Font

    tab.freeze_panes = "B2"
    for column, (name, info) in enumerate(type(rows[0]).model_fields.items(), 1):
        title = tab.cell(1, column, name)
        title.font = Font(bold=True)
        title.comment = Comment(f"{about(info).meaning} ({span(info.annotation, about(info))})", "balance-sim")
        values = [_cell(row.given[name]) if name in row.given else None for row in rows]
        for line, value in enumerate(values, 2):
            cell = tab.cell(line, column, ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value)
            if isinstance(value, str):  # never a formula, nor a date when it is edited
                cell.data_type, cell.number_format = "s", "@"
        tab.column_dimensions[title.column_letter].width = min(max(len(str(each)) for each in (name, *values)) + 3, 50)
        kind = without_none(info.annotation)
        if kind is bool or is_a(kind, IntEnum):
            cells = f"{title.column_letter}2:{title.column_letter}{most + 1}"
            _offer(tab, cells, ["yes", "no"] if kind is bool else plain(list(kind)), choices)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        items = plain(value)
        return (", " if any(isinstance(item, str) for item in items) else " ").join(str(_cell(item)) for item in items)
    return plain(value)


def _offer(tab: Any, cells: str, options: list[str], choices: Any) -> None:
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    choices.append([None, *options])
    line = choices.max_row
    source = f"'{CHOICES}'!$B${line}:${get_column_letter(len(options) + 1)}${line}"
    tab.add_data_validation(
        DataValidation(type="list", formula1=source, sqref=cells, allow_blank=True, showErrorMessage=True)
    )
