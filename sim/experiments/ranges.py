"""The values that `--vary` gives each key, and the variant at one point among them."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.contract.errors import InputError
from sim.variants.syntax import Setting, key_and_text, parse_range
from sim.variants.variant import Variant

Vary = Mapping[str, Sequence[Any] | str] | Sequence[str]


def read_ranges(vary: Vary) -> dict[str, list[Any]]:
    """From a mapping, or from texts such as `KEY=1..5`."""
    texts = [vary] if isinstance(vary, str) else vary
    pairs = list(texts.items()) if isinstance(texts, Mapping) else [key_and_text(text, "--vary") for text in texts]
    ranges = {key: parse_range(values) if isinstance(values, str) else list(values) for key, values in pairs}
    if not ranges or not all(ranges.values()):
        raise InputError("give at least one --vary KEY=RANGE, such as --vary move_cost.inner=1..5")
    if len(ranges) < len(pairs):
        raise InputError("a key is varied twice; give each key one --vary")
    return ranges


def at_point(variant: Variant, point: Mapping[str, Any]) -> Variant:
    settings = [Setting(key, value) for key, value in point.items()]
    return variant.changed(settings, ";".join(map(str, settings)))
