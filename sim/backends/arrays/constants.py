"""The constants of a flattened function: tuples and lists as read-only tables, and numbers worked out ahead."""

import ast
import contextlib
from typing import Any

from sim.backends.arrays.desugar import dispatch
from sim.backends.arrays.subset import refusal
from sim.backends.layout import (
    BOOL,
    FLOAT,
    INT,
    WIDE,
    Layout,
    NoLayout,
    Scalar,
    Vector,
    build,
    list_of,
    refuse_own_operators,
)
from sim.contract.primitives import signed


def table_layout(values: list[Any]) -> Layout:
    """The one layout that fits all of these values."""
    for cls in set(map(type, values)):
        refuse_own_operators(cls)
    if all(isinstance(value, bool) for value in values):
        return BOOL
    if all(isinstance(value, int) for value in values):
        widest = max(abs(value) for value in values)
        if widest > WIDE.bounds[1]:
            raise NoLayout(f"{widest} does not fit in 128 bits")
        return next(Scalar(code) for code in "bhiqw" if widest <= Scalar(code).bounds[1])
    if all(isinstance(value, int | float) for value in values):
        return FLOAT
    if not all(isinstance(value, tuple | list | range) for value in values):
        raise NoLayout("only numbers, and tuples of them, can be constants")
    names = getattr(values[0], "_fields", None)
    if names and all(type(value) is type(values[0]) for value in values):
        texts = [name for name in names if isinstance(getattr(values[0], name), str)]
        columns = {name: [getattr(value, name) for value in values] for name in names if name not in texts}
        members = [(name, table_layout(column), True) for name, column in columns.items()]
        return build(type(values[0]).__name__, members, texts=texts)
    item = table_layout([each for value in values for each in value])
    longest = max(map(len, values))
    return Vector(item, longest, True) if all(len(value) == longest for value in values) else list_of(item, longest)


def folded(node: ast.BinOp | ast.UnaryOp) -> ast.expr:
    """Its value, as Python works it out, if its operands are constants. An error is left for when it is reached."""
    operands = [node.operand] if isinstance(node, ast.UnaryOp) else [node.left, node.right]
    values: list[Any] = [each.value for each in operands if isinstance(each, ast.Constant)]
    if len(values) == len(operands):
        with contextlib.suppress(ArithmeticError, ValueError, TypeError):
            if not (isinstance(node.op, ast.Pow | ast.LShift) and values[1] > 1000):
                value = eval(compile(ast.fix_missing_locations(ast.Expression(node)), "<constant>", "eval"))
                if isinstance(value, int | float):
                    return ast.copy_location(ast.Constant(value), node)
    return node


class _WideConstants(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self.file, self.found = file, False

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        value = node.value
        if not isinstance(value, int) or INT.bounds[0] <= value <= INT.bounds[1]:
            return node
        if not WIDE.bounds[0] <= value <= WIDE.bounds[1]:
            raise refusal(self.file, node.lineno, "this constant does not fit in 128 bits")
        self.found = True
        return dispatch("wide_constant", [ast.Constant(value >> 64), ast.Constant(signed(value))], node)


def with_wide_constants(function: ast.FunctionDef, file: str) -> bool:
    """Rewrite each constant that is too large for Numba as its two halves, and say whether there was one."""
    rewriter = _WideConstants(file)
    rewriter.visit(ast.fix_missing_locations(function))
    return rewriter.found
