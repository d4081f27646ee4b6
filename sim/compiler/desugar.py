"""Loops that stand in for what Numba cannot compile, or that keep a runaway loop from hanging the process."""

import ast
from typing import Any, Final

LAPS: Final = 10_000_000

_REDUCTIONS: Final = {
    "sum": ("_total = 0", "_total += _item", "return _total"),
    "any": ("pass", "if _item: return True", "return False"),
    "all": ("pass", "if not _item: return False", "return True"),
    **{
        name: (
            "_best, _seen = 0, False",
            f"if not _seen or _item {sign} _best: _best, _seen = _item, True",
            "if not _seen: raise ValueError\nreturn _best",
        )
        for name, sign in (("min", "<"), ("max", ">"))
    },
}
REDUCERS: Final = frozenset(_REDUCTIONS)


class RunawayLoop(RuntimeError):
    """A loop in checked code ran LAPS times. Plain Python would hang in it, so it is never run that way."""


def parsed(text: str, like: ast.AST) -> list[Any]:
    """Statements that report the same line as `like`."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        ast.copy_location(node, like)
    return tree.body


def contains(items: Any, item: Any) -> bool:
    return any(each == item for each in items)


def over_items(items: ast.expr) -> ast.GeneratorExp:
    """`(_each for _each in items)`."""
    generator: ast.GeneratorExp = parsed("(_each for _each in _)", items)[0].value
    generator.generators[0].iter = items
    return generator


def reduction(name: str, generator: ast.GeneratorExp, visible: set[str]) -> tuple[ast.FunctionDef, list[str]]:
    """A function that computes `name(generator)`, and the local variables that it must be passed."""
    bound = {n.id for loop in generator.generators for n in ast.walk(loop.target) if isinstance(n, ast.Name)}
    outside = {n.id for n in ast.walk(generator.generators[0].iter) if isinstance(n, ast.Name)}
    used = {n.id for n in ast.walk(generator) if isinstance(n, ast.Name)}
    args = sorted((used - bound | outside) & visible)
    before, step, after = _REDUCTIONS[name]
    body = parsed(f"_item = _\n{step}", generator)
    body[0].value = generator.elt
    for clause in reversed(generator.generators):
        for condition in reversed(clause.ifs):
            body = [ast.copy_location(ast.If(condition, body, []), generator)]
        body = [ast.copy_location(ast.For(clause.target, clause.iter, body, [], None), generator)]
    function: ast.FunctionDef = parsed(f"def {name}_of({', '.join(args)}): {before}", generator)[0]
    function.body += [*body, *parsed(after, generator)]
    return function, args


def guarded(loop: ast.While | ast.For, counter: str, function: str) -> list[ast.stmt]:
    """The loop, made to raise an error when it has run too often."""
    message = f"a loop in {function}() ran {LAPS:,} times without ending"
    loop.body[:0] = parsed(f"{counter} += 1\nif {counter} > {LAPS}: raise _RunawayLoop({message!r})", loop)
    return [*parsed(f"{counter} = 0", loop), loop]
