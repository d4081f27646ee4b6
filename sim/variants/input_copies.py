"""Copies of all that a study's variants are made from, so that its folder can play it again as it was."""

import contextlib
import hashlib
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Final

from sim.contract.errors import InputError
from sim.contract.values import about
from sim.inputs.files import read_bytes
from sim.learning.bot_file import LARGEST_BOT
from sim.plugins.loader import sources_of
from sim.sheets.own import own_sheet, sheet_fields
from sim.sheets.reader import SheetFile
from sim.variants.arms import player_counts
from sim.variants.paths import real
from sim.variants.rules import build_rules, declared, rule_values
from sim.variants.stored_studies import INPUTS, MAIN
from sim.variants.syntax import Setting
from sim.variants.variant import Variant
from sim.variants.writing import variant_text

MOST_KEPT: Final = 200


class InputCopies:
    """The files of a study's `inputs` folder. They are read as each variant is met, before any game is played."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.variants: list[str] = []
        """The name of each one's file, in order; or "" for one that cannot be kept."""
        self.sources: set[Path] = set()

    def add(self, variant: Variant) -> None:
        name = ""
        self.sources |= set(variant.files)
        with contextlib.suppress(InputError):  # the study will come to it
            if self._has_files(variant) and len(self.variants) < MOST_KEPT:
                stem = re.sub(r"[^\w=.+-]+", "-", variant.label)[:60].strip("-.") or "variant"
                taken = {each.casefold() for each in (MAIN, *self.variants)}
                names = (f"{stem}{f'-{number}' * (number > 1)}.toml" for number in range(1, MOST_KEPT + 2))
                file = next(each for each in names if each.casefold() not in taken) if self.variants else MAIN
                title, move = f"{variant.label}, as it was played", _Copier(variant, self).move
                text = variant_text(_spelled_out(variant), title, move, every_sheet=variant.source.installed)
                self.files[f"{INPUTS}/{file}"], name = text.encode(), file
        self.variants.append(name)

    def add_file(self, path: Path) -> None:
        """One that is no part of a variant, such as a sheet of playtests."""
        file, tab = SheetFile(path).file_and_tab
        name = f"playtests{file.suffix}"
        self.files[f"{INPUTS}/{name}"] = read_bytes(file)
        self.variants.append(name + f"#{tab}" * bool(tab))

    @staticmethod
    def _has_files(variant: Variant) -> bool:
        """A game, a bot or a position that was made in a notebook has none."""
        source = variant.source
        in_file = source.word.lower().endswith(".py")
        return (source.installed or in_file) and not variant.start and not variant.made_here


def _spelled_out(variant: Variant) -> Variant:
    """With an installed game's defaults, which a later version of it may change."""
    model = variant.source.game.rules
    if not variant.source.installed:
        return variant
    values, fields = rule_values(build_rules(model, player_counts(variant)[0], ())), dict(declared(model))
    rules = [
        Setting(key, value)
        for key, value in values.items()
        if not (about(fields[key]).by_seat and isinstance(value, list))
    ]
    return replace(variant, settings=(*rules, *variant.settings))


class _Copier:
    def __init__(self, variant: Variant, kept: InputCopies) -> None:
        self._variant, self._kept = variant, kept

    def move(self, name: str) -> str:
        """Copy a file, and give the copy's name. A Python file takes along what lies beside it and is used."""
        file, tab = SheetFile(Path(os.path.expanduser(name))).file_and_tab
        path = real(file)
        contents = {path: read_bytes(path, LARGEST_BOT)}
        if path.suffix.lower() == ".py":
            game, is_game = self._variant.source.game, name == self._variant.source.word
            contents = {each: text.encode() for each, text in sources_of(path, None if is_game else game).items()}
            model = game.rules
            for sheet in sheet_fields(model) if is_game else ():
                own = real(SheetFile(own_sheet(model, sheet)).file_and_tab[0])
                contents[own] = read_bytes(own)
        self._kept.sources |= set(contents)
        root = os.path.commonpath([each.parent for each in contents])
        folder = hashlib.sha256(b"".join(contents[each] for each in sorted(contents))).hexdigest()[:8]
        for each, data in contents.items():
            self._kept.files[f"{INPUTS}/{folder}/{each.relative_to(root).as_posix()}"] = data
        return f"{folder}/{path.relative_to(root).as_posix()}" + f"#{tab}" * bool(tab)
