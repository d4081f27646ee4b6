"""A sheet's file as rows of cells."""

import csv
import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

from sim.contract.errors import InputError
from sim.inputs.files import decode, encoding_of

MOST_LINES: Final = 10_000
MOST_COLUMNS: Final = 256

UNCALCULATED: Final = object()
"""A formula whose result was not saved with the workbook."""

_END: Final = "\uffff"


@dataclass(frozen=True)
class Grid:
    """One way of reading a file: a tab of a workbook, or text split at one delimiter."""

    place: str
    rows: list[list[Any]]
    tab: str = ""
    hidden: bool = False
    merges: list[tuple[range, range]] = field(default_factory=list)
    """The rows and the columns of each merged cell."""
    delimiter: str = ""
    encoding: str = ""
    open_quote: bool = False
    """The last row has a quote that is never closed."""

    def cell(self, line: int, column: int) -> Any:
        row = self.rows[line] if line < len(self.rows) else []
        return row[column] if column < len(row) else ""

    def shown(self, line: int, column: int) -> Any:
        """A merged cell shows its value in every place that it covers."""
        covering = (merge for merge in self.merges if line in merge[0] and column in merge[1])
        lines, columns = next(covering, ([line], [column]))
        return self.cell(lines[0], columns[0])


def too_long(place: object) -> InputError:
    return InputError(f"{place}: a sheet can have at most {MOST_LINES:,} lines")


def text_grids(data: bytes, path: Path, encoding: str) -> list[Grid]:
    """One for each delimiter that the file might have."""
    encoding = encoding or encoding_of(data, path, any_script=True)
    text = decode(data, path, encoding)
    stated = re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE)
    body = text[stated.end() :] if stated else text
    if body.rstrip(" \t\n,;").count("\n") >= MOST_LINES:
        raise too_long(path)
    grids = []
    for delimiter in stated[1] if stated else ",;\t|":
        try:
            rows = split(f"{body}\n{_END}", delimiter)
        except (csv.Error, ValueError) as error:
            raise InputError(f"{path}: this cannot be read as CSV: {error}; is a quote left open?") from None
        closed = rows[-1] == [_END]
        rows[-1][-1] = rows[-1][-1].removesuffix(_END)
        grids.append(
            Grid(
                str(path),
                rows[: MOST_LINES + 1],
                delimiter=delimiter,
                encoding="" if data.isascii() else encoding,
                open_quote=not closed,
            )
        )
    return grids


def split(text: str, delimiter: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " "))
