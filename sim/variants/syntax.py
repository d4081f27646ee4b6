"""The small languages of the command line: counts, player ranges, settings and ranges of values."""

import os
import re
import tomllib
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any, Final

import tomlkit

from sim.contract.bot import Bot
from sim.contract.errors import InputError

MOST_GAMES: Final = 10**12
MOST_VALUES: Final = 2000
DEEPEST_KEY: Final = 20

COLON: Final = r":(?![\\/])"
"""What parts a bot from its parameters, which the colon of a Windows drive does not."""
BOT_FILE: Final = rf"(?i)(?:^|(?<=guide=))(?:(?!{COLON}).)+\.bot(?=\s*(?::|$))"
"""The name of a .bot file, within a bot as it is typed."""
RANDOM_DECK: Final = "random"
DECK_SHEET: Final = r"(?i)(.+?\.(?:csv|tsv|xlsx|ods)(?:#[^:]+)?)(?::(.+))?"
"""A sheet, and perhaps one of its columns."""
MOST_DECKS: Final = 16

_NUMBER: Final = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)"


@dataclass(frozen=True)
class Setting:
    """One change to a rule, a sheet's cell or a bot's parameter."""

    key: str
    value: Any
    where: str = ""
    """The file that it came from, if any."""

    def __str__(self) -> str:
        return f"{self.key}={written(self.value)}"


def written(value: Any) -> str:
    """A value as `value_of` reads it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Bot):
        return value.name
    if isinstance(value, list | tuple):
        return f"[{','.join(map(written, value))}]"
    if isinstance(value, str) and not (
        re.fullmatch(r"[^\s;,\[\]{}\"']+( [^\s;,\[\]{}\"']+)*", value)
        and value.isprintable()
        and value_of(value) == value
    ):
        return tomlkit.string(value).as_string()
    return str(value)


def split(text: str, separator: str) -> list[str]:
    """Split at each separator that is outside brackets and double quotes."""
    parts, depth, inside = [""], 0, False
    for letter in text:
        inside ^= letter == '"'
        depth += 0 if inside else (letter in "[{") - (letter in "]}")
        if letter == separator and depth == 0 and not inside:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts]


def value_of(text: str) -> Any:
    """A TOML value, a bare word, or a list of either."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"[-+]?\.\d+", text):
        return float(text)
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        flat = re.fullmatch(r"\[([^\[\]]*)\]", text)
        return [value_of(item) for item in split(flat[1], ",")] if flat else text
    return value if isinstance(value, int | float | str | list | dict) else text


def key_and_text(text: str, option: str) -> tuple[str, str]:
    found = re.fullmatch(r'((?:"[^"]*"|\.=|[^=])*+)=(.*)', text, re.DOTALL)
    key, rest = found.groups() if found else ("", "")
    if not key.strip() or not rest.strip():
        raise InputError(f"{option} {text!r}: write KEY=VALUE")
    return key.strip(), rest.strip()


def settings_of(table: Any, where: str = "", prefix: str = "") -> list[Setting]:
    """The settings of a table, whether its keys are dotted or nested."""
    if prefix.count(".") > DEEPEST_KEY:
        raise InputError(f"the key {prefix[:40]}… has more than {DEEPEST_KEY} parts")
    found = []
    for key, value in table.items():
        if isinstance(value, dict):
            found += settings_of(value, where, f"{prefix}{key}.")
        else:
            found.append(Setting(f"{prefix}{key}", value, where))
    return found


def parse_range(text: str) -> list[Any]:
    """`1..5`, `0..1:0.25`, `a,b` or `[1,3,5],[1,2,3]`."""
    values: list[Any] = []
    for part in split(text, ","):
        stepped = re.fullmatch(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s*:\s*({_NUMBER}))?", part)
        if not part or (".." in part and not stepped and not part.startswith('"')):
            raise InputError(f"{text!r} is not a range; write it like 1..5, 0..1:0.25, a,b or [1,3,5],[1,2,3]")
        values += _stepped(part, *stepped.groups()) if stepped else [value_of(part)]
    return list({written(value): value for value in values}.values())


def _stepped(text: str, first: str, last: str, stride: str | None) -> list[Any]:
    start, stop, step = Decimal(first), Decimal(last), Decimal(stride or 1)
    if max(len(part or "") for part in (first, last, stride)) > 20:
        raise InputError(f"the range {text[:60]} has a number of more than 20 digits")
    if stride is None and (start % 1 or stop % 1):
        raise InputError(f"the range {text} needs a step, as in {text}:0.1")
    if stop < start or step <= 0:
        raise InputError(f"the range {text} is empty; it must run upward, in steps above 0")
    count = int((stop - start) / step) + 1
    if count > MOST_VALUES:
        raise InputError(f"the range {text} has {count:,} values, and the most is {MOST_VALUES:,}")
    number = float if start % 1 or step % 1 else int
    return [number(start + index * step) for index in range(count)]


def count_of(given: object, what: str = "--games") -> int:
    """`2000000`, `2,000,000`, `2e6` or `2M`."""
    text = str(given).strip().lower().replace("_", "")
    text = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    if isinstance(given, str) and re.fullmatch(r"\d{1,3}(\.\d{3})+", text):
        raise InputError(f"{what} {given} is ambiguous, since a dot may part thousands; write {text.replace('.', '')}")
    factor = {"k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}.get(text[-1:], 1)
    try:
        number = Decimal(text[:-1] if factor > 1 else text) * factor
        if 1 <= number <= MOST_GAMES and number % 1 == 0:
            return int(number)
    except (InvalidOperation, ArithmeticError):
        pass
    raise InputError(f"{what} {given}: give a whole number from 1 to {MOST_GAMES:,}, like 2000000, 2e6 or 2M")


def precision_of(given: object) -> float:
    """A half-width as a share: `0.2pp`, `0.2%` and `0.002` are the same."""
    found = re.fullmatch(r"([\d.e-]+)\s*(pp|%)?", str(given).strip().lower())
    try:
        share = float(found[1]) / (100 if found[2] else 1) if found else 0.0
    except ValueError:
        share = 0.0
    if found and not found[2] and share >= 0.1:
        raise InputError(f"--precision {given} is ambiguous: write {given}pp for percentage points")
    if not 1e-5 <= share <= 0.5:
        raise InputError(f"--precision {given}: give a half-width from 0.001pp to 50pp, like 0.2pp")
    return share


def players_of(given: object) -> tuple[int, ...]:
    """`4`, `2-4` or `2,4`; or a list of numbers."""
    text = ",".join(map(str, given)) if isinstance(given, list | tuple | range) else str(given)
    counts: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,3})\s*(?:(?:-|\.\.|–)\s*(\d{1,3})\s*)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError(f"players {given!r}: write it like 4, 2-4 or 2,4")
        counts += range(int(found[1]), int(found[2] or found[1]) + 1)
    return tuple(dict.fromkeys(counts))


def specs_of(given: object) -> tuple[str, ...]:
    """`a,b,c`, or a list of bots."""
    specs = split(given, ",") if isinstance(given, str) else given
    if not isinstance(specs, list | tuple) or not specs or not all(isinstance(spec, str) and spec for spec in specs):
        raise InputError(f"bots {given!r}: name one bot, or one for each seat, like heuristic,mcts:sims=200")
    return tuple(spec.strip() for spec in specs)


def decks_of(given: object) -> tuple[str, ...]:
    """`a.txt,b.txt`, or a list of files."""
    words = split(given, ",") if isinstance(given, str) else [given] if isinstance(given, os.PathLike) else given
    if not isinstance(words, list | tuple) or not all(isinstance(each, str | os.PathLike) and each for each in words):
        raise InputError(f"decks {given!r}: name a file for each, like aggro.txt,decks.csv:Control,random")
    return tuple(os.fspath(each).strip() for each in words)
