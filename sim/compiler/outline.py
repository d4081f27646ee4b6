"""A digest of all that flattening would read, taken from bytecode which is far quicker.

It lets a warm run find our own compiled code without reading its source. It errs only by taking in too much: every name
in a function is looked up in its scope, among the methods, and as an attribute of all that is found.
"""

import contextlib
import hashlib
import operator
import types
from collections.abc import Iterable, Iterator
from enum import EnumType
from inspect import ismodule
from typing import Any, cast

from sim.compiler.bindings import MISSING, Bindings
from sim.compiler.flatten import METHODS, is_ours
from sim.compiler.low_level import BUILT_IN


class _NotOurs(Exception):
    """An author's file may have been edited since it was loaded, so its source is always read."""


def outline(functions: Iterable[Any]) -> bytes | None:
    """None, unless all the code that they reach is ours."""
    tracer = _Tracer()
    try:
        for function in functions:
            tracer.add(function, ())
    except _NotOurs:
        return None
    return hashlib.sha256(repr(tracer.parts).encode()).digest()


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


def _as_constant(value: Any) -> Any:
    """What flattening makes of a value; or, if it is no constant, its name."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, tuple | list | range | EnumType):
        return [_as_constant(each) for each in value]
    if value is None or isinstance(value, bool | float | str):
        return value
    with contextlib.suppress(TypeError, ValueError):
        return int(operator.index(value))
    return getattr(value, "__name__", type(value).__name__)


class _Tracer:
    def __init__(self) -> None:
        self.parts: list[Any] = []
        self._bindings = Bindings()
        self._met: dict[tuple[int, tuple[str, ...]], tuple[int, Any]] = {}

    def add(self, value: Any, names: tuple[str, ...]) -> None:
        """`names` are those that may be asked of it as attributes."""
        if isinstance(value, types.FunctionType):
            self._add_function(value)
            return
        self.parts.append(_as_constant(value))
        if (value if isinstance(value, type) else type(value)).__module__ == "builtins" and not ismodule(value):
            return
        for name in names if self._is_new(value, names) else ():
            if (member := getattr(value, name, MISSING)) is not MISSING:
                self.parts.append(name)
                self.add(member, names)

    def _is_new(self, value: Any, names: tuple[str, ...]) -> bool:
        """If not, its number stands for it."""
        count = len(self._met)
        self.parts.append(self._met.setdefault((id(value), names), (count, value))[0])
        return len(self._met) > count

    def _add_function(self, function: types.FunctionType) -> None:
        self.parts.append(function.__qualname__)
        if not self._is_new(function, ()) or function in BUILT_IN or function is cast:
            return
        if not is_ours(function):
            raise _NotOurs
        codes = list(_codes(function.__code__))
        for code in codes:
            constants = [each for each in code.co_consts if not isinstance(each, types.CodeType)]
            self.parts.append((code.co_code, code.co_linetable, constants, code.co_names, code.co_varnames))
        keywords = function.__kwdefaults__ or {}
        self.parts.append((function.__module__, _as_constant([*(function.__defaults__ or ()), *keywords.values()])))
        names = tuple(dict.fromkeys(name for code in codes for name in code.co_names))
        for name in (*function.__code__.co_freevars, *names):
            for value in (self._bindings.of_name(function, name), METHODS.get(name, MISSING)):
                if value is not MISSING:
                    self.parts.append(name)
                    self.add(value, names)
