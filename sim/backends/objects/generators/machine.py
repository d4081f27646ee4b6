"""A generator function, rewritten as one that gives a `Resumable`.

Its body becomes an inner function, which returns at each `yield`. To go on, that is called with the yield's number as
`at`. Every statement is passed over until that yield is reached, which sets `at` to 0. The lines stay the author's.
"""

import ast
import gc
import types
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Final

from sim.backends.objects.generators import iterators
from sim.backends.objects.generators.liveness import Liveness, is_yield
from sim.backends.objects.generators.lowering import (
    OURS,
    Block,
    Lowering,
    as_function,
    changed,
    expression,
    has_yield,
    written,
)
from sim.backends.objects.sources import TREES, Definition, definition, inner_code, names_in, own_nodes, targets_of

FACTORIES: Final = "<factories>"
SAVED: Final = "<saved>"
"""Like TREES, names among the globals of a file. By the code that resumes, the variables that each yield saves."""
_OWN: Final = {name: f"_{name}_" for name in ("me", "at", "sent", "error", "item")}


def factory_of(function: Any, code: types.CodeType) -> Any:
    """For the generator of this code, which is the function's own or lies inside it. It takes no keywords."""
    scope = function.__globals__
    if code not in scope.setdefault(FACTORIES, {}):
        scope[OURS] = iterators
        scope[FACTORIES][code] = _Rewriting(scope, code, definition(function, code)).factory()
    made = scope[FACTORIES][code]
    is_own = code is function.__code__
    cells = dict(zip(code.co_freevars, function.__closure__ or ())) if is_own else {}
    closure = tuple(cells.get(name) or types.CellType() for name in made.co_freevars)
    return types.FunctionType(made, scope, closure=closure)


@iterators.converted.register(types.GeneratorType)
def _converted(generator: Any) -> Any:
    function = next(each for each in gc.get_referents(generator) if isinstance(each, types.FunctionType))
    factory, given = factory_of(function, generator.gi_code), generator.gi_frame.f_locals
    params = factory.__code__.co_varnames[: factory.__code__.co_argcount]
    return factory(*(iterators.kept(given[name]) for name in params))


def variables_of(generator: Any) -> dict[tuple[str, int, str], Any]:
    """Those of a waiting generator and of the ones that it waits for, by file, line of first assignment, and name."""
    resume, found = generator._resume, dict[tuple[str, int, str], Any]()
    code, scope = resume.__code__, resume.__globals__
    cells = {name: cell for name, cell in zip(code.co_freevars, resume.__closure__ or ()) if cell != types.CellType()}
    values = dict(zip(scope[SAVED][code].get(generator._at, ()), generator._saved))
    for name, value in (values | {name: cell.cell_contents for name, cell in cells.items()}).items():
        line = _first_lines(scope[TREES][code]).get(name)
        if isinstance(value, iterators.Resumable):
            found |= variables_of(value)
        elif line and name.isidentifier() and scope is not vars(iterators):
            found[code.co_filename, line, name] = value
    return found


@lru_cache(maxsize=256)
def _first_lines(tree: Definition) -> dict[str, int]:
    stores = [each for each in targets_of([tree]) if each.col_offset and isinstance(each.ctx, ast.Store)]
    return {each.id: each.lineno for each in sorted(stores, key=lambda each: -each.lineno)}


def waiting_places(generator: Any) -> tuple[tuple[types.CodeType, int], ...]:
    """Each `yield` at which it waits, the outermost first. That of a `yield from` has an odd number."""
    inner = generator._saved[-1] if generator._at % 2 and generator._saved else None
    own = generator._resume.__code__, generator._at
    return own, *(waiting_places(inner) if isinstance(inner, iterators.Resumable) else ())


def may_ask(code: types.CodeType, function: Any) -> bool:
    """Whether this code, inside the function, resumes a generator that has an `Ask` or a `yield from`."""
    yields = function.__globals__.get(SAVED, {}).get(code)
    return yields is not None and ("Ask" in code.co_names or any(number % 2 for number in yields))


def code_for(function: Any, node: ast.GeneratorExp, around: Iterable[str]) -> types.CodeType:
    """That of an inner generator which does the same. `around` has the variables that it could use."""
    scope = function.__globals__
    if node not in scope.setdefault(FACTORIES, {}):
        tree = as_function(node, "<generator>")
        scope[FACTORIES][node] = _compiled(tree, around, function.__code__.co_filename)
        scope.setdefault(TREES, {})[scope[FACTORIES][node]] = tree
    return scope[FACTORIES][node]  # type: ignore[no-any-return]


def _compiled(tree: ast.FunctionDef, around: Iterable[str], file: str) -> types.CodeType:
    outer: Any = written("def f():\n body", tree, body=[tree])[0]
    outer.args.args = [ast.copy_location(ast.arg(name), tree) for name in around]
    return next(
        each for each in inner_code(compile(ast.Module([outer], []), file, "exec")) if each.co_name == tree.name
    )


class _Rewriting:
    def __init__(self, scope: dict[str, Any], code: types.CodeType, tree: Any) -> None:
        self.scope, self.code, self.tree = scope, code, tree
        self.params = names_in(tree).params
        own = {*self.params, *names_in(tree).assigned, *code.co_freevars}
        self.lowering = Lowering(scope, own)
        statements = tree.body if isinstance(tree.body, list) else written("return it", tree, it=tree.body)
        self.body = self.lowering.block([_with_super(each, self.params) for each in statements])
        self.outer = [each for each in own_nodes(tree) if isinstance(each, ast.Nonlocal | ast.Global)]
        whole = names_in(ast.FunctionDef("", tree.args, [*self.outer, *self.body], []))
        self.live, self.own = Liveness(self.body), {*whole.params, *whole.assigned}
        unsure = self.live.at_start.intersection(frozenset().union(*self.live.after.values())) - {*self.params}
        self.cells = sorted(self.own & (whole.captured | unsure))
        """Those that an inner function uses, or that may have no value yet at a yield."""
        self.numbers: dict[ast.AST, int] = {}
        """That of a `yield from` is odd, and its generator is the last of its saved variables."""
        self._number(self.body)

    def _number(self, statements: Sequence[ast.stmt]) -> None:
        for node in statements:
            if is_yield(node):
                self.numbers[node] = 2 * len(self.numbers) + 2 + isinstance(node.value, ast.YieldFrom)  # type: ignore[attr-defined]
            elif not isinstance(node, Definition):
                self._number([*getattr(node, "body", ()), *getattr(node, "orelse", ())])

    def factory(self) -> types.CodeType:
        tree, first = self.tree, [name for name in self.params if name not in self.cells]
        resume: Any = written(
            "def f(me, at, sent, error):\n if not at:\n  start", tree, **_OWN, start=self._restore(first, tree)
        )[0]
        resume.name = self.code.co_name
        for arg in resume.args.args:
            arg.arg = _OWN[arg.arg]
        shared = [ast.copy_location(ast.Nonlocal(self.cells), tree)] * bool(self.cells)
        ending = written("me._saved = [None]\nreturn ours.Done", changed(tree, lineno=tree.end_lineno), **_OWN)
        resume.body = [*self.outer, *shared, *resume.body, *self._guarded(self.body), *ending]
        # The name is that of a variable of ours, so that the function's own name still means the author's.
        factory: Any = written(
            "def f():\n return ours.Resumable(resume, first)", tree, resume="<resume>", first=_listed(first, tree)
        )[0]
        factory.name, resume.name = "<factory>", "<resume>"
        factory.args.args = [ast.copy_location(ast.arg(name), tree) for name in self.params]
        declared = [written("name: int", tree, name=name)[0] for name in self.cells if name not in self.params]
        factory.body = [*declared, resume, *factory.body]
        made = _compiled(factory, self.code.co_freevars, self.code.co_filename)
        made = made.replace(co_consts=tuple(self._named(each) for each in made.co_consts))
        trees = self.scope.setdefault(TREES, {})
        trees[made] = factory
        for each in made.co_consts:
            if isinstance(each, types.CodeType):
                trees[each] = resume
                saved = {at: self._saved(node) for node, at in self.numbers.items()}
                self.scope.setdefault(SAVED, {})[each] = saved
        ours = {each.name: each for each in self.lowering.made}
        trees |= {each: ours[each.co_name] for each in inner_code(made) if each.co_name in ours and each not in trees}
        return made

    def _named(self, constant: Any) -> Any:
        """So that a traceback and a debugger show the author's name."""
        if not isinstance(constant, types.CodeType):
            return constant
        return constant.replace(co_name=self.code.co_name, co_qualname=self.code.co_qualname)

    def _saved(self, node: Any) -> list[str]:
        inner = ast.unparse(node.value.value) if isinstance(node.value, ast.YieldFrom) else ""
        names = self.live.after.get(node, frozenset()) & self.own - {*self.cells}
        return sorted(names, key=lambda name: (name == inner, name))

    def _restore(self, names: list[str], like: Any) -> Block:
        return [
            each
            for at, name in enumerate(names)
            for each in written(f"name = me._saved[{at}]", like, name=name, **_OWN)
        ]

    def _guarded(self, statements: Sequence[ast.stmt]) -> Block:
        out: Block = []
        plain: Block = []
        for node in statements:
            if not has_yield(node):
                plain += self._returning(node)
                continue
            out += written("if not at:\n plain", plain[0], plain=plain, **_OWN) if plain else []
            out += self._waiting(node) if is_yield(node) else [self._around(node)]
            plain = []
        return out + (written("if not at:\n plain", plain[0], plain=plain, **_OWN) if plain else [])

    def _returning(self, node: Any) -> Block:
        if isinstance(node, ast.Return):
            return written(
                "me._saved = [it]\nreturn ours.Done", node, it=node.value or expression("None", node), **_OWN
            )
        if isinstance(node, Definition):
            return [node]  # type: ignore[list-item]
        fields = [name for name in ("body", "orelse", "finalbody", "handlers", "cases") if hasattr(node, name)]
        inside = {name: [each for old in getattr(node, name) for each in self._returning(old)] for name in fields}
        return [changed(node, **inside) if inside else node]

    def _around(self, node: Any) -> ast.stmt:
        inside = {"body": self._guarded(node.body), "orelse": self._guarded(node.orelse)}
        if isinstance(node, ast.Try):
            handlers = [self._returning(each)[0] for each in node.handlers]
            return changed(node, handlers=handlers, finalbody=self._guarded(node.finalbody), **inside)  # type: ignore[no-any-return]
        numbers = [
            self.numbers[each] for part in node.body for each in (part, *own_nodes(part)) if each in self.numbers
        ]
        text = f"{min(numbers)} <= at <= {max(numbers)} if at else test" if numbers else "not at and test"
        return changed(node, test=expression(text, node, test=node.test, **_OWN), **inside)  # type: ignore[no-any-return]

    def _waiting(self, node: Any) -> Block:
        number, names = self.numbers[node], self._saved(node)
        wait = f"me._at = at = {number}; return item"
        if isinstance(node.value, ast.Yield):
            text = (
                f"if not at:\n item = value\n me._saved = saved\n {wait}\n"
                f"if at == {number}:\n restore\n at = 0\n if error is not None:\n  raise error\n target = sent"
            )
        else:
            text = (
                f"if not at or at == {number}:\n if at:\n  restore\n else:\n  sent = error = None\n"
                f"  me._saved = saved\n at = 0\n item = value._resumed(sent, error)\n"
                f" if item is not ours.Done:\n  {wait}\n target = value._saved[0]"
            )
        parts = {"value": node.value.value or expression("None", node), "restore": self._restore(names, node)}
        return written(text, node, target=node.targets[0], saved=_listed(names, node), **parts, **_OWN)


def _listed(names: list[str], like: Any) -> ast.expr:
    return ast.copy_location(ast.List([expression("name", like, name=name) for name in names], ast.Load()), like)


def _with_super(node: Any, params: Sequence[str]) -> Any:
    """A bare `super()` would take the inner function's first parameter for `self`."""
    match node:
        case ast.Call(ast.Name("super"), [], []) if params:
            return expression("super(__class__, me)", node, me=params[0])
        case list():
            return [_with_super(each, params) for each in node]
        case ast.AST() if not isinstance(node, Definition):
            return changed(node, **{field: _with_super(value, params) for field, value in ast.iter_fields(node)})
    return node
