"""A generator's body, with each `yield` as `name = yield value`, inside nothing but `if`, `while` and `try`.

The tree that it is given is shared, so no node of it is changed.
"""

import ast
import builtins
import copy
import itertools
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Final

from sim.backends.objects.generators.iterators import IN_PLACE_OF
from sim.backends.objects.shapes import Unsupported
from sim.backends.objects.sources import Definition, own_nodes

OURS: Final = "<iterators>"
"""The name by which rewritten code knows that module. No author can write it."""
Block = list[ast.stmt]


class Misplaced(Unsupported):
    def __init__(self, problem: str, node: Any) -> None:
        super().__init__(problem)
        self.line: int = node.lineno


def has_yield(*nodes: ast.AST) -> bool:
    inside = (each for node in nodes if not isinstance(node, Definition) for each in (node, *own_nodes(node)))
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in inside)


def written(text: str, like: Any, **parts: Any) -> Block:
    """Statements at the line of `like`. A part is a name, an expression or a block; OURS is `ours`."""

    class Filling(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            part = {"ours": OURS, **parts}.get(node.id, node.id)
            return ast.copy_location(ast.Name(part, node.ctx), node) if isinstance(part, str) else part

        def visit_Expr(self, node: ast.Expr) -> Any:
            part = parts.get(getattr(node.value, "id", ""))
            return (part or ast.copy_location(ast.Pass(), node)) if isinstance(part, list) else self.generic_visit(node)

        def visit_ExceptHandler(self, node: ast.ExceptHandler) -> Any:
            node.name = parts.get(node.name or "", node.name)
            return self.generic_visit(node)

    tree = ast.parse(text)
    for node in ast.walk(tree):
        if "lineno" in node._attributes:
            vars(node).update(lineno=like.lineno, end_lineno=like.lineno, col_offset=0, end_col_offset=0)
    return Filling().visit(tree).body  # type: ignore[no-any-return]


def expression(text: str, like: Any, **parts: Any) -> Any:
    return written(f"[{text}]", like, **parts)[0].value.elts[0]  # type: ignore[attr-defined]


def changed(node: Any, **fields: Any) -> Any:
    vars(new := copy.copy(node)).update(fields)
    return new


def without_with(node: ast.With, fresh: Callable[[], str]) -> Block:
    """As the language's reference has it. `fresh` names a new variable."""
    item, *rest = node.items
    body: Block = [changed(node, items=rest)] if rest else node.body
    match item.context_expr:
        case ast.Call(ast.Name("suppress") | ast.Attribute(ast.Name("contextlib"), "suppress"), kinds):
            caught = ast.copy_location(ast.Tuple(kinds, ast.Load()), node)
            return written("try:\n body\nexcept caught:\n pass", node, body=body, caught=caught)
    text = (
        "manager = ours.kept(given)\ntarget = manager.__enter__()\nis_fine = True\n"
        "try:\n try:\n  body\n except BaseException as error:\n  is_fine = False\n"
        "  if not manager.__exit__(error.__class__, error, None):\n   raise\n"
        "finally:\n if is_fine:\n  manager.__exit__(None, None, None)"
    )
    names = {"manager": fresh(), "is_fine": fresh(), "error": fresh()}
    return written(text, node, given=item.context_expr, target=item.optional_vars or fresh(), body=body, **names)


def as_function(node: ast.GeneratorExp, name: str) -> Any:
    """A generator that is given what the first `for` goes over."""
    body = written("yield item", node, item=node.elt)
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            body = written("if test:\n body", node, test=test, body=body)
        source = "_source_" if clause is node.generators[0] else clause.iter
        body = written("for target in source:\n body", node, target=clause.target, source=source, body=body)
    inner: Any = written("def f(source):\n body", node, body=body)[0]
    inner.name, inner.args.args[0].arg = name, "_source_"
    return inner


class Lowering:
    def __init__(self, scope: Mapping[str, Any], own_names: set[str]) -> None:
        """`scope` has the function's globals, and `own_names` hide some of them."""
        self._scope, self._own, self._numbers = scope, own_names, itertools.count()
        self._handled: list[str] = []
        self.made: list[ast.FunctionDef] = []
        """The inner generators that stand for its generator expressions."""

    def fresh(self) -> str:
        return f"<{next(self._numbers)}>"

    def block(self, statements: Sequence[ast.stmt]) -> Block:
        out: Block = []
        for statement in statements:
            self._statement(statement, out)
        return out

    def _held(self, value: Any, out: Block) -> Any:
        out += written("name = value", value, name=(name := self.fresh()), value=value)
        return ast.copy_location(ast.Name(name, ast.Load()), value)

    def _flat(self, node: Any, out: Block) -> Any:
        """The expression without its yields, which are added to `out` in their order."""
        if node is None or not has_yield(node):
            return node
        name = self.fresh()
        match node:
            case ast.Yield(value):
                return self._held(changed(node, value=self._flat(value, out)), out)
            case ast.YieldFrom(value):
                source = expression("ours.iterate(value)", node, value=self._keepable(self._flat(value, out), out))
                return self._held(changed(node, value=self._held(source, out)), out)
            case ast.BoolOp(op, [first, *rest]):
                test = "name" if isinstance(op, ast.And) else "not name"
                later = changed(node, values=rest) if len(rest) > 1 else rest[0]
                out += self.block(
                    written(f"name = first\nif {test}:\n name = later", node, name=name, first=first, later=later)
                )
            case ast.IfExp(test, yes, no):
                text = "if test:\n name = yes\nelse:\n name = no"
                out += self.block(written(text, node, name=name, test=test, yes=yes, no=no))
            case ast.Compare(left, [op, *ops], [middle, *rest]) if has_yield(*rest):
                left, middle = (self._held(self._flat(each, out), out) for each in (left, middle))
                parts = [changed(node, left=left, ops=[op], comparators=[middle])]
                parts.append(changed(node, left=middle, ops=ops, comparators=rest))
                return self._flat(ast.copy_location(ast.BoolOp(ast.And(), parts), node), out)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                clause, *others = node.generators
                return changed(node, generators=[changed(clause, iter=self._flat(clause.iter, out)), *others])
            case _:
                return self._parts(node, out, False)
        return ast.copy_location(ast.Name(name, ast.Load()), node)

    def _parts(self, node: Any, out: Block, is_early: bool) -> Any:
        """What is worked out before a yield is held in a variable meanwhile."""
        new, places = copy.copy(node), []
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                setattr(new, field, own := list(value))
                places += [(own, at) for at, each in enumerate(own) if isinstance(each, ast.expr | ast.keyword)]
            elif isinstance(value, ast.expr):
                places.append((vars(new), field))  # type: ignore[arg-type]
        if isinstance(node, ast.Dict):
            places.sort(key=lambda place: place[1])
        for number, (holder, at) in enumerate(places):
            part, waits = holder[at], is_early or has_yield(*(each[its] for each, its in places[number + 1 :]))
            is_callee = isinstance(node, ast.Call) and part is node.func and isinstance(part, ast.Attribute)
            if is_callee or isinstance(part, ast.Starred | ast.keyword | ast.Slice | ast.FormattedValue):
                holder[at] = self._parts(part, out, waits) if waits or has_yield(part) else part
            else:
                flat = self._flat(part, out)
                is_fixed = isinstance(flat, ast.Constant | ast.Name) or self._known(flat) is not None
                holder[at] = self._held(self._keepable(flat, out), out) if waits and not is_fixed else flat
        return new

    def _known(self, node: ast.expr) -> Any:
        """A global, or a name in a module."""
        if isinstance(node, ast.Name) and node.id not in self._own:
            return self._scope.get(node.id, vars(builtins).get(node.id))
        owner = self._known(node.value) if isinstance(node, ast.Attribute) else None
        return vars(owner).get(node.attr) if isinstance(owner, type(ast)) else None  # type: ignore[attr-defined]

    def _keepable(self, node: Any, out: Block) -> Any:
        """The same value; but if it is an iterator, one that can be copied."""
        if isinstance(node, ast.GeneratorExp) and not any(isinstance(each, ast.NamedExpr) for each in ast.walk(node)):
            inner = as_function(node, self.fresh())
            self.made.append(inner)
            out.append(inner)
            source = self._keepable(node.generators[0].iter, out)
            return expression("ours.kept(inner(source))", node, inner=inner.name, source=source)
        if not isinstance(node, ast.Call):
            return node
        if isinstance(function := self._known(node.func), Hashable) and function in IN_PLACE_OF:
            callee = expression(f"ours.{IN_PLACE_OF[function].__name__}", node)
            node = changed(node, func=callee, args=[self._keepable(each, out) for each in node.args])
        return expression("ours.kept(value)", node, value=node)

    def _statement(self, node: Any, out: Block) -> None:
        match node:
            case ast.Nonlocal() | ast.Global() | ast.AnnAssign(value=None):
                out += written("pass", node)
            case ast.FunctionDef():
                out.append(node)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._statement(ast.copy_location(ast.Assign([target], value), node), out)
            case ast.Assign(targets, value):
                value = self._flat(value, out)
                value = self._keepable(value, out) if isinstance(targets[0], ast.Name | ast.Attribute) else value
                value = self._held(value, out) if has_yield(*targets) else value
                out.append(changed(node, targets=[self._flat(each, out) for each in targets], value=value))
            case ast.AugAssign(target, op, value) if has_yield(node):
                target = target if isinstance(target, ast.Name) else self._parts(target, out, True)
                old = self._held(changed(target, ctx=ast.Load()), out)
                out.append(changed(node, target=changed(old, ctx=ast.Store()), op=op, value=self._flat(value, out)))
                out += written("target = old", node, target=target, old=old)
            case ast.Raise(None) if self._handled and self._handled[-1]:
                out += written("raise error", node, error=self._handled[-1])
            case ast.Assert(test, message) if message and has_yield(message):
                raise Misplaced("an assert's message cannot have a `yield`", node)
            case ast.If(test, body, orelse):
                test = self._flat(test, out)
                out.append(changed(node, test=test, body=self.block(body), orelse=self.block(orelse)))
            case ast.While() | ast.For():
                self._loop(node, out)
            case ast.With():
                out += self.block(without_with(node, self.fresh))
            case ast.Try():
                self._try(node, out)
            case ast.Match():
                self._match(node, out)
            case _:
                out.append(self._parts(node, out, False) if has_yield(node) else node)

    def _loop(self, node: ast.While | ast.For, out: Block) -> None:
        if isinstance(node, ast.While) and has_yield(node.test):
            text = "ended = False\nwhile True:\n if not test:\n  ended = True\n  break\n body\nif ended:\n orelse"
            out += self.block(
                written(text, node, ended=self.fresh(), test=node.test, body=node.body, orelse=node.orelse)
            )
            return
        if isinstance(node, ast.For) and has_yield(*node.body, *node.orelse):
            match source := self._flat(node.iter, out):
                case ast.Call(ast.Attribute(table, "items" | "values" as view), [], []):
                    source = expression(f"ours.entries(table, {view == 'items'})", node, table=table)
                case ast.ListComp(_, clauses) if any(clause.ifs for clause in clauses):  # see `cursor`
                    source = expression("(*items,)", node, items=source)
            text = (
                "walk = ours.iterate(source)\nwhile (item := walk._resumed(None, None)) is not ours.Done:\n"
                " target = item\n body\nelse:\n orelse"
            )
            parts = {"walk": self.fresh(), "item": self.fresh(), "source": self._keepable(source, out)}
            out += written(
                text, node, target=node.target, body=self.block(node.body), orelse=self.block(node.orelse), **parts
            )
            return
        head = {"iter": self._flat(node.iter, out)} if isinstance(node, ast.For) else {}
        out.append(changed(node, body=self.block(node.body), orelse=self.block(node.orelse), **head))

    def _handler(self, statements: Block, error: str) -> Block:
        """A bare `raise` in them is of `error`, if that is named."""
        self._handled.append(error)
        lowered = self.block(statements)
        self._handled.pop()
        return lowered

    def _try(self, node: ast.Try, out: Block) -> None:
        if has_yield(*node.finalbody):
            raise Misplaced("`finally` cannot have a `yield`; ask after the whole `try`", node.finalbody[0])
        body, final = self.block(node.body), self.block(node.finalbody)
        if not has_yield(*node.handlers):
            handlers = [changed(each, body=self._handler(each.body, "")) for each in node.handlers]
            out.append(changed(node, body=body, handlers=handlers, orelse=self.block(node.orelse), finalbody=final))
            return
        error, which, handlers = self.fresh(), self.fresh(), []
        after = self.block(node.orelse)
        for number, handler in enumerate(node.handlers, 1):
            caught = self.fresh()
            note = written(f"error, which = caught, {number}", handler, error=error, which=which, caught=caught)
            handlers.append(changed(handler, name=caught, body=note))
            own = written("name = error", handler, name=handler.name, error=error) if handler.name else []
            own += self._handler(handler.body, error)
            after = written(f"if which == {number}:\n own\nelse:\n after", handler, which=which, own=own, after=after)
        whole = written("error, which = None, 0", node, error=error, which=which)
        whole += [changed(node, body=body, handlers=handlers, orelse=[], finalbody=[]), *after]
        out += [changed(node, body=whole, handlers=[], orelse=[], finalbody=final)] if final else whole

    def _match(self, node: ast.Match, out: Block) -> None:
        subject, which, cases = self._flat(node.subject, out), self.fresh(), []
        after: Block = []
        for number, case in enumerate(node.cases, 1):
            if case.guard and has_yield(case.guard):
                raise Misplaced("the `if` of a `case` cannot have a `yield`; ask inside the case", case.guard)
            cases.append(changed(case, body=written(f"which = {number}", case.pattern, which=which)))
            text = f"if which == {number}:\n own\nelse:\n after"
            after = written(text, case.pattern, which=which, own=self.block(case.body), after=after)
        out += [*written("which = 0", node, which=which), changed(node, subject=subject, cases=cases), *after]
