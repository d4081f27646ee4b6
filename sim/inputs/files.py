"""Reads a user's file as text, however it was saved."""

import codecs
import json
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Final

from sim.contract.errors import InputError, unknown

LARGEST_FILE: Final = 2_000_000

_MARKS: Final = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > largest:
        raise InputError(f"{path}: the file is larger than the limit of {largest // 1_000_000} MB")
    return data


def decode(data: bytes, path: Path) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not marked and b"\0" in data[:2]:
        marked = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in marked or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{path}: this is not a text file; save it as UTF-8")


def read_toml(path: Path) -> dict[str, Any]:
    text = decode(read_bytes(path), path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "; it has curly quotes, where TOML needs straight ones" * ("“" in text or "”" in text)
        hint += "; it has a non-breaking space, where TOML needs a plain one" * ("\u00a0" in text)
        raise InputError(f"{path}: this is not valid TOML: {error}{hint}") from None


def read_json(path: Path, what: str, newest: int, largest: int = LARGEST_FILE) -> dict[str, Any]:
    """A file that we stored, unless it is of a newer format than we know."""
    text = decode(read_bytes(path, largest), path)
    try:
        data: dict[str, Any] = json.loads(text)
        newer = data["format"] > newest
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: this is not a {what} ({type(error).__name__}: {error})") from None
    if newer:
        raise InputError(f"{path}: format {data['format']} is newer than this version reads; upgrade balance-sim")
    return data


def only_keys(table: Mapping[str, Any], known: Collection[str], where: object) -> None:
    for key in table:
        if key not in known:
            raise InputError(f"{where}: {unknown('key', key, known)}")
