"""Rules that are lists of cards, rooms or points. A designer keeps them in a spreadsheet."""

from collections.abc import Mapping
from typing import Any, ClassVar

import pydantic

from sim.contract.errors import InputError
from sim.contract.rules import RuleGroup
from sim.contract.values import WIDEST, About, Origin, described, plain


class Row(RuleGroup):
    """One row of a sheet. Its fields are the columns; compiled code sees all but the text ones."""

    key_columns: ClassVar[tuple[str, ...]] = ("name",)
    """The columns that tell one row from every other, and that name it in `--set SHEET.ROW.COLUMN`."""

    _place: str = pydantic.PrivateAttr("")
    _file: str = pydantic.PrivateAttr("")

    @property
    def row_key(self) -> str:
        return ".".join(slug(str(plain(getattr(self, name)))) for name in self.key_columns)

    @property
    def given(self) -> dict[str, Any]:
        """The cells that were not blank."""
        return {name: value for name, value in self if name in self.model_fields_set}

    def error(self, column: str, problem: str) -> InputError:
        """An error that names this row's file, its number and the column. Raise it from `Rules.check`."""
        return InputError(f"{self._place}, column '{column}': {problem}")

    def sheet_error(self, problem: str) -> InputError:
        """An error that names this row's file, for a problem such as a missing row."""
        return InputError(f"{self._file}: {problem}")


def slug(text: str) -> str:
    """A name without its letter case and spacing. Compare names from sheets through this."""
    return "_".join(text.casefold().replace("_", " ").split())


def column(
    meaning: str,
    low: float = 0,
    high: float = WIDEST,
    *,
    blank: Any = ...,
    most: int = 16,
    aliases: tuple[str, ...] = (),
    symbols: Mapping[str, Any] | None = None,
) -> Any:
    """Declare a column. `blank` is what an empty cell means; without it an empty cell is an error.

    A list column holds up to `most` items, separated by commas or semicolons. `aliases` are other headers for it.
    `symbols` says what a mark in a cell means, as in {"*": 9}; in a list column, which item it stands for.
    """
    return described(
        blank, About(meaning, low, high, most=most, aliases=aliases, symbols=tuple((symbols or {}).items()))
    )


def sheet(file: str, meaning: str, *, most: int, origin: Origin = "stated") -> Any:
    """Declare a rule of type `tuple[SomeRow, ...]`, read from `file` (relative to the game's own file)."""
    return described(..., About(meaning, origin=origin, most=most, file=file))
