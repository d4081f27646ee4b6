"""`str` and `repr` of an author's classes."""

import dataclasses
from collections.abc import Callable, Sequence
from enum import Enum, Flag, IntFlag
from functools import partial
from typing import Any, Final

from sim.backends.objects import words
from sim.backends.objects.library import texts
from sim.backends.objects.runtime import objects, tags
from sim.backends.objects.shapes import Shape
from sim.backends.objects.translate.arguments import Named, need_arity
from sim.backends.objects.translate.attributes import Attributes, Cases
from sim.backends.objects.translate.values import Items, Static, Value

_NO_TEXT: Final = "NotImplementedError: this cannot be put into text here; name its parts, or give its class a __str__"


class Texts(Attributes):
    def _str(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("str", args, named, 0, 1)
        if not args or (isinstance(args[0], Static) and type(args[0].value) is str):
            return args[0] if args else Static("")
        x = self.word(args[0])
        cases: Cases = []
        for shape in self.program.instances():
            if issubclass(shape.source, Flag) and shape.own("__str__") is words.ABSENT:
                if issubclass(shape.source, IntFlag):
                    cases.append(([shape], lambda: self.call(Static(texts.as_text), [self.runtime(tags.plain, x)])))
            elif (
                issubclass(shape.source, Enum)
                and not issubclass(shape.source, Flag)
                and all(str(each) == format(each) for each in shape.source)
            ):
                cases.append(([shape], partial(self._member_text, x, shape.source, str)))
            elif issubclass(shape.source, BaseException) and shape.own("__str__") is words.ABSENT:
                cases.append(([shape], partial(self.call, Static(texts.message_of), [x])))
            elif own := next((name for name in ("__str__", "__repr__") if shape.own(name) is not words.ABSENT), None):
                cases.append(([shape], partial(self.call_defined, x, shape, own, [], {})))
        return self.by_class(x, cases, partial(self.call, Static(texts.as_text), [x]))

    def _class_repr(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        x = self.word(args[0])

        def by_fields(shape: Shape, name: str, fields: Sequence[str]) -> Value:
            parts: list[Value] = [Static(f"{name}(")]
            for at, each in enumerate(fields):
                parts += [Static(f"{', ' * bool(at)}{each}="), self.call(Static(repr), [self.field(x, shape, each)])]
            return self.call(Static(texts.join), [Static(""), Items([*parts, Static(")")])])

        cases: Cases = []
        for shape in self.program.instances():
            cls = shape.source
            maker = next(level for level in cls.__mro__ if "__repr__" in vars(level))
            if shape.own("__repr__") is not words.ABSENT:
                cases.append(([shape], partial(self.call_defined, x, shape, "__repr__", [], {})))
            elif issubclass(cls, Enum) and not issubclass(cls, Flag):
                cases.append(([shape], partial(self._member_text, x, cls, repr)))
            elif shape.is_tuple:
                cases.append(([shape], partial(by_fields, shape, cls.__name__, shape.fields)))
            elif dataclasses.is_dataclass(maker):
                shown = [each.name for each in dataclasses.fields(maker) if each.repr]
                cases.append(([shape], partial(by_fields, shape, cls.__qualname__, shown)))
        return self.by_class(x, cases, _NO_TEXT)

    def _member_text(self, x: str, enum: type[Enum], worded: Callable[[Any], str]) -> Value:
        return self.index(Static({each.name: worded(each) for each in enum}), self.runtime(objects.field_at, x, 1))
