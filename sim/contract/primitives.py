"""Operations that compiled code has built in. These are their plain-Python versions."""

import operator
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import Any, Final, TypeVar, cast

from sim.contract.records import Array, Record

T = TypeVar("T")

WORD: Final = (1 << 64) - 1
GAMMA: Final = 0x9E3779B97F4A7C15
MIXERS: Final = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)


def copy(target: T, source: T) -> None:
    """Make one record or array equal to another of the same type."""
    if hasattr(target, "_bytes"):
        target._bytes[:] = cast(Any, source)._bytes
        cast(Any, target)._block.links.update(cast(Any, source)._block.links)
    elif isinstance(target, dict | set):
        contents = deepcopy(source)
        target.clear()
        target.update(cast(Any, contents))
    else:
        ours, theirs = _parts(target), _parts(source)
        if isinstance(ours, list) and len(ours) != len(theirs):
            ours[:] = deepcopy(theirs)
        for key in _keys(theirs):
            if _can_change(theirs[key]) and key in _keys(ours) and type(ours[key]) is type(theirs[key]):
                copy(ours[key], theirs[key])
            else:
                ours[key] = deepcopy(theirs[key]) if _can_change(theirs[key]) else theirs[key]


def clear(target: object) -> None:
    """Set every field of a record, or every item of an array, to zero."""
    if hasattr(target, "_bytes"):
        target._bytes[:] = bytes(len(target._bytes))
    elif isinstance(target, dict | set):
        target.clear()
    else:
        parts = _parts(target)
        for key in _keys(parts):
            if _can_change(item := parts[key]):
                clear(item)
            else:
                parts[key] = type(item)() if type(item) in (bool, float, str) else 0 if isinstance(item, int) else None


def _parts(whole: Any) -> Any:
    return whole if isinstance(whole, list) else vars(whole)


def _keys(parts: Any) -> Any:
    return range(len(parts)) if isinstance(parts, list) else list(parts)


def _can_change(value: Any) -> bool:
    return isinstance(value, list | dict | set | Record)


class LocalArray(list[Any]):
    """A list that refuses negative indexes, as compiled arrays do."""

    def __init__(self, zero: Any, length: int) -> None:
        super().__init__([zero] * length)
        self._convert = float if isinstance(zero, float) else operator.index

    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(self._checked(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(self._checked(index), self._convert(value))

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self):
            raise IndexError(f"index {index} is outside an array of {len(self)}")
        return index


def local_ints(length: int) -> Array[int]:
    """A zeroed array that lasts until the calling function returns. `length` must be a constant."""
    return LocalArray(0, length)


def local_floats(length: int) -> Array[float]:
    """Like `local_ints`, for fractions."""
    return LocalArray(0.0, length)


def wrap64(value: int) -> int:
    """The lowest 64 bits of a sum, for a hash. Inside it, `+`, `-`, `*` and `<<` cannot overflow."""
    return value & WORD


def first_bit(bits: int) -> int:
    """The lowest member of a set that is held as one bit for each member, or -1 if it is empty."""
    return (bits & -bits).bit_length() - 1


def members(bits: int) -> Iterator[int]:
    """The members of a set that is held as one bit for each member, lowest first."""
    if bits > WORD:
        raise ValueError("a set of bits has 64 members at most")
    return (member for member in range(64) if bits >> member & 1)


def nth_bit(bits: int, index: int) -> int:
    """The member of a set that has `index` members below it, or -1 if there is none."""
    return next(islice(members(bits), index & 63, None), -1)


def add_at_once(target: Array[int], source: Array[int]) -> bool:
    """Add each item of one array to the other's if the processor can do so in one step, and say whether it did."""
    return False


def hand_of(seat: Any) -> Any:
    """An array itself, or a record's field `hand`."""
    return seat if hasattr(seat, "__len__") else seat.hand


def signed(word: int) -> int:
    word &= WORD
    return word - (1 << 64) if word >> 63 else word


def stride(state: int, steps: int) -> int:
    """SplitMix64's state, `steps` draws later."""
    return signed(state + steps * GAMMA)


def scramble(state: int) -> int:
    """SplitMix64's output function: a bijection of 64-bit words."""
    word = state & WORD
    word = (word ^ word >> 30) * MIXERS[0] & WORD
    word = (word ^ word >> 27) * MIXERS[1] & WORD
    return signed(word ^ word >> 31)


def scale(word: int, bound: int) -> int:
    """Map a random 64-bit word onto 0 .. bound - 1."""
    return (word & WORD) * bound >> 64


PRIMITIVES: Final = (
    first_bit,
    nth_bit,
    members,
    copy,
    clear,
    local_ints,
    local_floats,
    add_at_once,
    hand_of,
    stride,
    scramble,
    scale,
)
