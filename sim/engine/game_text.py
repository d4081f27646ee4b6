"""A game in words, with a plain wording for games that give none of their own."""

import traceback
from collections import deque
from dataclasses import is_dataclass
from enum import Enum
from typing import Any, Final

from sim.backends.base import readable
from sim.backends.equality import fields_of
from sim.backends.layout import layout_of
from sim.backends.spec import MOVE, OTHER
from sim.contract.errors import PlayError
from sim.contract.play import DEADLOCK, KIND_SHIFT, OVER, unpack
from sim.contract.records import BaseState
from sim.contract.sheets import Row, slug
from sim.engine.arm import Arm

WIDEST: Final = 100
SEATS: Final = ("seats", "players", "hands")
FEW_UNSEEN: Final = 3
BRACKETS: Final[dict[type, str]] = {list: "[]", deque: "[]", tuple: "()", set: "{}", frozenset: "{}"}


def _authors(function: Any, *args: Any) -> str:
    try:
        return str(function(*args))
    except Exception as error:
        file = getattr(getattr(function, "__code__", None), "co_filename", "")
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        place = f" ({file}, line {lines[-1]})" if lines else ""
        raise PlayError(f"{function.__name__}() failed: {type(error).__name__}: {error}{place}") from error


def _words(part: Any) -> str:
    """An action from its parts: ("play", "Sentry", 2, None) is `play Sentry 2`."""
    if isinstance(part, Enum):
        return part.name.lower()
    if isinstance(part, str | int | float) or isinstance(getattr(part, "name", None), str):
        return str(getattr(part, "name", part))
    if type(part) in (tuple, list):
        inner = [
            f"({_words(each)})" if type(each) in (tuple, list) else _words(each) for each in part if each is not None
        ]
        return " ".join(inner)
    fields = part._asdict() if hasattr(part, "_asdict") else fields_of(part)
    if not fields and not is_dataclass(part):
        return str(part)
    return f"{type(part).__name__} {_words(tuple(fields.values()))}".strip()


def action_text(arm: Arm, s: Any, action: int) -> str:
    state, meant = readable(s, action)
    if arm.game.describe:
        return _authors(arm.game.describe, state, arm.rules, meant)
    if type(meant) is not int:
        return _words(meant)
    if not arm.game.kinds:
        return f"move {meant}"
    kind, *details = unpack(meant)
    while len(details) > 1 and details[-1] == 0:
        details.pop()
    return " ".join([arm.game.kind_names[kind], *map(str, details)])


def kind_text(arm: Arm, s: Any, action: int) -> str:
    """A code does not tell apart the kinds that are first met in play, such as those of an `Ask`."""
    coded, meant = arm.kinds[action >> KIND_SHIFT], readable(s, action)[1]
    head = meant[0] if type(meant) is tuple and meant else meant
    is_open = coded in (MOVE, OTHER) and not arm.spec.is_closed
    return slug(_words(head)) if is_open and isinstance(head, str | Enum) else coded


def outcome_text(arm: Arm, before: Any, after: Any, action: int) -> str:
    if not arm.game.outcome:
        return ""
    old, meant = (readable(before)[0], action) if action < 0 else readable(before, action)
    return _authors(arm.game.outcome, old, readable(after)[0], arm.rules, meant)


def position_text(arm: Arm, s: Any) -> str:
    (state,) = readable(s)
    if arm.game.show:
        return _authors(arm.game.show, state, arm.rules)
    names = fields_of(state)
    return "\n".join(
        f"{name}: {_shown(getattr(state, name), arm.rules.players if name in SEATS else 0)}"
        for name in names
        if name not in layout_of(BaseState).fields
    )


def _shown(value: Any, seats: int) -> str:
    """A list of seats, or of other large things, has a line for each."""
    items = [value_text(item) for item in value] if type(value) is list else []
    if len(value_text(value)) > WIDEST and any(len(item) > WIDEST // 3 for item in items):
        labels = [f"seat {at + 1}: " * (len(items) == seats) for at in range(len(items))]
        return "".join(f"\n  {label}{item}" for label, item in zip(labels, items, strict=True))
    return value_text(value)


def value_text(value: Any, depth: int = 6) -> str:
    """As `repr`, but a card or a member is given by its name, and an object whose class has no `repr` by its fields."""
    if isinstance(value, Enum) and value.name:
        return value.name.lower()
    is_fixed = isinstance(value, Row | tuple) or (is_dataclass(value) and vars(type(value)).get("__hash__"))
    if is_fixed and isinstance(name := getattr(value, "name", None), str):
        return name
    if type(value) is list and len(value) > FEW_UNSEEN and all(type(each) is str and each == "?" for each in value):
        return f"[{len(value)} unseen]"
    if depth and (brackets := BRACKETS.get(type(value))):
        items = [value_text(each, depth - 1) for each in value]
        return ", ".join(sorted(items) if isinstance(value, set | frozenset) else items).join(brackets)
    if depth and isinstance(value, dict):
        return f"{{{', '.join(f'{value_text(key, 1)}: {value_text(each, depth - 1)}' for key, each in value.items())}}}"
    is_generated = is_dataclass(value) and hasattr(type(value).__repr__, "__wrapped__")
    if not is_generated and type(value).__repr__ is not object.__repr__:  # type: ignore[comparison-overlap]
        return repr(value)
    fields = [f"{name}={value_text(part, depth - 1)}" for name, part in fields_of(value).items()] if depth else ["..."]
    return f"{type(value).__name__}({', '.join(fields)})"


def scores_text(arm: Arm, s: Any) -> str:
    (state,) = readable(s)
    return ", ".join(_authors(arm.game.score, state, arm.rules, seat) for seat in range(arm.rules.players))


def ending_text(arm: Arm, s: Any, actions: int) -> str:
    when = f"after {actions:,} actions, in round {min(s.round, arm.rules.max_rounds):,}"
    if s.player != OVER:
        return f"Deadlock {when}: nobody can act." if s.player == DEADLOCK else f"Timeout {when}."
    seats = [seat for seat in range(arm.rules.players) if s.winners >> seat & 1]
    if not seats and arm.game.teams:
        teams = dict.fromkeys(arm.game.team_names[s.team[seat]] for seat in range(arm.rules.players))
        return f"The {' and the '.join(teams)} lose{'s' * (len(teams) == 1)}, {when}."
    if not seats:
        return f"Nobody wins, {when}."
    who = f"seat{'s' * (len(seats) > 1)} {', '.join(str(seat + 1) for seat in seats)}"
    if arm.game.teams:
        teams = dict.fromkeys(arm.game.team_names[s.team[seat]] for seat in seats)
        return f"A win for {' and '.join(teams)} ({who}), {when}."
    return f"{who.capitalize()} {'share the win' if len(seats) > 1 else 'wins'}, {when}."
