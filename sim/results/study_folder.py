"""What a study's folder holds beside its summary. The summary depends only on the command; these need not."""

import datetime
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sim.stats.estimates import Estimates

T = TypeVar("T")
FOLDER = "{folder}"
TOTALS = "totals.zip"


@dataclass(eq=False)
class Transient(Generic[T]):
    """Rides on a part of a summary until the study is stored. It is never compared, copied or pickled."""

    value: T | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Transient)

    def __reduce__(self) -> Any:
        return Transient, ()


@dataclass(eq=False)
class StudyFolder:
    date: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    """Copies of its inputs, and once it has been stored its totals, by their paths in the folder."""
    targets: list[str] = field(default_factory=list)
    """Those of the copies that are its variants."""
    again: list[str] = field(default_factory=list)
    """The command that plays it from the copies. FOLDER stands for where they are."""
    cells: dict[str, Any] = field(default_factory=dict)
    """Of its first arm's sheets."""
    totals: list[Estimates] = field(default_factory=list)
    """Of its first arms."""
    games: dict[str, list[str]] = field(default_factory=dict)
    """The steps of its example games, by the command that replays each."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The playing time of each of a gate's checks."""

    def __eq__(self, other: object) -> bool:
        """Two summaries are equal whatever these are."""
        return isinstance(other, StudyFolder)


def date_of(moment: datetime.datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}"
