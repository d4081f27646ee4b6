"""The variables of a lowered generator that may be read after each `yield`, before they are next assigned."""

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

Names = frozenset[str]


class Exits(NamedTuple):
    """What is live where a `break`, a `continue`, or a `return` or an exception leads."""

    done: Names = frozenset()
    again: Names = frozenset()
    always: Names = frozenset()


def is_yield(node: ast.AST) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Yield | ast.YieldFrom)


def _read(*nodes: Any) -> Names:
    inside = [each for node in nodes if node for each in ast.walk(node)]
    updated = [each.target for each in inside if isinstance(each, ast.AugAssign)]
    names = [each for each in inside if isinstance(each, ast.Name)]
    return frozenset(each.id for each in names if not isinstance(each.ctx, ast.Store) or each in updated)


def _assigned(*targets: Any) -> Names:
    """For certain."""
    found: set[str] = set()
    for target in targets:
        match target:
            case ast.Name(name) | ast.FunctionDef(name):
                found.add(name)
            case ast.Tuple(parts) | ast.List(parts) | ast.Assign(parts):
                found |= _assigned(*parts)
            case ast.Starred(part) | ast.NamedExpr(part) | ast.Compare(part):
                found |= _assigned(part)
    return frozenset(found)


class Liveness:
    def __init__(self, body: Sequence[ast.stmt]) -> None:
        self.after: dict[ast.stmt, Names] = {}
        """By yield."""
        self.at_start = self._block(body, frozenset(), Exits())

    def _block(self, statements: Sequence[ast.stmt], live: Names, exits: Exits) -> Names:
        for statement in reversed(statements):
            live = self._before(statement, live, exits) | exits.always
        return live

    def _before(self, node: ast.stmt, live: Names, exits: Exits) -> Names:
        match node:
            case ast.Break() | ast.Continue():
                return exits.done if isinstance(node, ast.Break) else exits.again
            case ast.Return() | ast.Raise():
                return _read(node)
            case ast.If(test, body, orelse):
                either = self._block(body, live, exits) | self._block(orelse, live, exits)
                return either - _assigned(test) | _read(test)
            case ast.While() | ast.For():
                return self._loop(node, live, exits)
            case ast.Try(body, handlers, orelse, final):
                exits = exits._replace(always=exits.always | self._block(final, frozenset(), exits))
                live |= exits.always
                caught = [self._block(each.body, live, exits) - {each.name} | _read(each.type) for each in handlers]
                inner = exits._replace(always=exits.always.union(*caught))
                return self._block(body, self._block(orelse, live, exits), inner)
        if is_yield(node):
            source = node.value  # type: ignore[attr-defined]
            self.after[node] = (
                live - _assigned(node) | exits.always | _read(isinstance(source, ast.YieldFrom) and source)
            )
        return live - _assigned(node) | _read(node)

    def _loop(self, node: ast.While | ast.For, live: Names, exits: Exits) -> Names:
        is_endless = isinstance(node, ast.While) and isinstance(node.test, ast.Constant) and node.test.value
        ending, top = frozenset() if is_endless else self._block(node.orelse, live, exits), frozenset[str]()
        while True:
            body = self._block(node.body, top, Exits(live, top, exits.always))
            if isinstance(node, ast.For):
                found = ending | body - _assigned(node.target) | _read(node.target)
            else:
                found = (ending | body) - _assigned(node.test) | _read(node.test)
            if found <= top:
                return top | _read(getattr(node, "iter", None))
            top |= found
