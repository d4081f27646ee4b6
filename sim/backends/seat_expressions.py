"""The variables and sums in a game's source that stand for seats, whatever they are called."""

import ast
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from sim.backends.objects.sources import Definition

Key = tuple[Definition, str, frozenset[str]]
"""The function, the expression's text, and that of the loops which give its variables their values."""


def seat_expressions(trees: Sequence[Definition], by_seat: Container[str]) -> set[ast.AST]:
    """Each that is anywhere asked, made the winner or the player, or used as an index into a field that is `by_seat`.

    So is what a function is given for such a parameter.
    """
    keys = {node: key for tree in trees for node, key in _keyed(tree, tree, {})}
    nodes = [node for tree in trees for node in ast.walk(tree)]
    calls = defaultdict(list)
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        calls[called(call)[0]].append(call)
    seats, found = set[Key](), [each for node in nodes for each in _seats_in(node, by_seat)]
    for key in (keys.get(each) for each in found):
        if key and key not in seats:
            seats.add(key)
            tree, text, loops = key
            for call in calls[getattr(tree, "name", "<lambda>")] * (not loops):
                found += [value for name, value in arguments(params_of(tree), call) if name == text]
    return {node for node, key in keys.items() if key in seats}


def called(node: ast.Call) -> tuple[str, ast.expr | None]:
    """The name of a function or a method, and what it works on."""
    if isinstance(node.func, ast.Attribute):
        return node.func.attr, node.func.value
    return getattr(node.func, "id", ""), next(iter(node.args), None)


def params_of(tree: Definition) -> list[str]:
    return [each.arg for each in (*tree.args.posonlyargs, *tree.args.args) if each.arg not in ("self", "cls")]


def arguments(params: Sequence[str], call: ast.Call) -> list[tuple[str, ast.expr]]:
    return [*zip(params, call.args), *((word.arg or "", word.value) for word in call.keywords)]


def seat_given(node: ast.Call) -> ast.expr | None:
    place = {"Ask": 0, "declare_winner": 1}.get(called(node)[0], len(node.args))
    return next(iter(node.args[place:]), None)


def _seats_in(node: ast.AST, by_seat: Container[str]) -> Iterator[ast.expr]:
    match node:
        case ast.Call() if given := seat_given(node):
            yield given
        case ast.Assign([ast.Attribute(_, "player")], value):
            yield value
        case ast.Subscript(ast.Attribute(_, name), index) if name in by_seat:
            yield index


def _keyed(tree: Definition, node: ast.AST, loops: Mapping[str, str]) -> Iterator[tuple[ast.AST, Key]]:
    """One name may run over the seats in one loop, and over a row of cards in the next."""
    own = [node] if isinstance(node, ast.For) else getattr(node, "generators", ())
    loops = {**loops, **{name: ast.unparse(loop.iter) for loop in own for name in _names(loop.target)}}
    if isinstance(node, ast.Name | ast.BinOp):
        yield node, (tree, ast.unparse(node), frozenset(loops[name] for name in _names(node) if name in loops))
    for child in ast.iter_child_nodes(node):
        yield from _keyed(tree, child, loops)


def _names(node: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
