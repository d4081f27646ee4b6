"""What the `random` module has, drawn from a game's own stream."""

import math
import random
from typing import Any, Final


def fraction(rng: Any) -> Any:
    return rng.fraction()


def uniform(rng: Any, a: Any, b: Any) -> Any:
    return a + (b - a) * rng.fraction()


def gauss(rng: Any, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
    """By Marsaglia's polar method."""
    while True:
        x, y = 2 * rng.fraction() - 1, 2 * rng.fraction() - 1
        if 0 < (square := x * x + y * y) < 1:
            return mu + sigma * x * math.sqrt(-2 * math.log(square) / square)


def randint(rng: Any, a: Any, b: Any) -> Any:
    if b < a:
        raise ValueError("empty range for randint()")
    return rng.roll(b) if a == 1 else a + rng.below(b - a + 1)


def randrange(rng: Any, start: Any, stop: Any = None, step: Any = 1) -> Any:
    first, end = (0, start) if stop is None else (start, stop)
    if step == 0 or (count := -((first - end) // step)) <= 0:
        raise ValueError("empty range for randrange()")
    return first + step * rng.below(count)


def getrandbits(rng: Any, k: Any) -> Any:
    bits = 0
    for _ in range(k):
        bits = 2 * bits + rng.below(2)
    return bits


def choice(rng: Any, seq: Any) -> Any:
    if not len(seq):
        raise IndexError("Cannot choose from an empty sequence")
    return rng.choice(seq)


def shuffle(rng: Any, x: Any) -> None:
    rng.shuffle(x)


def sample(rng: Any, population: Any, k: Any, *, counts: Any = None) -> Any:
    """A shuffle of them all, so that a seat knows of each card what it would of one that was dealt."""
    if isinstance(population, set | frozenset | dict):
        raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
    items = list(population)
    if counts is not None:
        items = [item for item, count in zip(items, counts, strict=True) for _ in range(count)]
    if not 0 <= k <= len(items):
        raise ValueError("Sample larger than population or is negative")
    rng.shuffle(items)
    return items[:k]


def choices(rng: Any, population: Any, weights: Any = None, *, cum_weights: Any = None, k: Any = 1) -> Any:
    if weights is None and cum_weights is None:
        return [choice(rng, population) for _ in range(k)]
    bounds = [] if cum_weights is None else list(cum_weights)
    for weight in () if weights is None else weights:
        bounds.append(weight + (bounds[-1] if bounds else 0))
    if len(bounds) != len(population) or bounds[-1] <= 0:
        raise ValueError("there must be a weight for each item, and their total must be above zero")
    found = []
    for _ in range(k):
        point, at = rng.fraction() * bounds[-1], 0
        while at < len(bounds) - 1 and point >= bounds[at]:
            at += 1
        found.append(population[at])
    return found


IN_PLACE_OF_RANDOM: Final[dict[Any, Any]] = {
    random.random: fraction, random.uniform: uniform, random.gauss: gauss, random.normalvariate: gauss,
    random.randint: randint, random.randrange: randrange, random.getrandbits: getrandbits, random.choice: choice,
    random.shuffle: shuffle, random.sample: sample, random.choices: choices,
}  # fmt: skip
