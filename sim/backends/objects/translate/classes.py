"""What class a value is of: `isinstance`, `issubclass`, `type`, and the fields of a dataclass."""

import collections.abc
import dataclasses
import types
import typing
from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from typing import Any, Final

from sim.backends.objects import words
from sim.backends.objects.generators.iterators import (
    Resumable,
)
from sim.backends.objects.library import protocols
from sim.backends.objects.runtime import methods
from sim.backends.objects.shapes import COMPARISONS, Unsupported, is_foreign
from sim.backends.objects.translate.arguments import Named, need_arity
from sim.backends.objects.translate.attributes import Cases
from sim.backends.objects.translate.emitter import NONE
from sim.backends.objects.translate.texts import Texts
from sim.backends.objects.translate.values import Static, Value

_KINDS: Final[dict[Any, int]] = {
    list: words.LIST, tuple: words.TUPLE | words.FROZEN, dict: words.DICT, set: words.SET,
    frozenset: words.SET | words.FROZEN, float: words.FLOAT | words.FROZEN,
    collections.deque: words.LIST | words.DEQUE, range: words.TUPLE | words.FROZEN | words.RANGE,
}  # fmt: skip
_GENERATORS: Final = types.GeneratorType, collections.abc.Generator, typing.Generator, collections.abc.Iterator
_TABLES: Final[dict[Any, Any]] = {
    collections.Counter: methods.is_counter,
    collections.defaultdict: methods.has_defaults,
    collections.OrderedDict: methods.is_in_order,
}
_BUILT_IN_TYPES: Final[tuple[Any, ...]] = (bool, int, str, types.NoneType, *_TABLES, *_KINDS)
"""Each comes before any that it extends."""


class Classes(Texts):
    def _isinstance(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("isinstance", args, named, 2)
        return self.as_word(self.is_instance(self.word(args[0]), args[1]))

    def is_instance(self, x: str, wanted: Value) -> str:
        if not isinstance(wanted, Static):
            return self.compare("eq", self.word(self.call(Static(protocols.is_instance), [x, wanted])), words.TRUE)
        classes = wanted.value if isinstance(wanted.value, tuple) else typing.get_args(wanted.value) or [wanted.value]
        found = "false"
        for cls in classes:
            found = self.body.op(f"or i1 {found}, {self.is_a(x, cls)}")
        return found

    def _is_of_class(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        x = self.word(args[0])

        def test(cls: type) -> Value:
            try:
                return self.as_word(self.is_a(x, cls))
            except Unsupported as problem:
                return self.fail(f"NotImplementedError: {problem}")

        return self._for_class(args[1], test)

    def _issubclass(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("issubclass", args, named, 2)
        if not isinstance(bases := args[1], Static):
            raise Unsupported("issubclass() can only be compiled with the bases named in the call")
        return self._for_class(args[0], lambda cls: Static(issubclass(cls, bases.value)))

    def _for_class(self, cls: Value, use: Callable[[type], Value]) -> Value:
        x = self.word(cls)
        cases: Cases = [
            ([shape], partial(use, shape.source)) for shape in self.program.things() if isinstance(shape.source, type)
        ]
        return self.by_class(x, cases, "TypeError: a class is needed here")

    def is_a(self, x: str, cls: Any) -> str:
        if cls in _KINDS:
            return self.compare("eq", self.runtime(methods.has_kind, x, _KINDS[cls] << 2), words.TRUE)
        cls = Resumable if cls in _GENERATORS else protocols.Slice if cls is slice else cls
        if cls in _TABLES:
            return self.compare("eq", self.runtime(_TABLES[cls], x), words.TRUE)
        if cls in (int, str):
            return self.compare("eq", self.runtime(methods.is_int if cls is int else methods.is_str, x), words.TRUE)
        if cls in (bool, types.NoneType):
            return self.compare("eq", *((self.body.op(f"and i64 {x}, 3"), 3) if cls is bool else (x, NONE)))
        if getattr(cls, "_is_protocol", False) and typing.get_type_hints(cls):
            raise Unsupported(f"isinstance() cannot be compiled for {cls.__name__}, which has fields; use hasattr()")
        if not isinstance(cls, type) or (is_foreign(cls) and not issubclass(cls, Enum | BaseException)):
            raise Unsupported(f"isinstance() cannot be compiled for {getattr(cls, '__name__', cls)}; name the types")
        self.program.registry.refuse_twin(cls)
        shapes = self.program.instances(cls)
        return self.compare(
            "eq", self.word(self.by_class(x, [(shapes, partial(Static, True))], partial(Static, False))), words.TRUE
        )

    def _type(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("type", args, named, 1)
        x = self.word(args[0])

        def built_in(left: Sequence[type]) -> Value:
            if not left:
                return self.fail("NotImplementedError: type() cannot be compiled for a function or a dict's view")
            return self.either(self.is_a(x, left[0]), partial(Static, left[0]), partial(built_in, left[1:]))

        cases: Cases = [([shape], partial(Static, shape.source)) for shape in self.program.instances()]
        return self.by_class(x, cases, partial(built_in, _BUILT_IN_TYPES))

    def _fields_of(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        x = self.word(args[0])
        cases: Cases = [
            (
                [shape],
                partial(Static, tuple(protocols.FieldName(each.name) for each in dataclasses.fields(shape.source))),
            )
            for shape in (*self.program.instances(), *self.program.things())
            if dataclasses.is_dataclass(shape.source)
        ]
        return self.by_class(x, cases, partial(Static, None))

    def _extends(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        a, b = map(self.word, args)
        shapes, no = (
            [*dict.fromkeys(each for name in COMPARISONS for each in self.program.having(name))],
            partial(Static, False),
        )
        cases: Cases = [
            ([shape], partial(self.by_class, b, [(bases, partial(Static, True))], no))
            for shape in shapes
            if (bases := [each for each in shapes if each.source in shape.source.__mro__[1:]])
        ]
        return self.by_class(a, cases, no)
