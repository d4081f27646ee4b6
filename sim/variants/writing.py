"""Writes variant files and new game files."""

import re
from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Any

import tomlkit

from sim import atomic
from sim.contract.errors import InputError
from sim.contract.rules import BaseRules
from sim.contract.values import about, item_type, span
from sim.variants.arms import make_arms
from sim.variants.rules import declared, own_sheet, rule_values, sheet_fields
from sim.variants.syntax import Setting
from sim.variants.variant import Variant


def _comment(text: str, indent: str = "") -> Any:
    return tomlkit.comment(indent + " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()))


def _key(key: str) -> Any:
    """Dotted, as a designer would write it, unless it has to be quoted."""
    return tomlkit.key(key.split(".") if re.fullmatch(r"\w+(\.\w+)+", key, re.ASCII) else key)


def _document(variant: Variant, title: str) -> tomlkit.TOMLDocument:
    """A variant file as far as its rules."""
    source, document = variant.source, tomlkit.document()
    document.add(_comment(title))
    document["game"] = source.word if source.installed else str(Path(source.word).resolve())
    if variant.players:
        document["players"] = variant.players[0] if len(variant.players) == 1 else variant.players
    if variant.bots:
        document["bots"] = variant.bots
    return document


def _last_of_each(settings: Iterable[Setting]) -> dict[str, Any]:
    """In the order of their last mention, which matters when a whole list and one of its items are both set."""
    values: dict[str, Any] = {}
    for setting in settings:
        values.pop(setting.key, None)
        values[setting.key] = setting.value
    return values


def variant_text(variant: Variant, title: str) -> str:
    """A file that gives the same rules wherever it is put."""
    document = _document(variant, title)
    rules = document["rules"] = tomlkit.table(is_super_table=False)
    for key, value in _last_of_each(variant.settings).items():
        rules.append(_key(key), value)
    if variant.sheets:
        document["sheets"] = {name: str(file.resolve()) for name, file in variant.sheets.items()}
    return document.as_string()


def init(variant: Variant, folder: Path) -> list[Path]:
    """Write a commented variant file and copies of the sheets. Returns the files, the variant file first."""
    arm = make_arms(variant)[0]
    document = _document(variant, arm.game.summary or arm.game.name)
    for key, value in (("players", arm.rules.players), ("bots", arm.specs[:1])):
        if key not in document:
            document.add(_comment(tomlkit.dumps({key: value})))
    document["rules"] = _commented_rules(variant, arm.rules)
    copies = {}
    sheets = tomlkit.table()
    for name, info in sheet_fields(arm.game.rules).items():
        file, mark, tab = str(variant.sheets.get(name) or own_sheet(arm.game.rules, name)).partition("#")
        copy = folder / f"{name}{Path(file).suffix}"
        copies[copy] = Path(file)
        sheets.add(_comment(f"{about(info).meaning} (up to {about(info).most} rows; {about(info).origin})"))
        for column, field in item_type(info.annotation).model_fields.items():
            sheets.add(_comment(f"{column}: {about(field).meaning} ({span(field.annotation, about(field))})", "  "))
        sheets.add(name, copy.name + mark + tab).add(tomlkit.nl())
    if sheets:
        document["sheets"] = sheets
    path = folder / f"{re.sub(r'[^A-Za-z0-9_-]', '_', arm.game.name)}.toml"
    _write_new({path: document.as_string().rstrip() + "\n"} | copies)
    return [path, *copies]


def _commented_rules(variant: Variant, rules: BaseRules) -> Any:
    """Every rule under its meaning, and then the cells that the variant sets."""
    table, values = tomlkit.table(is_super_table=False), rule_values(rules)
    for key, info in declared(type(rules)):
        limits = about(info)
        table.add(_comment(f"{limits.meaning or key} ({span(info.annotation, limits)}; {limits.origin})"))
        table.append(_key(key), values[key]).add(tomlkit.nl())
    for key, value in _last_of_each(variant.settings).items():
        if key.split(".")[0] in sheet_fields(type(rules)):
            table.append(_key(key), value)
    return table


def new_game(name: str) -> Path:
    path = Path(name if name.endswith(".py") else f"{name}.py")
    if not re.fullmatch(r"[^\W\d][\w-]*", path.stem):
        raise InputError(f"'{name}' will not do as a name; use letters, digits, - and _, starting with a letter")
    template = resources.files("sim.variants").joinpath("new_game.txt").read_text("utf-8")
    _write_new({path: template.replace("NAME", path.stem)})
    return path


def _write_new(files: dict[Path, str | Path]) -> None:
    """Write texts and copy files, unless any of them is there already."""
    for path in files:
        if path.exists():
            raise InputError(f"{path} exists already, and was left as it is")
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            atomic.write(path, content.read_bytes() if isinstance(content, Path) else content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
