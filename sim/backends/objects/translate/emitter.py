"""Words, calls of the runtime, failures and branches: what all the rest of the translation is written with."""

import ast
import contextlib
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import EnumType, IntEnum
from typing import Any, Final

from sim.backends.objects import words
from sim.backends.objects.assembly.body import Body, Flow
from sim.backends.objects.assembly.word_level import add_function, signature, symbol
from sim.backends.objects.images import slot_of
from sim.backends.objects.library import HEAP
from sim.backends.objects.runtime import lists, memory, objects, raising, tags
from sim.backends.objects.shapes import Shape, Unsupported
from sim.backends.objects.translate.program import Place, Program
from sim.backends.objects.translate.values import Consumer, Items, Lazy, Mismatch, Rest, Static, Thunk, Value
from sim.contract.measures import Measure

NONE: Final = str(words.NONE)
KEEP_A_LIST: Final = (
    "this iterator can only be used once, near where it is made; to keep it, wrap it in list(...), or write a generator"
)


class Emitter(Flow):
    def __init__(self, program: Program, name: str) -> None:
        self.program, self.name, self.body = program, name, Body()
        self._failures: dict[tuple[int, str], str] = {}
        self._site = self.body.variable()
        self._failed = self._unwinding = self.body.label()
        """Where a failure goes last, and where it goes from here."""
        self.truths: set[Value] = set()
        """The words that are surely False or True."""
        self.members: dict[Value, EnumType] = {}
        """Those that an annotation says are members of an enum. It only decides which case is tried first."""

    @property
    @abstractmethod
    def place(self) -> Place | None:
        """The author's line that is being translated, if there is one."""

    @abstractmethod
    def value(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def each(self, source: Value, consumer: Consumer) -> None: ...

    @abstractmethod
    def call(self, callee: Value, args: Sequence[Value], named: Mapping[str, Value] | None = None) -> Value: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    def finished(self, params: Sequence[str], attributes: str = "") -> str:
        """The function's text."""
        body = self.body
        body.end("unreachable")
        for (number, onward), label in self._failures.items():
            body.place(label)
            body.put(self._site, str(number))
            body.jump(onward)
        body.place(self._failed)
        self._note(raising.note_site, body.get(self._site))
        body.fail()
        listed = ", ".join(f"i64 {each}" for each in ("%h", *params))
        return body.text(f'internal {{i64, i1}} @"{self.name}"({listed}) nounwind {attributes}')

    def refuse(self, problem: object) -> str:
        """Note it and go on, so that all that is wrong can be listed at once."""
        self.program.refused[self.name][self.place or ("", 0), str(problem)] = None
        return self.fail(f"NotImplementedError: {problem}")

    def site(self) -> int:
        return self.program.site(self.name, place) if (place := self.place) else 0

    def failure(self) -> str:
        if (way := (self.site(), self._unwinding)) not in self._failures:
            self._failures[way] = self.body.label()
        return self._failures[way]

    def _note(self, function: Any, *args: str | int) -> None:
        """Call the runtime on the way out of a failure."""
        add_function(self.program.module, function, False)
        self.body.op(f'call {{i64, i1}} @"{symbol(function)}"({", ".join(f"i64 {each}" for each in ("%h", *args))})')

    @contextlib.contextmanager
    def failing_to(self, label: str) -> Iterator[None]:
        outer, self._unwinding = self._unwinding, label
        try:
            yield
        finally:
            self._unwinding = outer

    @contextlib.contextmanager
    def open_ended(self, laps: str) -> Iterator[None]:
        """For a loop that need not end. A failure in it takes note of the variable `laps`."""
        outer, inner, site = self._unwinding, self.body.label(), self.site()
        try:
            with self.failing_to(inner):
                yield
        finally:
            with self.block() as after:
                self.body.jump(after)
                self.body.place(inner)
                self._note(objects.failed_in_loop, self.body.get(laps), site)
                self.body.jump(outer)

    def fail(self, problem: str) -> str:
        """Stop the game here."""
        self.runtime(objects.failed, self.program.module.address_of(problem))
        self.body.jump(self.failure())
        return NONE

    def runtime(self, function: Any, *args: str | int) -> str:
        add_function(self.program.module, function, False)
        params = signature(function)[0]
        given = [*(["%h"] if "h" in params else []), *args]
        given += (function.__defaults__ or ())[len(function.__defaults__ or ()) - len(params) + len(given) :]
        failure = None if function in self.program.module.infallible else self.failure()
        return self.body.call(symbol(function), [f"i64 {each}" for each in given], failure)

    def own_call(self, callee: str, args: Iterable[str]) -> str:
        self.program.calls[self.name].add(callee)
        return self.body.call(callee, [f"i64 {each}" for each in ("%h", *args)], self.failure())

    def holds(self, function: Any, *args: str | int) -> str:
        """A test of the runtime's, as one bit."""
        return self.compare("ne", self.runtime(function, *args), 0)

    def compare(self, how: str, a: str | int, b: str | int) -> str:
        return self.body.op(f"icmp {how} i64 {a}, {b}")

    def as_word(self, bit: str) -> str:
        word = self.body.op(f"select i1 {bit}, i64 {words.TRUE}, i64 {words.FALSE}")
        self.truths.add(word)
        return word

    def enum_of(self, value: Value) -> EnumType | None:
        kind: object = type(value.value) if isinstance(value, Static) else self.members.get(value)
        return kind if isinstance(kind, EnumType) else None

    def as_number(self, value: Value, word: str) -> str:
        """What it acts as in arithmetic, if it is seen to be a truth value or a member of an IntEnum."""
        if value in self.truths:
            return self.body.op(f"and i64 {word}, 4")
        if isinstance(value, Static) and isinstance(value.value, IntEnum):
            return self.word(Static(value.value.value))
        return self.runtime(tags.unwrapped, word) if value in self.members else word

    def word(self, value: Value) -> str:
        match value:
            case Static(known):
                if known is HEAP:
                    return "%h"
                known = type(known) if known is NotImplemented else known
                word = self.program.immediate(slot_of(known) if isinstance(known, Measure) else known)
                return (
                    self.runtime(objects.constant, self.program.constant(self.name, known))
                    if word is None
                    else str(word)
                )
            case Items(parts):
                return self.new_tuple([self.word(part) for part in parts])
            case Lazy(kept=kept, resumable=resumable):
                if (make := kept or resumable) is None:
                    raise Unsupported(KEEP_A_LIST)
                return make()
            case Rest():
                raise Mismatch("`*` gives too many arguments for this call; pass the list itself")
        return str(value)

    def forced(self, value: Value) -> str:
        """For whatever would at once take all the items of an iterator."""
        return self.listed(value) if isinstance(value, Lazy) and not value.kept else self.word(value)

    def escaping(self, value: Value) -> str:
        """For what a call through a variable gives."""
        return (
            self.word(value) if isinstance(value, Lazy) and value.place and value.resumable else self.run_ahead(value)
        )

    def run_ahead(self, value: Value) -> str:
        """Takes all of an iterator's items, where Python takes one at a time. `build` checks that it has no effects."""
        if not isinstance(value, Lazy) or value.kept:
            return self.word(value)
        calls = self.program.calls
        before, calls[self.name] = calls[self.name], set()
        try:
            return self.listed(value)
        finally:
            self.program.run_ahead[self.name].append((self.place or value.place or ("", 0), calls[self.name]))
            calls[self.name] = calls[self.name] | before

    def listed(self, source: Value, filtered: bool = False) -> str:
        """If `filtered`, the source gives pairs: an item, and 1 if it is wanted or else 0."""
        items, count = self.runtime(memory.new_list, 2 * memory.SLACK), self.body.variable()

        def push(given: Any) -> None:
            item, wanted = given.parts if filtered else (self.word(given), "1")
            self.body.put(count, self.runtime(lists.push_when, items, self.body.get(count), item, wanted))

        self.body.put(count, "0")
        self.each(source, push)
        return self.runtime(lists.close, items, self.body.get(count))

    def push(self, items: str, item: Value) -> None:
        self.runtime(lists.push, items, self.word(item))

    def new_tuple(self, parts: Sequence[str], header: int = words.TUPLE | words.FROZEN) -> str:
        made = self.runtime(memory.new_tuple, len(parts), header)
        for at, part in enumerate(parts):
            self.runtime(objects.fill_item, made, at, part)
        return made

    def new_record(self, shape: Shape, parts: Sequence[str]) -> str:
        if shape.is_tuple:
            return self.new_tuple(parts, shape.header)
        made = self.runtime(memory.new_record, shape.header)
        for at, part in enumerate(parts):
            self.runtime(objects.fill_field, made, at, part)
        return made

    def switch(self, key: str, cases: Sequence[tuple[Iterable[int], Thunk]], otherwise: Thunk | str) -> str:
        """The value of the case that has the key. `otherwise` may be the message to fail with."""
        body, result, after = self.body, self.body.variable(), self.body.label()
        thunks = [*(thunk for _, thunk in cases), otherwise]
        labels = [body.label() for _ in thunks]
        table = " ".join(f"i64 {each}, label {label}" for (keys, _), label in zip(cases, labels) for each in keys)
        body.end(f"switch i64 {key}, label {labels[-1]} [{table}]")
        problems = []
        for label, thunk in zip(labels, thunks, strict=True):
            body.place(label)
            try:
                body.put(result, self.fail(thunk) if isinstance(thunk, str) else self.word(thunk()))
            except Unsupported as problem:  # every label must still be placed
                problems.append(problem)
                self.fail(f"TypeError: {problem}")
            body.jump(after)
        body.place(after)
        fits_none = len(problems) == len(thunks) - isinstance(otherwise, str)
        if refusals := [each for each in problems if not isinstance(each, Mismatch)] or problems * fits_none:
            raise refusals[0]
        return body.get(result)

    def by_class(self, x: str, cases: Sequence[tuple[Iterable[Shape], Thunk]], otherwise: Thunk | str) -> Value:
        if not cases and not isinstance(otherwise, str):
            return otherwise()
        numbered = [([shape.number for shape in shapes], thunk) for shapes, thunk in cases]
        return self.switch(self.runtime(tags.class_of, x), numbered, otherwise)

    def either(self, bit: str, yes: Thunk, no: Thunk) -> str:
        return self.switch(self.body.op(f"zext i1 {bit} to i64"), [([1], yes)], no)

    @contextlib.contextmanager
    def block(self) -> Iterator[str]:
        """Gives the label of its end."""
        after = self.body.label()
        try:
            yield after
        finally:
            self.body.place(after)


def grouped(pairs: Iterable[tuple[Any, Shape]]) -> list[list[Shape]]:
    """The shapes that have the same key."""
    groups: dict[Any, list[Shape]] = {}
    for key, shape in pairs:
        groups.setdefault(key, []).append(shape)
    return list(groups.values())
