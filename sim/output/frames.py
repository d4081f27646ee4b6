"""A summary as tidy tables: one row for each figure."""

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Final

import polars as pl

from sim import atomic
from sim.backends.spec import kind_among
from sim.engine.arm import Arm
from sim.engine.derived_measures import label_names
from sim.engine.match import ROW_FIELDS
from sim.results.formats import shown
from sim.results.summary import Summary
from sim.stats.columns import ENDINGS
from sim.stats.totals import Ints, Rows, joined

_FIGURE: Final = dict.fromkeys(("value", "low", "high"), pl.Float64)
_MET: Final = "met:"
CELLS_IN_A_PART: Final = 400_000


def metrics_frame(summary: Summary) -> pl.DataFrame:
    """In a sweep, each varied key has a column of its own."""
    taken = {"label", "game", "players", "bots", "games", "metric", *_FIGURE}
    keys = list(dict.fromkeys(key for arm in summary.arms for key in arm.point if key not in ("players", "bots")))
    points = {f"{key}_" if key in taken else key: [arm.point.get(key) for arm in summary.arms] for key in keys}
    arms = pl.DataFrame(
        {
            "label": pl.Series([arm.label for arm in summary.arms], dtype=pl.String),
            "game": pl.Series([arm.game for arm in summary.arms], dtype=pl.String),
            "players": pl.Series([arm.players for arm in summary.arms], dtype=pl.Int64),
            "bots": pl.Series([",".join(arm.bots) for arm in summary.arms], dtype=pl.String),
            **{key: _column(values) for key, values in points.items()},
            "games": pl.Series([arm.games for arm in summary.arms], dtype=pl.Int64),
        }
    )
    rows = [
        (at, name, f.value, f.low, f.high) for at, arm in enumerate(summary.arms) for name, f in arm.metrics.items()
    ]
    figures = pl.DataFrame(rows, {"arm": pl.Int64, "metric": pl.String, **_FIGURE}, orient="row")
    return arms[figures["arm"]].hstack(figures.drop("arm"))


def _column(values: list[Any]) -> pl.Series:
    kinds = {type(value) for value in values if value is not None}
    if kinds <= {int, float} or kinds == {bool}:
        return pl.Series(values, dtype=pl.Float64 if float in kinds else None, strict=False)
    return pl.Series([None if value is None else shown(value) for value in values], dtype=pl.String)


def differences_frame(summary: Summary) -> pl.DataFrame:
    rows = [
        (each.label, each.players, name, change.value, change.low, change.high, change.significant)
        for each in summary.differences
        for name, change in each.metrics.items()
    ]
    schema = {"label": pl.String, "players": pl.Int64, "metric": pl.String, **_FIGURE, "significant": pl.Boolean}
    return pl.DataFrame(rows, schema, orient="row")


def csv_text(frame: pl.DataFrame) -> str:
    return _for_spreadsheets(frame.lazy()).collect().write_csv()


def _for_spreadsheets(frame: pl.LazyFrame) -> pl.LazyFrame:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    guarded = frame.with_columns(pl.col(pl.String).str.replace(r"^(\s*[=+\-@]|[\t\r])", "'$1"))
    return guarded.rename(lambda name: f"'{name}" if name.lstrip()[:1] in tuple("=+-@") else name)


def _noted(arm: Arm, rows: Ints) -> Iterator[pl.Series]:
    """Each measure's mean in a game, if it was noted there; and each seat's traits."""
    names = [name for measure in arm.measures for name in measure.metrics_for(arm.rules)]
    listed, seats = arm.plan.listed_columns, range(arm.rules.players)
    for at, name in enumerate(names[: listed // 2]):
        if not name.startswith("grid.seat.place."):
            total, times = (pl.Series(name, rows[:, 2 * at + more]) for more in (0, 1))
            yield (total / times).fill_nan(None)
    for at, (trait, seat) in enumerate(itertools.product(arm.game.traits, seats)):
        labels = dict(enumerate(label_names(trait, arm.rules)))
        numbers = pl.Series(f"{trait.name}.seat.{seat + 1}", rows[:, listed + at])
        yield numbers.replace_strict(labels, default=None, return_dtype=pl.String)


def _with_uses(games: pl.LazyFrame, kinds: Sequence[str]) -> pl.LazyFrame:
    """A column for each of these kinds, after the game's length, in place of one for each name that was met."""
    names, sums = games.collect_schema().names(), {kind: [pl.lit(0, pl.Int64)] for kind in kinds}
    for name in (name for name in names if name.startswith(_MET)):
        sums[kind_among(name.removeprefix(_MET), kinds)].append(pl.nth(names.index(name)))
    others = [pl.nth(at) for at, name in enumerate(names) if not name.startswith(_MET)]
    uses = [pl.sum_horizontal(parts).alias(f"uses.{kind}") for kind, parts in sums.items()]
    return games.select(*others[: (end := names.index("rounds") + 1)], *uses, *others[end:])


class GameRows:
    """Streams one row for each game to a CSV or a Parquet file, through parts on disk, so memory does not grow."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._folder = tempfile.TemporaryDirectory(dir=path.parent, prefix=".rows-")
        self._waiting: dict[Arm, list[Rows]] = defaultdict(list)
        self._parts: list[tuple[int, int, Path]] = []

    def add(self, arm: Arm, rows: Rows) -> None:
        self._waiting[arm].append(rows)
        if (
            sum(len(each.table) * (each.table.shape[1] + len(each.uses)) for each in self._waiting[arm])
            >= CELLS_IN_A_PART
        ):
            self._flush(arm)

    def _flush(self, arm: Arm) -> None:
        names, rows = list(ROW_FIELDS), joined(self._waiting[arm])
        uses = [pl.DataFrame({f"{_MET}{name}": own for name, own in each.uses.items()}) for each in self._waiting[arm]]
        frame = pl.DataFrame(rows[:, : len(names)], names, orient="row").select(
            pl.lit(arm.rules.players, pl.Int64).alias("players"),
            "game",
            pl.col("ending").replace_strict(dict(enumerate(ENDINGS)), return_dtype=pl.String),
            *(
                (pl.col("winners") & 1 << seat != 0).alias(f"won.seat.{seat + 1}")
                for seat in range(arm.game.players[1])
            ),
            pl.exclude("game", "ending", "winners"),
        )
        frame = frame.with_columns(
            each for each in _noted(arm, rows[:, len(names) :]) if each.name not in frame.columns
        )
        part = Path(self._folder.name) / f"{len(self._parts)}.parquet"
        frame.hstack(pl.concat(uses, how="diagonal")).write_parquet(part)
        self._parts.append((arm.rules.players, len(self._parts), part))
        self._waiting[arm] = []

    def finish(self, kinds: Sequence[str]) -> None:
        """`kinds` are those that the study reports."""
        for arm in [arm for arm, rows in self._waiting.items() if rows]:
            self._flush(arm)
        if self._parts:
            with atomic.replacing(self.path) as draft:
                parts = [pl.scan_parquet(part, glob=False) for *_, part in sorted(self._parts)]
                games = _with_uses(pl.concat(parts, how="diagonal"), kinds)
                if self.path.suffix.lower() == ".csv":
                    _for_spreadsheets(games).sink_csv(draft)
                else:
                    games.sink_parquet(draft)

    def close(self) -> None:
        self._folder.cleanup()
