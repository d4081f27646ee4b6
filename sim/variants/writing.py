"""Writes variant files and new game files."""

import os
import re
from collections.abc import Iterable
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any

import tomlkit

from sim import atomic
from sim.contract.errors import InputError, unknown
from sim.contract.rules import BaseRules
from sim.contract.sheets import slug
from sim.contract.values import about, item_type, span
from sim.inputs.files import read_bytes
from sim.learning.bot_file import LARGEST_BOT
from sim.sheets.own import load_sheet, own_sheet, sheet_fields
from sim.sheets.reader import SheetFile
from sim.sheets.writer import tab_title, workbook_bytes
from sim.variants.arms import first_arm
from sim.variants.paths import Move, absolute, moved_bots, moved_decks, moved_settings, moved_target, real, to_folder
from sim.variants.rules import declared, rule_values
from sim.variants.sheet_files import is_about_a_file, sheet_files
from sim.variants.stored_studies import INPUTS, is_study
from sim.variants.syntax import Setting, settings_of
from sim.variants.variant import Variant


def _comment(text: str, indent: str = "") -> Any:
    return tomlkit.comment(indent + " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()))


def _key(key: str) -> Any:
    """Dotted, as a designer would write it, unless it has to be quoted."""
    return tomlkit.key(key.split(".") if re.fullmatch(r"\w+(\.\w+)+", key, re.ASCII) else key)


def _document(variant: Variant, title: str, move: Move) -> tomlkit.TOMLDocument:
    """A variant file as far as its rules."""
    document = tomlkit.document()
    document.add(_comment(title))
    document["game"] = moved_target(variant.source.word, move)
    if variant.players:
        document["players"] = variant.players[0] if len(variant.players) == 1 else variant.players
    if variant.bots:
        document["bots"] = moved_bots(variant.bots, move)
    if variant.decks:
        document["decks"] = moved_decks(variant.decks, move)
    return document


def _last_of_each(settings: Iterable[Setting]) -> dict[str, Any]:
    """In the order of their last mention, which matters when a whole list and one of its items are both set."""
    values: dict[str, Any] = {}
    for setting in settings:
        values.pop(setting.key, None)
        values[setting.key] = setting.value
    return values


def variant_text(variant: Variant, title: str, move: Move = absolute, every_sheet: bool = False) -> str:
    """A file that gives the same rules. Unless they are moved otherwise, its paths are absolute."""
    document = _document(variant, title, move)
    others = [setting for setting in variant.settings if not is_about_a_file(setting)]
    document["rules"] = _table(_last_of_each(moved_settings(others, move)))
    model = variant.source.game.rules
    files = {
        name: file
        for name, file in sheet_files(model, variant.settings).items()
        if every_sheet or file != SheetFile(own_sheet(model, name))
    }
    if files:
        document["sheets"] = {name: _sheet_entry(file, move(str(file.path))) for name, file in files.items()}
    return document.as_string()


def relocated(text: str, folder: Path) -> str:
    """The text of `variant_text`, with its paths relative to the folder that it is going into."""
    document, move = tomlkit.parse(text), to_folder(folder)
    document["game"] = moved_target(str(document["game"]), move)
    for key, moved_list in (("bots", moved_bots), ("decks", moved_decks)):
        if key in document:
            document[key] = moved_list(document.unwrap()[key], move)
    for name, prefix in (("rules", ""), ("sheets", "sheets.")):
        settings = settings_of(document.unwrap().get(name, {}), prefix=prefix)
        if (moved := moved_settings(settings, move)) != settings:
            document[name] = _table({each.key.removeprefix(prefix): each.value for each in moved})
    return document.as_string()


def _table(values: dict[str, Any]) -> Any:
    table = tomlkit.table(is_super_table=False)
    for key, value in values.items():
        table.append(_key(key), value)
    return table


def _sheet_entry(file: SheetFile, path: str) -> Any:
    entry = tomlkit.inline_table()
    entry.update(
        {
            key: value
            for key, value in {"file": path, "encoding": file.encoding, "columns": dict(file.columns)}.items()
            if value
        }
    )
    return entry if len(entry) > 1 else path


def init(variant: Variant, folder: Path, xlsx: bool = False) -> list[Path]:
    """Write a commented variant file and copies of the sheets. Returns the files, the variant file first."""
    arm, restored = first_arm(variant), dict[Path, bytes]()
    move = partial(_restoring, folder, restored)
    path = folder / f"{re.sub(r'[^A-Za-z0-9_-]', '_', arm.game.name)}.toml"
    document = _document(variant, arm.game.summary or arm.game.name, move)
    for key, value in (("players", arm.rules.players), ("bots", arm.specs[:1])):
        if key not in document:
            document.add(_comment(tomlkit.dumps({key: value})))
    others = [setting for setting in variant.settings if not is_about_a_file(setting)]
    document["rules"] = _commented_rules(moved_settings(others, move), arm.rules)
    model = arm.game.rules
    files = sheet_files(model, variant.settings)
    if xlsx and not files:
        raise InputError(f"{arm.game.name} has no sheets to put in a workbook; leave out --xlsx")
    entries, copies = _as_workbook(model, files, path.with_suffix(".xlsx")) if xlsx else _as_copies(files, folder)
    if files:
        document["sheets"] = _commented_sheets(model, entries)
    _write_new({path: (document.as_string().rstrip() + "\n").encode()} | restored | copies)
    return [path, *(restored | copies)]


def _restoring(folder: Path, restored: dict[Path, bytes], name: str) -> str:
    """A study's own copy of a game or a bot must not be edited, so it is copied out, with all that lies beside it."""
    path = real(Path(name))
    home = next((each for each in path.parents if each.parent.name == INPUTS and is_study(each.parent.parent)), None)
    if home is None:
        return to_folder(folder)(name)
    restored |= {
        folder / each.relative_to(home): read_bytes(each, LARGEST_BOT)
        for each in sorted(home.rglob("*"))
        if each.is_file()
    }
    return path.relative_to(home).as_posix()


Written = tuple[dict[str, Any], dict[Path, bytes]]
"""Each sheet's entry in the variant file, and the files that those name."""


def _as_copies(files: dict[str, SheetFile], folder: Path) -> Written:
    entries, copies = {}, {}
    for name, file in files.items():
        source, tab = file.file_and_tab
        copies[folder / f"{name}{source.suffix}"] = read_bytes(source)
        entries[name] = _sheet_entry(file, f"{name}{source.suffix}" + f"#{tab}" * bool(tab))
    return entries, copies


def _as_workbook(model: type[BaseRules], files: dict[str, SheetFile], book: Path) -> Written:
    sheets = {
        name: (load_sheet(model, name, file).rows, about(model.model_fields[name]).most) for name, file in files.items()
    }
    return {name: f"{book.name}#{tab_title(name)}" for name in files}, {book: workbook_bytes(sheets)}


def _commented_sheets(model: type[BaseRules], entries: dict[str, Any]) -> Any:
    table = tomlkit.table()
    for name, info in sheet_fields(model).items():
        table.add(_comment(f"{about(info).meaning} (up to {about(info).most} rows; {about(info).origin})"))
        for column, field in item_type(info.annotation).model_fields.items():
            table.add(_comment(f"{column}: {about(field).meaning} ({span(field.annotation, about(field))})", "  "))
        table.add(name, entries[name]).add(tomlkit.nl())
    return table


def _commented_rules(settings: list[Setting], rules: BaseRules) -> Any:
    """Every rule under its meaning, and then the cells and the bots' parameters that the variant sets."""
    table, values = tomlkit.table(is_super_table=False), rule_values(rules)
    for key, info in declared(type(rules)):
        limits = about(info)
        table.add(_comment(f"{limits.meaning or key} ({span(info.annotation, limits)}; {limits.origin})"))
        table.append(_key(key), values[key]).add(tomlkit.nl())
    for key, value in _last_of_each(settings).items():
        if slug(key.split(".")[0]) in ("bot", *sheet_fields(type(rules))):
            table.append(_key(key), value)
    return table


def new_game(name: str, template: str) -> list[Path]:
    """The game's file, and its sheet if it has one."""
    path, folder = Path(name if name.endswith(".py") else f"{name}.py"), resources.files("sim.variants") / "templates"
    if not re.fullmatch(r"[^\W\d][\w-]*", path.stem):
        raise InputError(f"'{name}' will not do as a name; use letters, digits, - and _, starting with a letter")
    if template not in (known := sorted({Path(each.name).stem for each in folder.iterdir()})):
        raise InputError(f"--template: {unknown('template', template, known)}")
    files = {path: (folder / f"{template}.txt").read_text("utf-8").replace("NAME", path.stem).encode()}
    if (sheet := folder / f"{template}.csv").is_file():
        files[path.with_suffix(".csv")] = sheet.read_bytes()
    _write_new(files)
    return list(files)


def _write_new(files: dict[Path, bytes]) -> None:
    """Write the files, unless any of them is there already."""
    for path in files:
        if os.path.lexists(path):
            raise InputError(f"{path} exists already, and was left as it is")
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            atomic.write(path, content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
