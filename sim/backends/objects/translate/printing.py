"""`print` and `logging` do nothing in compiled code. Only arguments that might do something are worked out."""

import ast
from collections.abc import Iterator
from typing import Final

LEVELS: Final = "debug", "info", "warning", "error"
_WORDING: Final = {"str", "repr", "format", "join", "len", "sum", "sorted", "list", "min", "max", "round", "upper"}


def _is_wording(node: ast.AST) -> bool:
    callee = getattr(node, "func", None)
    return getattr(callee, "id", getattr(callee, "attr", "")) in _WORDING


def _acts(node: ast.AST) -> bool:
    return isinstance(node, ast.NamedExpr) or (isinstance(node, ast.Call) and not _is_wording(node))


def effects_in(node: ast.AST) -> Iterator[ast.expr]:
    is_plain = isinstance(
        node, ast.JoinedStr | ast.FormattedValue | ast.BinOp | ast.Starred | ast.keyword | ast.Attribute
    )
    if is_plain or _is_wording(node):
        for child in ast.iter_child_nodes(node):
            yield from effects_in(child)
    elif isinstance(node, ast.expr) and any(map(_acts, ast.walk(node))):
        yield node
