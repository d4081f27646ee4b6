"""Fields, properties and methods. Each use is a switch over the program's classes that have that name."""

import contextlib
import inspect
import types
from collections.abc import Callable, Sequence
from enum import Enum, EnumType, IntEnum
from functools import cache, cached_property, lru_cache, partial
from typing import Any, Union, get_args, get_origin

from sim.backends import bindings
from sim.backends.objects.images import CACHED
from sim.backends.objects.library.protocols import Slice
from sim.backends.objects.library.table import METHODS
from sim.backends.objects.runtime import lists, objects, operators, tags
from sim.backends.objects.shapes import (
    Shape,
    Unsupported,
    always_set,
    field_hints,
    is_authors,
    is_foreign,
    is_kept_once_read,
    is_written,
)
from sim.backends.objects.translate.arguments import Named
from sim.backends.objects.translate.calls import Calls
from sim.backends.objects.translate.emitter import NONE, grouped
from sim.backends.objects.translate.lifetimes import gives_iterator
from sim.backends.objects.translate.values import Consumer, Items, Lazy, Static, Thunk, Value
from sim.backends.objects.words import ABSENT, MISSING
from sim.contract.counts import Counted
from sim.contract.decks import Deck
from sim.contract.errors import unknown
from sim.contract.play import Rng
from sim.contract.rules import RuleGroup

Cases = list[tuple[list[Shape], Thunk]]

MOST_FROM_END = 1 << 20
METHOD_TYPES = (types.FunctionType, CACHED, classmethod, staticmethod)


def is_namespace(value: Value) -> bool:
    return isinstance(value, Static) and isinstance(value.value, type | types.ModuleType)


def _holds(shape: Shape, name: str) -> bool:
    return shape.form == "instance" and name in shape.fields


def _offers(shape: Shape, name: str) -> bool:
    thing = shape.source
    if shape.form != "thing" or name == "__name__":
        return shape.form == "thing" and hasattr(thing, name)
    if isinstance(thing, types.FunctionType):
        return name in vars(thing)
    if not isinstance(thing, type):
        return isinstance(thing, types.ModuleType | Counted | Deck) and hasattr(thing, name)
    found = inspect.getattr_static(thing, name, ABSENT)
    for_instances = hasattr(found, "__get__") and not isinstance(found, classmethod | staticmethod)
    return not (is_foreign(thing) or found is ABSENT or for_instances)


_cached = lru_cache(maxsize=1024)(cache)
"""The same wrapper each time."""


def _refuse_own_descriptor(found: Any) -> None:
    if is_written(getattr(type(found), "__get__", None)):
        raise Unsupported(f"@{type(found).__name__} cannot be compiled; use @property, @classmethod or @staticmethod")


def _descendants(cls: type) -> list[type]:
    children: list[type] = type.__subclasses__(cls)
    return [each for child in children for each in (child, *_descendants(child))]


def _is_function(hint: Any) -> bool:
    if (origin := get_origin(hint) or hint) in (Union, types.UnionType):
        return any(map(_is_function, get_args(hint)))
    return origin in (Callable, type, types.FunctionType)


def _lacks(name: str) -> str:
    return f"AttributeError: this value has no '{name}'"


class Attributes(Calls):
    def index(self, x: Value, key: Value) -> Value:
        if isinstance(x, Static) and isinstance(x.value, EnumType):
            x = Static(dict(x.value.__members__))
        keyed = any(isinstance(side, Static) and isinstance(side.value, kind) for side, kind in ((x, dict), (key, str)))
        word = self.word(key)

        def usual(x: str) -> str:
            if keyed:
                return self.runtime(operators.entry, x, word)
            from_end = isinstance(key, Static) and type(key.value) is int and -MOST_FROM_END < key.value < 0
            return self.runtime(operators.item, x, word, self.as_place(key, word), int(from_end))

        return self.overloaded("__getitem__", x, [word], usual)

    def sliced(self, x: str, *ends: str) -> Value:
        def own(shape: Shape) -> Value:
            return self.run_ahead(self.call_defined(x, shape, "__getitem__", [self.construct(Slice, ends, {})], {}))

        cases: Cases = [(shapes, partial(own, shapes[0])) for shapes in self.definers("__getitem__")]
        return self.by_class(x, cases, partial(self.runtime, lists.slice_of, x, *ends))

    def index_or_slice(self, x: Value, key: str) -> Value:
        """Inside a `__getitem__`, which may have been given a slice."""

        def by_slice() -> Value:
            return self.sliced(self.word(x), *(self.runtime(objects.field_at, key, at) for at in range(3)))

        slices = self.program.instances(Slice)
        return self.by_class(key, [(slices, by_slice)] * bool(slices), partial(self.index, x, key))

    def as_place(self, key: Value, word: str) -> str:
        """In a program that has an IntEnum, any index may well be a member of it."""
        if isinstance(key, Static) or not self.program.instances(IntEnum):
            return self.as_number(key, word)
        return self.runtime(tags.unwrapped, word)

    def holders(self, name: str) -> list[list[Shape]]:
        """The classes that have this field, by where they keep it."""
        having = self.program.those(_holds, name)
        return grouped(
            ((shape.fields.index(name), shape.is_tuple, is_kept_once_read(shape.source, name) and shape), shape)
            for shape in having
        )

    def definers(self, name: str) -> list[list[Shape]]:
        return grouped(
            (shape if isinstance(shape.own(name), classmethod) else id(shape.own(name)), shape)
            for shape in self.program.having(name)
        )

    def namespaces(self, name: str) -> list[Shape]:
        """The classes and modules that are used as values, and have this name in them."""
        return self.program.those(_offers, name)

    def field_names(self) -> list[str]:
        return list(dict.fromkeys(name for shape in self.program.instances() for name in shape.fields))

    def meet_classes_with(self, name: str) -> None:
        """A class that no game builds may still be allowed for. Once it is met, this function is translated again."""
        known = [shape.source for shape in self.program.instances()]
        named = (
            [each for each in self.frame.function.__globals__.values() if isinstance(each, type)] if self.frame else []
        )
        for cls in (*named, *(each for base in known if is_authors(base) for each in _descendants(base))):
            with contextlib.suppress(Unsupported):
                shape = self.program.registry.of("instance", cls) if is_authors(cls) else None
                if shape and (name in shape.fields or shape.own(name) is not ABSENT):
                    self.program.shape("instance", cls)

    def refuse_name(self, name: str, what: str) -> str:
        self.meet_classes_with(name)
        levels = [level for shape in self.program.instances() for level in shape.source.__mro__]
        known = [*self.field_names(), *(each for level in levels for each in vars(level) if self.program.having(each))]
        known += METHODS if what == "method" else ()
        problem = unknown(what, name, [each for each in known if not each.startswith("_")])
        advice = "declare it in its class" if what == "field" else "docs/game-reference.md lists those that compile"
        return self.refuse(problem if "did you mean" in problem else f"no class here has the {what} '{name}'; {advice}")

    def attribute(self, owner: Value, name: str, default: Value | None = None) -> Value:
        if isinstance(owner, Static) and (
            is_namespace(owner) or (isinstance(owner.value, Enum) and name in ("name", "value"))
        ):
            value = self.program.bindings.of_attribute(owner.value, name)
            if value is bindings.MISSING and default is None:
                raise Unsupported(f"{getattr(owner.value, '__name__', owner.value)} has no '{name}'")
            return default if value is bindings.MISSING and default else Static(value)
        x = self.word(owner)
        cases = self.readings(x, name, default)
        if name in METHODS and default is None:
            return self.by_class(x, cases, lambda: self.method_value(x, name))
        if not cases and default is None:
            return self.refuse_name(name, "field")
        found = self.by_class(x, cases, _lacks(name) if default is None else lambda: default)
        for shapes in self.holders(name):
            if isinstance(hint := field_hints(shapes[0].source).get(name), EnumType):
                self.members[found] = hint
        return found

    def readings(self, x: str, name: str, default: Value | None) -> Cases:
        cases: Cases = [(shapes, partial(self.field, x, shapes[0], name, default)) for shapes in self.holders(name)]
        cases += [(shapes, partial(self.defined, x, shapes[0].own(name), name)) for shapes in self.definers(name)]
        return cases + [([shape], partial(Static, getattr(shape.source, name))) for shape in self.namespaces(name)]

    def field(self, x: str, shape: Shape, name: str, default: Value | None = None) -> str:
        word = self.runtime(objects.item_at if shape.is_tuple else objects.field_at, x, shape.fields.index(name))
        if is_kept_once_read(shape.source, name):

            def first_reading() -> str:
                found = self.word(self.call(Static(shape.own(name).func), [x]))
                return self.runtime(objects.keep_in_field, x, shape.fields.index(name), found)

            return self.either(self.compare("eq", word, MISSING), first_reading, partial(str, word))
        if name == "name" and self.definers("_of"):
            with self.body.when(self.holds(tags.is_unnamed, x)):
                self.fail("NotImplementedError: the name of a combination of flags cannot be compiled; loop over it")
        alike = next(shapes for shapes in self.holders(name) if shape in shapes)
        if all(name in always_set(each.source) for each in alike):
            return word
        if default is None:
            return self.runtime(objects.assigned, word)
        return self.either(self.compare("eq", word, MISSING), lambda: default, partial(str, word))

    def defined(self, x: str, found: Any, name: str) -> Value:
        _refuse_own_descriptor(found)
        if isinstance(found, property | types.DynamicClassAttribute):
            return self.call(Static(found.fget), [x])
        if isinstance(found, cached_property):  # of a frozen class, so it is the same for equal instances
            return self.call(Static(_cached(found.func)), [x])
        return self.method_value(x, name) if isinstance(found, METHOD_TYPES) else Static(found)

    def method_value(self, x: str, name: str) -> str:
        return self.new_record(self.program.shape("method", name), [x])

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        if isinstance(owner, Static):
            raise Unsupported("a constant cannot be changed during a game; keep what changes in the state")
        x, word = self.word(owner), self.word(value)
        cases, holders = self.writings(x, name, word), [shape for group in self.holders(name) for shape in group]
        shared = f"'{name}' belongs to a class, and cannot be assigned; to make it a field, write `{name}: TYPE = ...`"
        if not cases and self.definers(name):
            self.refuse(shared)
        elif not cases:
            self.refuse_name(name, "field")
        elif len(cases) == len(self.holders(name)) and all(issubclass(each.source, RuleGroup) for each in holders):
            self.refuse("rules cannot be changed during a game; keep what changes in the state")
        others = [shapes for shapes in self.definers(name) if not isinstance(shapes[0].own(name), property)]
        cases += [(shapes, partial(self.fail, f"NotImplementedError: {shared}")) for shapes in others]
        self.by_class(x, cases, _lacks(name))

    def writings(self, x: str, name: str, word: str) -> Cases:
        cases: Cases = [
            (shapes, partial(self.runtime, objects.set_field, x, shapes[0].fields.index(name), word))
            for shapes in self.holders(name)
        ]
        for shapes in self.definers(name):
            if setter := getattr(shapes[0].own(name), "fset", None):
                cases.append((shapes, partial(self.call, Static(setter), [x, word])))
        return cases

    def call_method(self, owner: Value, name: str, args: Sequence[Value], named: Named) -> Value:
        if is_namespace(owner):
            return self.call(self.attribute(owner, name), args, named)
        x = self.word(owner)
        self.program.draws |= name in vars(Rng)
        cases: Cases = [
            (shapes, partial(self.call_defined, x, shapes[0], name, args, named)) for shapes in self.definers(name)
        ]
        generators = [gives_iterator(shapes[0].own(name)) for shapes, _ in cases]
        for shapes in self.holders(name):
            hints = [field_hints(shape.source).get(name, Any) for shape in shapes] if name in METHODS else [Callable]
            if any(map(_is_function, hints)) or (Any in hints and not gives_iterator(METHODS[name])):
                cases.append((shapes, lambda shape=shapes[0]: self.call(self.field(x, shape, name), args, named)))  # type: ignore[misc]
            elif Any in hints:  # it is most likely a list, and a call of it would slow every loop over a dict
                problem = f"NotImplementedError: to call the field '{name}', annotate it as Callable, or rename it"
                self.by_class(x, [(shapes, partial(self.fail, problem))], partial(str, NONE))
        cases += [
            ([each], partial(self.call_method, Static(each.source), name, args, named))
            for each in self.namespaces(name)
        ]
        if not cases and name not in METHODS:
            return self.refuse_name(name, "method")
        usual: Thunk | str = (
            partial(self.call, Static(METHODS[name]), [x, *args], named) if name in METHODS else _lacks(name)
        )
        if not cases or not any([*generators, gives_iterator(METHODS.get(name))]):
            return self.by_class(x, cases, usual)
        if len(cases) == 1 and isinstance(usual, str):
            self.by_class(x, [(cases[0][0], partial(str, NONE))], usual)
            return cases[0][1]()

        def run(consumer: Consumer) -> None:
            def looped(thunk: Thunk) -> Thunk:
                return lambda: self.each(thunk(), consumer) or NONE  # type: ignore[func-returns-value]

            otherwise = usual if isinstance(usual, str) else looped(usual)
            self.by_class(x, [(shapes, looped(thunk)) for shapes, thunk in cases], otherwise)

        if all(generators):
            return Lazy(run, place=self.place or ("", 0), resumable=lambda: self.word(self.by_class(x, cases, usual)))
        if any(generators):
            return self.by_class(x, cases, usual)
        return self.by_class(x, cases, lambda: self.forced(usual()))  # type: ignore[operator]

    def call_defined(self, x: str, shape: Shape, name: str, args: Sequence[Value], named: Named) -> Value:
        return self.call_found(shape.own(name), x, shape.source, args, named)

    def call_found(self, found: Any, x: Value, cls: type, args: Sequence[Value], named: Named) -> Value:
        """Call what was found in the class of x."""
        _refuse_own_descriptor(found)
        if isinstance(found, staticmethod | classmethod):
            return self.call(Static(found.__func__), [*[Static(cls)] * isinstance(found, classmethod), *args], named)
        if isinstance(found, property | cached_property):
            return self.call(self.defined(self.word(x), found, ""), args, named)
        binds = isinstance(found, types.FunctionType | CACHED)
        return self.call(Static(found), [*[x] * binds, *args], named)

    def overloaded(self, name: str, x: Value, args: Sequence[Value], usual: Callable[[str], Value]) -> Value:
        """An operator, for which some class may have a method."""
        word = self.word(x)

        def own(shape: Shape) -> Value:
            return self.run_ahead(self.call_defined(word, shape, name, args, {}))

        return self.by_class(
            word, [(shapes, partial(own, shapes[0])) for shapes in self.definers(name)], lambda: usual(word)
        )

    def call_inherited(self, given: Sequence[Value], name: str, args: Sequence[Value], named: Named) -> Value:
        """`super(*given).name(...)`."""
        params = self.frame.tree.args.args
        cls, *owner = given or [self.load("__class__"), *(self.load(each.arg) for each in params[:1])]
        if not isinstance(cls, Static) or len(owner) != 1:
            raise Unsupported("super() can only be compiled directly inside a method")
        x = self.word(owner[0])
        cases: Cases = []
        for shape in self.program.shapes:
            if isinstance(shape.source, type) and issubclass(shape.source, cls.value):
                later = shape.source.__mro__[shape.source.__mro__.index(cls.value) + 1 :]
                found = next((vars(level)[name] for level in later if name in vars(level)), ABSENT)
                if found is not ABSENT and (shape.form == "instance" or isinstance(found, classmethod)):
                    nothing = found is object.__init__ or getattr(found, "__qualname__", "") == "Record.__init__"
                    call: Thunk = partial(self.call_found, found, x, shape.source, args, named)
                    if name == "__init__" and issubclass(shape.source, BaseException) and not is_written(found):
                        call = partial(self.runtime, objects.set_field, x, 0, self.word(Items(list(args))))
                    cases.append(([shape], partial(str, NONE) if nothing and not (args or named) else call))
        return self.by_class(x, cases, _lacks(name))
