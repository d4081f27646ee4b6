"""A run of numbered deals."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sim.backends.routines import Mode
from sim.engine.arm import Arm
from sim.stats.totals import Rows, Totals


@dataclass(eq=False)
class Series:
    """The deals 0, 1, 2 and on of one arm and seed, and the totals of those played so far."""

    arm: Arm
    seed: int
    salt: int = 0
    tension: bool = False
    mode: Mode | None = None
    on_rows: Callable[[Rows], None] | None = None
    """Is given a row for each game, in number order."""
    full_rows: bool = False
    """They also have each game's measures and traits."""
    seconds: float = 0.0
    """That workers have spent on it."""
    kinds: set[str] = field(default_factory=set)
    """Kinds of action to report even if its own games never offer them."""
    replicas: "Series | None" = None
    """The same table, with other trainings of its learned bots."""
    totals: Totals = field(init=False)

    def __post_init__(self) -> None:
        self.totals = Totals.empty(self.arm.plan.measure_columns[-1], self.arm.plan.histograms)
