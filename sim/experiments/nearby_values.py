"""The values next to a rule's or a parameter's own."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from pydantic.fields import FieldInfo

from sim.contract.rules import BaseRules, RuleGroup
from sim.contract.values import WIDEST, about, is_a, item_type, plain
from sim.variants.rules import declared, rule_values
from sim.variants.syntax import Setting


def readings(info: FieldInfo) -> list[Any]:
    """Every value of a named or a true-or-false rule. A number has none."""
    kind: Any = item_type(info.annotation) or info.annotation
    return plain(list(kind)) if is_a(kind, IntEnum) else [False, True] if kind is bool else []


def is_number(info: FieldInfo) -> bool:
    return (item_type(info.annotation) or info.annotation) in (int, float)


def edges(rules: BaseRules) -> Iterator[Setting]:
    """Each rule at the ends of its range, and at each of its readings."""
    now = rule_values(rules)
    for key, info in declared(type(rules)):
        limits = about(info)
        ends = [limits.low] if key in BaseRules.model_fields else [limits.low, limits.high]
        values = ends if is_number(info) else readings(info)
        if item_type(info.annotation) and not limits.by_seat:
            values = [[value] * max(len(now[key]), 1) for value in values]
        yield from (Setting(key, value) for value in values if value != now[key])


def neighbours(rules: BaseRules) -> Iterator[Setting]:
    """Each other reading of each rule, and each number a step down and up: a tenth, or at least 1 if it is whole."""
    now = rule_values(rules)
    for key, info in declared(type(rules)):
        if key in BaseRules.model_fields:
            continue
        values = [] if item_type(info.annotation) else readings(info)
        if is_number(info):
            values = [_stepped(now[key], way, info) for way in (-1, 1)]
        yield from (Setting(key, value) for value in values if value != now[key])


def _stepped(value: Any, way: int, info: FieldInfo) -> Any:
    if isinstance(value, list):
        return [_stepped(item, way, info) for item in value]
    limits = about(info)
    step = max(round(abs(value) / 10), 1) if isinstance(value, int) else abs(value) / 10 or 0.1
    return type(value)(min(max(round(value + way * step, 6), limits.low), limits.high))


def leaps(params: RuleGroup, skip: set[str]) -> Iterator[Setting]:
    """Bolder changes, for a bot's parameters: the ends of each range, half and double."""
    now = rule_values(params)
    for key, info in declared(type(params)):
        if key in skip or item_type(info.annotation):
            continue
        limits, values = about(info), readings(info)
        if is_number(info):
            tried = [now[key] / 2, now[key] * 2 or 1, *(end for end in (limits.low, limits.high) if abs(end) < WIDEST)]
            values = [type(now[key])(min(max(value, limits.low), limits.high)) for value in tried]
        yield from (Setting(key, value) for value in dict.fromkeys(values) if value != now[key])
