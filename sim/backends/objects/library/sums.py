"""Arithmetic, and our own helpers for arrays."""

import math
from collections import Counter
from typing import Any

from sim.backends.objects.library import HEAP
from sim.backends.objects.runtime import maths, methods, numbers, operators
from sim.contract.primitives import WORD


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


def member_like(member: Any, value: int) -> Any:
    """The member of the same IntEnum that has this value. The translator writes this one itself."""
    return type(member)(value)


def _exact_sum(values: list[Any]) -> tuple[int, int]:
    """As a whole number, and what to divide it by."""
    if any(isinstance(value, float) and not abs(value) < numbers.INFINITY for value in values):
        raise OverflowError("infinity and NaN cannot be added up exactly")
    scale = max((maths.denominator(HEAP, value) for value in values), default=1)
    return sum(int(operators.number(HEAP, value) * scale) for value in values), scale


def fsum(items: Any) -> float:
    total, scale = _exact_sum([numbers.to_float(HEAP, item) for item in items])
    return total / scale


def mean(data: Any) -> Any:
    """It is rounded only once. Of whole numbers, or of an IntEnum's members, it is one too if it comes out so."""
    values = list(data)
    total, scale = _exact_sum(values)
    if total % len(values) or any(isinstance(value, float) for value in values):
        return total / (scale * len(values))
    members = [value for value in values if methods.class_number(value)]
    if any(methods.class_number(member) != methods.class_number(members[0]) for member in members):
        raise NotImplementedError("the mean of two enums' members cannot be compiled; take their .value")
    return member_like(members[0], total // len(values)) if members else total // len(values)


def fmean(data: Any) -> float:
    values = list(data)
    return math.fsum(values) / len(values)


def hypot(*sides: float) -> Any:
    return maths.hypotenuse(HEAP, sides)


def dist(a: Any, b: Any) -> Any:
    sides = [numbers.to_float(HEAP, x) - numbers.to_float(HEAP, y) for x, y in zip(a, b, strict=True)]
    return maths.hypotenuse(HEAP, sides)


def gcd(*values: int) -> int:
    result = 0
    for value in values:
        rest = abs(numbers.as_index(HEAP, value))
        while rest:
            result, rest = rest, result % rest
    return result


def factorial(n: int) -> int:
    if numbers.as_index(HEAP, n) < 0:
        raise ValueError("factorial() takes no negative number")
    result = 1
    for factor in range(2, n + 1):
        result *= factor
    return result


def comb(n: int, k: int) -> int:
    if numbers.as_index(HEAP, n) < 0 or numbers.as_index(HEAP, k) < 0:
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


def median(data: Any) -> Any:
    items = sorted(data)
    if not items:
        raise ValueError("no median for empty data")
    middle = len(items) // 2
    return items[middle] if len(items) % 2 else (items[middle - 1] + items[middle]) / 2


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    a, b = 1.0 * a, 1.0 * b
    return a == b or (abs(a - b) < math.inf and abs(a - b) <= max(rel_tol * abs(a), rel_tol * abs(b), abs_tol))


def mode(data: Any) -> Any:
    return Counter(list(data)).most_common()[0][0]
