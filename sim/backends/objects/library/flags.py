"""The operators of a `Flag` or an `IntFlag`."""

from enum import KEEP
from functools import lru_cache
from typing import Any

from sim.backends.objects.library import HEAP
from sim.backends.objects.runtime import methods


@lru_cache(maxsize=256)
def operators_of(cls: Any) -> dict[str, Any]:
    """By name, as if the class had defined them. This function is not compiled, but those in it are."""
    named = {member.value: member for member in cls.__members__.values()}
    singles, nothing, is_int = tuple(cls), cls(0), issubclass(cls, int)
    keeps = vars(cls)["_boundary_"] is KEEP
    known, everything = sum(member.value for member in singles), (~nothing).value

    def of(value: Any) -> Any:
        if not isinstance(value, int | cls):
            raise ValueError("the enum has no member of this value")
        value = bits(value) if isinstance(value, cls) else value + 0
        if value < 0 or (value & ~known and value not in named and not keeps):
            raise NotImplementedError("this has bits that no member of the flag has; work on its .value")
        return named[value] if value in named else methods.unnamed_flag(HEAP, nothing, value)

    def bits(x: Any) -> Any:
        if is_int and isinstance(x, int):
            return x + 0
        if not isinstance(x, cls):
            raise TypeError("a flag can only be combined with one of its own class")
        return x.value

    def reflected(value: int, other: Any) -> Any:
        """A truth value, or a member of another enum, has answered already."""
        return of(value) if methods.is_bare(other) else value

    def contains(x: Any, other: Any) -> bool:
        if not isinstance(other, cls):
            raise TypeError("only a flag of the same class can be in a flag")
        return bool(x.value & other.value == other.value)

    def usual(x: Any) -> Any:
        if x.value & ~known:
            raise NotImplementedError("this has bits that no member of the flag has; work on its .value")
        return x.value

    def members(x: Any) -> list[Any]:
        return [member for member in singles if member.value & usual(x)]

    return {
        "_of": of,
        "__or__": lambda x, other: of(x.value | bits(other)),
        "__and__": lambda x, other: of(x.value & bits(other)),
        "__xor__": lambda x, other: of(x.value ^ bits(other)),
        "__ror__": lambda x, other: reflected(x.value | bits(other), other),
        "__rand__": lambda x, other: reflected(x.value & bits(other), other),
        "__rxor__": lambda x, other: reflected(x.value ^ bits(other), other),
        "__invert__": lambda x: of(everything & ~usual(x)),
        "__bool__": lambda x: x.value != 0,
        "__len__": lambda x: x.value.bit_count(),
        "__contains__": contains,
        "__iter__": members,
    }
