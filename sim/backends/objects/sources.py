"""Finds the syntax tree of a function."""

import ast
import linecache
import types
from functools import lru_cache
from typing import Any, Final

Definition = ast.FunctionDef | ast.Lambda


_NAME_FIELDS: Final = ("id", "attr", "arg", "name", "rest")


def _mangled(node: ast.AST, cls: str) -> ast.AST:
    """Inside `class Deck`, Python reads each `__cards` as `_Deck__cards`."""

    def private(name: Any) -> Any:
        return f"_{cls}{name}" if isinstance(name, str) and name.startswith("__") and name[-2:] != "__" else name

    if isinstance(node, ast.ClassDef):
        cls = node.name.lstrip("_")
    elif cls and isinstance(node, ast.Nonlocal | ast.Global):
        node.names = list(map(private, node.names))
    elif cls and not isinstance(node, ast.keyword):
        vars(node).update({field: private(getattr(node, field)) for field in _NAME_FIELDS if field in node._fields})
    for child in ast.iter_child_nodes(node):
        _mangled(child, cls)
    return node


def is_named_as(tree: Definition, code: types.CodeType) -> bool:
    name: str = getattr(tree, "name", "<lambda>")
    return name == code.co_name or (code.co_name.startswith("__") and name.endswith(code.co_name))


@lru_cache(maxsize=64)
def _by_line(source: str) -> dict[int, list[Definition]]:
    found: dict[int, list[Definition]] = {}
    for node in ast.walk(_mangled(ast.parse(source), "")):
        if isinstance(node, Definition):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            found.setdefault(first, []).append(node)
    return found


def definition(function: Any, inner: types.CodeType | None = None) -> Definition | None:
    """Its own, or that of some code inside it. The tree is shared, so it must not be changed."""
    code = inner or function.__code__
    if not str(function.__module__).startswith("sim."):
        linecache.checkcache(code.co_filename)  # its module may have been edited and reloaded
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    on_line = _by_line(source).get(code.co_firstlineno, [])
    named = [node for node in on_line if is_named_as(node, code)]
    if len(named) > 1:
        named = [node for node in named if _spans(node, code)][-1:]  # the innermost of the lambdas that hold its code
    return named[0] if named else None


def _spans(node: Any, code: types.CodeType) -> bool:
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    places = [place for place in code.co_positions() if None not in place and place[2:] != (0, 0)]
    return all(start <= (line, column) and (last, past) <= end for line, last, column, past in places)


def own_nodes(node: ast.AST) -> list[ast.AST]:
    """All that is under a node, but not inside the functions and classes that it defines."""
    found = list(ast.iter_child_nodes(node))
    for each in found:
        if isinstance(each, Definition):
            found += filter(None, (*each.args.defaults, *each.args.kw_defaults))
        elif not isinstance(each, ast.ClassDef):
            found += ast.iter_child_nodes(each)
    return found


def is_generator(function: Any) -> bool:
    return isinstance(function, types.FunctionType) and bool(function.__code__.co_flags & 0x20)


def inner_code(code: types.CodeType) -> list[types.CodeType]:
    """Of every function inside this one, at any depth."""
    found = [code]
    for each in found:
        found += [constant for constant in each.co_consts if isinstance(constant, types.CodeType)]
    return found[1:]
