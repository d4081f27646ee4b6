"""Operations that compiled code has built in. These are their plain-Python twins."""

import struct
from collections.abc import Callable
from typing import Any, Final, ParamSpec, TypeVar, cast

from sim.contract.records import Array
from sim.contract.vectors import VECTOR_PRIMITIVES

P = ParamSpec("P")
T = TypeVar("T")

WORD: Final = (1 << 64) - 1
GAMMA: Final = 0x9E3779B97F4A7C15
MIXERS: Final = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)


def copy(target: T, source: T) -> None:
    """Make one record or array equal to another of the same type."""
    cast(Any, target)._bytes[:] = cast(Any, source)._bytes


def clear(target: object) -> None:
    """Set every field of a record, or every item of an array, to zero."""
    data = cast(Any, target)._bytes
    data[:] = bytes(len(data))


class LocalArray(list[Any]):
    """A list that refuses negative indexes, as compiled arrays do."""

    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(self._checked(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(self._checked(index), value)

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self):
            raise IndexError(f"index {index} is outside an array of {len(self)}")
        return index


def local_ints(length: int) -> Array[int]:
    """A zeroed array that lasts until the calling function returns. `length` must be a constant."""
    return LocalArray([0] * length)


def local_floats(length: int) -> Array[float]:
    """Like `local_ints`, for fractions."""
    return LocalArray([0.0] * length)


def first_bit(bits: int) -> int:
    """The lowest member of a set that is held as one bit for each member, or -1 if it is empty."""
    return (bits & -bits).bit_length() - 1


def nth_bit(bits: int, index: int) -> int:
    """The member of a set that has `index` members below it, or -1 if there is none."""
    for _ in range(index & 63):
        bits &= bits - 1
    return first_bit(bits & WORD)


def call(code: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call the function whose address a record holds."""
    return code(*args, **kwargs)


def copy_bytes(target: object, source: object, size: int) -> None:
    """Copy a block whose full type the caller does not know."""
    cast(Any, target)._span(size)[:] = cast(Any, source)._span(size)


def word_at(record: object, index: int) -> int:
    """One 64-bit word of a record, whatever fields it holds."""
    return int(cast(Any, record)._bytes.cast("q")[index])


def as_float(word: int) -> float:
    """The fraction that has these 64 bits."""
    return float(struct.unpack("d", struct.pack("q", word))[0])


def prefetch(words: Array[int], index: int) -> None:
    """Have the processor fetch an item that will soon be needed."""


def add_at_once(target: Array[int], source: Array[int]) -> bool:
    """Add each item of one array to the other's if the processor can do so in one step, and say whether it did."""
    return False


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


def digest(record: object, salt: int) -> int:
    """A 64-bit hash of a record's bytes."""
    words = cast(Any, record)._bytes.cast("Q")
    total = sum(fold(word + (place + 1) * GAMMA) for place, word in enumerate(words))
    return scramble(stride(total, salt))


def fold(word: int) -> int:
    product = (word & WORD) * MIXERS[0]
    return (product ^ product >> 64) & WORD


PRIMITIVES: Final = (
    first_bit,
    nth_bit,
    copy,
    clear,
    local_ints,
    local_floats,
    call,
    copy_bytes,
    word_at,
    as_float,
    prefetch,
    add_at_once,
    stride,
    scramble,
    scale,
    digest,
    *VECTOR_PRIMITIVES,
)
