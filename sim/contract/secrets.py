"""What a field's annotation can say of who sees it."""

from dataclasses import dataclass
from enum import Enum
from typing import Annotated, TypeVar

T = TypeVar("T")


class SeenBy(Enum):
    NOBODY = "no seat"
    OWNER = "its owner"
    TEAM = "its owner's team"
    EVERYBODY = "every seat"


Hidden = Annotated[T, SeenBy.NOBODY]
"""Nobody sees it: `deck: Hidden[list[str]]`. The length of a list is no secret."""
Private = Annotated[T, SeenBy.OWNER]
"""Only its owner sees it. That is the seat whose place it has in the first list on the way to it from the state."""
TeamOnly = Annotated[T, SeenBy.TEAM]
"""As `Private`, and the owner's team sees it too."""
Public = Annotated[T, SeenBy.EVERYBODY]
"""Everybody sees it, though it looks like a secret: an open hand, or a shuffled row of face-up tiles."""


@dataclass(frozen=True)
class Shown:
    """For a dict from a rival's seat to what its owner knows to be in that rival's secret field of this name.

    `knows: Annotated[dict[int, str], Shown("hand")]`. A value is one item, or a list of them.
    """

    field: str


def is_secret_mark(mark: object) -> bool:
    return isinstance(mark, SeenBy | Shown) and mark is not SeenBy.EVERYBODY


def reveal(cards: object, seat: int | None = None) -> None:
    """Show a secret card, or a list of them, to one seat or to all. They remember it, and it stays where it is.

    `reveal(action)` tells every seat of an action that would otherwise be kept from them.
    """
