"""The rows that stand in for the cards of `Lookups`. `stand_ins` puts them in place."""

import dataclasses
import itertools
import keyword
import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, IntEnum
from typing import Any, Final, cast

from sim.backends.column_names import as_column
from sim.backends.equality import contents
from sim.backends.fields import state_fields
from sim.backends.lookups.decks import Lookups
from sim.backends.lookups.tables import Table, columns_in, naming_columns, titles_of
from sim.backends.objects.shapes import Shape, Shapes
from sim.backends.objects.words import FROZEN, STANDS_IN
from sim.backends.spec import COSTS, DISTINCT, RANKS, SUITS
from sim.backends.usage import POINTER, Usage

KEY: Final = "key_"
"""A row's first field, which it acts as."""
MOST_COLUMNS: Final = 200
MOST_CATEGORIES: Final = 16

Columns = dict[str, list[Any]]
Entry = tuple[dict[Any, Any], int]
"""Rows by their keys, and a bit for each place of a short tuple that holds one."""


class LookupRows:
    """`can_hold` says whether a value can be put on the heap, and `shape_of` how one of the game's own classes is."""

    def __init__(self, usage: Usage, can_hold: Callable[[Any], bool], shape_of: Callable[[type], Shape]) -> None:
        self._usage, self._can_hold, self._shape_of, self._registry = usage, can_hold, shape_of, Shapes()
        self.by_shape = dict[Shape, list[Any]]()

    def entries(self, lookups: Lookups, state: type) -> dict[Any, Entry]:
        """By the name of their field. Under None are the names that may lie anywhere, and under True such values."""
        found = dict[Any, Entry]()
        whole_names = {each.name: each.name.rpartition(".")[2] for each in state_fields(state) if each.is_secret}
        for table, fields in lookups.by_field:
            rows = dict(zip(table, self._rows(table, list(table), titles_of(table))))
            found |= {name: (rows, places) for name, places in fields.items()}
            found |= {whole: (rows, fields[name]) for whole, name in whole_names.items() if name in fields}
        for table in reversed(lookups.by_name):
            found.setdefault(None, ({}, 0))[0].update(zip(table, self._rows(table, list(table), titles_of(table))))
        for table, cards in lookups.by_value:
            keys = [self._key(card) for card in cards] if self._can_hold(cards) else []
            if len(set(keys)) == len(cards):
                titles = titles_of(table)
                found.setdefault(True, ({}, 0))[0].update(zip(keys, self._rows(table, titles, titles)))
        return found

    def _key(self, card: Any) -> tuple[Any, ...]:
        """As `stand_ins.key_of` gives it."""
        if type(card) is tuple or isinstance(card, dict):
            sort, parts = (next(iter(card)), list(card.values())) if isinstance(card, dict) else (0, list(card))
        else:
            shape = self._shape_of(type(card))
            sort, parts = shape.number, [getattr(card, name, shape) for name in shape.fields]
        return sort, len(parts), *(part for part in parts if isinstance(part, int | str | Enum | None))

    def _rows(self, table: Table, keys: Sequence[Any], titles: Sequence[str]) -> list[Any]:
        title, columns = f"LookedUp{len(self.by_shape)}", _columns(table, self._can_hold)
        for name in _categories(columns, self._usage):
            members = cast(Any, IntEnum)(
                f"{title}_{name}", {str(cell): cell for cell in columns[name]}, module=__name__
            )
            columns[name], self.by_shape[self._registry.of("instance", members)] = list(map(members, columns[name])), []
        columns = dict(sorted(columns.items(), key=lambda pair: _precedence(pair[1], columns)))
        hints = [(KEY, object), ("name", str), *((name, _type_of(cells)) for name, cells in columns.items())]
        cls = dataclasses.make_dataclass(title, hints, namespace={"__module__": __name__}, frozen=True, eq=False)
        rows = [cls(*cells) for cells in zip(keys, titles, *columns.values())]
        self.by_shape[dataclasses.replace(self._registry.of("instance", cls), flags=FROZEN | STANDS_IN)] = rows
        return rows


def _columns(table: Table, can_hold: Callable[[Any], bool]) -> Columns:
    """Without the names; and without such as `card % 13`, if a column with a name sorts the cards alike."""
    found, unread = columns_in(table), {*naming_columns(table), "name"}
    named = [_sorting(cells) for name, cells in found.items() if name.isidentifier()]
    unread |= {name for name, cells in found.items() if not name.isidentifier() and _sorting(cells) in named}
    kept = ((_identifier(name), cells) for name, cells in found.items() if name not in unread and can_hold(cells))
    return dict(itertools.islice(kept, MOST_COLUMNS))


def _sorting(cells: list[Any]) -> list[int]:
    first = dict[Any, int]()
    return [first.setdefault(contents(cell), at) for at, cell in enumerate(cells)]


def _identifier(label: str) -> str:
    text = re.sub(r"\W", lambda sign: {"%": "_mod_", "/": "_div_"}.get(sign[0], "_"), as_column(label))
    text = re.sub("_+", "_", text).strip("_")
    is_free = text.isidentifier() and not (keyword.iskeyword(text) or text in ("name", "mro"))
    return text if is_free else f"column_{text if text.isascii() else text.encode().hex()}"


def _type_of(cells: Iterable[Any]) -> type:
    first, *others = {type(cell) for cell in cells if cell is not None} or {object}
    return object if others or not issubclass(first, int | str | Enum) else first


def _precedence(cells: list[Any], columns: Columns) -> int:
    """The first column that can be the suit is taken for it, and so is the first that can be the rank."""
    if _type_of(cells) is int:
        return len(set(cells))
    ranks = (each for each in columns.values() if _type_of(each) is int)
    return -(_type_of(cells) is not object and any(_make_a_deck(cells, each) for each in ranks))


def _make_a_deck(suits: list[Any], ranks: list[Any]) -> bool:
    counts = len(set(suits)), len(set(ranks))
    return 1 < counts[0] <= counts[1] and len(set(zip(suits, ranks))) >= DISTINCT * max(
        len(suits), counts[0] * counts[1]
    )


def _categories(columns: Columns, usage: Usage) -> list[str]:
    """The columns of numbers that stand for names: those that the code uses as an index; or else one that makes a
    whole deck with another, as `card // 13` does."""
    numbers = {name: cells for name, cells in columns.items() if {*map(type, cells)} == {int}}
    found = [name for name in numbers if name in SUITS or usage.of(name) & POINTER]
    found = (
        found
        or [name for name, cells in numbers.items() if any(_make_a_deck(cells, each) for each in numbers.values())][:1]
    )
    return [name for name in found if len(set(numbers[name])) <= MOST_CATEGORIES and name not in (*RANKS, *COSTS)]
