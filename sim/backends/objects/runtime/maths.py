"""The functions of `math`, and Python's own for rounding and for bits."""

from typing import Final

from sim.backends.objects.assembly.markers import (
    Wide,
    as_bits,
    below,
    binary_logarithm,
    ceiling,
    exponential,
    floor,
    fused_multiply_add,
    hyperbolic_tangent,
    inline,
    logarithm,
    lowest_bit,
    nearest,
    ones,
    square_root,
)
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.numbers import (
    DIVIDE,
    EXACT,
    EXPONENT_BIAS,
    FRACTION_BITS,
    INFINITY,
    LEFT,
    index_of,
    is_whole,
    length_of,
    power,
    real,
    real_arithmetic,
    real_of,
    to_int,
    truncated,
    whole_arithmetic,
    wide_of,
    wide_to_real,
)
from sim.backends.objects.runtime.tags import kind, plain
from sim.backends.objects.words import FLOAT, MISSING, NONE, Word

MOST_DIGITS: Final = 22


def round_down(h: Heap, x: Word) -> Word:
    return truncated(h, floor(real_of(h, x))) if kind(x) == FLOAT else to_int(h, x)


def round_up(h: Heap, x: Word) -> Word:
    return truncated(h, ceiling(real_of(h, x))) if kind(x) == FLOAT else to_int(h, x)


def rounded(h: Heap, number: Word, ndigits: Word = NONE) -> Word:
    """Python rounds the exact product. Where ours seems a tie, what the multiplication lost decides it."""
    if ndigits == NONE:
        return truncated(h, nearest(real_of(h, number))) if kind(number) == FLOAT else to_int(h, number)
    if not below(index_of(h, ndigits), MOST_DIGITS + 1):
        raise OverflowError("too many digits: round takes 0 to 22; for tens, write round(x / 10) * 10")
    if kind(number) != FLOAT:
        return to_int(h, number)
    x, scale = real_of(h, number), wide_to_real(power(h, 10, index_of(h, ndigits)))
    if abs(x) < INFINITY and not abs(x * scale) < EXACT / 2:
        raise OverflowError("this number has too many digits to round exactly")
    lost, near = fused_multiply_add(x, scale, -(x * scale)), nearest(x * scale)
    if abs(x * scale - near) == 0.5 and lost * (x * scale - near) > 0:
        near += 2 * (x * scale - near)
    return real(h, near / scale)


def bit_count(h: Heap, x: Word) -> Word:
    return int(ones(abs(checked_wide(h, x)))) << 2


def bit_length(h: Heap, x: Word) -> Word:
    return length_of(checked_wide(h, x)) << 2


@inline
def checked_wide(h: Heap, x: Word) -> Wide:
    if not is_whole(plain(x)):
        raise TypeError("a whole number is needed here")
    return wide_of(plain(x))


def denominator(h: Heap, x: Word) -> Word:
    """The least power of two that makes a number whole."""
    if kind(x) != FLOAT or real_of(h, x) == 0:
        return 4
    bits = as_bits(abs(real_of(h, x)))
    places = EXPONENT_BIAS + FRACTION_BITS - (bits >> FRACTION_BITS) - lowest_bit(bits | 1 << FRACTION_BITS)
    return whole_arithmetic(h, LEFT, 1, max(places, 0))


def hypotenuse(h: Heap, sides: Word) -> Word:
    """As Python does, it keeps what each square and each sum loses to rounding."""
    total = lost = 0.0
    for at in range(sides.count):
        side = real_of(h, sides.cells[at])
        if side != 0 and not 1e-140 < abs(side) < 1e140:
            raise OverflowError("this length is too large or too small to work out exactly")
        lost += fused_multiply_add(side, side, -(side * side)) + rounding_error(total, side * side)
        total += side * side
    root = square_root(total)
    return real(h, root + (fused_multiply_add(-root, root, total) + lost) / (2 * root) if root > 0 else root)


@inline
def rounding_error(a: float, b: float) -> float:
    return a - (a + b) + b if abs(a) >= abs(b) else b - (a + b) + a


def lost_in_sum(h: Heap, a: Word, b: Word) -> Word:
    return real(h, rounding_error(real_of(h, a), real_of(h, b)))


@inline
def positive(h: Heap, x: Word, least: float) -> float:
    if real_of(h, x) < least:
        raise ValueError("math domain error")
    return real_of(h, x)


@inline
def sqrt(h: Heap, x: Word) -> Word:
    return real(h, square_root(positive(h, x, 0.0)))


def log(h: Heap, x: Word, base: Word = MISSING) -> Word:
    natural = logarithm(positive(h, x, 5e-324))
    return real(
        h, natural if base == MISSING else real_arithmetic(h, DIVIDE, natural, logarithm(positive(h, base, 5e-324)))
    )


def log2(h: Heap, x: Word) -> Word:
    return real(h, binary_logarithm(positive(h, x, 5e-324)))


def exp(h: Heap, x: Word) -> Word:
    result = exponential(real_of(h, x))
    if result == INFINITY and real_of(h, x) < INFINITY:
        raise OverflowError("math range error")
    return real(h, result)


def tanh(h: Heap, x: Word) -> Word:
    return real(h, hyperbolic_tangent(real_of(h, x)))


@inline
def is_minus_zero(x: Word) -> bool:
    """For a float."""
    return bool(x.bits != 0 and x.bits << 1 == 0)
