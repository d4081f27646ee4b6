"""Statements."""

import ast
from collections.abc import Sequence
from typing import Any, Final

from sim.backends.objects import words
from sim.backends.objects.generators.lowering import has_yield
from sim.backends.objects.runtime import lists, objects, operators
from sim.backends.objects.shapes import Unsupported, is_kept_once_read
from sim.backends.objects.sources import names_in
from sim.backends.objects.translate.emitter import NONE
from sim.backends.objects.translate.exceptions import Exceptions
from sim.backends.objects.translate.frames import OURS
from sim.backends.objects.translate.lifetimes import is_read_once
from sim.backends.objects.translate.values import Items, Lazy, Static, Value

_REFUSED: Final[dict[type[ast.stmt], str]] = {
    ast.TryStar: "`except*` cannot be compiled; write `except`",
    ast.ClassDef: "a class inside a function cannot be compiled; move it to the top of the file",
    ast.Global: "a global variable cannot change during a game; keep it in the state",
    ast.Import: "import at the top of the file",
    ast.ImportFrom: "import at the top of the file",
}


class Statements(Exceptions):
    def run(self, statements: Sequence[ast.stmt]) -> None:
        with self.branch():
            for at, statement in enumerate(statements):
                self.frame.line = statement.lineno
                try:
                    self.statement(statement, statements[at + 1 :])
                except Unsupported as problem:
                    self.refuse(problem)

    def statement(self, node: ast.stmt, later: Sequence[ast.stmt]) -> None:
        for target in getattr(node, "targets", [node.target] if isinstance(node, ast.AugAssign) else ()):
            for each in getattr(target, "elts", [target]):
                if isinstance(each, ast.Attribute | ast.Subscript):
                    self.note_change(each)
        match node:
            case ast.Pass() | ast.Nonlocal() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(ast.Yield(item)) if self.frame.on_yield:
                self.frame.on_yield(self.value(item) if item else NONE)
            case ast.Expr(ast.YieldFrom(source)) if self.frame.on_yield:
                self.each(self.value(source), self.frame.on_yield)
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                result = self.value(value)
                lasts = isinstance(result, Lazy) and not result.kept and isinstance(target, ast.Name)
                if lasts and is_read_once(self.frame.tree, target.id, later):  # type: ignore[attr-defined]
                    self.frame.names[target.id].fixed = result  # type: ignore[attr-defined]
                else:
                    self.assign(target, result)
            case ast.Assign(targets, value):
                word = self.word_of(value)
                for target in targets:
                    self.assign(target, word)
            case ast.AugAssign():
                self.update(node)
            case ast.Delete(targets):
                for target in targets:
                    self.delete(target)
            case ast.If():
                self.run_if(node)
            case ast.For():
                self.run_for(node)
            case ast.While():
                self.run_while(node)
            case ast.Match():
                self.run_match(node)
            case ast.Break() | ast.Continue():
                self.body.jump(self.loops[-1].done if isinstance(node, ast.Break) else self.loops[-1].again)
            case ast.Return(ast.Name(name)) if self.is_in_iter:
                self.frame.on_return(self.word(self.load(name)))
            case ast.Return(ast.Call(ast.Name("iter"), [items], [])) if self.is_in_iter:
                self.frame.on_return(self.iterable(self.value(items)))
            case ast.Return(value):
                result = self.value(value) if value else NONE
                self.frame.on_return(self.run_ahead(result) if self.is_in_iter else result)
            case ast.Assert(test, message):
                with self.block() as holds:
                    self.decide(test, holds, fails := self.body.label())
                    self.body.place(fails)
                    self.stop("AssertionError", message)
            case ast.Raise(error):
                self.run_raise(error)
            case ast.Try():
                self.run_try(node)
            case ast.With():
                self.run_with(node)
            case ast.FunctionDef():
                self.define(node)
            case _:
                self.refuse(_REFUSED.get(type(node), "this statement cannot be compiled"))

    @property
    def is_in_iter(self) -> bool:
        return getattr(self.frame.tree, "name", "") == "__iter__"

    def define(self, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            raise Unsupported(
                "a decorated function inside a function cannot be compiled; move it to the top of the file"
            )
        self.store(node.name, self.closure(node))
        if has_yield(*node.body) and names_in(self.frame.tree).assigned.count(node.name) == 1:
            self.frame.names[node.name].generator = node

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.store(name, value)
            case ast.Attribute(owner, name):
                word = self.word(value)
                self.set_attribute(self.value(owner), name, word)
            case ast.Subscript(owner, ast.Slice(start, stop, step)):
                word = self.forced(value)
                self.runtime(lists.set_slice, *map(self.word_of, (owner, start, stop, step)), word)
            case ast.Subscript(owner, key):
                word = self.word(value)
                self.set_item(self.changeable(owner), self.settled(key), word)
            case ast.Tuple(targets) | ast.List(targets):
                for each, part in zip(targets, self.parts_for(targets, value), strict=True):
                    self.assign(each.value if isinstance(each, ast.Starred) else each, part)

    def changeable(self, node: ast.expr) -> str:
        value = self.value(node)
        if isinstance(value, Static) and not str(self.frame.function.__module__).startswith(OURS):
            raise Unsupported("a constant cannot be changed during a game; keep what changes in the state")
        return self.word(value)

    def settled(self, node: ast.expr) -> Value:
        """For what is used twice."""
        value = self.value(node)
        return value if isinstance(value, Static) else self.word(value)

    def set_item(self, x: str, key: Value, word: str) -> None:
        index = self.word(key)
        usual = lambda x: self.runtime(operators.set_item, x, index, self.as_place(key, index), word)  # noqa: E731
        self.overloaded("__setitem__", x, [index, word], usual)

    def parts_for(self, targets: Sequence[ast.expr], value: Value) -> list[Value]:
        star = next((at for at, target in enumerate(targets) if isinstance(target, ast.Starred)), len(targets))
        starred = star < len(targets)
        if isinstance(value, Items) and not starred and len(value.parts) == len(targets):
            return value.parts
        if (
            isinstance(value, Static)
            and type(value.value) is tuple
            and not starred
            and len(value.value) == len(targets)
        ):
            return [Static(each) for each in value.value]
        items, count = self.unpack(value, len(targets) - starred, starred)
        parts: list[Value] = []
        for at in range(len(targets)):
            if at == star:
                parts.append(self.runtime(lists.between, items, at, len(targets) - at - 1))
            else:
                place = at if at < star else self.body.op(f"add i64 {count}, {at - len(targets)}")
                parts.append(self.runtime(objects.item_at, items, place))
        return parts

    def update(self, node: ast.AugAssign) -> None:
        def updated(old: Value) -> Value:
            return self.boxed(self.binary(node.op, self.word(old), self.operand(node.value), in_place=True))

        target: Any = node.target
        if isinstance(target, ast.Name):
            self.store(target.id, updated(self.load(target.id)))
        elif isinstance(target, ast.Attribute):
            owner = self.value(target.value)
            self.set_attribute(owner, target.attr, updated(self.attribute(owner, target.attr)))
        elif isinstance(target.slice, ast.Slice):
            raise Unsupported("this cannot be compiled on a slice; write it with `=`")
        else:
            x, key = self.changeable(target.value), self.settled(target.slice)
            self.set_item(x, key, self.word(updated(self.index(x, key))))

    def delete(self, target: ast.expr) -> None:
        match target:
            case ast.Name(name):
                self.load(name)
                self.store(name, str(words.MISSING))
            case ast.Subscript(owner, ast.Slice(start, stop, step)):
                self.runtime(lists.set_slice, *map(self.word_of, (owner, start, stop, step)))
            case ast.Subscript(owner, key):
                x, word = self.changeable(owner), self.word_of(key)
                self.overloaded("__delitem__", x, [word], lambda x: self.runtime(operators.delete_item, x, word))
            case ast.Attribute(owner, name) if any(
                is_kept_once_read(each[0].source, name) for each in self.holders(name)
            ):
                self.set_attribute(self.value(owner), name, str(words.MISSING))
            case ast.Tuple(targets) | ast.List(targets):
                for each in targets:
                    self.delete(each)
            case _:
                raise Unsupported("a field cannot be deleted; set it to None")
