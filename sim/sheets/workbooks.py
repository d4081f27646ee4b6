"""The tabs of an .xlsx or .ods workbook as grids.

calamine reads both formats, but gives an error cell as a blank and cannot see formulas, so it is not used.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

from sim.contract.errors import InputError
from sim.sheets.grids import MOST_COLUMNS, MOST_LINES, UNCALCULATED, Grid, too_long

LARGEST_UNPACKED: Final = 10_000_000
STRICT: Final = b"purl.oclc.org/ooxml"


def workbook_grids(data: bytes, path: Path) -> list[Grid]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            raise InputError(f"{path}: the workbook unpacks to more than the limit of {LARGEST_UNPACKED // 10**6} MB")
        if any(STRICT in archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml")):
            raise InputError(f"{path}: this is Strict Open XML; use Save As, and choose Excel Workbook (.xlsx) or CSV")
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles that it skips
            return list(
                _ods_tabs(data, path) if "content.xml" in archive.namelist() else _xlsx_tabs(data, archive, path)
            )
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{path}: this is not a readable .xlsx or .ods workbook ({error}); save it as one, or as .csv"
        ) from None


def _xlsx_tabs(data: bytes, archive: zipfile.ZipFile, path: Path) -> Iterator[Grid]:
    import openpyxl
    from openpyxl.utils import range_boundaries

    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
    )
    # A program that cannot calculate stores 0 for each formula, and asks the spreadsheet to work them all out.
    books = [archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml")]
    zeroed = any(re.search(rb'fullCalcOnLoad="(1|true)"', book) for book in books)
    for tab, sources in zip(results.worksheets, formulas.worksheets):
        place, rows = f"{path}, tab '{tab.title}'", []
        tab.reset_dimensions()
        sources.reset_dimensions()
        for number, (cells, typed) in enumerate(zip(tab.iter_rows(), sources.iter_rows())):
            row = [_xlsx_cell(cell, source, zeroed) for cell, source in zip(cells[:MOST_COLUMNS], typed)]
            if number < MOST_LINES:
                rows.append(row)
            elif any(cell != "" for cell in row):
                raise too_long(place)
        # Only openpyxl's full mode lists merged cells, and it makes an object for every place that one covers.
        spans = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', archive.read(tab._worksheet_path))
        corners = [range_boundaries(span.decode()) for span in spans]
        merges = [(range(top - 1, bottom), range(left - 1, right)) for left, top, right, bottom in corners]
        yield Grid(place, rows, tab.title, tab.sheet_state != "visible", merges)


def _xlsx_cell(cell: Any, source: Any, zeroed: bool) -> Any:
    if source.data_type == "f" and cell.data_type != "str" and (cell.value is None or (zeroed and cell.value == 0)):
        return UNCALCULATED
    return "" if cell.value is None else cell.value


def _ods_tabs(data: bytes, path: Path) -> Iterator[Grid]:
    import odfdo

    book = odfdo.Document(io.BytesIO(data))
    for number, tab in enumerate(book.body.tables):
        place, line = f"{path}, tab '{tab.name}'", 0
        rows: list[list[Any]] = []
        merges: list[tuple[range, range]] = []
        for row in tab.get_elements("descendant::table:table-row"):
            cells, repeats = _ods_row(row, line, merges), _count(row, "rows-repeated")
            if any(cell != "" for cell in cells):  # the blank rows that fill a tab to its end are one repeated row
                if line + repeats > MOST_LINES:
                    raise too_long(place)
                rows += [[]] * (line - len(rows)) + [cells] * repeats
            line += repeats
        yield Grid(place, rows, str(tab.name), not book.get_table_displayed(number), merges)


def _ods_row(row: Any, line: int, merges: list[tuple[range, range]]) -> list[Any]:
    cells: list[Any] = []
    for cell in row.children:
        tall, wide = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        for _ in range(min(_count(cell, "columns-repeated"), MOST_COLUMNS - len(cells))):
            if tall * wide > 1:
                merges.append((range(line, line + tall), range(len(cells), len(cells) + wide)))
            cells.append(_ods_cell(cell) if _ == 0 else cells[-1])
    return cells


def _count(element: Any, what: str) -> int:
    return int(element.get_attribute_string(f"table:number-{what}") or 1)


def _ods_cell(cell: Any) -> Any:
    if cell.tag == "table:covered-table-cell":
        return ""
    kind, text = (
        cell.get_attribute_string("office:value-type"),
        "\n".join(each.inner_text for each in cell.get_elements("text:p")),
    )
    if kind in ("float", "percentage", "currency") and not text.startswith(("#", "Err:")):
        return float(cell.get_attribute_string("office:value"))
    if kind in ("boolean", "date", "time"):
        return cell.value
    return UNCALCULATED if not (kind or text) and cell.get_attribute_string("table:formula") else text
