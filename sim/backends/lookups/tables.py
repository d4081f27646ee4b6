"""Cards' columns, and those of the tables that are keyed by names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from sim.backends.action_names import name_of
from sim.backends.column_names import as_column
from sim.backends.equality import alike, fields_of
from sim.backends.maps import columns_of
from sim.backends.reach import is_the_games
from sim.contract.rules import BaseRules
from sim.sheets.own import sheet_fields

FEWEST_CARDS, MOST_CARDS = 8, 2048
"""Fewer are more likely goods, kinds of land or the faces of a die."""

Key = int | str
Table = dict[Key, dict[str, Any]]
"""The columns of each card."""


class Deck(NamedTuple):
    pile: str
    """The field that most of it lies in."""
    table: Table
    is_named: bool
    """The state holds its cards' names, so they are known without being looked up."""


def by_name(named: Mapping[str, Any], rules: BaseRules, constants: Iterable[Any], sites: set[Any]) -> list[Table]:
    """From a game's dicts, its sheets and its constants that have names. Those that share names make one table."""
    classes = defaultdict[type, dict[Key, Any]](dict)
    for card in (*constants, *(row for sheet in sheet_fields(type(rules)) for row in getattr(rules, sheet))):
        classes[type(card)][name_of(card)] = card
    dicts = [(name, each) for name, each in named.items() if isinstance(each, Mapping)]
    tables = list[Table]()
    for label, values in sorted([*(("", each) for each in classes.values()), *dicts], key=lambda pair: -len(pair[1])):
        if values and all(type(key) is str and key for key in values) and not values.keys() <= sites:
            table = next((each for each in tables if 2 * len(each.keys() & values.keys()) > len(values)), None)
            if table is not None:
                add_columns(table, label, {key: values[key] for key in values if key in table})
            elif FEWEST_CARDS <= len(values) <= MOST_CARDS:
                tables.append({key: {} for key in values})
                add_columns(tables[-1], label, values)
    return [table for table in tables if tells_more(table)]


def add_columns(table: Table, label: str, values: Mapping[Key, Any]) -> None:
    """Records with a field in common give a column for each field. Any other values are one column."""
    parts = {key: record_of(value) for key, value in values.items()}
    are_records = bool(parts) and bool(set.intersection(*map(set, parts.values())))
    are_records &= len({len(value) for value in values.values() if type(value) is tuple}) <= 1
    columns = defaultdict[str, dict[Key, Any]](dict)
    for key, value in values.items():
        for name, cell in parts[key].items() if are_records else [(as_column(label), value)]:
            columns[name if isinstance(name, str) else f"{label}[{name}]"][key] = cell
    for name, cells in columns.items():
        there = {each: {key: row[each] for key, row in table.items() if each in row} for each in columns_in(table)}
        if not any(alike(cells, each) for each in there.values()):
            for key, cell in cells.items():
                table[key][f"{label}.{name}" if name in there else name] = cell


def record_of(value: Any) -> dict[Any, Any]:
    """Its fields, if it has any."""
    is_plain_object = is_the_games(type(value)) and not isinstance(value, Enum)
    found = columns_of(value) or (fields_of(value) if is_plain_object else {})
    return found if isinstance(value, tuple) or all(type(name) is str for name in found) else {}


def naming_columns(table: Table) -> list[str]:
    return [name for name, cells in columns_in(table).items() if are_names(cells)]


def titles_of(table: Table) -> list[str]:
    """What each card is called."""
    naming = naming_columns(table)[:1]
    return [key if isinstance(key, str) else row[naming[0]] if naming else f"card {key}" for key, row in table.items()]


def columns_in(table: Table) -> dict[str, list[Any]]:
    """A function is no column."""
    names = dict.fromkeys(name for row in table.values() for name in row)
    return {name: [None if callable(row.get(name)) else row.get(name) for row in table.values()] for name in names}


def tells_more(table: Table) -> bool:
    """Than the cards' names do."""
    return any(
        not are_names(cells) and not all(alike(each, cells[0]) for each in cells)
        for cells in columns_in(table).values()
    )


def are_names(cells: Sequence[Any]) -> bool:
    return {*map(type, cells)} == {str} and len(set(cells)) == len(cells)
