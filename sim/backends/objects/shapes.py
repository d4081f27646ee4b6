"""An author's classes and functions as records: which fields each has, and the number that it is known by."""

import ast
import dataclasses
import functools
import inspect
import sys
import types
import typing
import zlib
from enum import Enum, Flag
from typing import Any, Final, Literal

from sim.backends.objects import words
from sim.backends.objects.generators.iterators import Resumable
from sim.backends.objects.library.flags import operators_of
from sim.backends.objects.library.protocols import derived
from sim.backends.objects.sources import definition
from sim.contract.counts import Counted
from sim.contract.records import BaseState, Record, blank_fields, hints_of
from sim.contract.rules import RuleGroup
from sim.contract.sheets import Row

Form = Literal["instance", "thing", "closure", "method", "partial"]
"""A `thing` is a function, a class or a module, used as a value. A `closure` is a function made during a game."""

_FOREIGN: Final = {*sys.stdlib_module_names, "numpy", "scipy", "pandas", "polars"} - {"__main__"}
OWN_FACTORY: Final = "the function of a defaultdict cannot use the variables around it; use get or setdefault"
COMPARISONS: Final = "__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"
_UNSUPPORTED: Final = {
    **dict.fromkeys(("__getattr__", "__getattribute__", "__setattr__", "__del__"), "use a property"),
    **dict.fromkeys(("__copy__", "__deepcopy__"), "give it a plain name, and call it"),
    **dict.fromkeys(("__get__", "__set__"), "use @property, @classmethod or @staticmethod"),
    "__new__": "use __init__, or a function that makes one",
}


class Unsupported(Exception):
    """Says what cannot be compiled, and what to write instead."""


@dataclasses.dataclass(frozen=True, eq=False)
class Shape:
    form: Form
    source: Any
    """The class of an instance; the thing itself; a closure's code and the function around it; a method's name; or
    how many arguments a partial holds by place, and the names of the rest."""
    number: int
    fields: tuple[str, ...]
    flags: int
    compared: int
    registry: "Shapes"

    @property
    def name(self) -> str:
        return str(getattr(self.source, "__name__", ""))

    @property
    def is_tuple(self) -> bool:
        return self.form == "instance" and issubclass(self.source, tuple)

    @property
    def header(self) -> int:
        sizes = len(self.fields) << words.SIZE_SHIFT | self.compared << words.COMPARED_SHIFT
        return self.number << words.CLASS_SHIFT | self.flags | (words.TUPLE if self.is_tuple else words.RECORD | sizes)

    def own(self, name: str) -> Any:
        """What an instance's class has by this name, unless that is Python's or pydantic's; else ABSENT."""
        if self.form == "instance":
            for level in self.source.__mro__:
                if name in vars(level) and not is_foreign(level) and level not in (RuleGroup, Record):
                    found = vars(level)[name]
                    if name in COMPARISONS and getattr(found, "__module__", "") == "functools":
                        return derived(found.__code__.co_name)
                    if not (name.startswith("__") and not is_written(found)):
                        return found
            if issubclass(self.source, Flag):
                return operators_of(self.source).get(name, words.ABSENT)
        return words.ABSENT


class Shapes:
    """Those of one game and of its bots."""

    def __init__(self, has_story: bool = False) -> None:
        self._has_story = has_story
        self._known: dict[tuple[Form, Any], Shape] = {}
        self.by_number: dict[int, Shape] = {}
        self.factories: dict[int, Shape] = {}
        """Those of defaultdicts, by the number that a header has room for."""

    def header_for(self, factory: Shape) -> int:
        """Of a defaultdict."""
        if factory.form not in ("thing", "closure") or len(factory.fields) > 1:
            raise Unsupported(OWN_FACTORY)
        number = factory.number & 0xFFFF
        while self.factories.setdefault(number, factory) is not factory:
            number = number + 1 & 0xFFFF
        return words.DICT | words.OF_OWN | number << words.SIZE_SHIFT

    def of(self, form: Form, source: Any) -> Shape:
        key = form, id(source) if form == "thing" else source[0] if form == "closure" else source
        if key not in self._known:
            if form == "instance":
                self.refuse_twin(source)
            fields, flags, compared = _described(form, source)
            if self._has_story and form == "instance" and issubclass(source, BaseState):
                fields = (*fields, "__story__")
            if len(fields) > words.MOST_FIELDS:
                raise Unsupported(f"a class can have {words.MOST_FIELDS} fields; group some in a class of their own")
            named = source[0].co_name if form == "closure" else getattr(source, "__qualname__", source)
            named = source.name if isinstance(source, Counted) else named
            number = zlib.crc32(f"{form} {getattr(source, '__name__', named)}".encode()) >> 2 | 1
            number = words.RESUMABLE if source is Resumable and form == "instance" else number
            while number in self.by_number:
                number += 1
            self._known[key] = self.by_number[number] = Shape(form, source, number, fields, flags, compared, self)
        return self._known[key]

    def closures(self) -> dict[types.CodeType, Shape]:
        return {shape.source[0]: shape for shape in self.by_number.values() if shape.form == "closure"}

    def refuse_twin(self, cls: type) -> None:
        """A class of another game's file, or of a second run of this one's, would never match the game's own."""
        file = sys.modules.get(cls.__module__)
        if ("instance", cls) in self._known or not hasattr(file, "GAME") or issubclass(cls, int | str | tuple):
            return
        for form, known in self._known:
            twins = form == "instance" and known.__qualname__ == cls.__qualname__ and known.__module__ != cls.__module__
            if twins and not (issubclass(known, cls) or issubclass(cls, known)):
                raise Unsupported(
                    f"this {cls.__name__} is not the game's own, but that of {getattr(file, '__file__', 'another')};"
                    " import it from the game that is being played, and give a study both as files or both as objects"
                )


@functools.lru_cache(maxsize=1024)
def always_set(cls: Any) -> frozenset[str]:
    """The fields that no instance can be without."""
    if issubclass(cls, Flag):
        return frozenset({"value"})
    if issubclass(cls, Enum | tuple | RuleGroup):
        return frozenset(_described("instance", cls)[0])
    if issubclass(cls, Record):
        return frozenset(blank_fields(cls))
    generated = dataclasses.is_dataclass(cls) and not is_written(_static(cls, "__init__"))
    return frozenset(each.name for each in dataclasses.fields(cls) if each.init) if generated else frozenset()


def is_foreign(thing: Any) -> bool:
    module = str(getattr(thing, "__module__", "builtins")).partition(".")[0]
    if module == "pydantic":
        return True
    # An author's own file may have the name of a standard module.
    file = getattr(sys.modules.get(module), "__file__", None)
    return module in _FOREIGN and (
        not file or file.startswith((sys.base_prefix, sys.prefix)) or "site-packages" in file
    )


def is_authors(cls: type) -> bool:
    return not (is_foreign(cls) or cls.__module__.startswith("sim.contract."))


def is_written(function: Any) -> bool:
    """A function that somebody wrote, and that no decorator generated."""
    return (
        isinstance(function, types.FunctionType)
        and not is_foreign(function)
        and function.__code__.co_filename != "<string>"
        and not function.__code__.co_filename.endswith(("dataclasses.py", "enum.py", "reprlib.py"))
    )


def _described(form: Form, source: Any) -> tuple[tuple[str, ...], int, int]:
    if form == "thing":
        return (), words.FROZEN | words.MEMBER, 0
    if form == "method":
        return ("__self__",), words.FROZEN | words.BOUND, 0
    if form == "partial":
        return ("func", *map(str, range(source[0])), *source[1]), words.FROZEN, 0
    if form == "closure":
        return (*source[0].co_freevars, "<defaults>"), words.FROZEN | words.CLOSURE, 0
    if source is types.CellType:
        return ("cell_contents",), 0, 0
    _refuse_if_unsupported(source)
    if issubclass(source, Enum):
        more = dict.fromkeys(name for member in source for name in vars(member) if not name.startswith("_"))
        stands_in = words.STANDS_IN * issubclass(source, int | str)
        return ("value", "name", *more), words.FROZEN | words.MEMBER | stands_in, 0
    if issubclass(source, tuple):
        return source._fields, words.FROZEN, 0
    if issubclass(source, RuleGroup):
        source.model_rebuild()
        cached = [name for name in dir(source) if isinstance(_static(source, name), functools.cached_property)]
        key = source.key_columns if issubclass(source, Row) and len(source.key_columns) == 1 else ()
        columns = sorted(source.model_fields, key=lambda name: name not in key)
        named = words.NAMED * any(name in key for name in columns)
        return (*columns, *cached), words.FROZEN | words.BY_VALUE | named, len(columns)
    header = [*hints_of(BaseState)] if issubclass(source, BaseState) else []
    header += ["args", *["value"] * issubclass(source, StopIteration)] if issubclass(source, BaseException) else []
    declared = *hints_of(source), *_assigned_to_self(source)
    names = [name for name in declared if not isinstance(_static(source, name), property)]
    names += [name for name in dir(source) if is_kept_once_read(source, name)]
    own = words.OWN_EQUALITY * is_written(_static(source, "__eq__"))
    if not dataclasses.is_dataclass(source) or header:
        return tuple(dict.fromkeys(header + names)), own, 0
    fields, flags, compared = _described_dataclass(source, names)
    is_hashed = isinstance(source.__hash__, types.FunctionType) and not flags & words.FROZEN
    return fields, flags | (own or words.OWN_HASH * is_hashed), compared


def is_kept_once_read(cls: type, name: str) -> bool:
    """A `cached_property` of a class whose instances can change is a field."""
    is_fixed = _is_frozen(cls) or issubclass(cls, RuleGroup)
    return isinstance(_static(cls, name), functools.cached_property) and not is_fixed


def _described_dataclass(source: Any, names: list[str]) -> tuple[tuple[str, ...], int, int]:
    for each in dataclasses.fields(source):
        if isinstance(_static(source, each.name), property):
            raise Unsupported(f"{source.__name__}.{each.name} is both a field and a property; rename one of them")
    equal, ordered = (_compared_by(source, method) for method in ("__eq__", "__lt__"))
    if equal is not None and source.__hash__ is object.__hash__:
        raise Unsupported(f"{source.__name__} is compared by value but hashed by identity; give it eq=False")
    compared = [each.name for each in dataclasses.fields(source) if each.compare] if equal is None else equal
    flags = words.BY_VALUE * (equal is not None) | words.ORDERED * (ordered == compared)
    return tuple(dict.fromkeys(compared + names)), flags | words.FROZEN * _is_frozen(source), len(compared)


def _compared_by(cls: type, method: str) -> list[str] | None:
    """The fields that a dataclass's method compares, which may be only those of a base; or None if it has none."""
    level = next(level for level in cls.__mro__ if method in vars(level))
    found = vars(level)[method]
    if not isinstance(found, types.FunctionType) or is_written(found) or not dataclasses.is_dataclass(level):
        return None
    if found.__module__ == "functools":  # by total_ordering
        return None
    return [each.name for each in dataclasses.fields(level) if each.compare]


def _is_frozen(cls: Any) -> bool:
    return issubclass(cls, Enum) or (dataclasses.is_dataclass(cls) and _static(cls, "__dataclass_params__").frozen)


def _static(cls: Any, name: str) -> Any:
    return inspect.getattr_static(cls, name, None)


def _refuse_if_unsupported(cls: type) -> None:
    name = cls.__name__
    if is_foreign(cls) and not issubclass(cls, BaseException):
        advice = {"ndarray": "turn it into a list with .tolist()", "Random": "use the `rng` that the function is given"}
        usable = "use numbers, text, lists, tuples, dicts, sets and classes of your own"
        raise Unsupported(f"a value of the type {name} cannot be compiled; {advice.get(name, usable)}")
    if issubclass(cls, Enum) and is_foreign(mixed := _static(cls, "_member_type_")) and mixed not in (object, int, str):
        raise Unsupported(f"{name} extends {mixed.__name__}, which cannot be compiled; make it a plain Enum")
    for hook in filter(lambda hook: is_written(getattr(type(cls), hook, None)), ("__call__", "__instancecheck__")):
        raise Unsupported(f"{type(cls).__name__}.{hook} cannot be compiled; use a function in place of the metaclass")
    named_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
    if not (named_tuple or issubclass(cls, Enum | RuleGroup | BaseException)):
        for base in cls.__mro__[1:-1]:
            if is_foreign(base) and base.__module__ not in ("abc", "typing"):
                raise Unsupported(f"{name} extends {base.__name__}, which cannot be compiled; keep one in a field")
    if _hashes_what_is_not_compared(cls):
        problem = f"two equal {name} objects can differ in their __hash__, which cannot be compiled"
        raise Unsupported(f"{problem}; for equality by identity, give it eq=False and no __hash__")
    for level in [] if issubclass(cls, RuleGroup) else cls.__mro__:
        for method, found in vars(level).items():
            if method in _UNSUPPORTED and is_written(getattr(found, "__func__", found)):
                raise Unsupported(f"{name}.{method} cannot be compiled; {_UNSUPPORTED[method]}")
            is_built_in = issubclass(cls, tuple | int | str) or (issubclass(cls, Enum) and method in COMPARISONS[:2])
            if method in COMPARISONS and is_written(found) and is_built_in:
                raise Unsupported(
                    f"{name}.{method} cannot be compiled in such a class; use a dataclass, or give a key="
                )


def _hashes_what_is_not_compared(cls: Any) -> bool:
    """Keys are told apart by equality alone. Only of a dataclass's `__eq__` is it known which fields it reads."""
    tree, compared = definition(cls.__hash__) if is_written(cls.__hash__) else None, _compared_by(cls, "__eq__")
    if tree is None or compared is None:
        return False
    read = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    called = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return "id" in called or bool(read & {each.name for each in dataclasses.fields(cls)} - {*compared})


def _assigned_to_self(cls: type) -> list[str]:
    names = []
    for level in reversed(cls.__mro__):
        for method in vars(level).values():
            method = method.fset if isinstance(method, property) else method
            method = inspect.unwrap(method) if isinstance(method, types.FunctionType) else method
            tree = definition(method) if is_written(method) and level is not Record else None
            for node in ast.walk(tree) if tree and tree.args.args else ():
                match node:
                    case ast.Attribute(ast.Name(owner), name, ast.Store()) if owner == tree.args.args[0].arg:  # type: ignore[union-attr]
                        names.append(name)
    return names


def classes_in(hint: Any) -> list[type]:
    """The author's classes that an annotation names."""
    if typing.get_origin(hint) is typing.Annotated:
        return classes_in(typing.get_args(hint)[0])
    if isinstance(hint, type) and not typing.get_origin(hint):
        return [] if is_foreign(hint) or getattr(hint, "_is_protocol", False) or typing.is_typeddict(hint) else [hint]
    return [cls for arg in typing.get_args(hint) for cls in classes_in(arg)]


def field_hints(cls: type) -> dict[str, Any]:
    if issubclass(cls, RuleGroup):
        return {name: field.annotation for name, field in cls.model_fields.items()}
    return hints_of(cls)
