"""One cell of a sheet, as a value of its column's type."""

import datetime
import re
import unicodedata
from enum import IntEnum
from typing import Any, Final

from sim.contract.values import About, is_a, item_type
from sim.sheets.grids import UNCALCULATED

_TRUTHS: Final = {
    **dict.fromkeys(("true", "yes", "y", "x", "1", "wahr", "vrai", "✓"), True),
    **dict.fromkeys(("false", "no", "n", "0", "falsch", "faux"), False),
}
_MONTH: Final = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE: Final = re.compile(
    rf"\d{{1,2}}[-. /]+{_MONTH}.*|{_MONTH}[-. /]+\d+.*|\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}.*", re.IGNORECASE
)
_WAS_A_DATE: Final = "is a date; a spreadsheet turns a range such as 1-3 into one. Format the cell as text or a number"


def cleaned(cell: Any) -> Any:
    """A cell without stray spaces and invisible marks."""
    if not isinstance(cell, str):
        return cell
    text = " ".join(re.sub("[\u200b\u200e\u200f\ufeff]", "", unicodedata.normalize("NFC", cell)).split())
    return found[1] if (found := re.fullmatch(r'="(.*)"', text)) else text


def parse(cell: Any, kind: Any, limits: About) -> Any:
    """The value of a cell that is not blank, or a ValueError that says what is wrong with it."""
    if cell is UNCALCULATED:
        raise ValueError("the formula's result was not saved; open the workbook in a spreadsheet and save it again")
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        raise ValueError(f"{cell} {_WAS_A_DATE}")
    item = item_type(kind)
    text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    if item is not None:
        separators = "[;,+|]" if item is str or is_a(item, IntEnum) else r"[;| ]" if item is float else "[;,| ]"
        if item is int and "." in text:
            raise ValueError(f"'{text}' is not a list of whole numbers; separate them with spaces, like 1 2")
        return [parse(part.strip(), item, limits) for part in re.split(separators, text) if part.strip(" ,")]
    if kind is bool:
        if text.lower() not in _TRUTHS:
            raise ValueError(f"'{text}' is not yes or no")
        return _TRUTHS[text.lower()]
    if kind in (int, float):
        return _number(cell, limits) if isinstance(cell, str) else cell
    return text


def _number(cell: str, limits: About) -> int | float:
    text = cell.lstrip("'").replace("−", "-").replace("–", "-")
    if _DATE.fullmatch(text):
        raise ValueError(f"'{cell}' {_WAS_A_DATE}")
    percent = text.endswith("%")
    text = text.removesuffix("%").strip()
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", text):
        raise ValueError(f"'{cell}' is not a number")
    value = float(text.replace(",", "."))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", text) and limits.low <= value * 1000 <= limits.high:
        raise ValueError(f"'{cell}' could mean {value:g} or {value * 1000:.0f}; write it without a thousands mark")
    value /= 100 if percent else 1
    return int(value) if value.is_integer() else value
