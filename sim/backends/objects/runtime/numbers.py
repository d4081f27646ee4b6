"""Arithmetic on any two numbers. Whole ones have up to 250 bits, and beyond that the game stops."""

import math
from typing import Final

from sim.backends.objects.assembly.markers import (
    Wide,
    as_bits,
    below,
    copy_sign,
    floor,
    from_bits,
    inline,
    is_usual,
    leading_zeros,
    rare,
    real_power,
    remainder,
    shift_down,
    widen,
)
from sim.backends.objects.runtime.memory import CACHE_BITS, Heap, allocate
from sim.backends.objects.runtime.tags import fields, kind, plain
from sim.backends.objects.words import BIG, BIG_BITS, FLOAT, FROZEN, PURE, SMALL, Word
from sim.contract.primitives import GAMMA

ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER, LEFT, RIGHT, AND, OR, XOR = range(12)
UNORDERED: Final = 2
INFINITY: Final = math.inf
EXACT: Final = 2**53
FRACTION_BITS, EXPONENT_BIAS = 52, 1023
BEYOND_BIG: Final = 2.0**BIG_BITS
TOO_LARGE: Final = "a whole number has outgrown 250 bits; if it is a hash, put the sum inside wrap64()"


@inline
def is_whole(x: Word) -> bool:
    return x & 3 == 0 or kind(x) == BIG


@inline
def is_number(x: Word) -> bool:
    return x & 3 == 0 or kind(x) >= FLOAT


@inline
def wide_of(x: Word) -> Wide:
    if x & 3 == 0:
        return widen(x >> 2)  # type: ignore[no-any-return]
    total = widen(fields(x)[3])
    for at in range(2, -1, -1):
        total = total << 64 | widen(fields(x)[at]) & (widen(1) << 64) - 1
    return total  # type: ignore[no-any-return]


@inline
def length_of(n: Wide) -> int:
    return 256 - int(leading_zeros(abs(n)))


def wide_to_real(n: Wide) -> float:
    """Its top 62 bits, the last of which is set if any later one is, round as the whole number does."""
    size, dropped = abs(n), max(length_of(n) - 62, 0)
    top = int(size >> dropped) | (size >> dropped << dropped != size)
    return float((-top if n < 0 else top) * from_bits(EXPONENT_BIAS + dropped << FRACTION_BITS))


def real_to_wide(value: float) -> Wide:
    """For 2**53 or more."""
    bits = as_bits(abs(value))
    digits = widen(bits & (1 << FRACTION_BITS) - 1 | 1 << FRACTION_BITS)
    return (-digits if value < 0 else digits) << (bits >> FRACTION_BITS) - EXPONENT_BIAS - FRACTION_BITS  # type: ignore[no-any-return]


def whole(h: Heap, n: Wide) -> Word:
    if -SMALL <= n < SMALL:
        return int(n) << 2
    if length_of(n) > BIG_BITS:
        raise OverflowError(TOO_LARGE)
    x = allocate(h, 5)
    x.header = BIG | FROZEN | PURE
    for at in range(4):
        fields(x)[at] = int(n >> 64 * at)
    return x


@inline
def real(h: Heap, value: float) -> Word:
    x = allocate(h, 2)
    x.header, x.bits = FLOAT | FROZEN | PURE, as_bits(value)
    return x


@inline
def real_of(h: Heap, x: Word) -> float:
    if kind(x) == FLOAT:
        return float(from_bits(x.bits))
    return float(x >> 2) if x & 3 == 0 else other_real(h, plain(x))


@inline
def is_short(x: Word) -> bool:
    """A float, or a whole number that is exact as one."""
    return bool(below(x + 4 * EXACT, 8 * EXACT)) if x & 3 == 0 else kind(x) == FLOAT


@inline
def are_words(a: Word, b: Word, floats: int) -> bool:
    """Whether both are whole numbers that need no object. Even among `floats` most are, so their way comes first."""
    return bool(is_usual((a | b) & 3 == 0) if floats else (a | b) & 3 == 0)


@inline
def is_word_or_float(x: Word) -> bool:
    return x & 3 == 0 or kind(x) == FLOAT


@inline
def short_real(x: Word) -> float:
    return float(x >> 2) if x & 3 == 0 else float(from_bits(x.bits))


@inline
def bits_of(h: Heap, x: Word) -> int:
    """Translated code keeps a float as its bits, until it needs an object for it."""
    return int(as_bits(real_of(h, x)))


@inline
def combined_bits(h: Heap, op: int, a: int, b: int) -> int:
    return int(as_bits(real_arithmetic(h, op, from_bits(a), from_bits(b))))


@inline
def boxed(h: Heap, bits: int) -> Word:
    return real(h, from_bits(bits))


def other_real(h: Heap, x: Word) -> float:
    if not is_whole(x):
        raise TypeError("a number is needed here")
    return float(x >> 2) if x & 3 == 0 else wide_to_real(wide_of(x))


@inline
def index_of(h: Heap, x: Word) -> int:
    return int(x >> 2) if x & 3 == 0 else other_index(h, x)


@rare
def other_index(h: Heap, x: Word) -> int:
    x = plain(x)
    if x & 3 == 0:
        return int(x >> 2)
    if not is_whole(x):
        raise TypeError("a whole number is needed here")
    if length_of(wide_of(x)) > 63:
        raise OverflowError("this number does not fit in 64 bits")
    return int(wide_of(x))


def arithmetic(h: Heap, op: int, a: Word, b: Word) -> Word:
    """Neither is a truth value or an enum's member."""
    if not (is_whole(a) and is_whole(b)):
        return real(h, real_arithmetic(h, op, real_of(h, a), real_of(h, b)))
    if op == DIVIDE and is_short(a) and is_short(b):
        return real(h, real_arithmetic(h, op, a >> 2, b >> 2))
    return whole_arithmetic(h, op, wide_of(a), wide_of(b))


def whole_arithmetic(h: Heap, op: int, a: Wide, b: Wide) -> Word:
    if op <= SUBTRACT:
        return whole(h, a + b if op == ADD else a - b)
    if op == MULTIPLY:
        return whole(h, product(h, a, b))
    if op >= AND:
        return whole(h, a & b if op == AND else a | b if op == OR else a ^ b)
    if op >= LEFT:
        if b < 0:
            raise ValueError("negative shift count")
        if op == LEFT and a != 0 and b + length_of(a) > BIG_BITS:
            raise OverflowError(TOO_LARGE)
        return whole(h, a << min(b, 255) if op == LEFT else a >> min(b, 255))
    if op == POWER:
        if b < 0:
            return real(h, real_arithmetic(h, op, wide_to_real(a), wide_to_real(b)))
        return whole(h, power(h, a, b))
    if b == 0:
        raise ZeroDivisionError("division by zero")
    if op == DIVIDE:
        return real(h, wide_quotient(h, a, b))
    quotient = widen(int(a) // int(b)) if max(length_of(a), length_of(b)) < 63 else a // b
    if a != quotient * b and (a ^ b) < 0:
        quotient -= 1
    return whole(h, quotient if op == FLOOR_DIVIDE else a - quotient * b)


def wide_quotient(h: Heap, a: Wide, b: Wide) -> float:
    """Rounded once. It has 56 bits or more before that, the last of which is set if anything is left over."""
    raised = max(56 + length_of(b) - length_of(a), 0)
    if raised + length_of(a) > 254:
        raise OverflowError("this divisor is too large to divide by exactly")
    digits = (abs(a) << raised) // abs(b)
    size = wide_to_real(digits | (digits * abs(b) != abs(a) << raised))
    return float((-size if (a ^ b) < 0 else size) * from_bits(EXPONENT_BIAS - raised << FRACTION_BITS))


def product(h: Heap, a: Wide, b: Wide) -> Wide:
    if length_of(a) + length_of(b) > BIG_BITS + 2:
        raise OverflowError(TOO_LARGE)
    return a * b


def power(h: Heap, base: Wide, exponent: Wide) -> Wide:
    """By squaring."""
    result = widen(1)
    for bit in range(length_of(exponent) - 1, -1, -1):
        result = product(h, result, result)
        if exponent >> bit & 1:
            result = product(h, result, base)
    return result  # type: ignore[no-any-return]


@inline
def real_arithmetic(h: Heap, op: int, a: float, b: float) -> float:
    if op <= MULTIPLY:
        return a + b if op == ADD else a - b if op == SUBTRACT else a * b
    return a / b if op == DIVIDE and b != 0 else other_arithmetic(h, op, a, b)


def other_arithmetic(h: Heap, op: int, a: float, b: float) -> float:
    if op > POWER:
        raise TypeError("this takes whole numbers")
    if op == POWER:
        return raised_to(h, a, b)
    if b == 0:
        raise ZeroDivisionError("division by zero")
    rest = float(remainder(a, b))
    quotient = (a - rest) / b
    if rest != 0 and (b < 0) != (rest < 0):
        rest, quotient = rest + b, quotient - 1
    if op == MODULO:
        return rest if rest != 0 else float(copy_sign(0.0, b))
    if quotient == 0:
        return float(copy_sign(0.0, a / b))
    return float(floor(quotient) + (quotient - floor(quotient) > 0.5))


@inline
def raised_to(h: Heap, base: float, exponent: float) -> float:
    """A bot asks for the same few powers again and again."""
    known = h.powers[shift_down((as_bits(base) ^ as_bits(exponent) >> 7) * GAMMA, 64 - CACHE_BITS)]
    if as_bits(known.base) == as_bits(base) and as_bits(known.exponent) == as_bits(exponent) and known.result != 0:
        return known.result
    result = float(real_power(base, exponent))
    if abs(base) < INFINITY and abs(exponent) < INFINITY and not abs(result) < INFINITY:
        raise OverflowError("this power is too large, or is not a real number")
    known.base, known.exponent, known.result = base, exponent, result
    return result


def order_numbers(h: Heap, a: Word, b: Word) -> int:
    """-1, 0 or 1; or UNORDERED if one is not a number."""
    if not (is_whole(a) and is_whole(b)):
        x, y = real_of(h, a), real_of(h, b)
        if x != y or abs(x) < EXACT or kind(a) == kind(b):
            return -1 if x < y else 1 if x > y else 0 if x == y else UNORDERED
        a, b = to_int(h, a), to_int(h, b)
    return (wide_of(a) > wide_of(b)) - (wide_of(a) < wide_of(b))


def truncated(h: Heap, value: float) -> Word:
    if abs(value) < SMALL:
        return int(value) << 2
    if not abs(value) < INFINITY:
        raise ValueError("infinity and NaN have no whole value")
    if abs(value) >= BEYOND_BIG:
        raise OverflowError(TOO_LARGE)
    return whole(h, real_to_wide(value))


def to_int(h: Heap, x: Word) -> Word:
    return plain(x) if is_whole(plain(x)) else truncated(h, real_of(h, x))


@inline
def as_index(h: Heap, x: Word) -> Word:
    """`operator.index`."""
    if x & 3 != 0 and not is_whole(plain(x)):
        raise TypeError("a whole number is needed here")
    return plain(x)


def to_float(h: Heap, x: Word) -> Word:
    return real(h, real_of(h, x))


@inline
def absolute(h: Heap, x: Word) -> Word:
    return abs(x) if x & 3 == 0 and x != -4 * SMALL else other_absolute(h, x)


def other_absolute(h: Heap, x: Word) -> Word:
    if kind(x) == FLOAT:
        return real(h, copy_sign(real_of(h, x), 1.0))
    return whole(h, abs(wide_of(to_int(h, x))))
