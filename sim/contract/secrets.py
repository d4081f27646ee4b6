"""What a field's annotation can say of who sees it."""

from dataclasses import dataclass
from enum import Enum
from typing import Annotated, TypeVar

T = TypeVar("T")


class SeenBy(Enum):
    NOBODY = "nobody"
    OWNER = "its owner"
    EVERYBODY = "every seat"


Hidden = Annotated[T, SeenBy.NOBODY]
"""Nobody sees it: `deck: Hidden[list[str]]`. The length of a list is no secret."""
Private = Annotated[T, SeenBy.OWNER]
"""Only its owner sees it. That is the seat whose place it has in the first list on the way to it from the state."""


@dataclass(frozen=True)
class Shown:
    """For a dict from a rival's seat to what its owner knows to be in that rival's secret field of this name.

    `knows: Annotated[dict[int, str], Shown("hand")]`. A value is one item, or a list of them.
    """

    field: str


def is_secret_mark(mark: object) -> bool:
    return isinstance(mark, SeenBy | Shown) and mark is not SeenBy.EVERYBODY
