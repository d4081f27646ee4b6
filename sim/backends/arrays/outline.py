"""A digest of all that flattening would read, taken from bytecode which is far quicker.

It lets a warm run find our own compiled code without reading its source. It errs only by taking in too much: every name
in a function is looked up in its scope, among the methods, and as an attribute of all that is found.
"""

import contextlib
import linecache
import operator
import types
from collections.abc import Callable, Iterable
from enum import EnumType
from inspect import ismodule
from typing import Any, cast

from sim.backends.arrays.flatten import METHODS, is_ours
from sim.backends.arrays.low_level import BUILT_IN
from sim.backends.bindings import MISSING, Bindings, inner_code
from sim.backends.llvm import cache


class _NotOurs(Exception):
    """An author's file may have been edited since it was loaded, so its source is always read."""


def flattened_names(functions: Iterable[Any], wide: bool, flatten: Callable[[], list[str]]) -> list[str]:
    """What `flatten` returns. It is kept in the cache if all the code that these functions reach is ours."""
    tracer = _Tracer()
    try:
        for function in functions:
            tracer.add(function, ())
    except _NotOurs:
        return flatten()
    path = cache.folder() / "names" / cache.key_of(repr((tracer.parts, wide)).encode())
    if stored := cache.read(path):
        return stored.decode().split()
    names = flatten()
    if _match_their_source(tracer.functions):
        cache.write(path, " ".join(names).encode())
    return names


def _match_their_source(functions: list[types.FunctionType]) -> bool:
    """They do not if balance-sim was edited or upgraded after they were loaded."""
    files = {function.__code__.co_filename: function.__globals__ for function in functions}
    texts = {file: "".join(linecache.getlines(file, scope)) for file, scope in files.items()}
    modules = [compile(text, file, "exec", dont_inherit=True) for file, text in texts.items()]
    written = {code for module in modules for code in inner_code(module)}
    return all(function.__code__ in written for function in functions)


def _as_constant(value: Any) -> Any:
    """What flattening makes of a value; or, if it is no constant, its name."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, tuple | list | range | EnumType):
        return getattr(value, "_fields", ()), [_as_constant(each) for each in value]
    if value is None or isinstance(value, bool | float | str):
        return value
    with contextlib.suppress(TypeError, ValueError):
        return int(operator.index(value))
    return getattr(value, "__name__", type(value).__name__)


class _Tracer:
    def __init__(self) -> None:
        self.parts: list[Any] = []
        self.functions: list[types.FunctionType] = []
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
        self.functions.append(function)
        codes = [function.__code__, *inner_code(function.__code__)]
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
