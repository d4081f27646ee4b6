"""Writes variant files and new game files."""

import re
from importlib import resources
from pathlib import Path
from typing import Any

from sim import atomic
from sim.contract.errors import InputError
from sim.contract.values import about, span
from sim.variants.arms import make_arms
from sim.variants.rulebook import declared, own_sheet, sheet_fields, values_of
from sim.variants.syntax import quoted
from sim.variants.variant import Variant


def toml_value(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return quoted(value) if isinstance(value, str) else str(value).lower()


def _key(key: str) -> str:
    return key if re.fullmatch(r"\w+(\.\w+)*", key, re.ASCII) else quoted(key)


def _comment(text: str) -> str:
    return "# " + " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


def _heading(variant: Variant) -> list[str]:
    source = variant.source
    lines = [f"game = {quoted(source.word if source.installed else str(Path(source.word).resolve()))}"]
    if variant.players:
        lines.append(f"players = {toml_value(variant.players[0] if len(variant.players) == 1 else variant.players)}")
    return lines + [f"bots = {toml_value(variant.bots)}"] * bool(variant.bots)


def variant_text(variant: Variant, title: str) -> str:
    """A file that gives the same rules wherever it is put."""
    settings: dict[str, Any] = {}
    for setting in variant.settings:
        settings.pop(setting.key, None)  # the order matters when a whole list and one item are both set
        settings[setting.key] = setting.value
    lines = [_comment(title), *_heading(variant), "", "[rules]"]
    lines += [f"{_key(key)} = {toml_value(value)}" for key, value in settings.items()]
    if variant.sheets:
        lines += ["", "[sheets]", *(f"{name} = {quoted(str(file.resolve()))}" for name, file in variant.sheets.items())]
    return "\n".join(lines) + "\n"


def init(variant: Variant, folder: Path) -> list[Path]:
    """Write a commented variant file and copies of the sheets. Returns the files, the variant file first."""
    arm = make_arms(variant)[0]
    model, values = arm.game.rules, values_of(arm.rules)
    lines = [_comment(arm.game.summary or arm.game.name), *_heading(variant)]
    lines += [f"# players = {arm.rules.players}"] * (not variant.players)
    lines += [f"# bots = {toml_value(arm.specs[:1])}"] * (not variant.bots)
    lines += ["", "[rules]"]
    for key, info in declared(model):
        limits = about(info)
        lines += [_comment(f"{limits.meaning or key} ({span(info.annotation, limits)}; {limits.origin})")]
        lines += [f"{key} = {toml_value(values[key])}", ""]
    sheets = sheet_fields(model)
    lines += [f"{_key(s.key)} = {toml_value(s.value)}" for s in variant.settings if s.key.split(".")[0] in sheets]
    copies = {}
    lines += ["[sheets]"] * bool(sheets)
    for name, info in sheets.items():
        file, mark, tab = str(variant.sheets.get(name) or own_sheet(model, name)).partition("#")
        copy = folder / f"{name}{Path(file).suffix}"
        copies[copy] = Path(file)
        lines += [_comment(f"{about(info).meaning} (up to {about(info).most} rows; {about(info).origin})")]
        for column, field in getattr(arm.rules, name)[0].__class__.model_fields.items():
            lines += [
                f"#   {_comment(f'{column}: {about(field).meaning} ({span(field.annotation, about(field))})')[2:]}"
            ]
        lines += [f"{name} = {quoted(copy.name + mark + tab)}", ""]
    path = folder / f"{re.sub(r'[^A-Za-z0-9_-]', '_', arm.game.name)}.toml"
    _write_new({path: "\n".join(lines).rstrip() + "\n"} | copies)
    return [path, *copies]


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
