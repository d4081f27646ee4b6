"""The two ways in which a study can fail, and a helper for friendly messages."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something that the user typed or saved cannot be used. No game has been played."""


class PlayError(RuntimeError):
    """A game, a bot or the machine failed while games were being played."""

    game: int | None = None
    """The number of the game that failed, if one did."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a known `what`, with the nearest name or else the choices."""
    names = list(known)
    close = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.6)
    inside = [each for each in names if each.startswith(name + ".")]
    if close and not inside:
        return f"unknown {what} '{name}'; did you mean '{close[0]}'?"
    names = inside or names
    if not names:
        return f"unknown {what} '{name}'; there are none"
    more = f" and {len(names) - 20} more" if len(names) > 20 else ""
    return f"unknown {what} '{name}'; choose from {', '.join(names[:20])}{more}"
