"""The functions that a game is played by, as far as its source shows."""

import ast
import types
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache, partial
from typing import Any, Final

from sim.backends.objects.shapes import classes_in, is_foreign, is_written
from sim.backends.objects.sources import Definition, definition
from sim.contract.records import hints_of
from sim.contract.rules import RuleGroup

_WRAPPERS: Final[Any] = property | staticmethod | classmethod | type(lru_cache(len))


def reached_from(roots: list[Any]) -> Iterator[types.FunctionType]:
    """The functions that these name, those that they name, and so on; with the methods of every class.

    All that they name is added to `roots`.
    """
    met = set[int]()
    for each in roots:
        if id(each) in met:
            continue
        met.add(id(each))
        if isinstance(each, _WRAPPERS):
            roots += [each.fget if isinstance(each, property) else each.__wrapped__]
        elif isinstance(each, type) and is_the_games(each):
            methods = [value for value in vars(each).values() if isinstance(value, types.FunctionType | _WRAPPERS)]
            roots += [*methods, *each.__bases__, *_classes_held(each)]
        elif isinstance(each, types.FunctionType) and is_written(each) and (tree := definition(each)):
            yield each
            nodes = list(ast.walk(tree))
            named, own = [node for node in nodes if isinstance(node, ast.Name)], variables_of(nodes)
            found = [each.__globals__.get(node.id) for node in named if node.id not in own]
            found += [cell.cell_contents for cell in each.__closure__ or () if cell != types.CellType()]
            names = [node.attr for node in nodes if isinstance(node, ast.Attribute)]
            modules = [it for it in found if isinstance(it, types.ModuleType) and it.__name__ != "sim"]
            roots += found + [vars(module).get(name) for module in modules for name in names]
        else:
            roots += [part for part in _held_by(each) if not isinstance(part, int | float | str)]


def _held_by(table: Any) -> list[Any]:
    """Effects are often kept in a dict or a list, as functions or as objects with methods."""
    if isinstance(table, partial):
        return [table.func, *table.args, *table.keywords.values()]
    if isinstance(table, dict | list | tuple):
        return [*(table.values() if isinstance(table, dict) else table), *[type(table)] * is_the_games(type(table))]
    return [type(table), *getattr(table, "__dict__", {}).values()] if is_the_games(type(table)) else []


def values_in(reached: list[Any]) -> list[Any]:
    """The numbers and texts of the tables and objects among these."""
    tables = {id(each): each for each in reached if not isinstance(each, type | Enum | types.FunctionType)}
    return [part for table in tables.values() for part in _held_by(table) if type(part) in (int, float, bool, str)]


def variables_of(nodes: list[ast.AST]) -> set[str]:
    """Such a name, as `cards` often is, does not mean the module's function."""
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return stored | {node.arg for node in nodes if isinstance(node, ast.arg)}


def is_the_games(thing: Any) -> bool:
    return not is_foreign(thing) and not thing.__module__.startswith("sim.contract")


def own_nodes(roots: list[Any]) -> set[ast.AST]:
    """Of the game's functions that these reach."""
    trees = (definition(each) for each in reached_from(roots) if is_the_games(each))
    return {node for tree in trees if tree for node in ast.walk(tree)}


def _classes_held(cls: type) -> list[type]:
    hints = (
        [each.annotation for each in cls.model_fields.values()]
        if issubclass(cls, RuleGroup)
        else hints_of(cls).values()
    )
    return [each for hint in hints for each in classes_in(hint)]


def code_of(tree: Definition) -> list[str]:
    """Its names, values and operators, in order. `ast.dump` differs from one Python to the next."""
    body = tree.body[ast.get_docstring(tree) is not None :] if isinstance(tree, ast.FunctionDef) else [tree.body]
    nodes = [node for statement in body for node in ast.walk(statement)]
    names = [getattr(node, "id", getattr(node, "attr", type(node).__name__)) for node in nodes]
    return names + [repr(node.value) for node in nodes if isinstance(node, ast.Constant)]
