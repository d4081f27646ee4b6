"""The stored figures that a gate's drift checks are measured from."""

import contextlib
import hashlib
import json
from pathlib import Path
from typing import Annotated, Any, Final

import pydantic

from sim import atomic
from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.experiments.summaries import bot_versions
from sim.inputs.files import read_json
from sim.inputs.problems import first_problem
from sim.learning.model import Trained
from sim.results.summary import Data, Figure
from sim.sheets.own import sheet_fields
from sim.variants.rules import cells_of, differences, rule_values
from sim.variants.stored_studies import as_default
from sim.variants.syntax import written

FORMAT: Final = 1
CHANGES_TOLD: Final = 10


def _is_a_row(text: str) -> str:
    if not isinstance(json.loads(text), dict):
        raise ValueError("this must be a row's cells")
    return text


_Cells = Annotated[str, pydantic.AfterValidator(_is_a_row)]


class Entry(Data):
    game: str
    players: int
    bots: list[str]
    metric: str
    estimate: Figure
    games: int
    setting: dict[str, Any]
    """The rules, sheets, code and bot versions that the figure came from."""


class Baseline(Data):
    format: int = FORMAT
    checks: dict[str, Entry]
    sheets: dict[str, dict[str, _Cells]] = {}
    """The rows of each sheet, as JSON, by the fingerprint that the checks know it by."""


def baseline_path(gate: Path) -> Path:
    return gate.with_suffix(".baseline.json")


def bot_names(arm: Arm) -> list[str]:
    """Without the folder of a bot's file, which depends on where the gate is run from."""
    names = [spec.replace("\\", "/").rsplit("/", 1)[-1] for spec in arm.specs]
    return names if len(set(names)) > 1 else names[:1]


def _sheets(arm: Arm) -> dict[str, dict[str, Any]]:
    cells = cells_of(arm.rules).items()
    return {
        f"the {sheet} sheet": {key: value for key, value in cells if key.startswith(f"{sheet}.")}
        for sheet in sheet_fields(arm.game.rules)
    }


def _fingerprint(cells: dict[str, Any]) -> str:
    return hashlib.sha256(repr(list(cells.items())).encode()).hexdigest()[:12]


def sheets_of(arm: Arm) -> dict[str, dict[str, str]]:
    """One line for each row, so that a baseline's diff reads like the sheet's."""
    found = {}
    for cells in _sheets(arm).values():
        rows: dict[str, dict[str, Any]] = {}
        for key, value in cells.items():
            row, _, column = key.rpartition(".")
            rows.setdefault(row, {})[column] = value
        found[_fingerprint(cells)] = {row: json.dumps(own, ensure_ascii=False) for row, own in rows.items()}
    return found


def setting_of(arm: Arm) -> dict[str, Any]:
    cells = cells_of(arm.rules)
    setting = rule_values(arm.rules)
    setting |= {name: _fingerprint(own) for name, own in _sheets(arm).items()}
    setting |= {key: value for key, value in arm.changes.items() if key in cells}
    setting |= {f"version of {name}": version for name, version in bot_versions(arm).items()}
    if stored := [model.key for model in arm.plan.models if isinstance(model, Trained)]:
        setting["the stored bot"] = "+".join(stored)
    return setting | {"the game's code": arm.plan.unit.fingerprint}


def changes_since(entry: Entry, baseline: Baseline, arm: Arm) -> list[str]:
    """A sheet is named as a whole only if the baseline does not have its cells."""
    before, now = dict(entry.setting), setting_of(arm)
    for name, cells in _sheets(arm).items():
        if rows := baseline.sheets.get(before.get(name, "")):
            before |= {
                f"{row}.{column}": value for row, own in rows.items() for column, value in json.loads(own).items()
            }
            now |= json.loads(json.dumps(cells))
            del before[name], now[name]

    def shown(value: Any) -> str:
        return "(none)" if value is None and baseline.sheets else "(default)" if value is None else written(value)

    changes = [
        key if key.startswith("the ") else f"{key} {shown(old)} → {shown(new)}"
        for key, (old, new) in differences(before, now).items()
    ]
    return [*changes[:CHANGES_TOLD], *[f"and {len(changes) - CHANGES_TOLD} more"] * (len(changes) > CHANGES_TOLD)]


def read_baseline(path: Path) -> Baseline:
    try:
        return Baseline.model_validate(read_json(path, "gate baseline", FORMAT))
    except pydantic.ValidationError as error:
        raise InputError(f"{path}: this is not a gate baseline ({': '.join(first_problem(error))})") from None


def recorded_defaults(path: Path) -> dict[str, tuple[str, ...]]:
    """By check, the bots that play it if it names none."""
    with contextlib.suppress(InputError):  # a gate that needs its baseline says what is wrong with it
        checks = read_baseline(path).checks
        return {name.removesuffix(f" ({its.players} players)"): as_default(its.bots) for name, its in checks.items()}
    return {}


def write_baseline(path: Path, baseline: Baseline) -> None:
    atomic.write(path, json.dumps(baseline.model_dump(mode="json"), indent=1, ensure_ascii=False) + "\n")
