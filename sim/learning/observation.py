"""Works out the network's features from the state's layout and a sample of views. An author declares nothing."""

import logging
from collections.abc import Iterator
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from sim.backends.abi import MAX_FEATURES
from sim.backends.layout import BOOL, FLOAT, INT, WIDE, Layout, Scalar, Struct, Vector, layout_of
from sim.learning.features import LARGEST, MOST_FIELDS, VIEW, Reading, Senses, rows_of
from sim.learning.model import MOST_ROWS, Feature, rows_for

Samples = NDArray[np.uint8]
"""The bytes of the senses, a row for each decision."""

KNOTS: Final = 24
"""A wider range of numbers than this is interpolated."""
HEADROOM: Final = 3
"""Knots for values above any that were seen, which better play often reaches."""
FRACTION_KNOTS: Final = 12
FRACTION_STEPS: Final = 1 << 16
SPARSE_CHANGES: Final = (0.25, 0.42)
"""By `_carry`, a field is a set below the first, a number above the second, and read as both between them."""


def features_from(
    samples: Samples, state: Struct, players: int, most_players: int, declared: bool
) -> tuple[Feature, ...]:
    """The features, those that are most often unusual first."""
    changing = (samples != samples[0]).any(0)
    senses = layout_of(Senses).fields
    extras: list[tuple[int, Any]] = [
        (senses[name].offset, senses[name].layout) for name in ("kinds", "choices", "advice", "conviction")
    ]
    extras += [(senses["outlook"].offset + 8 * place, FLOAT) for place in range(players)]
    extras += [(senses["declared"].offset + 8 * index, FLOAT) for index in range(MAX_FEATURES * declared)]
    leaves = [((offset,) * players, layout) for offset, layout in extras if changing[offset : offset + 8].any()]
    for name, field in state.fields.items():
        if name == "observation" and state.source is None:  # nearly all of it is never used
            places = VIEW + np.flatnonzero(changing[VIEW:].reshape(-1, 2).any(1)) * 2
            leaves += [((int(offset),) * players, Scalar("h")) for offset in places]
        elif name not in ("player", "winners"):
            leaves += _leaves(field.layout, (VIEW + field.offset,) * players, most_players, changing)
    found = [each for offsets, scalar in leaves for each in _features(samples, offsets, scalar, changing)]
    return _within_limits(sorted(found, key=lambda each: -each[0]))


def _leaves(
    layout: Layout, offsets: tuple[int, ...], most_players: int, changing: Any
) -> Iterator[tuple[tuple[int, ...], Any]]:
    """Each number's offset for each seat. An array by seat is turned, so that the seat to move comes first."""
    players = len(offsets)
    if isinstance(layout, Scalar):
        yield offsets, INT if layout == WIDE else layout  # its low word
    elif isinstance(layout, Struct):
        for field in layout.fields.values():
            yield from _leaves(field.layout, tuple(at + field.offset for at in offsets), most_players, changing)
    elif isinstance(layout, Vector):
        step = layout.item.size
        used = changing[offsets[0] : offsets[0] + layout.size].reshape(layout.length, -1).any(1)
        by_seat = layout.length >= most_players and used[:players].all() and not used[players:].any()
        for index in range(players if by_seat else layout.length):
            places = [(index + seat) % players if by_seat else index for seat in range(players)]
            inner = tuple(at + place * step for at, place in zip(offsets, places))
            yield from _leaves(layout.item, inner, most_players, changing)


def _features(
    samples: Samples, offsets: tuple[int, ...], scalar: Scalar, changing: Any
) -> Iterator[tuple[float, Feature]]:
    """The readings of one number, each with the share of the samples in which it is unusual."""
    size, kind = scalar.size, "b" if scalar == BOOL else scalar.code
    rows = samples if any(changing[at : at + size].any() for at in offsets) else samples[:1]
    series = np.stack([rows[:, at : at + size].copy().view(kind)[:, 0] for at in dict.fromkeys(offsets)])
    if scalar == FLOAT:
        yield _fraction(offsets, series[np.isfinite(series)])
        return
    values, counts = np.unique(series, return_counts=True)
    usual, unusual = int(values[counts.argmax()]), 1 - counts.max() / counts.sum()
    low, high = max(int(values[0]), -LARGEST), min(int(values[-1]), LARGEST)
    kinds = offsets[0] == layout_of(Senses).fields["kinds"].offset
    carry = 0.0 if kinds or high - low > 1 << 20 else _carry(series) if high - low > KNOTS else 1.0
    if carry < SPARSE_CHANGES[1]:
        yield unusual, Feature(offsets, size, Reading.SET, usual if unusual < 0.5 else 0, 8 * size)
    if carry > SPARSE_CHANGES[0]:
        if high - low >= KNOTS:  # a few far values must not spread the knots thin
            high = min(high, max(int(np.quantile(series, 0.998)), low + KNOTS - 1))
        width = high - low
        knots = min(width + 1 + HEADROOM, KNOTS)
        density, slope = min((knots - 1) / max(width, 1), 1.0), 0.0 if width == 1 else 2 / max(width, 4)
        yield unusual, Feature(offsets, size, Reading.NUMBER, usual, knots, low, density, slope)


def _fraction(offsets: tuple[int, ...], values: Any) -> tuple[float, Feature]:
    low, middle, high = map(float, np.quantile(values, (0.001, 0.5, 0.999))) if values.size else (0.0, 0.0, 0.0)
    scale = FRACTION_STEPS / max(high - low or 1, (abs(low) + abs(high)) * FRACTION_STEPS / LARGEST, 1e-30)
    steps = (FRACTION_KNOTS - 1) / FRACTION_STEPS, 2 / FRACTION_STEPS
    feature = Feature(
        offsets, 8, Reading.FRACTION, int(middle * scale), FRACTION_KNOTS, int(low * scale), *steps, scale
    )
    return np.count_nonzero(values) / max(values.size, 1), feature


def _carry(series: Any) -> float:
    """When a value changes, the share of the bits below the highest changed one that change too.

    It is a half or more for a number, where a carry runs through them, and near zero for a set of bits.
    """
    flips = (series[:, 1:] ^ series[:, :-1]).view(f"u{series.itemsize}")
    flips = flips[flips >= 8]
    below = np.frexp(flips.astype(float))[1].sum() - len(flips)
    return float((np.bitwise_count(flips).sum() - len(flips)) / below) if below else 1.0


def _within_limits(found: list[tuple[float, Feature]]) -> tuple[Feature, ...]:
    """A field that never changed in the sample is kept if there is room, since better play may yet change it."""
    kept, rows = list[Feature](), rows_for(())
    for place, (_, feature) in enumerate(found):
        rows += rows_of(feature.reading, feature.knots)
        if rows > MOST_ROWS or place == MOST_FIELDS:
            if missed := sum(unusual > 0 for unusual, _ in found[place:]):
                text = "warning: the state is too large for the learned bot, which ignores its %d least changing fields"
                logging.getLogger("sim").warning(text, missed)
            break
        kept.append(feature._replace(reading=int(feature.reading)))
    return tuple(kept)
