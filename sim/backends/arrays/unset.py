"""Makes reading a variable before it has a value an error, as it is in Python. Numba would give any number.

A definite-assignment analysis finds the reads that might come too early. Only those test a flag.
"""

import ast
from typing import Any

from sim.backends.arrays.desugar import OURS, dispatch, parsed

Known = frozenset[str] | None
"""The variables that surely have a value; or None where the code cannot be reached."""


def guard_unset_variables(function: ast.FunctionDef) -> None:
    doubtful: list[ast.Name] = []
    arguments = frozenset(arg.arg for arg in function.args.args)
    _follow(function.body, arguments, _stored(function) - arguments, doubtful)
    if doubtful:
        _Flagger(doubtful).generic_visit(function)
        function.body[:0] = [_set_flag(name, False, function) for name in sorted({read.id for read in doubtful})]


def _stored(node: ast.AST) -> frozenset[str]:
    return frozenset(n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))


def _both(first: Known, second: Known) -> Known:
    return second if first is None else first if second is None else first & second


def _follow(body: list[ast.stmt], known: Known, local: frozenset[str], doubtful: list[ast.Name]) -> tuple[Known, Known]:
    """What is known after these statements, and what is known at each `break` among them."""
    at_breaks: Known = None
    for statement in body:
        if known is None:
            break
        head = getattr(statement, "test", None) or getattr(statement, "iter", statement)
        names = [node for node in ast.walk(head) if isinstance(node, ast.Name) and node.id in local - known]
        updated = getattr(statement, "target", None) if isinstance(statement, ast.AugAssign) else None
        doubtful += [name for name in names if isinstance(name.ctx, ast.Load) or name is updated]
        if isinstance(statement, ast.If):
            (yes, early), (no, late) = (
                _follow(part, known, local, doubtful) for part in (statement.body, statement.orelse)
            )
            known, at_breaks = _both(yes, no), _both(at_breaks, _both(early, late))
        elif isinstance(statement, ast.For | ast.While):
            inside = known | _stored(statement.target) if isinstance(statement, ast.For) else known
            broken = _follow(statement.body, inside, local, doubtful)[1]
            endless = isinstance(head, ast.Constant) and head.value
            finished, outer = _follow(statement.orelse, None if endless else known, local, doubtful)
            known, at_breaks = _both(finished, broken), _both(at_breaks, outer)
        elif isinstance(statement, ast.Break):
            known, at_breaks = None, _both(at_breaks, known)
        else:
            known = None if isinstance(statement, ast.Return | ast.Raise | ast.Continue) else known | _stored(statement)
    return known, at_breaks


def _flag(name: str) -> str:
    return f"{OURS}has_{name}"


def _set_flag(name: str, value: bool, like: ast.AST) -> Any:
    (statement,) = parsed(f"_flag = {value}", like)
    statement.targets[0].id = _flag(name)
    return statement


class _Flagger(ast.NodeTransformer):
    def __init__(self, reads: list[ast.Name]) -> None:
        self.reads, self.names = reads, {read.id for read in reads}

    def checked(self, name: ast.Name) -> ast.expr:
        return dispatch("if_set", [ast.Name(_flag(name.id), ast.Load()), ast.Name(name.id, ast.Load())], name)

    def flags(self, target: ast.AST) -> list[ast.stmt]:
        return [_set_flag(name, True, target) for name in sorted(_stored(target) & self.names)]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.checked(node) if node in self.reads and isinstance(node.ctx, ast.Load) else node

    def visit_Assign(self, node: ast.Assign) -> list[Any]:
        return [self.generic_visit(node), *self.flags(node)]

    def visit_AugAssign(self, node: ast.AugAssign) -> list[Any]:
        reads = [read for read in self.reads if read is node.target]
        return [*(ast.copy_location(ast.Expr(self.checked(read)), node) for read in reads), self.generic_visit(node)]

    def visit_For(self, node: ast.For) -> ast.For:
        self.generic_visit(node)
        node.body[:0] = self.flags(node.target)
        return node
