"""Arithmetic, and our own helpers for arrays."""

import math
from typing import Any

from sim.contract.primitives import WORD
from sim.ordinary.library import HEAP
from sim.ordinary.runtime import numbers


def as_float(x: Any = 0) -> Any:
    if isinstance(x, str):
        if x not in ("inf", "-inf"):
            raise NotImplementedError("float() of text is compiled only for 'inf' and '-inf'")
        return numbers.INFINITY if x == "inf" else -numbers.INFINITY
    return numbers.to_float(HEAP, x)


def quotient_and_rest(a: Any, b: Any) -> Any:
    return a // b, a % b


def power(base: Any, exp: Any) -> Any:
    return base**exp


def mean(items: Any) -> Any:
    """Of whole numbers it is one too, if it comes out so."""
    values = list(items)
    total = sum(values)
    return total // len(values) if isinstance(total, int) and total % len(values) == 0 else total / len(values)


def fmean(items: Any) -> float:
    return float(mean(items))


def hypot(*sides: float) -> float:
    return math.sqrt(sum(side * side for side in sides))


def dist(a: Any, b: Any) -> float:
    return math.sqrt(sum((x - y) * (x - y) for x, y in zip(a, b, strict=True)))


def gcd(*values: int) -> int:
    result = 0
    for value in values:
        rest = abs(value) | 0
        while rest:
            result, rest = rest, result % rest
    return result


def factorial(n: int) -> int:
    if n < 0:
        raise ValueError("factorial() takes no negative number")
    result = 1
    for factor in range(2, n + 1):
        result *= factor
    return result


def comb(n: int, k: int) -> int:
    if n < 0 or k < 0:
        raise ValueError("comb() takes no negative number")
    result = int(k <= n)
    for at in range(min(k, n - k)):
        result = result * (n - at) // (at + 1)
    return result


def isqrt(n: int) -> int:
    """By Newton's method."""
    if n < 0:
        raise ValueError("isqrt() takes no negative number")
    root = 1 << (n.bit_length() + 1) // 2
    while root * root > n:
        root = (root + n // root) // 2
    return root


def local_ints(length: int) -> list[int]:
    return [0] * length


def local_floats(length: int) -> list[float]:
    return [0.0] * length


def nth_bit(bits: int, index: int) -> int:
    if bits > WORD:
        raise ValueError("a set of bits has 64 members at most")
    found = [member for member in range(64) if bits >> member & 1]
    return found[index & 63] if index & 63 < len(found) else -1


def members(bits: int) -> Any:
    if bits > WORD:
        raise ValueError("a set of bits has 64 members at most")
    left = bits & WORD
    while left:
        yield (left & -left).bit_length() - 1
        left &= left - 1


def hand_of(seat: Any) -> Any:
    return getattr(seat, "hand", seat)
