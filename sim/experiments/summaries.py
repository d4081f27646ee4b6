"""Builds the `Summary` that a study returns."""

import contextlib
import datetime
from collections.abc import Iterable, Sequence
from typing import Any, Final

from sim.contract.errors import PlayError
from sim.contract.values import about
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.bot_notes import bot_notes, bot_warnings
from sim.experiments.options import Options
from sim.learning.model import Trained
from sim.results.study_folder import TOTALS, date_of
from sim.results.summary import ArmSummary, Figure, GameNotes, MeasureNote, RuleNote, Stopped, Summary
from sim.sheets.own import sheet_fields
from sim.stats import columns, storing
from sim.stats.estimates import Estimates
from sim.variants.rules import cells_of, declared, fingerprint, rule_values

MOST_EXAMPLES: Final = 3
MOST_TOTALS: Final = 24
"""The arms whose totals are stored, so that `sim diff` can pair their games."""


def bot_versions(arm: Arm) -> dict[str, int]:
    """A stored bot plays as it always has, however the way of training changes."""
    return {player.bot.name: 1 if isinstance(player.model, Trained) else player.bot.version for player in arm.players}


def arm_summary(series: Series, estimates: Estimates, stopped: Stopped, **more: Any) -> ArmSummary:
    arm, totals = series.arm, series.totals
    counts = {
        name: dict(zip(each.lows.tolist(), each.counts.sum(1).tolist())) for name, each in estimates.histograms.items()
    }
    names = [f"end.{ending}" for ending in columns.ENDINGS] + [f"win.seat.{n + 1}" for n in range(arm.rules.players)]
    summary = ArmSummary(
        label=more.pop("label", arm.label),
        game=arm.game.name,
        players=arm.rules.players,
        bots=arm.lineup,
        rules=rule_values(arm.rules),
        games=totals.games,
        stopped=stopped,
        metrics={name: Figure.of(estimate) for name, estimate in estimates.every_metric().items()},
        seed=series.seed,
        rotations=arm.rotations,
        fair_share=estimates.fair_share,
        changes=arm.changes,
        fingerprint=fingerprint(arm.rules),
        code=arm.plan.unit.fingerprint,
        bot_versions=bot_versions(arm),
        lengths={unit: counts[f"length.{unit}"] for unit in ("actions", "rounds")},
        scores={name: each for name, each in counts.items() if name.startswith("score.")},
        examples={name: int(game) for name, game in zip(names, totals.examples) if game != columns.NO_EXAMPLE},
        target=list(arm.words),
        marks=arm.marks,
        **more,
    )
    summary.estimates.value = None if summary.point else estimates  # a sweep has too many to hold
    return summary


def summary_of(command: str, options: Options, runner: Runner, played: Iterable[Arm], **fields: Any) -> Summary:
    arms = list(played)
    fields["notes"] = [
        *fields.get("notes", ()),
        *dict.fromkeys(text for arm in arms for text in arm.sheets_read),
        *bot_notes(arms),
    ]
    fields["warnings"] = [
        *bot_warnings(arms),
        *dict.fromkeys(text for arm in arms for text in arm.sheets_unread),
        *fields.get("warnings", ()),
    ]
    summary = Summary(
        command=command, seed=options.base_seed, partial=runner.interrupted, games=game_notes(arms), **fields
    )
    if options.copies:
        folder, found = summary.folder, [arm.estimates.value for arm in summary.arms[:MOST_TOTALS]]
        folder.files, folder.targets = options.copies.files, options.copies.variants
        folder.cells = cells_of(arms[0].rules) if arms else {}
        folder.totals = [each for each in found if each] if all(found) else []
    return summary


def for_storing(summary: Summary, with_examples: bool = True) -> Summary:
    """Add what only a study's folder has: the date, the totals as a file, and a few example games in words."""
    folder = summary.folder
    folder.date = folder.date or date_of(datetime.datetime.now())
    if folder.totals:
        folder.files[TOTALS] = storing.encoded(folder.totals)
    for finding in summary.findings if with_examples else ():
        if finding.steps.value and finding.example not in folder.games and len(folder.games) < MOST_EXAMPLES:
            with contextlib.suppress(PlayError):  # a game's own text may fail, and its command then says where
                folder.games[finding.example] = finding.steps.value()
    return summary


def game_notes(arms: Sequence[Arm]) -> dict[str, GameNotes]:
    games = {arm.game.name: arm.game for arm in arms}
    measures = {
        name: {each.name: each for arm in arms if arm.game.name == name for each in arm.measures} for name in games
    }
    return {
        name: GameNotes(
            summary=game.summary,
            rules=_notes(declared(game.rules)),
            sheets=_notes(sheet_fields(game.rules).items()),
            measures=[MeasureNote.model_validate(each, from_attributes=True) for each in measures[name].values()],
            caveats=list(game.caveats),
        )
        for name, game in games.items()
    }


def _notes(fields: Iterable[tuple[str, Any]]) -> dict[str, RuleNote]:
    return {key: RuleNote(meaning=about(info).meaning, origin=about(info).origin) for key, info in fields}
