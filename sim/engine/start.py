"""A position from which every game of an arm starts."""

from typing import Any, NamedTuple


class Start(NamedTuple):
    state: Any
    """As Python's own objects."""
    players: int
    seen_by: int | None
    """The seat whose view is kept, while the rest is dealt afresh for each game."""
