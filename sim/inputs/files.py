"""Reads a user's file as text, however it was saved."""

import json
import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Final

from sim.contract.errors import InputError, unknown

LARGEST_FILE: Final = 2_000_000

_WESTERN: Final = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "cp1252",
)
_OTHER_SCRIPTS: Final = ("cp1251", "cp932", "gb18030")
"""With any more to choose from, short Windows-1252 files are often misread."""
_BACKSLASHES: Final = "in double quotes a backslash begins an escape, so write a path with / or in 'single quotes'"


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except (OSError, ValueError) as error:
        hint = f"; {_BACKSLASHES}" * any(letter < " " for letter in str(path))
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}{hint}") from None
    if len(data) > largest:
        raise InputError(f"{path}: the file is larger than the limit of {largest // 1_000_000} MB")
    return data


def encoding_of(data: bytes, path: Path, any_script: bool = False) -> str:
    import chardet

    choices = _WESTERN + _OTHER_SCRIPTS * any_script
    encoding = chardet.detect(data, include_encodings=choices, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{path}: this is not a text file; save it as UTF-8")
    return encoding


def decode(data: bytes, path: Path, encoding: str = "") -> str:
    """Text with any line ends."""
    encoding = encoding or encoding_of(data, path)
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise InputError(f"{path}: this is not a text file in {encoding}; save it as UTF-8") from None
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    text = decode(read_bytes(path), path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "; it has curly quotes, where TOML needs straight ones" * ("“" in text or "”" in text)
        hint += "; it has a non-breaking space, where TOML needs a plain one" * ("\u00a0" in text)
        hint += f"; {_BACKSLASHES}" * bool(re.search(r'"[^"\n]*\\', text))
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
