"""What the studies share: playing arms far enough, and summing them up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sim.contract.errors import InputError, unknown
from sim.contract.values import about
from sim.engine.arm import Arm
from sim.engine.runner import Runner
from sim.engine.series import Series
from sim.stats import columns
from sim.stats.figures import Figures
from sim.stats.metrics import Metrics
from sim.stats.stopping import next_look
from sim.studies.cautions import bot_notes, bot_warnings
from sim.studies.options import USUAL_GAMES, Options
from sim.studies.summary import ArmSummary, Figure, GameNotes, MeasureNote, RuleNote, Stopped, Summary
from sim.variants.rulebook import declared, fingerprint, sheet_fields, values_of


def metrics_of(arm: Arm, tension: bool = False) -> Metrics:
    game = arm.game
    measures = tuple(
        (f"{measure.name}.{label}" if measure.labels is not None else measure.name, measure.share)
        for measure, labels in zip(game.measures, arm.labels)
        for label in labels
    )
    kinds, teams = tuple(game.kind_names), tuple(game.team_names)
    longest = arm.rules.max_actions, arm.rules.max_rounds
    return Metrics(tuple(arm.specs), arm.rotations, kinds, teams, measures, tension, longest, arm.plan.repeats)


def check_metric(name: str, arm: Arm, tension: bool) -> None:
    known = metrics_of(arm, tension).names
    if name not in known:
        raise InputError(unknown("metric", name, known))


def chosen_metrics(names: Sequence[str], arms: Sequence[Arm], tension: bool) -> list[str]:
    """The metrics that were asked for. The name of a family, such as `win.seat`, stands for all its members."""
    known = dict.fromkeys(name for arm in (arms if names else ()) for name in metrics_of(arm, tension).names)
    chosen = []
    for name in names:
        members = [name] if name in known else [each for each in known if each.startswith(f"{name}.")]
        if not members:
            raise InputError(unknown("metric", name, known))
        chosen += members
    return list(dict.fromkeys(chosen))


def figures_of(series: Series) -> Figures:
    return Figures(metrics_of(series.arm, series.tension), series.tallies)


def as_one_training(series: Series) -> Figures:
    """For deciding when to stop: more games would never narrow the spread between the trainings of a learned bot."""
    return Figures(replace(metrics_of(series.arm, series.tension), repeats=1), series.tallies)


def win_names(names: Iterable[str]) -> list[str]:
    """The metrics that `--precision` applies to."""
    return [name for name in names if name.startswith(("win.seat.", "win.bot.", "win.team."))]


def widest_win(group: Sequence[Series]) -> float:
    figures = as_one_training(group[0])
    return max(figures.estimate(name).half_width for name in win_names(figures.metrics.names))


def play_games(runner: Runner, series: Iterable[Series], games: int) -> None:
    runner.play([(each, each.arm.deals_for(games)) for each in series])


def play_enough(
    runner: Runner,
    groups: Sequence[Sequence[Series]],
    options: Options,
    widest: Callable[[Sequence[Series]], float] = widest_win,
    usual: int = USUAL_GAMES,
) -> Stopped:
    """Play for `--games`, or until each group's `widest` half-width meets `--precision`. A group stops as one."""
    wanted = options.half_width
    everyone = [series for group in groups for series in group]
    if wanted is None:
        play_games(runner, everyone, options.games_for((series.arm for series in everyone), usual))
        return "interrupted" if runner.interrupted else "games"
    with runner.interruptible():
        while groups and not runner.interrupted:
            looks = [next_look(group[0].tallies.deals, widest(group), wanted) for group in groups]
            runner.play([(series, look) for group, look in zip(groups, looks) if look for series in group])
            groups = [group for group, look in zip(groups, looks) if look]
    return "interrupted" if runner.interrupted else "precision"


def arm_summary(series: Series, figures: Figures, stopped: Stopped, **more: Any) -> ArmSummary:
    arm, tallies = series.arm, series.tallies
    lengths = {}
    for unit, counts in zip(("actions", "rounds"), figures.histograms):
        bins = np.flatnonzero(counts)
        lengths[unit] = dict(zip(map(columns.bin_start, bins.tolist()), counts[bins].tolist()))
    names = [f"end.{ending}" for ending in columns.ENDINGS] + [f"win.seat.{n + 1}" for n in range(arm.rules.players)]
    return ArmSummary(
        label=more.pop("label", arm.label),
        game=arm.game.name,
        players=arm.rules.players,
        bots=arm.lineup,
        rules=values_of(arm.rules),
        games=tallies.games,
        stopped=stopped,
        metrics={name: Figure.of(estimate) for name, estimate in figures.estimates().items()},
        seed=series.seed,
        rotations=arm.rotations,
        fair_share=figures.fair_share,
        changes=arm.changes,
        fingerprint=fingerprint(arm.rules),
        code=arm.plan.unit.fingerprint,
        bot_versions={player.bot.name: player.bot.version for player in arm.players},
        lengths=lengths,
        examples={name: int(game) for name, game in zip(names, tallies.examples) if game != columns.NO_EXAMPLE},
        target=list(arm.words),
        marks=arm.marks,
        **more,
    )


def summary_of(command: str, options: Options, runner: Runner, played: Iterable[Arm], **fields: Any) -> Summary:
    arms = list(played)
    games = {arm.game.name: arm.game for arm in arms}
    fields["notes"] = [*fields.get("notes", ()), *bot_notes(arms)]
    fields["warnings"] = [*bot_warnings(arms), *fields.get("warnings", ())]
    notes = {
        name: GameNotes(
            summary=game.summary,
            rules=_notes(declared(game.rules)),
            sheets=_notes(sheet_fields(game.rules).items()),
            measures=[MeasureNote.model_validate(measure, from_attributes=True) for measure in game.measures],
            caveats=list(game.caveats),
        )
        for name, game in games.items()
    }
    return Summary(command=command, seed=options.base_seed, partial=runner.interrupted, games=notes, **fields)


def _notes(fields: Iterable[tuple[str, Any]]) -> dict[str, RuleNote]:
    return {key: RuleNote(meaning=about(info).meaning, origin=about(info).origin) for key, info in fields}
