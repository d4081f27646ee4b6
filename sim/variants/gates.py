"""Reads a gate file."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final

from sim.contract.errors import InputError
from sim.variants.syntax import count_of, players_of, settings_of
from sim.variants.text import only_keys, read_toml
from sim.variants.variant import Variant, bots_beside, load_variant

MOST_CHECKS: Final = 200
_KEYS: Final = ("name", "target", "players", "bots", "set", "seed", "max_games", "metric", "min", "max", "drift")


@dataclass(frozen=True)
class Check:
    name: str
    target: Variant
    """Before the check changes it."""
    variant: Variant
    metric: str
    min: float | None
    max: float | None
    drift: float | None
    seed: int
    max_games: int | None


def read_gate(path: Path) -> list[Check]:
    table = read_toml(path)
    only_keys(table, ("check",), path)
    entries = table.get("check", [])
    if not entries or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError(f"{path}: the gate has no checks; begin each with [[check]]")
    if len(entries) > MOST_CHECKS:
        raise InputError(f"{path}: the gate has {len(entries):,} checks, and the most is {MOST_CHECKS}")
    checks: dict[str, Check] = {}
    for number, entry in enumerate(entries, 1):
        where = f"{path}, check {number}" + (f" ('{entry['name']}')" if "name" in entry else "")
        only_keys(entry, _KEYS, where)
        try:
            check = _check(entry, path)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if check.name in checks:
            raise InputError(f"{where}: an earlier check has the same name")
        checks[check.name] = check
    return list(checks.values())


def _check(entry: dict[str, Any], path: Path) -> Check:
    for key in ("target", "metric"):
        if not isinstance(entry.get(key), str):
            raise InputError(f'{key} = "..." is missing')
    low, high, drift = (_number(entry, key) for key in ("min", "max", "drift"))
    if (low is None and high is None) == (drift is None):
        raise InputError("give min, max or both; or else give drift")
    if low is not None and high is not None and low > high:
        raise InputError(f"min = {low} is above max = {high}")
    if drift is not None and drift <= 0:
        raise InputError("drift must be above 0")
    seed, changes = entry.get("seed", 0), entry.get("set", {})
    if type(seed) is not int or not 0 <= seed < 2**63:
        raise InputError(f"seed = {seed!r} must be a whole number, 0 or more")
    if not isinstance(changes, dict):
        raise InputError('set must be a table, like set = { "move_cost.inner" = 3 }')
    target = load_variant(entry["target"], path.parent)
    variant = target.changed(settings_of(changes))
    if "players" in entry:
        variant = replace(variant, players=players_of(entry["players"]))
    if "bots" in entry:
        variant = replace(variant, bots=bots_beside(path.parent, entry["bots"]))
    most = count_of(entry["max_games"], "max_games") if "max_games" in entry else None
    name = str(entry.get("name") or f"{entry['target']}: {entry['metric']}")
    return Check(name, target, variant, entry["metric"], low, high, drift, seed, most)


def _number(entry: dict[str, Any], key: str) -> float | None:
    value = entry.get(key)
    if value is not None and (type(value) not in (int, float) or not math.isfinite(value)):
        raise InputError(f"{key} = {value!r} is not a number")
    return None if value is None else float(value)
