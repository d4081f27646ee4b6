"""The names that a game's code has for its cards' columns, and for the goods that those may be amounts of."""

import ast
import itertools
import re
from enum import Enum, EnumType
from typing import Any

from sim.backends.objects.sources import Definition
from sim.contract.sheets import slug


def goods_in(reached: list[Any], trees: list[Definition]) -> dict[str, Any]:
    """Every text and enum's member of the code, by its slug."""
    lists = [each for each in reached if isinstance(each, tuple | list | dict | EnumType)]
    constants = [node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    named = [each for each in (*constants, *itertools.chain(*lists)) if isinstance(each, str | Enum)]
    return {slug(getattr(each, "name", None) or str(each)): each for each in named}


def listed_goods(named: dict[str, Any]) -> dict[str, Any]:
    """Those that an enum or a table at the top of a file lists, by their slugs."""
    lists = [each for each in named.values() if isinstance(each, tuple | list | dict | EnumType)]
    return goods_in(sorted(lists, key=lambda each: isinstance(each, EnumType)), [])


def as_column(name: str) -> str:
    """`SUIT_OF`, `card_suit` and `get_suit` are `suit`."""
    return re.sub(r"\A(get|card)_|_of\Z", "", name.lower())


def column_name(node: ast.expr) -> str:
    """That of the key, the table or the function which gives its value; or ""."""
    match node:
        case ast.Subscript(_, ast.Constant(str() as name)) | ast.Call(ast.Name(name)):
            return as_column(name)
        case ast.Subscript(ast.Name(name) | ast.Attribute(_, name), index) if not isinstance(
            index, ast.Constant | ast.Slice
        ):
            return as_column(name)
    return ""
