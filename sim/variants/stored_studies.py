"""What a study's folder says of how it was played, when it has no copy of its inputs."""

import contextlib
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final, NamedTuple

from sim.contract.errors import InputError
from sim.inputs.files import read_json
from sim.variants.syntax import Setting, key_and_text, settings_of, value_of

INPUTS: Final = "inputs"
MAIN: Final = "variant.toml"
SUMMARY: Final = "summary.json"
LARGEST_SUMMARY: Final = 500_000_000
SUMMARY_FORMAT: Final = 1


class Remembered(NamedTuple):
    target: str
    players: tuple[int, ...]
    bots: tuple[str, ...]
    settings: tuple[Setting, ...]


def is_study(path: Path) -> bool:
    return os.path.isfile(path / SUMMARY)


def recorded_bots(copy: Path) -> tuple[str, ...]:
    """For a study's copy of a variant that names no bots: what was then the default. Empty for any other file."""
    folder = copy.parent.parent
    if copy.parent.name != INPUTS or not is_study(folder):
        return ()
    arms = read_json(folder / SUMMARY, "summary of a study", SUMMARY_FORMAT, LARGEST_SUMMARY).get("arms", [])
    with contextlib.suppress(KeyError, IndexError, TypeError, AttributeError):
        return as_default(next((arm for arm in arms if arm["label"] == copy.stem), arms[0])["bots"])
    return ()


def as_default(bots: Sequence[str]) -> tuple[str, ...]:
    """Empty unless some release could have chosen them."""
    return tuple(bots) if len(bots) == 1 and bots[0] in ("random", "heuristic", "learned") else ()


def remembered(folder: Path, installed: list[str]) -> Remembered:
    """From its first arm: the rules, the bots, and the cells that differed from the game's own."""
    summary = read_json(folder / SUMMARY, "summary of a study", SUMMARY_FORMAT, LARGEST_SUMMARY)
    try:
        first: dict[str, Any] = summary["arms"][0]
        counts = dict.fromkeys(arm["players"] for arm in summary["arms"] if arm["label"] == first["label"])
        if None in first["changes"].values():
            raise InputError(f"{folder}: its sheets had other rows than the game's, and it has no copy of them")
        given = [word for before, word in zip(first["target"], first["target"][1:]) if before == "--set"]
        for_bots = dict(key_and_text(word, "--set") for word in given if word.startswith("bot."))
        values = first["rules"] | first["changes"] | {key: value_of(text) for key, text in for_bots.items()}
        target = (
            first["game"]
            if first["game"] in installed and not first["target"][0].endswith(".py")
            else first["target"][0]
        )
        found = Remembered(target, tuple(counts), tuple(first["bots"]), tuple(settings_of(values)))
    except (KeyError, IndexError, TypeError, AttributeError):
        raise InputError(f"{folder}: this study has no arm that could be played again") from None
    text = "warning: %s has no copy of its inputs. Its rules are restored, but code and bots are as they are today"
    logging.getLogger("sim").warning(text, folder)
    return found
