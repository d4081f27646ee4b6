"""Expressions, but for their operators."""

import ast
import logging
from collections.abc import Sequence
from dataclasses import replace
from enum import EnumType
from functools import partial
from typing import Any, Final

from sim.backends.objects import words
from sim.backends.objects.generators.machine import code_for
from sim.backends.objects.library import texts
from sim.backends.objects.runtime import lists, memory, tables
from sim.backends.objects.shapes import Unsupported
from sim.backends.objects.sources import outside_of
from sim.backends.objects.translate.arguments import SPREAD
from sim.backends.objects.translate.emitter import NONE
from sim.backends.objects.translate.operations import Operations
from sim.backends.objects.translate.printing import LEVELS, effects_in
from sim.backends.objects.translate.values import Items, Lazy, Real, Static, Value

_CHANGING: Final = {
    "append", "insert", "extend", "reverse", "sort", "add", "pop", "remove", "discard", "clear", "update", "subtract",
    "popitem", "popleft", "appendleft", "extendleft", "rotate", "roll", "below", "fraction", "shuffle", "choice",
    "random", "uniform", "randint", "randrange", "sample", "choices",
}  # fmt: skip


class Expressions(Operations):
    def value(self, node: ast.expr) -> Value:
        return self.boxed(self.operand(node))

    def operand(self, node: ast.expr) -> Value | Real:
        frame, before = self.frame, self.frame.line
        frame.line = getattr(node, "lineno", before)
        try:
            return self._value(node)
        except Unsupported as problem:
            return self.refuse(problem)
        finally:
            frame.line = before

    def word_of(self, node: ast.expr | None) -> str:
        return self.word(self.value(node)) if node else NONE

    def truth(self, node: ast.expr) -> str:
        if isinstance(node, ast.Compare):
            return self.comparison(node)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.body.op(f"xor i1 {self.truth(node.operand)}, true")
        return self.is_true(self.value(node))

    def _value(self, node: ast.expr) -> Value | Real:
        match node:
            case ast.Constant(value):
                return Static(value)
            case ast.Name(name):
                return self.load(name)
            case ast.NamedExpr(ast.Name(name), value):
                self.store(name, word := self.word_of(value), surely=False)
                return word
            case ast.Attribute(owner, "__class__"):
                return self.call(Static(type), [self.value(owner)])
            case ast.Attribute(owner, name):
                return self.attribute(self.value(owner), name)
            case ast.Subscript(owner, ast.Slice(start, stop, step)):
                return self.sliced(*map(self.word_of, (owner, start, stop, step)))
            case ast.Subscript(owner, key) if getattr(self.frame.tree, "name", "") == "__getitem__":
                return self.index_or_slice(self.value(owner), self.word_of(key))
            case ast.Subscript(owner, key):
                return self.index(self.value(owner), self.value(key))
            case ast.Call():
                return self.call_of(node)
            case ast.BinOp(left, op, right):
                return self.binary(op, self.operand(left), self.operand(right))
            case ast.UnaryOp(ast.Not()):
                return self.as_word(self.truth(node))
            case ast.UnaryOp(op, operand):
                return self.unary(op, self.value(operand))
            case ast.Compare():
                return self.as_word(self.comparison(node))
            case ast.BoolOp(op, [first, *rest]):
                word = self.word_of(first)
                later = partial(self.value, ast.BoolOp(op, rest) if len(rest) > 1 else rest[0])
                ways = (later, partial(str, word))
                return self.either(self.is_true(word), *(ways if isinstance(op, ast.And) else ways[::-1]))
            case ast.IfExp(test, yes, no):
                return self.either(self.truth(test), partial(self.value, yes), partial(self.value, no))
            case ast.Lambda():
                return self.closure(node)
            case ast.JoinedStr(parts):
                return self.call(Static(texts.join), [Static(""), Items([self.formatted(part) for part in parts])])
            case ast.Yield() | ast.YieldFrom():
                raise Unsupported("`yield` can only be compiled as a statement of its own")
        return self.collection(node)

    def formatted(self, node: ast.expr) -> Value:
        if not isinstance(node, ast.FormattedValue):
            return self.value(node)
        value = self.value(node.value)
        if node.conversion not in (-1, ord("s")):
            value = self.call(Static(repr), [value])
        if node.format_spec:
            value = self.call(Static(str), [value]) if node.conversion == ord("s") else value
            spec = self.word_of(node.format_spec)
            return self.overloaded("__format__", value, [spec], lambda x: self.call(Static(format), [x, spec]))
        if node.conversion == -1 and self.definers("__format__"):
            return self.overloaded("__format__", value, [Static("")], lambda x: self.call(Static(str), [x]))
        return self.call(Static(str), [value])

    def collection(self, node: ast.expr) -> Value:
        match node:
            case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
                parts = [self.value(item) for item in items]
                if all(isinstance(part, Static) and _is_fixed(part.value) for part in parts):
                    return Static(tuple(part.value for part in parts))  # type: ignore[union-attr]
                return Items(parts)
            case ast.Tuple(items):
                return self.runtime(lists.as_tuple, self.display(items))
            case ast.List(items):
                return self.display(items)
            case ast.Set(items):
                return self.runtime(tables.set_of, self.display(items))
            case ast.Dict(keys, values):
                table = self.runtime(memory.new_table, words.DICT)
                for key, value in zip(keys, values, strict=True):
                    if key:
                        self.runtime(tables.put, table, self.word_of(key), self.word_of(value))
                    else:
                        self.filled(table, [self.value(value)], {})
                return table
            case ast.GeneratorExp():
                return self.generator_expression(node)
            case ast.ListComp():
                return self.list_comprehension(node)
            case ast.SetComp():
                return self.runtime(tables.set_of, self.list_comprehension(node))
            case ast.DictComp(key, value, clauses):
                table = self.runtime(memory.new_table, words.DICT)
                entries = self.comprehension(
                    clauses, lambda: self.runtime(tables.put, table, self.word_of(key), self.word_of(value))
                )
                self.each(entries, lambda _: None)
                return table
        raise Unsupported(f"`{ast.unparse(node)}` cannot be compiled")

    def generator_expression(self, node: ast.GeneratorExp) -> Lazy:
        """It can be made as an object if the variables that it uses are in cells, as they are if it is assigned."""
        frame, first = self.frame, self.looped_over(node.generators[0].iter)
        in_place = self.comprehension(node.generators, partial(self.value, node.elt), first)
        used = {name.id for name in outside_of(node)} & frame.names.keys()
        cells = {name: frame.names[name].cell for name in used}
        if not all(cells.values()) or any(isinstance(each, ast.NamedExpr) for each in ast.walk(node)):
            return in_place

        def make() -> str:
            outermost = dict(zip(frame.function.__code__.co_freevars, frame.function.__closure__ or (), strict=True))
            code = code_for(frame.function, node, cells.keys() | outermost.keys())
            held = [cells.get(name) or self.word(Static(outermost[name])) for name in code.co_freevars]
            shape = self.program.shape("closure", (code, frame.function))
            closure = self.new_record(shape, [*held, self.word(Static(()))])
            return self.word(self.call_shape(shape, closure, [self.keepable(first)], {}))

        return replace(in_place, resumable=make)

    def display(self, items: Sequence[ast.expr]) -> str:
        made = self.runtime(memory.new_list, len(items) + memory.SLACK)
        for item in items:
            if isinstance(item, ast.Starred):
                self.each(self.value(item.value), partial(self.push, made))
            else:
                self.push(made, self.value(item))
        return made

    def call_of(self, node: ast.Call) -> Value:
        call: Any
        match node.func:
            case ast.Name("print" as name) | ast.Attribute(ast.Name(name)) if self.only_writes(name, node.func):
                self.program.prints |= name == "print"
                for part in (each for arg in (*node.args, *node.keywords) for each in effects_in(arg)):
                    self.forced(self.value(part))
                return NONE
            case ast.Attribute(ast.Call(ast.Name("super"), given), name):
                call = partial(self.call_inherited, [self.value(each) for each in given], name)
            case ast.Attribute(owner, name):
                self.note_head(node)
                if name in _CHANGING and not self.definers(name):
                    self.note_change(owner)
                call = partial(self.call_method, self.value(owner), name)
            case ast.Name(name) if tree := getattr(self.frame.names.get(name), "generator", None):
                call = partial(self.call_inner_generator, tree)
            case callee:
                call = partial(self.call, self.value(callee))
        spread = self.display(node.args) if any(isinstance(arg, ast.Starred) for arg in node.args) else None
        args = [] if spread else [self.value(arg) for arg in node.args]
        named = {keyword.arg or SPREAD: self.value(keyword.value) for keyword in node.keywords}
        if len(named) < len(node.keywords):
            raise Unsupported("a call can have one `**`; join the dicts with |")
        return self.call_spread(lambda args: call(args, named), spread) if spread else call(args, named)

    def only_writes(self, name: str, callee: ast.expr) -> bool:
        """Whether it is `print`, or a line for a log."""
        found = None if name in self.frame.names else self.program.bindings.of_name(self.frame.function, name)
        is_log = found is logging or isinstance(found, logging.Logger)
        return found is print or (is_log and getattr(callee, "attr", "") in LEVELS)

    def note_head(self, node: ast.Call) -> None:
        """A kind of action that play at random never comes to is known by being written."""
        match node:
            case ast.Call(
                ast.Attribute(ast.Name("moves"), "add"),
                [ast.Constant(str(head)) | ast.Tuple([ast.Constant(str(head)), *_]), *_],
            ):
                self.program.heads[head] = None


def _is_fixed(value: Any) -> bool:
    return (
        words.immediate(value) is not None
        or isinstance(value, type | tuple | float)
        or isinstance(type(value), EnumType)
    )
