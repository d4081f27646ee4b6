"""Whether balance still holds, for CI."""

import math
import os
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Final

from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.bounds import Bound, settle
from sim.experiments.duels import play_each
from sim.experiments.findings import run_command
from sim.experiments.metrics import as_one_training, check_metric, estimates_of, metrics_of
from sim.experiments.options import Options, is_slow, read_settings
from sim.experiments.seeds import Fresh
from sim.experiments.strategies.search import MOST_LISTED
from sim.experiments.strategies.standing import METRICS, strategy_metrics
from sim.experiments.summaries import arm_summary, summary_of
from sim.inputs.shell import command_line
from sim.results import formats
from sim.results.summary import Figure, Finding, Summary, Verdict
from sim.stats.intervals import Estimate
from sim.stats.stopping import next_look
from sim.studies.gate.baseline import (
    Baseline,
    Entry,
    baseline_path,
    bot_names,
    changes_since,
    read_baseline,
    recorded_defaults,
    setting_of,
    sheets_of,
    write_baseline,
)
from sim.variants.arms import make_arms
from sim.variants.gates import Check, read_gate
from sim.variants.variant import Variant

WRONG: Final = 0.01
"""The chance that one check passes or fails wrongly."""
MAX_GAMES: Final = 1_000_000
MAX_SEARCH_GAMES: Final = 20_000
SEARCHED_GAMES: Final = 200
UPDATE_PATIENCE: Final = 50
"""--update gives up after this many times a check's max_games."""


@dataclass(eq=False)
class _Item:
    """A check at one player count."""

    name: str
    check: Check
    bound: Bound
    variant: Variant
    entry: Entry | None = None
    changed: list[str] = field(default_factory=list)

    @property
    def arm(self) -> Arm:
        return self.bound.series.arm

    @property
    def share(self) -> bool:
        return metrics_of(self.arm, True).is_share(self.check.metric)

    @property
    def is_searched(self) -> bool:
        return self.check.metric in METRICS


def gate(path: Path, update: bool, options: Options, runner: Runner) -> Summary:
    if options.precision is not None:
        raise InputError("a gate plays until each check is decided, so it takes no --precision; --games sets the most")
    items = _items(path, update, options)
    stored = baseline_path(path)
    if update and not os.access(stored.parent, os.W_OK):
        raise InputError(f"{stored}: the baseline cannot be written there")
    if not update:
        _attach_baseline(items, path, stored)
    measured = [item for item in items if update and item.check.drift]
    settle([item.bound for item in items if item not in measured and not item.is_searched], WRONG, runner)
    _search([item for item in items if item.is_searched], runner)
    imprecise = _measure(measured, runner)
    if update and not runner.interrupted and not imprecise:
        sheets = {key: rows for item in items for key, rows in sheets_of(item.arm).items()}
        write_baseline(
            stored, Baseline(checks={item.name: _entry(item) for item in items if not item.is_searched}, sheets=sheets)
        )

    again = ["sim", "gate", str(path), *(word for each in read_settings(options.set) for word in ("--set", str(each)))]
    verdicts = [_updated(item, imprecise, runner) if item in measured else _verdict(item, again) for item in items]
    statuses = {verdict.status for verdict in verdicts}
    status = "failed" if "failed" in statuses else "undecided" if "undecided" in statuses else "passed"
    arms = [
        arm_summary(
            item.bound.series,
            estimates_of(item.bound.series),
            "decided" if verdict.status != "undecided" else "interrupted" if runner.interrupted else "max_games",
            label=item.name,
        )
        for item, verdict in zip(items, verdicts)
    ]
    findings = [
        Finding(
            kind=f"check_{each.status}", text=f"{each.name}: {each.text}", metric=each.metric, estimate=each.estimate
        )
        for each in verdicts
        if each.status in ("failed", "undecided")
    ]
    notes = [f"The baseline is now in {stored}."] if update and not runner.interrupted and not imprecise else []
    played = [item.arm for item in items]
    summary = summary_of(
        "gate", options, runner, played, arms=arms, checks=verdicts, findings=findings, status=status, notes=notes
    )
    sharing = Counter(item.bound.series for item in items)
    summary.folder.seconds = {item.name: item.bound.series.seconds / sharing[item.bound.series] for item in items}
    return summary


def _items(path: Path, update: bool, options: Options) -> list[_Item]:
    items, shared, recorded = [], dict[object, Series](), recorded_defaults(baseline_path(path))
    for check in read_gate(path):
        variant = replace(check.variant, bots=check.variant.bots or recorded.get(check.name, ()))
        tension = check.metric.startswith("tension.")
        seed = check.seed if options.seed is None else options.seed
        seed = Fresh.BASELINE.seed(seed) if update and check.drift else seed
        try:
            arms = make_arms(variant := options.applied(variant).adapted(check.target, seed))
            if check.metric in METRICS and check.drift:
                raise InputError(f"{check.metric} takes min or max, and no drift")
            for arm in arms if check.metric not in METRICS else ():
                check_metric(check.metric, arm, tension)
                limits = [limit for limit in (check.min, check.max, check.drift) if limit is not None]
                if metrics_of(arm, tension).is_share(check.metric) and not all(0 <= limit <= 1 for limit in limits):
                    raise InputError(f"{check.metric} is a share from 0 to 1, so write 25% as 0.25")
        except InputError as error:
            raise InputError(f"{path}, check '{check.name}': {error}") from None
        for arm in arms:
            deals = arm.deals_for(
                options.games_or(check.max_games or (MAX_SEARCH_GAMES if is_slow(arm) else MAX_GAMES))
            )
            key = arm.plan.key, tuple(arm.entrants), repr(arm.labels), seed, tension, deals
            series = shared.setdefault(key, Series(arm, seed, tension=tension))
            low = -check.drift if check.drift else -math.inf if check.min is None else check.min
            high = check.drift or (math.inf if check.max is None else check.max)
            name = check.name + f" ({arm.rules.players} players)" * (len(arms) > 1)
            items.append(_Item(name, check, Bound(series, check.metric, low, high, deals), variant))
    return items


def _search(items: list[_Item], runner: Runner) -> None:
    """Checks on the same table share one search."""
    found = dict[Series, dict[str, Estimate]]()
    with runner.interruptible():
        for item in items:
            series = item.bound.series
            play_each(runner, [series], SEARCHED_GAMES)
            if series not in found:
                found[series] = strategy_metrics(item.variant, series.arm.rules.players, series.seed, runner)
            item.bound.take(found[series][item.check.metric], 0)
    for item in items:
        item.bound.estimate = item.bound.estimate or Estimate(None, -1, MOST_LISTED)


def _attach_baseline(items: list[_Item], path: Path, stored: Path) -> None:
    """A drift check must have its own entry. A check with bounds uses one only to say what has changed."""
    advice = f"write it with `{command_line(['sim', 'gate', str(path), '--update'])}`"
    if not stored.exists():
        if any(item.check.drift for item in items):
            raise InputError(f"{stored}: the baseline is missing; {advice}")
        return
    baseline = read_baseline(stored)
    for item in items:
        entry, arm = baseline.checks.get(item.name), item.arm
        ours = arm.game.name, arm.rules.players, bot_names(arm), item.check.metric
        if entry and (entry.game, entry.players, entry.bots, entry.metric) == ours:
            item.entry, item.changed = entry, changes_since(entry, baseline, arm)
        if item.check.drift is None:
            continue
        if not entry:
            raise InputError(f"{stored}: the baseline has no figure for '{item.name}'; {advice}")
        if not item.entry:
            was = f"{entry.metric} in {entry.players}-player {entry.game} with {','.join(entry.bots)}"
            raise InputError(f"{stored}: the baseline of '{item.name}' is of something else ({was}); {advice}")
        item.bound.origin = Estimate(entry.estimate.value, entry.estimate.low, entry.estimate.high)


def _measure(items: list[_Item], runner: Runner) -> list[_Item]:
    """Play until each figure's error is under a quarter of its drift. Returns those for which that failed."""
    with runner.interruptible():
        while not runner.interrupted:
            targets: dict[Series, int] = {}
            waiting = []
            for item in items:
                series, most = item.bound.series, UPDATE_PATIENCE * item.bound.most_deals
                estimate = as_one_training(series).estimate(item.check.metric)
                error = max(estimate.high - (estimate.value or 0), (estimate.value or 0) - estimate.low)
                look = next_look(series.totals.deals, error, 0.999 * item.bound.high / 4)
                waiting += [item] if look else []
                if look and series.totals.deals < most:
                    targets[series] = max(targets.get(series, 0), min(look, most))
            if not targets:
                return waiting
            runner.play(list(targets.items()))
    return items


def _entry(item: _Item) -> Entry:
    series, arm = item.bound.series, item.arm
    return Entry(
        game=arm.game.name,
        players=arm.rules.players,
        bots=bot_names(arm),
        metric=item.check.metric,
        estimate=Figure.of(estimates_of(series).estimate(item.check.metric)),
        games=series.totals.games,
        setting=setting_of(arm),
    )


def _updated(item: _Item, imprecise: list[_Item], runner: Runner) -> Verdict:
    entry = _entry(item)
    text = f"{entry.metric} is {formats.stated(entry.estimate, item.share)} after {entry.games:,} games."
    if item in imprecise:
        text += " That is not exact enough for this drift, so no baseline was written."
    return Verdict(
        name=item.name,
        status="undecided" if imprecise or runner.interrupted else "updated",
        metric=entry.metric,
        estimate=entry.estimate,
        min=None,
        max=None,
        games=entry.games,
        text=text,
    )


def _verdict(item: _Item, again: list[str]) -> Verdict:
    bound, entry, share = item.bound, item.entry, item.share
    verdict = bound.verdict(item.name, share)
    if entry:
        verdict.was, verdict.changed = entry.estimate, item.changed
        verdict.text += f" In the baseline it was {formats.stated(entry.estimate, share)}." * (not bound.origin)
        changed = f" Changed since the baseline: {', '.join(item.changed)}."
        verdict.text += changed if item.changed else " No rule has changed since the baseline."
    elif verdict.status != "passed" and item.arm.changes:
        verdict.text += f" Rules changed: {', '.join(f'{k}={v}' for k, v in list(item.arm.changes.items())[:10])}."
    if verdict.status != "passed":
        verdict.reproduce = run_command(bound.series, games=verdict.games) + " --tension" * bound.series.tension
        if item.is_searched:
            verdict.reproduce = command_line(["sim", "strategies", *item.arm.words])
        verdict.accept = command_line([*again, "--update"])
        if not item.check.drift:
            verdict.accept += "  # after moving this check's bound in that file"
    return verdict
