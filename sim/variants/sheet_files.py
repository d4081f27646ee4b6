"""Which file each of a game's sheets comes from, once the `sheets.` settings have had their say."""

import codecs
import hashlib
import inspect
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pydantic.fields import FieldInfo

from sim.contract.errors import InputError, unknown
from sim.contract.rules import RuleGroup
from sim.contract.sheets import Row, slug
from sim.contract.values import about, item_type
from sim.inputs.files import read_bytes
from sim.inputs.problems import UnknownKey
from sim.sheets.accounts import what_was_not, what_was_read
from sim.sheets.reader import Sheet, SheetFile, read_sheet
from sim.variants.syntax import Setting


def sheet_fields(model: type[RuleGroup]) -> dict[str, FieldInfo]:
    return {name: info for name, info in model.model_fields.items() if about(info).file}


def own_sheet(model: type[RuleGroup], name: str) -> Path:
    """The file that the game ships for a sheet."""
    owner = next(level for level in model.__mro__ if name in inspect.get_annotations(level))
    return Path(getattr(sys.modules[owner.__module__], "__file__", "")).parent / about(model.model_fields[name]).file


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


def load_sheet(model: type[RuleGroup], name: str, file: SheetFile) -> Sheet:
    info = model.model_fields[name]
    digest = hashlib.sha256(read_bytes(file.file_and_tab[0])).digest()
    return _cached(file, name, item_type(info.annotation), about(info).most, digest)


@lru_cache(maxsize=64)
def _cached(file: SheetFile, name: str, kind: type[Row], most: int, digest: bytes) -> Sheet:
    return read_sheet(file, name, kind, most)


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
