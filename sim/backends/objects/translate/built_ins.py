"""The functions from outside that need more than a definition in the library, and advice on those that have none."""

import collections.abc
import dataclasses
import functools
import inspect
import itertools
import types
import typing
from collections.abc import Sequence
from enum import EnumType, IntEnum
from functools import partial
from typing import Any, Final

from sim.backends.objects import words
from sim.backends.objects.generators.iterators import (
    IN_PLACE_OF,
    TAKE_ALL_AT_FIRST,
    Resumable,
    cursor,
    following,
    is_generator,
    kept,
    next_or_absent,
)
from sim.backends.objects.images import FACTORIES, is_thing, slot_of
from sim.backends.objects.library import containers, iterators, protocols, sums, texts
from sim.backends.objects.library.table import replacement_for
from sim.backends.objects.runtime import engine_calls, lists, memory, objects, operators
from sim.backends.objects.shapes import OWN_FACTORY, Shape, Unsupported, is_foreign, is_written
from sim.backends.objects.translate.arguments import SPREAD, Named, need_arity
from sim.backends.objects.translate.attributes import Cases
from sim.backends.objects.translate.calls import has_init_var
from sim.backends.objects.translate.emitter import NONE
from sim.backends.objects.translate.reflection import Reflection
from sim.backends.objects.translate.values import Lazy, Mismatch, Rest, Static, Value
from sim.contract.chance import IN_PLACE_OF_RANDOM
from sim.contract.counts import Counted
from sim.contract.decks import Deck
from sim.contract.errors import unknown

_ADVICE: Final = {
    "id": "compare with `is`",
    "hash": "use the value itself as the key",
    "methodcaller": "write a lambda",
    "vars": "name each field",
    "globals": "keep the functions in a dict",
}
_SPECIAL: Final[dict[Any, str]] = {
    range: "range", len: "len", bool: "bool", min: "min", max: "max", isinstance: "isinstance", type: "type",
    getattr: "getattr", setattr: "setattr", hasattr: "hasattr", collections.defaultdict: "defaultdict", iter: "iter",
    dataclasses.replace: "replace", dict: "dict", collections.Counter: "dict", zip: "zip",
    iterators.gathered: "gathered", typing.cast: "cast", functools.partial: "partial", next: "next", str: "str",
    reversed: "reversed", sums.member_like: "member_like", iterators.loopable: "loopable",
    kept: "kept", texts.class_repr: "class_repr",
    protocols.made_by: "made_by", protocols.own_method: "own_method",
    collections.OrderedDict: "ordered_dict", protocols.class_has: "class_has", object.__setattr__: "set_frozen",
    iterators.is_iterator: "is_iterator", iterators.advanced: "advanced", protocols.extends: "extends",
    issubclass: "issubclass", protocols.is_of_class: "is_of_class", protocols.fields_of: "fields_of",
}  # fmt: skip
_OWN_NUMBERS: Final[dict[Any, str]] = {abs: "__abs__", int: "__int__", float: "__float__", round: "__round__"}
_IN_STEP: Final[dict[Any, Any]] = {
    iterators.extend: iterators.extend_in_step,
    containers.update: containers.update_in_step,
}
_STORING: Final = "append", "appendleft", "insert", "setdefault", "get"
"""Methods that keep an iterator as it is, where others take its items."""


class BuiltIns(Reflection):
    def call_built_in(self, function: Any, args: Sequence[Value], named: Named) -> Value | None:
        """None if it is no function of Python's, and we have nothing in its place."""

        def as_object() -> str:
            given = [each if isinstance(each, Rest) else self.keepable(each) for each in args]
            return self.word(self.call(Static(IN_PLACE_OF[function]), given, named))

        if function is itertools.islice and len(args) == 4:  # only that form takes a step
            return as_object()
        result = self._built_in(function, args, named)
        if isinstance(result, Lazy) and function in IN_PLACE_OF:
            return dataclasses.replace(result, resumable=as_object)
        if isinstance(result, Lazy) and function in TAKE_ALL_AT_FIRST:
            return dataclasses.replace(result, resumable=partial(self.keepable, result))
        return result

    def keepable(self, value: Value) -> str:
        if isinstance(value, Lazy) and not (value.kept or value.resumable):
            return self.word(self.call(Static(cursor), [self.run_ahead(value)]))
        return self.word(value)

    def _kept(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        return self.keepable(args[0])

    def _built_in(self, function: Any, args: Sequence[Value], named: Named) -> Value | None:
        if isinstance(function, type) and issubclass(function, BaseException):
            return None
        if function is callable and len(args) == 1:
            return self._hasattr(function, [*args, Static("__call__")], named)
        if function is inspect.isgenerator:
            return self.call(Static(is_generator), [self.word(each) for each in args], named)
        if typing.is_typeddict(function):
            return self._dict(dict, args, named)
        if function in _SPECIAL:
            return getattr(self, f"_{_SPECIAL[function]}")(function, args, named)  # type: ignore[no-any-return]
        if function in _IN_STEP and len(args) == 2 and isinstance(args[1], Lazy) and not args[1].kept:
            return self.call(Static(_IN_STEP[function]), args, named)
        if function is map and len(args) > 2:
            return self.word(self.call(Static(IN_PLACE_OF[map]), [self.keepable(each) for each in args], named))
        if function in _OWN_NUMBERS and args and self.definers(_OWN_NUMBERS[function]):
            usual = partial(self._call_ours, function, replacement_for(function))
            return self.overloaded(_OWN_NUMBERS[function], args[0], args[1:], lambda x: usual([x, *args[1:]], named))
        if ours := replacement_for(function):
            return self._call_ours(function, ours, args, named)
        if isinstance(function, types.MethodDescriptorType):
            if not args:
                raise Mismatch(f"{function.__qualname__}() is given nothing")
            return self.call_method(args[0], function.__name__, args[1:], named)
        owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "this")
        if "random" in f"{getattr(function, '__module__', '')} {type(owner).__module__}" and is_foreign(type(owner)):
            if function in IN_PLACE_OF_RANDOM:
                self.program.draws = True
                given = [self.runtime(engine_calls.stream), *args]
                return self._call_ours(function, IN_PLACE_OF_RANDOM[function], given, named)
            usable = ", ".join(sorted(each.__name__ for each in IN_PLACE_OF_RANDOM))
            advice = "each game has its seed, so remove it" if name == "seed" else f"the random module's {usable} can"
            raise Unsupported(f"{name}() cannot be compiled; {advice}")
        if is_foreign(function) and isinstance(owner, types.ModuleType | types.NoneType):
            advice = _ADVICE.get(name, "write it out, or see what compiles in docs/game-reference.md")
            raise Unsupported(f"{name}() cannot be compiled; {advice}")
        return None

    def _call_ours(self, function: Any, ours: Any, args: Sequence[Value], named: Named) -> Value:
        if ours in iterators.TAKE_ALL_AT_ONCE:
            args = [each if isinstance(each, Rest) else self.run_ahead(each) for each in args]
        try:
            return self.call(Static(ours), args, named)
        except Mismatch as problem:
            why = str(problem).partition("()")[2]
            raise Mismatch(f"{function.__name__}() cannot be compiled with these arguments{why}") from None

    def _range(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        return self.range_of([] if named else args)

    def _cast(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("cast", args, named, 2)
        return args[1]

    def _partial(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        if not args or SPREAD in named:
            raise Mismatch("partial() takes a function, and then arguments that are written out")
        shape = self.program.shape("partial", (len(args) - 1, tuple(named)))
        return self.new_record(shape, [self.word(each) for each in (*args, *named.values())])

    def _next(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        if args and not isinstance(args[0], Lazy):
            self.program.shape("instance", Resumable)
            return self.call(Static(following), args, named)
        return self._call_ours(function, iterators.first, args, named)

    def _reversed(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("reversed", args, named, 1)
        items = self.members_if_enum(args[0])
        if isinstance(items, Lazy) and not items.kept:
            raise Unsupported("reversed() cannot be given a generator; wrap it in list(...)")
        if self.definers("__reversed__"):
            own = self.overloaded(
                "__reversed__", items, [], lambda x: self.forced(self.call(Static(iterators.backward), [x]))
            )
            return Lazy(partial(self.each, own))
        return self.call(Static(iterators.backward), [items])

    def _member_like(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        enums = self.program.instances(IntEnum)
        cases: Cases = [([shape], partial(self.construct, shape.source, args[1:], {})) for shape in enums]
        return self.by_class(self.word(args[0]), cases, "NotImplementedError: the mean of flags cannot be compiled")

    def _iter(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("iter", args, named, 1)
        return Lazy(partial(self.each, args[0]))

    def _gathered(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        if isinstance(args[0], Lazy):
            return self.listed(args[0])
        in_order = not named or self.word(named["in_order"]) != str(words.FALSE)
        return self.runtime(lists.listed if in_order else lists.listed_anyhow, self.iterable(args[0]))

    def _is_iterator(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        cases: Cases = [(self.iterators(), partial(Static, True))] * bool(self.iterators())
        return self.by_class(self.word(args[0]), cases, partial(Static, False))

    def _advanced(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        return self.call(Static(next_or_absent), args) if self.iterators() else Static(words.ABSENT)

    def _loopable(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        return self.iterable(args[0])

    def _len(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("len", args, named, 1)
        if isinstance(args[0], Static) and isinstance(args[0].value, EnumType):
            return Static(len(args[0].value))
        return self.overloaded("__len__", self.members_if_enum(args[0]), [], partial(self.runtime, operators.length))

    def _bool(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("bool", args, named, 0, 1)
        return self.as_word(self.is_true(args[0])) if args else Static(False)

    def is_true(self, value: Value) -> str:
        if isinstance(value, Static) and words.immediate(value.value) is not None:
            return "true" if value.value else "false"
        x = self.overloaded("__bool__", value, [], lambda x: self.overloaded("__len__", x, [], lambda x: x))
        return self.holds(operators.truth, self.word(x))

    def _min(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        if len(args) > 1 and not (named or isinstance(args[-1], Rest) or self.program.has_own_comparisons):
            best = self.word(args[0])
            for arg in args[1:]:
                better = operators.least if function is min else operators.most
                best = self.runtime(better, best, self.word(arg), self.floats)
            return best
        ours = iterators.smallest if function is min else iterators.largest
        return self._call_ours(function, ours, [self.packed(args)] if len(args) > 1 else args, named)

    _max = _min

    def _zip(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        if len(args) != 2:
            return self._call_ours(function, iterators.zipped, args, named)
        first, second = (isinstance(each, Lazy) and not each.kept for each in args)
        if second and not first:
            return self._call_ours(function, iterators.pairs_with_iterator, args, named)
        return self._call_ours(function, iterators.pairs, [args[0], self.run_ahead(args[1])], named)

    def _dict(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        table = self.runtime(memory.new_table, words.DICT | words.COUNTER * (function is not dict))
        return self.filled(table, args, named)

    def _ordered_dict(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        return self.filled(self.runtime(memory.new_table, words.DICT | words.IN_ORDER), args, named)

    def filled(self, table: str, args: Sequence[Value], named: Named) -> str:
        need_arity("dict", args, {}, 0, 1)
        for source in args:
            self.call(Static(containers.update), [table, self.forced(source)])
        for name, value in named.items():
            if name == SPREAD:
                self.call(Static(containers.update), [table, value])
            else:
                self.runtime(operators.set_other_item, table, self.word(Static(name)), self.word(value))
        return table

    def _defaultdict(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        factory = args[0] if args else Static(None)
        if isinstance(factory, Static) and factory.value in (*FACTORIES, None):
            header = words.DICT | FACTORIES.get(factory.value, 0)
        elif isinstance(factory, Static) and is_thing(factory.value):
            header = self.program.registry.header_for(self.program.shape("thing", factory.value))
        elif factory in self.closures:
            header = self.program.registry.header_for(self.closures[factory])
        else:
            raise Unsupported(OWN_FACTORY)
        return self.filled(self.runtime(memory.new_table, header), args[1:], named)

    def _made_by(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        def made(shape: Shape) -> Value:
            callee = self.new_record(shape, [self.word(Static(()))]) if shape.form == "closure" else NONE
            return self.call_shape(shape, callee, [], {})

        factories = self.program.registry.factories.items()
        cases = [([number << 2], partial(made, shape)) for number, shape in factories if shape in self.program.shapes]
        return self.switch(self.word(args[0]), cases, "NotImplementedError: copy a defaultdict with .copy()")

    def _own_method(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        name: Any = args[1]
        return self.word(self.overloaded(name.value, args[0], args[2:], lambda _: Static(NotImplemented)))

    def _replace(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("replace", args, {}, 1)
        x, changes = self.word(args[0]), {name: self.word(value) for name, value in named.items()}

        def remade(shape: Shape) -> Value:
            if has_init_var(shape.source) and not is_written(shape.source.__init__):
                return self.fail(f"NotImplementedError: {shape.name} has an InitVar; make it a field")
            names = (
                shape.fields
                if shape.is_tuple
                else [each.name for each in dataclasses.fields(shape.source) if each.init]
            )
            return self.construct(shape.source, [], {name: self.field(x, shape, name) for name in names} | changes)

        shapes = [each for each in self.program.instances() if each.is_tuple or dataclasses.is_dataclass(each.source)]
        cases: Cases = [([shape], partial(remade, shape)) for shape in shapes if changes.keys() <= set(shape.fields)]
        if not cases:
            return self.refuse(
                unknown("field", next((name for name in named if not self.holders(name)), ""), self.field_names())
            )
        return self.by_class(x, cases, "TypeError: replace() takes a dataclass that has these fields")

    def call_method(self, owner: Value, name: str, args: Sequence[Value], named: Named) -> Value:
        if name == "update" and named and not self.definers(name):
            x = self.word(owner)
            for source in (*args, self._dict(dict, [], named)):
                super().call_method(x, name, [source], {})
            return NONE
        if name in _STORING:
            args = [self.word(each) if isinstance(each, Lazy) else each for each in args]
        if name == "_replace":
            return self._replace(None, [owner, *args], named)
        if isinstance(owner, Static) and (ours := replacement_for(getattr(type(owner.value), name, None))):
            slot = Static(slot_of(owner.value)) if isinstance(owner.value, Counted) else owner
            first = NONE if isinstance(owner.value, Deck) else slot
            return self._call_ours(getattr(owner.value, name), ours, [first, *args], named)
        return super().call_method(owner, name, args, named)

    def unpack(self, value: Value, count: int, starred: bool) -> tuple[str, str]:
        """Its items, and how many there are."""
        items = self.runtime(lists.unpacked, self.iterable(value), count, int(starred))
        return items, self.runtime(objects.count_of, items)
