"""When an iterator can pass through a variable, a parameter or a `return`, and still have its loop written in place."""

import ast
from collections.abc import Iterable, Sequence
from typing import Any

from sim.backends.objects.sources import Definition, definition, is_generator, names_in, own_nodes

_ITERATORS = (
    "zip",
    "map",
    "filter",
    "reversed",
    "enumerate",
    "iter",
    "chain",
    "product",
    "combinations",
    "permutations",
)


def _uses(nodes: Iterable[ast.AST], name: str) -> int:
    return sum(isinstance(each, ast.Name) and each.id == name for node in nodes for each in ast.walk(node))


def _repeats(node: ast.AST, name: str) -> bool:
    """Whether the name is in a part of this that may be run more than once."""
    once = node.iter if isinstance(node, ast.For) else node.generators[0].iter if hasattr(node, "generators") else None
    if once or isinstance(node, ast.While | Definition):
        return _uses([node], name) > (_uses([once], name) if once else 0) or bool(once and _repeats(once, name))
    return any(_repeats(child, name) for child in ast.iter_child_nodes(node))


def is_read_once(tree: Definition, name: str, later: Sequence[ast.AST]) -> bool:
    """Its only use, but for being given its value, is one in `later` that cannot be reached twice."""
    names = names_in(tree)
    if (names.params + names.assigned).count(name) != 1 or _uses([tree], name) - (name in names.assigned) != 1:
        return False
    return _uses(later, name) == 1 and not any(_repeats(node, name) for node in later)


def gives_iterator(function: Any) -> bool:
    """It is a generator, or it ends by returning one and returns nothing else. An `__iter__` gives a list instead."""
    if not hasattr(function, "__code__") or function.__name__ == "__iter__":
        return False
    if is_generator(function):
        return True
    tree = definition(function)
    match tree.body[-1] if isinstance(tree, ast.FunctionDef) else None:
        case ast.Return(ast.GeneratorExp()):
            return _returns_once(tree)
        case ast.Return(ast.Call(ast.Name(name) | ast.Attribute(ast.Name("itertools"), name))):
            is_built_in = name in _ITERATORS and not hasattr(function.__globals__.get(name), "__code__")
            return is_built_in and _returns_once(tree)
    return False


def _returns_once(tree: Any) -> bool:
    return sum(isinstance(node, ast.Return) for node in ast.walk(tree)) == 1


def can_be_in_place(tree: Definition) -> bool:
    """Of a generator. If it had a `try`, that would catch the failures of the loop that uses it."""
    nodes = own_nodes(tree)
    statements = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return not any(
        isinstance(node, ast.Try | ast.With) or (isinstance(node, ast.Yield | ast.YieldFrom) and node not in statements)
        for node in nodes
    )
