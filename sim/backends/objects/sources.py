"""Finds the syntax tree of a function."""

import ast
import inspect
import linecache
import re
import types
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

Definition = ast.FunctionDef | ast.Lambda


TREES: Final = "<trees>"
"""A name among the globals of a file: the tree of each piece of code that we wrote for it."""
_LOOKING_UP: Final = ast.Name, ast.Attribute, ast.Subscript
_PRIVATE: Final = re.compile(r"\b__\w*\b(?<!__)")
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
def _by_line(lines: tuple[str, ...]) -> dict[int, list[Definition]]:
    found: dict[int, list[Definition]] = {}
    tree = ast.parse(source := "".join(lines))
    for node in ast.walk(_mangled(tree, "") if _PRIVATE.search(source) else tree):
        if isinstance(node, Definition):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            found.setdefault(first, []).append(node)
    return found


def definition(function: Any, inner: types.CodeType | None = None) -> Definition | None:
    """Its own, or that of some code inside it. The tree is shared, so it must not be changed."""
    code = inner or function.__code__
    if code in function.__globals__.get(TREES, ()):
        return function.__globals__[TREES][code]  # type: ignore[no-any-return]
    if not str(function.__module__).startswith("sim."):
        linecache.checkcache(code.co_filename)  # its module may have been edited and reloaded
    on_line = _by_line(tuple(linecache.getlines(code.co_filename, function.__globals__))).get(code.co_firstlineno, [])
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
    """It may be a function, or its code."""
    code = function.__code__ if isinstance(function, types.FunctionType) else function
    return isinstance(code, types.CodeType) and bool(code.co_flags & inspect.CO_GENERATOR)


def inner_code(code: types.CodeType) -> list[types.CodeType]:
    """Of every function inside this one, at any depth."""
    found = [code]
    for each in found:
        found += [constant for constant in each.co_consts if isinstance(constant, types.CodeType)]
    return found[1:]


@lru_cache(maxsize=4096)
def has_floats(tree: Definition) -> bool:
    """Whether one is written in it, or made by `/`."""
    return any(isinstance(node, ast.Div) or type(getattr(node, "value", 0)) is float for node in ast.walk(tree))


@dataclass(frozen=True)
class Names:
    """Those of one function."""

    params: tuple[str, ...]
    assigned: tuple[str, ...]
    """Each as often as it is."""
    captured: frozenset[str]
    deleted: frozenset[str]
    made: frozenset[str]
    """Those that are given a new value, and not one that was looked up."""


def targets_of(nodes: Iterable[ast.AST]) -> list[ast.Name]:
    return [each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)]


def outside_of(node: ast.GeneratorExp) -> list[ast.Name]:
    """The names that it reads when each item's turn comes."""
    own = {name.id for name in targets_of(clause.target for clause in node.generators)}
    first = set(ast.walk(node.generators[0].iter))
    return [name for name in targets_of([node]) if name.id not in own and name not in first]


def _from_outside(tree: Definition) -> set[str]:
    names = names_in(tree)
    used = {name.id for name in targets_of(tree.body if isinstance(tree.body, list) else [tree.body])}
    used |= {name for node in ast.walk(tree) if isinstance(node, ast.Nonlocal) for name in node.names}
    return used - {*names.params, *names.assigned}


@lru_cache(maxsize=4096)
def names_in(tree: Definition) -> Names:
    nodes, args = own_nodes(tree), tree.args
    params = [each.arg for each in (*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg) if each]
    inner = set(targets_of(node.target for node in nodes if isinstance(node, ast.comprehension)))
    outer = {name for node in nodes if isinstance(node, ast.Nonlocal | ast.Global) for name in node.names}
    assigned = []
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) if node not in inner:
                assigned.append(name)
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.MatchAs(_, str(name)) | ast.MatchStar(str(name)):
                assigned.append(name)
            case ast.ExceptHandler(_, str(name)):
                assigned.append(name)
            case ast.alias(name, other):
                assigned.append(other or name)
    captured = {name for node in nodes if isinstance(node, Definition) for name in _from_outside(node)}
    kept = [node.value for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return)]
    captured |= {name.id for node in kept if isinstance(node, ast.GeneratorExp) for name in outside_of(node)}
    deleted = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del)}
    own = tuple(name for name in assigned if name not in outer)
    making = [
        target
        for node in nodes
        if isinstance(node, ast.Assign | ast.AnnAssign) and not isinstance(node.value, _LOOKING_UP)
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
    ]
    made = {each.id for each in making if isinstance(each, ast.Name)}
    made |= {*params[:1]} if getattr(tree, "name", "") in ("__init__", "__post_init__") else set()
    return Names(tuple(params), own, frozenset(captured), frozenset(deleted), frozenset(made))
