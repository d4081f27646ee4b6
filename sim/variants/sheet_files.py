"""Which file each of a game's sheets comes from, once the `sheets.` settings have had their say."""

import codecs
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sim.contract.errors import InputError, unknown
from sim.contract.rules import RuleGroup
from sim.contract.sheets import slug
from sim.inputs.problems import UnknownKey
from sim.sheets.messages import what_was_not, what_was_read
from sim.sheets.own import load_sheet, own_sheet, sheet_fields
from sim.sheets.reader import SheetFile
from sim.variants.syntax import Setting


def is_about_a_file(setting: Setting) -> bool:
    return slug(setting.key.split(".")[0]) == "sheets"


def sheet_files(model: type[RuleGroup], settings: Sequence[Setting]) -> dict[str, SheetFile]:
    """A sheet's encoding and titles last until a later file, or the command line, names another file for it."""
    files = {name: SheetFile(own_sheet(model, name)) for name in sheet_fields(model)}
    described_in: dict[str, str] = {}
    for setting in filter(is_about_a_file, settings):
        _, given, part, title, *_ = *setting.key.split(".", 3), "", "", ""
        name = next((each for each in files if slug(each) == slug(given)), "")
        where = f"{setting.where}: " * bool(setting.where)
        if not name:
            example = f"; write sheets.{next(iter(files))}=FILE" if files else ""
            raise UnknownKey(
                where + (unknown("sheet", given, files) if given or not files else f"name the sheet{example}")
            )
        if part in ("", "file") and described_in.get(name, setting.where) != setting.where:
            files[name] = SheetFile(files[name].path)
        described_in[name] = setting.where
        try:
            files[name] = _changed(files[name], part, title, setting.value)
        except InputError as error:
            raise type(error)(f"{where}{setting.key}: {error}") from None
    return files


def _changed(file: SheetFile, part: str, title: str, value: object) -> SheetFile:
    if part not in ("", "file", "encoding", "columns") or bool(title) != (part == "columns"):
        raise UnknownKey('a sheet has a file, an encoding and columns = { "Your title" = "ours" }')
    if not isinstance(value, str):
        raise InputError("this must be a name, in quotes")
    if part == "columns":
        return replace(file, columns=(*file.columns, (title, value)))
    if part != "encoding":
        return replace(file, path=Path(os.path.expanduser(value)))
    try:
        b"".decode(codecs.lookup(value).name)
    except LookupError:
        raise InputError(f"unknown encoding '{value}'; name one such as utf-8, cp1250 or euc-kr") from None
    return replace(file, encoding=value)


def accounts(model: type[RuleGroup], settings: Sequence[Setting], installed: bool) -> tuple[list[str], list[str]]:
    """What each replaced sheet gave; and what was not read, there or in the sheets of a user's own game."""
    read, unread = list[str](), list[str]()
    for name, file in sheet_files(model, settings).items():
        replaced = file != SheetFile(own_sheet(model, name))
        if replaced or not installed:
            sheet = load_sheet(model, name, file)
            read += [what_was_read(name, sheet)] * replaced
            unread += filter(None, [what_was_not(name, sheet)])
    return read, unread
