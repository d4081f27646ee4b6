"""The globals that a program was flattened with, so that it can tell when one of them has changed since."""

import builtins
import types
from collections.abc import Callable
from typing import Any, Final

MISSING: Final = object()


class Bindings:
    def __init__(self) -> None:
        self._seen: dict[tuple[int, str], tuple[Callable[[], Any], Any, Any]] = {}

    def of_name(self, function: types.FunctionType, name: str) -> Any:
        """What a name that is not local means in a function, or MISSING."""
        cell = dict(zip(function.__code__.co_freevars, function.__closure__ or ())).get(name)
        if cell:
            return self._noted(cell, name, lambda: cell.cell_contents)
        scope = function.__globals__
        return self._noted(scope, name, lambda: scope.get(name, vars(builtins).get(name, MISSING)))

    def of_attribute(self, owner: Any, name: str) -> Any:
        return self._noted(owner, name, lambda: getattr(owner, name, MISSING))

    def of_function(self, function: types.FunctionType) -> None:
        """A notebook's autoreload replaces a function's code in place."""
        self._noted(function, function.__name__, lambda: function)

    def _noted(self, owner: Any, name: str, read: Callable[[], Any]) -> Any:
        value = read()
        if (id(owner), name) not in self._seen:
            self._seen[id(owner), name] = read, value, _contents(value)
        return value

    def changed(self) -> list[str]:
        """The names whose values are no longer what they were."""
        return [name for (_, name), (read, was, then) in self._seen.items() if _differs(read(), was, then)]


def _differs(value: Any, was: Any, then: Any) -> bool:
    """This is asked of every name for each arm of a study, so the usual cases come first."""
    if value is was and (then == id(value) or isinstance(value, int)):
        return False
    return bool(_contents(value) != then)


def _contents(value: Any) -> Any:
    """What compiled code takes from a value. Anything else, such as a module, counts by its identity."""
    if isinstance(value, types.FunctionType):
        defaults = value.__defaults__, value.__kwdefaults__
        return id(value), value.__code__, any(defaults) and repr(defaults)
    if isinstance(value, types.MappingProxyType):  # an enum makes a new one of its `__members__` each time
        value = dict(value)
    elif hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    by_value = (int, float, str, tuple, list, dict, set, frozenset, range, types.MethodType, types.BuiltinFunctionType)
    return repr(value) if isinstance(value, by_value) else id(value)
