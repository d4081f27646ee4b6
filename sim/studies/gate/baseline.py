"""The stored figures that a gate's drift checks are measured from."""

import hashlib
import json
from pathlib import Path
from typing import Any, Final

import pydantic

from sim import atomic
from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.inputs.files import read_json
from sim.inputs.problems import first_problem
from sim.learning.brains import Trained
from sim.results.summary import Data, Figure
from sim.variants.rules import cells_of, differences, rule_values
from sim.variants.sheet_files import sheet_fields
from sim.variants.syntax import written

FORMAT: Final = 1
CHANGES_TOLD: Final = 10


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


def baseline_path(gate: Path) -> Path:
    return gate.with_suffix(".baseline.json")


def bot_names(arm: Arm) -> list[str]:
    """Without the folder of a bot's file, which depends on where the gate is run from."""
    names = [spec.replace("\\", "/").rsplit("/", 1)[-1] for spec in arm.specs]
    return names if len(set(names)) > 1 else names[:1]


def setting_of(arm: Arm) -> dict[str, Any]:
    cells = cells_of(arm.rules)
    setting = rule_values(arm.rules)
    for sheet in sheet_fields(arm.game.rules):
        own = [item for item in cells.items() if item[0].startswith(f"{sheet}.")]
        setting[f"the {sheet} sheet"] = hashlib.sha256(repr(own).encode()).hexdigest()[:12]
    setting |= {key: value for key, value in arm.changes.items() if key in cells}
    setting |= {f"version of {player.bot.name}": player.bot.version for player in arm.players}
    if stored := [model.key for model in arm.plan.models if isinstance(model, Trained)]:
        setting["the stored bot"] = "+".join(stored)
    return setting | {"the game's code": arm.plan.unit.fingerprint}


def changes_since(entry: Entry, arm: Arm) -> str:
    def shown(value: Any) -> str:
        return "(default)" if value is None else written(value)

    changes = [
        key if key.startswith("the ") else f"{key} {shown(old)} → {shown(new)}"
        for key, (old, new) in differences(entry.setting, setting_of(arm)).items()
    ]
    if not changes:
        return "No rule has changed since the baseline."
    more = f", and {len(changes) - CHANGES_TOLD} more" if len(changes) > CHANGES_TOLD else ""
    return f"Changed since the baseline: {', '.join(changes[:CHANGES_TOLD])}{more}."


def read_baseline(path: Path) -> Baseline:
    try:
        return Baseline.model_validate(read_json(path, "gate baseline", FORMAT))
    except pydantic.ValidationError as error:
        raise InputError(f"{path}: this is not a gate baseline ({': '.join(first_problem(error))})") from None


def write_baseline(path: Path, baseline: Baseline) -> None:
    atomic.write(path, json.dumps(baseline.model_dump(mode="json"), indent=1, ensure_ascii=False) + "\n")
