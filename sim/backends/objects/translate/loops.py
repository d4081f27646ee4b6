"""Loops over lists, ranges and comprehensions. An iterator is never an object: its loop is written where it is used."""

import ast
import contextlib
import itertools
from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from enum import EnumType
from functools import partial
from typing import Final

from sim.backends.objects import words
from sim.backends.objects.generators import iterators
from sim.backends.objects.runtime import lists, memory, methods, objects
from sim.backends.objects.shapes import Shape
from sim.backends.objects.sources import targets_of
from sim.backends.objects.translate.frames import Frames
from sim.backends.objects.translate.values import Consumer, Items, Lazy, Mismatch, Static, Thunk, Value

MOST_FOLDED: Final = 1000
_PURE: Final = {list, tuple, sorted, reversed, enumerate, zip, range, len}
_DATA: Final = (int, str, tuple, list, dict, range)


def _is_pure(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name | ast.Attribute)
    if isinstance(node, ast.Attribute):
        return node.attr in ("items", "keys", "values")
    return isinstance(node, ast.Name | ast.Load | ast.Constant | ast.Subscript | ast.Slice | ast.UnaryOp | ast.USub)


def _enum_of_items(source: Value) -> EnumType | None:
    items = source.value if isinstance(source, Static) else None
    kind: object = type(items[0]) if items and isinstance(items, list | tuple) else items
    return kind if isinstance(kind, EnumType) else None


class Loops(Frames):
    @abstractmethod
    def overloaded(self, name: str, x: Value, args: Sequence[Value], usual: Callable[[str], Value]) -> Value: ...

    def each(self, source: Value, consumer: Consumer) -> None:
        frame, line = self.frame, self.frame.line if self.frame else 0

        def consume(item: Value) -> None:
            with self.inside(frame), self.branch():
                if frame:
                    frame.line = line
                consumer(item)

        with self.branch():
            if isinstance(source, Lazy):
                source.run(consume)
                return
            if self.iterators() and not isinstance(source, Static):
                own = self.overloaded("__iter__", self.members_if_enum(source), [], lambda x: x)
                self._each_of_any(self.word(own), consume)
                return
            walk = self.iterable(source)
            if not (isinstance(source, Static) and type(source.value) in (list, tuple)):
                walk = self.runtime(objects.walk_over, walk)

            def lap(at: str) -> None:
                item = self.runtime(objects.item_at, walk, at)
                self.members |= {item: enum} if (enum := _enum_of_items(source)) else {}
                consume(item)

            self.count("0", "1", lambda at: self.holds(objects.has_item, walk, at), lap)

    def iterators(self) -> list[Shape]:
        return self.program.having("__next__")

    def _each_of_any(self, x: str, consume: Consumer) -> None:
        """An iterator adds its items to a list one at a time, so that one loop serves both."""
        body, goes_on = self.body, self.body.variable("i1")
        new = partial(self.runtime, memory.new_list, memory.SLACK)
        walk = self.word(self.by_class(x, [(self.iterators(), new)], partial(self.runtime, objects.walk_over, x)))

        def has_item(at: str) -> str:
            body.put(goes_on, found := self.holds(objects.has_item, walk, at), "i1")
            with self.block() as after:
                body.leave_if(found, after)
                self.runtime(objects.count_lap, at)
                pull = partial(self.call, Static(iterators.pull), [x, walk])
                more = self.word(self.by_class(x, [(self.iterators(), pull)], partial(Static, False)))
                body.put(goes_on, self.compare("eq", more, words.TRUE), "i1")
            return body.get(goes_on, "i1")

        self.count("0", "1", has_item, lambda at: consume(self.runtime(objects.item_at, walk, at)))

    def looped_over(self, node: ast.expr) -> Value:
        """What is made only of constants is worked out now, as no one else can see the list."""
        names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        if isinstance(node, ast.Name) or names & self.frame.names.keys() or not all(map(_is_pure, ast.walk(node))):
            return self.value(node)
        scope = {name: self.program.bindings.of_name(self.frame.function, name) for name in names}
        called = [
            scope[each.func.id]
            for each in ast.walk(node)
            if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
        ]
        data = [each for each in scope.values() if not any(each is function for function in called)]
        if all(isinstance(each, Hashable) and each in _PURE for each in called) and all(
            type(each) in _DATA for each in data
        ):
            with contextlib.suppress(Exception):  # the game will come to it
                found = eval(ast.unparse(node), {"__builtins__": {}, **scope})
                items = tuple(itertools.islice(found, MOST_FOLDED + 1))
                if len(items) <= MOST_FOLDED and not isinstance(found, range):
                    return Static(items)
        return self.value(node)

    def members_if_enum(self, x: Value) -> Value:
        if isinstance(x, str):
            cases = [([shape], partial(Static, tuple(shape.source))) for shape in self.program.enums()]
            return self.by_class(x, cases, lambda: x)
        return Static(tuple(x.value)) if isinstance(x, Static) and isinstance(x.value, EnumType) else x

    def iterable(self, source: Value) -> str:
        """Something that the runtime can loop over."""
        if isinstance(source, Lazy):
            return self.listed(source)
        if isinstance(source, Static) and isinstance(source.value, EnumType):
            return self.word(self.members_if_enum(source))
        source = self.members_if_enum(source)
        x = self.word(self.overloaded("__iter__", source, [], lambda x: x))
        cases = [(self.iterators(), partial(self.call, Static(iterators.drained), [x]))] * bool(self.iterators())
        return self.word(self.by_class(x, cases, partial(str, x)))

    def count(self, start: str, step: str, goes_on: Callable[[str], str], lap: Callable[[str], None]) -> None:
        body, counter, top = self.body, self.body.variable(), self.body.label()
        body.put(counter, start)
        body.place(top)
        with self.block() as done:
            now = body.get(counter)
            body.leave_unless(goes_on(now), done)
            lap(now)
            body.put(counter, body.op(f"add nsw i64 {now}, {step}"))
            body.jump(top)

    def count_lap(self, laps: str) -> None:
        """A guard against a loop that never ends."""
        self.body.put(laps, self.runtime(objects.count_lap, self.body.get(laps)))

    def range_of(self, args: Sequence[Value]) -> Lazy:
        if not 1 <= len(args) <= 3:
            raise Mismatch("range() takes one to three numbers")
        bounds = [self.runtime(objects.bound_of, self.word(arg)) for arg in args]
        start, stop, step = ["0", *bounds, "1"] if len(bounds) == 1 else [*bounds, "1"][:3]
        with self.body.when(self.compare("eq", step, 0)):
            self.fail("ValueError: the step of a range cannot be zero")

        def goes_on(now: str) -> str:
            up, below, above = (
                self.compare("sgt", step, 0),
                self.compare("slt", now, stop),
                self.compare("sgt", now, stop),
            )
            return self.body.op(f"select i1 {up}, i1 {below}, i1 {above}")

        def run(consumer: Consumer) -> None:
            laps = self.body.variable()

            def lap(now: str) -> None:
                self.count_lap(laps)
                consumer(self.body.op(f"shl i64 {now}, 2"))

            self.body.put(laps, "0")
            self.count(start, step, goes_on, lap)

        def kept() -> str:
            items = self.runtime(lists.as_tuple, self.listed(Lazy(run)))
            return self.runtime(methods.marked, items, words.RANGE << 2)

        return Lazy(run, kept, is_range=True)

    def list_comprehension(self, node: ast.ListComp | ast.SetComp) -> str:
        """If the item is just a variable, the last condition needs no branch."""
        *clauses, last = node.generators
        if not (
            isinstance(node.elt, ast.Name)
            and last.ifs
            and any(each.id == node.elt.id for each in targets_of([last.target]))
        ):
            return self.listed(self.comprehension(node.generators, partial(self.value, node.elt)))
        test = last.ifs[-1]
        *earlier, final = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]
        clauses.append(ast.comprehension(last.target, last.iter, [*last.ifs[:-1], *earlier], 0))

        def candidate() -> Value:
            wanted = self.body.op(f"zext i1 {self.truth(final)} to i64")
            return Items([self.word(self.value(node.elt)), wanted])

        return self.listed(self.comprehension(clauses, candidate), filtered=True)

    def comprehension(self, clauses: Sequence[ast.comprehension], item: Thunk, first: Value | None = None) -> Lazy:
        """`first` is what the first `for` goes over, if that has been worked out."""
        start, outer = self.looped_over(clauses[0].iter) if first is None else first, self.frame

        def level(depth: int, source: Value, consumer: Consumer) -> None:
            def lap(each: Value) -> None:
                self.assign(clauses[depth].target, each)
                with self.block() as skipped:
                    for condition in clauses[depth].ifs:
                        self.require(condition, skipped)
                    if depth + 1 < len(clauses):
                        level(depth + 1, self.looped_over(clauses[depth + 1].iter), consumer)
                    else:
                        consumer(item())

            self.each(source, lap)

        def run(consumer: Consumer) -> None:
            with self.inside(outer), self.inside(self.inner_frame(clause.target for clause in clauses)):
                level(0, start, consumer)

        return Lazy(run)

    def run_for(self, node: ast.For) -> None:
        body, source = self.body, self.looped_over(node.iter)
        with self.block() as done, contextlib.ExitStack() as stack:
            extra = body.variable()
            if can_grow := isinstance(source, str):  # a list is looped over for as long as items are added to it
                source = self.word(self.overloaded("__iter__", source, [], lambda x: x))
                body.put(extra, body.op(f"sub i64 0, {self.runtime(objects.first_length, source)}"))
                stack.enter_context(self.open_ended(extra))

            def lap(item: Value) -> None:
                if can_grow:
                    body.put(extra, body.op(f"add i64 {body.get(extra)}, 1"))
                self.assign(node.target, item)
                self.lap(node.body, done)

            self.each(source, lap)
            self.run(node.orelse)

    def run_while(self, node: ast.While) -> None:
        body, laps, top = self.body, self.body.variable(), self.body.label()
        body.put(laps, "0")
        with self.block() as done, self.open_ended(laps):
            body.place(top)
            self.frame.line = node.lineno
            self.count_lap(laps)
            with self.block() as otherwise:
                self.require(node.test, otherwise)
                self.lap(node.body, done)
                body.jump(top)
            self.run(node.orelse)
