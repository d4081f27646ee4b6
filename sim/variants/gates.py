"""Reads a gate file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Final, Self

import pydantic

from sim.contract.errors import InputError
from sim.inputs.files import only_keys, read_toml
from sim.inputs.problems import first_problem
from sim.variants.paths import from_folder, moved_bots, moved_decks, moved_settings
from sim.variants.syntax import count_of, players_of, settings_of
from sim.variants.variant import Variant, load_variant

MOST_CHECKS: Final = 200

Limit = Annotated[float, pydantic.Field(allow_inf_nan=False)]


class _Entry(pydantic.BaseModel):
    """One [[check]], as it is written. The fields of any type have a small language of their own."""

    model_config = pydantic.ConfigDict(strict=True, extra="forbid", defer_build=True)

    name: Any = ""
    target: str
    metric: str
    players: Any = None
    bots: Any = None
    decks: Any = None
    set: dict[str, Any] = {}
    seed: int = pydantic.Field(0, ge=0, lt=2**63)
    max_games: Any = None
    min: Limit | None = None
    max: Limit | None = None
    drift: Annotated[Limit, pydantic.Field(gt=0)] | None = None

    @pydantic.model_validator(mode="after")
    def _has_one_test(self) -> Self:
        if (self.min is None and self.max is None) == (self.drift is None):
            raise ValueError("give min, max or both; or else give drift")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"min = {self.min} is above max = {self.max}")
        return self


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
        only_keys(entry, _Entry.model_fields, where)
        try:
            check = _check(_Entry.model_validate(entry), path)
        except pydantic.ValidationError as error:
            raise InputError(": ".join(filter(None, (where, *first_problem(error))))) from None
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if check.name in checks:
            raise InputError(f"{where}: an earlier check has the same name")
        checks[check.name] = check
    return list(checks.values())


def _check(entry: _Entry, path: Path) -> Check:
    target = load_variant(entry.target, path.parent)
    variant = target.changed(moved_settings(settings_of(entry.set), from_folder(path.parent)))
    if entry.players is not None:
        variant = replace(variant, players=players_of(entry.players))
    if entry.bots is not None:
        variant = replace(variant, bots=moved_bots(entry.bots, from_folder(path.parent)))
    if entry.decks is not None:
        variant = replace(variant, decks=moved_decks(entry.decks, from_folder(path.parent)))
    most = None if entry.max_games is None else count_of(entry.max_games, "max_games")
    name = str(entry.name or f"{entry.target}: {entry.metric}")
    return Check(name, target, variant, entry.metric, entry.min, entry.max, entry.drift, entry.seed, most)
