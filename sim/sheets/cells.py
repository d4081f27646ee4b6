"""One cell of a sheet, as a value of its column's type."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, Final

from pydantic.fields import FieldInfo

from sim.contract.values import About, about, is_a, item_type, plain, without_none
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
_ERROR: Final = re.compile(
    r"#(REF!|N/A|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|BEZUG!|WERT!|NV|VALEUR!)|Err:\d+"
)
_DASHES: Final = ("-", "–", "—", "−")
_THOUSANDS: Final = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")


def cleaned(cell: Any) -> Any:
    """A cell without stray spaces and invisible marks. Excel stores a carriage return as _x000D_."""
    if not isinstance(cell, str):
        return cell
    text = re.sub("[\u200b\u200e\u200f\ufeff]", "", unicodedata.normalize("NFC", cell))
    text = " ".join(re.sub("_x000[9AD]_", " ", text).split())
    return found[1] if (found := re.fullmatch(r'="(.*)"', text)) else text


def is_error(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_ERROR.fullmatch(cell))


def means_blank(cell: Any, column: FieldInfo) -> bool:
    """A dash means none. So it is a blank wherever a blank means none too."""
    if cell in _DASHES and column.annotation is not str and cell not in dict(about(column).symbols):
        return plain(column.default) in (None, 0, [], "none", "nothing")
    return bool(cell == "")


def decimal_marks(cells: Iterable[Any]) -> frozenset[str]:
    """The marks that some of these numbers use for a decimal point beyond doubt, as 0.75 does."""
    texts = (cleaned(cell) for cell in cells if isinstance(cell, str))
    found = (re.fullmatch(r"[-+−]?\d*([.,])\d+", text) for text in texts if not _THOUSANDS.fullmatch(text))
    return frozenset(each[1] for each in found if each)


def parse(cell: Any, kind: Any, limits: About, marks: frozenset[str] = frozenset()) -> Any:
    """The value of a cell that is not blank, or a ValueError that says what is wrong with it."""
    if cell is UNCALCULATED:
        raise ValueError("the formula's result was not saved; recalculate the workbook in a spreadsheet, and save it")
    if is_error(cell):
        raise ValueError(f"the cell shows the error {cell}; mend its formula")
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        raise ValueError(f"{cell} {_WAS_A_DATE}")
    if isinstance(cell, float) and float(f"{cell:.15g}").is_integer():  # a spreadsheet shows 15 digits
        cell = round(cell)
    item, text, symbols = item_type(kind := without_none(kind)), str(cell), dict(limits.symbols)
    if text in symbols:
        return [symbols[text]] if item and not isinstance(symbols[text], tuple | list) else symbols[text]
    if item is not None:
        return _items(text, item, limits, marks)
    if kind is bool:
        if text.lower() not in _TRUTHS:
            raise ValueError(f"'{text}' is not yes or no")
        return _TRUTHS[text.lower()]
    if kind in (int, float):
        return _number(cell, limits, marks if kind is float else frozenset()) if isinstance(cell, str) else cell
    return text


def _items(text: str, item: Any, limits: About, marks: frozenset[str]) -> list[Any]:
    if text in _DASHES and item is not str:
        return []
    if item is int and "." in text:
        raise ValueError(f"'{text}' is not a list of whole numbers; separate them with spaces, like 1 2")
    separators = "[;,+|]" if item is str or is_a(item, IntEnum) else r"[;| ]" if item is float else "[;,| ]"
    parts = [part.strip() for part in re.split(separators, text) if part.strip(" ,")]
    if is_a(item, IntEnum):
        return [each for part in parts for each in _goods(part, item, limits)]
    return [parse(part, item, limits, marks) for part in parts]


def _goods(text: str, kind: type[IntEnum], limits: About) -> list[Any]:
    """`WWS`, `2W/S`, `{W}{W}{S}` or `2 wood` as a list. Anything else is one name, for the column to judge."""
    meanings = {plain(member): member for member in kind} | {mark.lower(): value for mark, value in limits.symbols}
    whole = "_".join(text.lower().replace("-", " ").split())
    if whole in meanings:
        return [meanings[whole]]
    readings = []
    for longest_first in (True, False):
        names = "|".join(map(re.escape, sorted(meanings, key=len, reverse=longest_first)))
        token = rf"[\s/{{}}]*(?:(\d{{1,3}})\s*[x×]?\s*)?({names})[\s/{{}}]*"
        if re.sub(token, "", text.lower()) == "":
            readings.append(
                [meanings[name] for count, name in re.findall(token, text.lower()) for _ in range(int(count or 1))]
            )
    if readings and readings[0] != readings[-1]:
        raise ValueError(f"'{text}' can be read in two ways; put commas between its items")
    return readings[0] if readings else [text]


def _number(cell: str, limits: About, marks: frozenset[str]) -> int | float:
    if cell in _DASHES:
        return 0
    text = cell.lstrip("'").replace("−", "-").replace("–", "-")
    if _DATE.fullmatch(text):
        raise ValueError(f"'{cell}' {_WAS_A_DATE}")
    percent = text.endswith("%")
    text = text.removesuffix("%").strip()
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", text):
        hint = f'; the game can give it a meaning, with column(..., symbols={{"{cell}": 0}})' * (len(cell) == 1)
        raise ValueError(f"'{cell}' is not a number{hint}")
    value, doubtful = float(text.replace(",", ".")), _THOUSANDS.fullmatch(text)
    if doubtful and marks != {doubtful[1]} and limits.low <= value * 1000 <= limits.high:
        raise ValueError(f"'{cell}' could mean {value:g} or {value * 1000:.0f}; write it without a thousands mark")
    value /= 100 if percent else 1
    return int(value) if value.is_integer() else value
