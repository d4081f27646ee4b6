"""The fields of each class by name, with how the game uses them."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from enum import Enum
from typing import Any, Final

from sim.backends.action_names import name_of
from sim.backends.objects.observing.lookup_rows import KEY
from sim.backends.objects.observing.values import TITLE
from sim.backends.objects.shapes import Shape, is_authors
from sim.backends.spec import axes_of, cost_columns, namesakes, naming_columns, purses_of, title_of
from sim.backends.usage import Usage
from sim.contract.records import BaseState
from sim.contract.rules import BaseRules, RuleGroup
from sim.contract.sheets import Row
from sim.sheets.own import sheet_fields

COORDINATES: Final = ("x", "y"), ("row", "col"), ("row", "column"), ("r", "c"), ("q", "r")
PLACES: Final = (
    "pos", "position", "at", "location", "loc", "coord", "coords", "place", "cell", "hex", "square", "space", "tile",
    "node", "lane", "room", "region", "area", "zone",
)  # fmt: skip
OWNERS: Final = "controller", "owner", "player", "seat"
"""The usual names of the fields that say where a piece stands, and whose it is."""


def class_titles(shapes: Collection[Shape]) -> dict[type, str]:
    """Of each class that says something of its own, as where each card is one: it extends another class of the game,
    or has the same fields as another. That is its `name`, if no other class has it.
    """
    plain = {
        shape.source: frozenset(shape.fields)
        for shape in (*_class_values(shapes), *(each for each in shapes if each.form == "instance"))
        if is_authors(shape.source) and not issubclass(shape.source, Enum | RuleGroup | BaseState | BaseException)
    }
    alike = Counter(plain.values())
    classes = [cls for cls, own in plain.items() if alike[own] > 1 or any(map(is_authors, cls.__mro__[1:]))]
    names, titles = Counter(map(name_of, classes)), dict[str, type]()
    for cls in classes:
        title = name_of(cls) if name_of(cls) and names[name_of(cls)] == 1 else cls.__name__
        titles[f"{title} {len(titles)}" if title in titles else title] = cls
    return {cls: title for title, cls in titles.items()}


def _place_fields(fields: Collection[str]) -> tuple[str, str]:
    pairs = (*COORDINATES, *((name, "") for name in PLACES))
    return next(((one, other) for one, other in pairs if one in fields and other in (*fields, "")), ("", ""))


def _class_values(shapes: Collection[Shape]) -> list[Shape]:
    return [shape for shape in shapes if shape.form == "thing" and isinstance(shape.source, type)]


def classes_table(
    shapes: Collection[Shape], state: type, rules: BaseRules, usage: Usage, stand_ins: Mapping[Shape, list[Any]]
) -> dict[Any, tuple[Any, ...]]:
    """By a class's number: which fields are its name, suit, rank, place (two) and owner, each -1 for none; its title,
    or 0; then three cells for each field.

    Those are its name, or None if it is not to be read; its use; and the good that it is an amount of, or None.
    Where a row is not known by one column, the first cell is a dict of the rows' names.
    A sheet's rows are there too: by each field that holds their numbers, and by minus their count.
    """
    sheets = {name: getattr(rules, name) for name in sheet_fields(type(rules))}
    rows = defaultdict(list, {shape.source: own for shape, own in stand_ins.items()})
    for row in (row for sheet in sheets.values() for row in sheet):
        rows[type(row)].append(row)
    lengths, titles = Counter(map(len, sheets.values())), namesakes(rules)
    table: dict[Any, tuple[Any, ...]] = {
        -len(each): each for each in sheets.values() if each and lengths[len(each)] == 1
    }
    named = class_titles(shapes)
    table |= {
        each.number: (*[-1] * TITLE, named[each.source]) for each in _class_values(shapes) if each.source in named
    }
    instances = [shape for shape in (*shapes, *stand_ins) if shape.form == "instance"]
    columns = {shape: cost_columns(shape.source) for shape in instances}
    goods = {
        are_keys: usage.goods(
            [name for shape, each in columns.items() if (shape in stand_ins) == are_keys for name in each],
            purses_of(state),
            are_keys,
        )
        for are_keys in (False, True)
    }
    purses = {name: good for name, good in (goods[True] | goods[False]).items() if name == good}
    for shape in instances:
        cls, fields = shape.source, shape.fields
        own_goods = {name: good for name, good in goods[shape in stand_ins].items() if name in columns[shape]}
        own_goods |= {} if shape in stand_ins else purses
        name = cls.key_columns[0] if issubclass(cls, Row) and len(cls.key_columns) == 1 else "name"
        unread = {name, "__story__", KEY, *naming_columns(rows[cls] if issubclass(cls, Row) else [])} | (
            usage.unread if issubclass(cls, BaseState) else set()
        )
        owner = next((each for each in OWNERS if each in fields), "")
        special = name, *axes_of(cls, rows[cls]), *_place_fields(fields), owner
        places: list[Any] = [fields.index(each) if each in fields else -1 for each in special]
        places[0] = -1 if issubclass(cls, BaseState) else places[0]
        unread -= {name} if places[0] < 0 else set()
        has_long_key = issubclass(cls, Row) and len(cls.key_columns) > 1 and places[0] < 0
        if has_long_key or any(row in titles for row in rows[cls]):
            places[0] = {row: titles.get(row) or title_of(row) for row in rows[cls]}
        numbered = {name: usage.sheet_of(name) for name in fields}
        table |= {name: (*[None] * first, *sheets[sheet]) for name, (sheet, first, _) in numbered.items() if sheet}
        own = [
            (None if name in unread else name, usage.of(name) | numbered[name][2], own_goods.get(name))
            for name in fields
        ]
        table[shape.number] = (*places, named.get(cls, 0), *itertools.chain(*own))
    return table
