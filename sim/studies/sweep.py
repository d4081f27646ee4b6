"""How the metrics move across a range or a grid of rules."""

import gc
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial
from typing import Any, Final

from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.metrics import chosen_metrics, estimates_of
from sim.experiments.options import Options
from sim.experiments.play import play_enough
from sim.experiments.ranges import Vary, at_point, read_ranges
from sim.experiments.summaries import arm_summary, summary_of
from sim.inputs.problems import WrongAtAnyValue
from sim.results.formats import stated
from sim.results.labels import named
from sim.results.summary import ArmSummary, Finding, Stopped, Summary
from sim.results.tables import family_of
from sim.signals import uninterrupted
from sim.stats.columns import BATCHES
from sim.stats.intervals import USUAL, student_reach
from sim.stats.metrics import FIRST_PLAYER
from sim.variants.arms import make_arm, player_counts
from sim.variants.variant import Target

MOST_POINTS: Final = 2000
GAMES: Final = 20_000
FALSE_ALARMS: Final = 0.05
"""The chance that a sweep of rules that do nothing has any finding."""
MOST_HELD: Final = 100
AT_ONCE: Final = 16
"""Points that are played together. Their totals are summed up and let go while the next ones are played."""


def sweep(target: Target, vary: Vary, focus: Sequence[str], options: Options, runner: Runner) -> Summary:
    variant, ranges = options.variant(target), read_ranges(vary)
    variant = variant.adapted(variant, options.base_seed)
    size = math.prod(map(len, ranges.values())) * (1 if "players" in ranges else len(player_counts(variant)))
    if size > MOST_POINTS:
        raise InputError(f"the grid has {size:,} points, and the most is {MOST_POINTS:,}; try `sim tune` on it")
    points: list[tuple[dict[str, Any], Callable[[], Arm]]] = []
    skipped, held, planned = {}, dict[object, Arm](), Counter[int]()
    for values in itertools.product(*ranges.values()):
        point = dict(zip(ranges, values))
        changed = at_point(variant, point)
        for players in player_counts(changed):
            try:
                arm = make_arm(changed, players)
            except WrongAtAnyValue:
                raise
            except InputError as error:
                skipped[changed.label + f", {players} players" * (len(player_counts(changed)) > 1)] = str(error)
                continue
            # In a large grid, a point that is like an earlier one is let go, and made again when it is played.
            likeness = repr((arm.labels, arm.specs, arm.sheets_read, arm.sheets_unread))
            kept = held.setdefault(len(points) if len(points) < MOST_HELD or arm.plan.models else likeness, arm)
            points.append((point, partial(_itself, arm) if kept is arm else partial(make_arm, changed, players)))
            planned[arm.rotations] += 1
    if not points:
        raise InputError("no point of the sweep is valid; at {}: {}".format(*next(iter(skipped.items()))))
    arms = list(held.values())
    tension = options.tension or any(name.startswith("tension.") for name in focus)
    focus = chosen_metrics(focus, arms, tension)

    games = options.games_for(arms, GAMES)
    runner.expect(
        0 if options.half_width else sum(-(-games // turns) * turns * count for turns, count in planned.items())
    )
    summing = []
    with runner.interruptible():
        for start in range(0, len(points), AT_ONCE):
            batch = [
                (point, Series(make(), options.base_seed, tension=tension)) for point, make in points[start:][:AT_ONCE]
            ]
            stopped = play_enough(runner, [[series] for _, series in batch], options, usual=games)
            with uninterrupted():
                summing.append(runner.workers.aside(partial(_summed_up, batch, stopped)))
            gc.collect(1)  # a table's memory is large, and is in cycles too few for Python to notice
            if runner.interrupted:
                break
        with uninterrupted():
            wait(summing)  # here, so that a Ctrl-C during the wait loses no point
    done = [arm for future in summing for arm in future.result()]
    summary = summary_of("sweep", options, runner, arms, arms=done, skipped=skipped, focus=list(focus))
    questions, batches = _questions(summary), max(arm.plan.repeats for arm in arms)
    varying = list[str]()
    for names in questions:
        tests = len(questions) * len(names)
        moved = [name for name in names if _varies(summary, name, tests, batches if batches > 1 else BATCHES)]
        if moved and not (names == [FIRST_PLAYER] and "win.seat.1" in varying):
            varying.append(max(moved, key=partial(_span, summary)))
    summary.findings = [_extremes(summary, name) for name in varying]
    if not varying and len(done) > 1:
        summary.notes.insert(
            0, f"No metric shown differs between the points beyond chance, at {done[0].games:,} games each."
        )
    return summary


def _itself(arm: Arm) -> Arm:
    return arm


def _summed_up(batch: Sequence[tuple[dict[str, Any], Series]], stopped: Stopped) -> list[ArmSummary]:
    return [arm_summary(s, estimates_of(s), stopped, point=point) for point, s in batch if s.totals.deals]


def _measured(summary: Summary, name: str) -> list[ArmSummary]:
    arms = [arm for arm in summary.arms if name in arm.metrics and arm.metrics[name].value is not None]
    return sorted(arms, key=lambda arm: arm.metrics[name].value or 0)


def _questions(summary: Summary) -> list[list[str]]:
    """Each can give one finding. Those on who begins and on each trait are asked although no table shows them."""
    shown, more = summary.headline_metrics(), defaultdict[str, list[str]](list)
    for name in dict.fromkeys(name for arm in summary.arms for name in arm.metrics if not summary.focus):
        if name == FIRST_PLAYER or name.startswith("win.by."):
            more[family_of(summary, name)].append(name)
    return [*([name] for name in shown), *more.values()]


def _span(summary: Summary, name: str) -> float:
    arms = _measured(summary, name)
    return arms[-1].metrics[name].low - arms[0].metrics[name].high


def _varies(summary: Summary, name: str, metrics: int, batches: int) -> bool:
    """Whether the highest point is above the lowest by more than choosing them from so many explains.

    Bonferroni's correction covers every pair of points and every metric shown. Points share their deals, which mostly
    makes them agree more than unrelated ones would, so treating them as unrelated is on the safe side.
    """
    arms = _measured(summary, name)
    if len(arms) < 2:
        return False
    lowest, highest = arms[0].metrics[name], arms[-1].metrics[name]
    alpha = FALSE_ALARMS / metrics / math.comb(len(arms), 2)
    batches = min(batches, *(arm.games // arm.rotations for arm in (arms[0], arms[-1])))
    widen = float(student_reach(alpha, batches) / student_reach(USUAL, batches))
    up, down = lowest.high - (lowest.value or 0), (highest.value or 0) - highest.low
    return (highest.value or 0) - (lowest.value or 0) > widen * math.hypot(up, down)


def _extremes(summary: Summary, name: str) -> Finding:
    arms = _measured(summary, name)
    several = len({arm.players for arm in arms}) > 1 and "players" not in arms[0].point
    lowest, highest = (
        f"{stated(arm.metrics[name], summary.is_share(name))} at {arm.label}{f', {arm.players} players' * several}"
        for arm in (arms[0], arms[-1])
    )
    return Finding(kind="range", text=f"“{named(summary, name)}” runs from {lowest} to {highest}.", metric=name)
