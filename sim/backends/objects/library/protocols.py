"""Where the runtime must ask an author's code: a class's own comparisons, and a defaultdict's own factory."""

from typing import Any

from sim.backends.objects.words import EQUALITY, ORDER


def own_method(x: Any, name: str, other: Any) -> Any:
    """What its class's method gives; or NotImplemented. The compiler writes this one itself."""


def made_by(factory: Any) -> Any:
    """Likewise, what the factory of this number gives."""


def answer(question: Any, a: Any, b: Any) -> Any:
    if question == EQUALITY:
        found = own_method(a, "__eq__", b)
        found = own_method(b, "__eq__", a) if found is NotImplemented else found
        return a is b if found is NotImplemented else bool(found)
    if question == ORDER:
        return -1 if less(a, b) else 1 if less(b, a) else 0
    return made_by(a)


def _either(a: Any, b: Any, is_strict: bool) -> Any:
    found = own_method(a, "__lt__", b) if is_strict else own_method(a, "__le__", b)
    if found is NotImplemented:
        return own_method(b, "__gt__", a) if is_strict else own_method(b, "__ge__", a)
    return found


def less(a: Any, b: Any) -> Any:
    """What is not written follows from what is, as with `total_ordering`."""
    if (found := _either(a, b, True)) is not NotImplemented:
        return bool(found)
    if (found := _either(b, a, False)) is not NotImplemented:
        return not found
    if (found := _either(b, a, True)) is not NotImplemented:
        return not found and a != b
    if (found := _either(a, b, False)) is not NotImplemented:
        return bool(found) and a != b
    raise TypeError("these two values have no order")


def at_most(a: Any, b: Any) -> Any:
    found = _either(a, b, False)
    return (a < b or a == b) if found is NotImplemented else bool(found)
