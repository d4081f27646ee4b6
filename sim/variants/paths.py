"""The paths within targets, bots and settings. One that stands in a file is relative to that file."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from sim.variants.syntax import BOT_FILE, DECK_SHEET, RANDOM_DECK, Setting, decks_of, specs_of

Move = Callable[[str], str]
"""From a path as it is to the same path as seen from somewhere else."""


def real(path: Path) -> Path:
    """Unlike `Path.resolve`, this leaves a loop of symbolic links for the reader to report."""
    return Path(os.path.realpath(path))


def from_folder(folder: Path) -> Move:
    """For a path that a file in this folder names, which may have been typed on Windows."""
    return lambda name: str(folder / os.path.expanduser(name.replace("\\", "/")))


def to_folder(folder: Path) -> Move:
    """For a path that is to be written into a file in this folder."""

    def move(name: str) -> str:
        path = real(Path(name))
        return Path(os.path.relpath(path, real(folder)) if path.drive == real(folder).drive else path).as_posix()

    return move


def absolute(name: str) -> str:
    return real(Path(name)).as_posix()


def moved_target(word: str, move: Move) -> str:
    return move(word) if word.lower().endswith((".py", ".toml")) else word


def moved_bots(given: object, move: Move) -> tuple[str, ...]:
    def moved(spec: str) -> str:
        if in_file := re.fullmatch(r"(.+?\.py)(:.*)?", spec):
            return move(in_file[1]) + (in_file[2] or "")
        return re.sub(BOT_FILE, lambda found: move(found[0].strip()), spec)

    return tuple(map(moved, specs_of(given)))


def moved_decks(given: object, move: Move) -> tuple[str, ...]:
    def moved(word: str) -> str:
        sheet = re.fullmatch(DECK_SHEET, word)
        return word if word == RANDOM_DECK else f"{move(sheet[1])}:{sheet[2]}" if sheet and sheet[2] else move(word)

    return tuple(map(moved, decks_of(given)))


def moved_settings(settings: Iterable[Setting], move: Move) -> list[Setting]:
    def moved(setting: Setting) -> Setting:
        key, value = setting.key, setting.value
        if key == "bots":
            return replace(setting, value=list(moved_bots(value, move)))
        sheet = re.fullmatch(r"(?i)sheets\.[^.]+(\.file)?", key)
        guide = key.startswith("bot.") and str(value).lower().endswith(".bot")
        return replace(setting, value=move(value)) if isinstance(value, str) and (sheet or guide) else setting

    return list(map(moved, settings))
