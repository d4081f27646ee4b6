"""Builds a game's checked rules from its defaults, its sheets and a list of settings; and lists them again."""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

import pydantic
from pydantic.fields import FieldInfo

from sim.contract.errors import InputError, unknown
from sim.contract.rules import BaseRules, RuleGroup
from sim.contract.sheets import Row, slug
from sim.contract.values import about, is_a, plain
from sim.inputs.files import read_bytes
from sim.inputs.problems import UnknownKey, first_problem
from sim.sheets.own import load_sheet, own_sheet, sheet_fields
from sim.sheets.reader import SheetFile, make_row
from sim.variants.sheet_files import is_about_a_file, sheet_files
from sim.variants.syntax import Setting

R = TypeVar("R", bound=BaseRules)


def declared(model: type[RuleGroup]) -> tuple[tuple[str, FieldInfo], ...]:
    """Every rule but the sheets, under its dotted key. The engine's own limits come last."""
    return _declared(cast(Any, model))


@lru_cache(maxsize=256)
def _declared(model: Any) -> tuple[tuple[str, FieldInfo], ...]:
    found = []
    for name, info in sorted(model.model_fields.items(), key=lambda item: item[0] in BaseRules.model_fields):
        if is_a(info.annotation, RuleGroup):
            found += [(f"{name}.{key}", inner) for key, inner in declared(info.annotation)]
        elif name != "players" and not about(info).file:
            found.append((name, info))
    return tuple(found)


def rule_values(rules: RuleGroup) -> dict[str, Any]:
    """Every rule's value under its dotted key. A list by seat whose items are all equal is one number."""
    values = {}
    for key, info in declared(type(rules)):
        value: Any = rules
        for name in key.split("."):
            value = getattr(value, name)
        values[key] = plain(value[0] if about(info).by_seat and len(set(value)) == 1 else value)
    return values


def cells_of(rules: RuleGroup) -> dict[str, Any]:
    """Every cell of every sheet, under the key that `--set` knows it by."""
    rows = {f"{name}.{row.row_key}": row for name in sheet_fields(type(rules)) for row in getattr(rules, name)}
    return {
        f"{key}.{column}": plain(value)
        for key, row in rows.items()
        for column, value in row
        if column not in row.key_columns
    }


def everything(rules: BaseRules) -> dict[str, Any]:
    return rule_values(rules) | cells_of(rules)


def fingerprint(rules: BaseRules) -> str:
    return hashlib.sha256(repr((rule_values(rules), cells_of(rules))).encode()).hexdigest()[:12]


def differences(before: dict[str, Any], after: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    """The old and the new value of each key that differs. A key that one side lacks is None there."""
    return {key: (before.get(key), after.get(key)) for key in before | after if before.get(key) != after.get(key)}


@lru_cache(maxsize=256)
def _defaults(model: type[RuleGroup]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, info in model.model_fields.items():
        default = info.get_default(call_default_factory=True)
        if isinstance(default, RuleGroup):
            values |= {f"{key}.{inner}": value for inner, value in rule_values(default).items()}
        elif not info.is_required():
            values[key] = default
    return values


def own_values(model: type[BaseRules], players: int) -> dict[str, Any]:
    """Every rule and cell as the game ships it."""
    files = tuple(read_bytes(SheetFile(own_sheet(model, name)).file_and_tab[0]) for name in sheet_fields(model))
    return _own_values(cast(Any, model), players, files)


@lru_cache(maxsize=64)
def _own_values(model: type[BaseRules], players: int, files: tuple[bytes, ...]) -> dict[str, Any]:
    return everything(build_rules(model, players, ()))


def build_rules(model: type[R], players: int, settings: Sequence[Setting]) -> R:
    """Checked rules, or an InputError that names the rule, and the file that set it."""
    sheets = {name: list(load_sheet(model, name, file).rows) for name, file in sheet_files(model, settings).items()}
    fields, values = dict(declared(model)), dict(_defaults(model))
    origins = {}
    for setting in settings:
        try:
            sheet = slug(setting.key.split(".")[0])
            if sheet in sheets:
                _set_cell(sheets[sheet], setting)
            elif not is_about_a_file(setting):
                origins[_set_rule(values, fields, setting, players)] = setting.where
        except InputError as error:
            raise type(error)(f"{setting.where}: {error}" if setting.where else str(error)) from None
    try:
        return model.model_validate(_nested(values | sheets | {"players": players}))
    except pydantic.ValidationError as error:
        key, problem = first_problem(error)
        raise InputError(": ".join(filter(None, (origins.get(key), key, problem)))) from None


def _nested(values: dict[str, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for key, value in values.items():
        *groups, name = key.split(".")
        branch = tree
        for group in groups:
            branch = branch.setdefault(group, {})
        branch[name] = value
    return tree


def _set_rule(values: dict[str, Any], fields: dict[str, FieldInfo], setting: Setting, players: int) -> str:
    indexed = re.fullmatch(r"(.+)\[(-?\d{1,9})\]", setting.key)
    key = indexed[1] if indexed else setting.key
    if key not in fields:
        raise UnknownKey(unknown("rule", key, fields))
    if not indexed:
        values[key] = setting.value
        return key
    items = values[key]
    if not isinstance(items, list | tuple):
        if not about(fields[key]).by_seat:
            raise UnknownKey(f"{setting.key}: {key} is not a list")
        items = [items] * players
    place = int(indexed[2])
    if not 1 <= place <= len(items):
        raise InputError(f"{setting.key}: {key} has {len(items)} items, numbered from 1")
    values[key] = [*items[: place - 1], setting.value, *items[place:]]
    return key


def _parts(key: str) -> list[str]:
    """A row's own name may have dots in it, as "Dr. Who" has, and may be in quotes."""
    return [slug(part.replace('"', "")) for part in key.split(".")]


def _set_cell(rows: list[Row], setting: Setting) -> None:
    sheet, *rest = _parts(setting.key)
    if len(rest) < 2:
        raise UnknownKey(f"{setting.key}: name a cell as {sheet}.ROW.COLUMN, or another file as sheets.{sheet}=FILE")
    key, column = ".".join(rest[:-1]), rest[-1]
    keys, kind = [row.row_key for row in rows], type(rows[0])
    exact = slug(setting.key.split(".", 1)[1].rsplit(".", 1)[0])
    key = exact if exact in keys else next((each for each in keys if _parts(each) == rest[:-1]), key)
    if key not in keys:
        raise UnknownKey(unknown(f"row of {sheet}", key, keys))
    if column not in kind.model_fields or column in kind.key_columns:
        raise UnknownKey(unknown(f"column of {sheet}", column, sorted(kind.model_fields.keys() - kind.key_columns)))
    at = keys.index(key)
    place = f"{rows[at]._place} (set by {setting.key})"
    given = rows[at].given | {column: setting.value}
    if setting.value == "":  # a blank cell
        del given[column]
    rows[at] = make_row(kind, given, place, rows[at]._file)
