"""The card that an action names. This runs both as plain Python and compiled with a game."""

from enum import Enum
from typing import Any

from sim.backends.equality import field_values


def name_of(part: Any) -> str:
    name = part.get("name") if isinstance(part, dict) else getattr(part, "name", part)
    return name[:] if isinstance(name, str) else ""


def is_named_tuple(action: Any) -> bool:
    return type(action) is not tuple


def named_part(action: Any) -> Any:
    """The first part of an action that has a name, but for the name of its kind; or None."""
    if isinstance(action, str | int | Enum):
        return None
    parts = action if isinstance(action, tuple) else field_values(action)
    if isinstance(action, tuple) and parts and isinstance(parts[0], str | Enum) and not is_named_tuple(action):
        parts = parts[1:]
    parts = (action, *parts)
    return next((part for part in parts if name_of(part)), None)


def card_name(action: Any) -> str:
    return name_of(named_part(action))
