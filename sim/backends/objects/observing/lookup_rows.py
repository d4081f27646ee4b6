"""The rows that stand in for cards which a state holds only by name or number. `stand_ins` puts them in place."""

import dataclasses
import itertools
import keyword
import re
from collections.abc import Callable, Iterable
from enum import Enum, IntEnum
from typing import Any, Final, NamedTuple, cast

from sim.backends.fields import state_fields
from sim.backends.lookups import Lookups, Table
from sim.backends.objects.shapes import Shape, Shapes
from sim.backends.objects.words import FROZEN, STANDS_IN
from sim.backends.spec import COSTS, DISTINCT, RANKS, SUITS
from sim.backends.usage import POINTER, Usage, as_column

KEY: Final = "key_"
"""A row's first field, which it acts as."""
MOST_COLUMNS: Final = 200
MOST_CATEGORIES: Final = 16


class LookupRows(NamedTuple):
    rows: dict[Shape, list[Any]]
    by_field: dict[str | None, tuple[dict[Any, Any], int]]
    """The rows by their keys, and the places of a short tuple that hold them. Those under None may lie anywhere."""


def lookup_rows(lookups: Lookups, state: type, usage: Usage, can_hold: Callable[[Any], bool]) -> LookupRows:
    """`can_hold` says whether a value can be put on the heap."""
    found, registry = LookupRows({}, {}), Shapes()

    def made(table: Table) -> dict[Any, Any]:
        title, (names, columns) = f"LookedUp{len(found.rows)}", _columns(table, can_hold)
        for name in _categories(columns, usage):
            members = cast(Any, IntEnum)(
                f"{title}_{name}", {str(cell): cell for cell in columns[name]}, module=__name__
            )
            columns[name], found.rows[registry.of("instance", members)] = list(map(members, columns[name])), []
        hints = [(KEY, object), ("name", str), *((name, _type_of(cells)) for name, cells in columns.items())]
        cls = dataclasses.make_dataclass(title, hints, namespace={"__module__": __name__}, frozen=True, eq=False)
        rows = [cls(*cells) for cells in zip(table, names, *columns.values())]
        found.rows[dataclasses.replace(registry.of("instance", cls), flags=FROZEN | STANDS_IN)] = rows
        return dict(zip(table, rows))

    if named := {key: row for table in reversed(lookups.by_name) for key, row in made(table).items()}:
        found.by_field[None] = named, 0
    whole_names = {each.name: each.name.rpartition(".")[2] for each in state_fields(state) if each.is_secret}
    for table, fields in lookups.by_field:
        rows = made(table)
        found.by_field.update({name: (rows, places) for name, places in fields.items()})
        found.by_field.update({whole: (rows, fields[name]) for whole, name in whole_names.items() if name in fields})
    return found


def _columns(table: Table, can_hold: Callable[[Any], bool]) -> tuple[list[str], dict[str, list[Any]]]:
    """The cards' names, and the rest."""
    labels = dict.fromkeys(label for row in table.values() for label in row)
    columns = {_identifier(label): [_cell(row.get(label)) for row in table.values()] for label in labels}
    naming = [name for name, cells in columns.items() if {*map(type, cells)} == {str} and len(set(cells)) == len(cells)]
    names = columns[naming[0]] if naming and type(next(iter(table))) is int else list(map(str, table))
    kept = [(name, cells) for name, cells in columns.items() if name not in (*naming, "name") and can_hold(cells)]
    kept.sort(key=lambda pair: len(set(pair[1])) if _type_of(pair[1]) is int else 0)  # the first that fits is the rank
    return names, dict(kept[:MOST_COLUMNS])


def _identifier(label: str) -> str:
    text = re.sub(r"\W", lambda sign: {"%": "_mod_", "/": "_div_"}.get(sign[0], "_"), as_column(label))
    text = re.sub("_+", "_", text).strip("_")
    return text if text.isidentifier() and not keyword.iskeyword(text) else f"column_{text}"


def _cell(value: Any) -> Any:
    return None if callable(value) else value


def _type_of(cells: Iterable[Any]) -> type:
    first, *others = {type(cell) for cell in cells if cell is not None} or {object}
    return object if others or not issubclass(first, int | str | Enum) else first


def _categories(columns: dict[str, list[Any]], usage: Usage) -> list[str]:
    """The columns of numbers that stand for names: those that the code uses as an index; and the shorter of two that
    make up a whole deck between them, as `divmod(card, 13)` does."""
    counts = {name: len(set(cells)) for name, cells in columns.items() if {*map(type, cells)} == {int}}
    found = [name for name in counts if name in SUITS or usage.of(name) & POINTER]
    for suit, rank in itertools.combinations(sorted(counts, key=counts.__getitem__), 2):
        pairs = len(set(zip(columns[suit], columns[rank])))
        found += [suit] * (
            not found and counts[suit] > 1 and pairs >= DISTINCT * max(len(columns[suit]), counts[suit] * counts[rank])
        )
    return [name for name in found if counts[name] <= MOST_CATEGORIES and name not in (*RANKS, *COSTS)]
