"""Rewrites of Python that Numba cannot compile, or would compile into something else, as plainer Python."""

import ast
import sys
from typing import Any, Final

OURS: Final = "@"
"""Every name that we generate begins with this, which no name of an author's can."""
DISPATCH: Final = f"{OURS}kernel"
"""Every call in a flattened function becomes `DISPATCH("name", arguments...)`."""

_REDUCTIONS: Final = {
    "sum": ("_total = 0", "_total += _item", "return _total"),
    "any": ("pass", "if _item: return True", "return False"),
    "all": ("pass", "if not _item: return False", "return True"),
    **{
        name: (
            "_best, _seen = 0, False",
            f"if not _seen or _item {sign} _best: _best, _seen = _item, True",
            "if not _seen: raise _Failure\nreturn _best",
        )
        for name, sign in (("min", "<"), ("max", ">"))
    },
}
_OF_A_LIST: Final = {
    "any": ("_found = False", "if _item: _found = True", "return _found"),
    "all": ("_found = True", "if not _item: _found = False", "return _found"),
}
"""Python works out every item of a list comprehension, even after the answer is known."""
_COMPENSATED_SUM: Final = (
    "_total, _lost = 0, 0.0",
    "_lost += _kernel('rounding_error', _total, _item)\n_total += _item",
    "return _kernel('compensated', _total, _lost)",
)
REDUCERS: Final = frozenset(_REDUCTIONS)

_WRAPPING: Final = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl"}


def parsed(text: str, like: ast.AST) -> list[Any]:
    """Statements that report the same line as `like`. A name that begins with `_` becomes one of OURS."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        ast.copy_location(node, like)
        if isinstance(node, ast.Name) and node.id.startswith("_"):
            node.id = OURS + node.id[1:]
    return tree.body


def dispatch(name: str, args: list[ast.expr], like: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(DISPATCH, ast.Load()), [ast.Constant(name), *args], []), like)


def function_of(name: str, args: list[str], body: list[ast.stmt], like: ast.AST) -> ast.FunctionDef:
    function: ast.FunctionDef = parsed(f"def {name}(): pass", like)[0]
    function.args.args = [ast.copy_location(ast.arg(arg), like) for arg in args]
    function.body = body or function.body
    return function


def contains(item: Any, items: Any) -> bool:
    return any(each == item for each in items)


def one_of(number: int, members: Any) -> int:
    if number not in members:
        raise ValueError("the enum has no such member")
    return number


def reordering(callee: str, order: list[int], like: ast.AST) -> ast.FunctionDef:
    """A function that takes the callee's arguments in this order. Python works keywords out as they are written."""
    body = parsed(f"return _kernel({callee!r}, {', '.join(f'a{at}' for at in sorted(order))})", like)
    return function_of("in_order", [f"a{at}" for at in order], body, like)


def is_negated(node: ast.expr) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, int) and node.value < 0
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)


def over_items(items: ast.expr) -> ast.GeneratorExp:
    """`(_each for _each in items)`."""
    generator: ast.GeneratorExp = parsed("(_each for _each in _)", items)[0].value
    generator.generators[0].iter = items
    return generator


def reduction(
    name: str, items: ast.GeneratorExp | ast.ListComp, visible: set[str], checked: bool
) -> tuple[ast.FunctionDef, list[str]]:
    """A function that computes `name(items)`, and the local variables that it must be passed."""
    own = _make_private(items)
    args = sorted({node.id for node in ast.walk(items) if isinstance(node, ast.Name)} & visible - own)
    before, step, after = (_REDUCTIONS | _OF_A_LIST if isinstance(items, ast.ListComp) else _REDUCTIONS)[name]
    if name == "sum" and checked and sys.version_info >= (3, 12):
        before, step, after = _COMPENSATED_SUM
    body = parsed(f"_item = _\n{step}", items)
    body[0].value = items.elt
    for clause in reversed(items.generators):
        for condition in reversed(clause.ifs):
            body = [ast.copy_location(ast.If(condition, body, []), items)]
        body = [ast.copy_location(ast.For(clause.target, clause.iter, body, [], None), items)]
    return function_of(f"{name}_of", args, [*parsed(before, items), *body, *parsed(after, items)], items), args


def _make_private(items: ast.GeneratorExp | ast.ListComp) -> set[str]:
    """Rename a comprehension's own variables, but for uses in its first iterable. Returns the new names."""
    bound = {node.id for loop in items.generators for node in ast.walk(loop.target) if isinstance(node, ast.Name)}
    outside = set(ast.walk(items.generators[0].iter))
    for node in ast.walk(items):
        if isinstance(node, ast.Name) and node.id in bound and node not in outside:
            node.id = f"{OURS}{OURS}{node.id}"
    return {f"{OURS}{OURS}{name}" for name in bound}


def guarded(loop: ast.While | ast.For, number: int) -> list[ast.stmt]:
    """The loop, made to raise an error when it has run too often."""
    counter = f"_laps{number}"
    loop.body[:0] = parsed(f"{counter} = _kernel('count_lap', {counter})", loop)
    return [*parsed(f"{counter} = 0", loop), loop]


def low_bits(node: ast.expr) -> ast.expr:
    """An expression of which only the lowest 64 bits will be kept. Its sums and products may then wrap round."""
    if isinstance(node, ast.BinOp) and type(node.op) in _WRAPPING:
        right = node.right if isinstance(node.op, ast.LShift) else low_bits(node.right)
        return dispatch(f"wrapping_{_WRAPPING[type(node.op)]}", [low_bits(node.left), right], node)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr | ast.BitXor):
        node.left, node.right = low_bits(node.left), low_bits(node.right)
    return node
