"""Which columns of a tally make which metric."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple

from sim.contract.measures import UNIT, WIDEST_MEASURE
from sim.stats import columns

GAP: Final = "seat_gap"
FIRST_PLAYER: Final = "first_player"
LEVELS: Final = {"median": 0.5, "p95": 0.95}
STALLS: Final = "stalls"
TIES: Final = "_ties"
"""A name that begins with an underscore serves the findings, and is not reported."""
_NOT_SHARES: Final = ("strategies.viable", "length.", "uses.", "tension.choices", "tension.lead_changes")


def is_share(metric: str, declared: bool | None = None) -> bool:
    """Whether a metric lies between 0 and 1, and is shown as a percentage. A game's own measure has `declared` it."""
    return not metric.startswith(_NOT_SHARES) if declared is None else declared


def headlines(names: Sequence[str], for_score: bool) -> list[str]:
    """The figures that a designer reads first: each side's share, the length, and a score that is played for."""
    teams = [name for name in names if name.startswith("win.team.")]
    shares = teams or [name for name in names if name.startswith("win.seat.")]
    return [*shares, "length.rounds", *["score.seat.1"] * for_score]


class Ratio(NamedTuple):
    """The sum of some columns over the sum of others, which `scale` brings to the same unit."""

    name: str
    above: tuple[int, ...]
    below: tuple[int, ...] = (columns.GAMES,)
    scale: int = 1
    limits: tuple[float, float] = (0, 1)
    whole: bool = False
    """Each game adds exactly 0 or 1."""
    ranged: bool = False
    """Its author has declared its limits, so a value at either one may be only rare, and not yet seen."""


class Label(NamedTuple):
    """One metric of one of the game's own measures."""

    name: str
    share: bool
    range: tuple[float, float] | None
    least: float = -WIDEST_MEASURE
    """Without a range."""


@dataclass(frozen=True)
class Metrics:
    """What decides the metrics of an arm."""

    bots: tuple[str, ...]
    """One for each seat."""
    rotations: int
    kinds: tuple[str, ...]
    teams: tuple[str, ...]
    measures: tuple[Label, ...]
    tension: bool
    longest: tuple[int, int]
    """The limits on actions and on rounds."""
    repeats: int = 1
    """Separate trainings of a learned bot. Batch b was played by number b mod `repeats`."""
    scores: tuple[str, ...] = ()
    """The measures' labels that have a histogram, in the order of those."""
    has_first_player: bool = False
    """Totals that were stored without this have nothing in its columns."""

    @property
    def binned(self) -> tuple[str, ...]:
        return "length.actions", "length.rounds", *self.scores

    @cached_property
    def quantiles(self) -> dict[str, tuple[str, float]]:
        """The mean that each belongs with, and its level."""
        return {f"{mean}.{name}": (mean, level) for mean in self.binned for name, level in LEVELS.items()}

    @cached_property
    def ratios(self) -> list[Ratio]:
        return [*self._wins(), *self._endings(), *self._means(), *self._noted()]

    @cached_property
    def names(self) -> list[str]:
        """Every reported metric, in the order shown."""
        names = [ratio.name for ratio in self.ratios if not ratio.name.startswith("_")]
        names.insert(names.index("end.win"), GAP)
        for quantile, (mean, _) in reversed(self.quantiles.items()):
            names.insert(names.index(mean) + 1, quantile)
        return names

    def is_share(self, name: str) -> bool:
        return name not in self.quantiles and is_share(name, self._declared.get(name))

    @cached_property
    def _declared(self) -> dict[str, bool]:
        return {label.name: label.share for label in self.measures}

    def lacks_range(self, name: str) -> bool:
        return any(label.name == name and label.range is None for label in self.measures)

    def _wins(self) -> Iterator[Ratio]:
        won = columns.ENDED + columns.WIN, columns.ENDED + columns.SHARED
        for seat in range(len(self.bots)):
            yield Ratio(f"win.seat.{seat + 1}", (columns.SEAT_WINS + seat,), scale=UNIT, whole=True)
            yield Ratio(f"_won.{seat}", (columns.SEAT_WINS + seat,), won, UNIT)
        for spec in dict.fromkeys(self.bots):
            held = tuple(columns.BOT_WINS + at for at, other in enumerate(self.bots) if other == spec)
            yield Ratio(f"win.bot.{spec}", held, scale=UNIT * len(held))
        for at, team in enumerate(self.teams):
            yield Ratio(f"win.team.{team}", (columns.TEAM_WINS + at,), scale=UNIT, whole=True)
        if self.has_first_player:
            yield Ratio(FIRST_PLAYER, (columns.FIRST_WINS,), won, UNIT)

    def _endings(self) -> Iterator[Ratio]:
        ended = columns.ENDED
        for at, ending in enumerate(columns.ENDINGS):
            yield Ratio(f"end.{ending}", (ended + at,), whole=True)
        yield Ratio(STALLS, (ended + columns.DEADLOCKED, ended + columns.TIMED_OUT), whole=True)
        # A team that does not win has lost to the game, which is no tie.
        drawn = () if self.teams or len(self.bots) == 1 else (ended + columns.NONE,)
        yield Ratio(TIES, (ended + columns.SHARED, *drawn), whole=True)

    def _means(self) -> Iterator[Ratio]:
        yield Ratio("length.actions", (columns.ACTIONS,), limits=(0, self.longest[0]))
        yield Ratio("length.rounds", (columns.ROUNDS,), limits=(0, self.longest[1]))
        for at, kind in enumerate(self.kinds):
            yield Ratio(f"uses.{kind}", (columns.USES + at,), limits=(0, self.longest[0]))

    def _noted(self) -> Iterator[Ratio]:
        for at, label in enumerate(self.measures):
            column = columns.MEASURES + 2 * at
            limits = label.range or (label.least, WIDEST_MEASURE)
            yield Ratio(label.name, (column,), (column + 1,), limits=limits, ranged=label.range is not None)
        for at, name in enumerate(columns.TENSIONS if self.tension else ()):
            column = columns.TENSION + 2 * at
            share = is_share(f"tension.{name}")
            yield Ratio(f"tension.{name}", (column,), (column + 1,), limits=(0, 1 if share else WIDEST_MEASURE))
