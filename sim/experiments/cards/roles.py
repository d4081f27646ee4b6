"""Roles, characters and objectives. If the deal alone says who gets each, its holder's wins are a randomised trial."""

from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np

from sim.contract.measures import UNIT
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.match import FIRST_NOTE, ROW_FIELDS
from sim.engine.series import Series
from sim.experiments.cards.fit import Fit
from sim.experiments.duels import seated
from sim.experiments.metrics import estimates_of
from sim.sheets.own import sheet_fields
from sim.stats.intervals import USUAL, normal_reach
from sim.stats.totals import Ints, Rows, joined
from sim.variants.variant import Variant

FAMILY: Final = "win.by."
ROLE_WORDS: Final = ("role", "character", "faction", "hero")
FEWEST_ROLES: Final = 3
TRIAL_DEALS: Final = 128


def worth_of_roles(series: Series, group: str, names: Sequence[str]) -> Fit:
    """How much more often a seat that is dealt each wins than one that is dealt an average one."""
    estimates, share = estimates_of(series), 1 / len(names)
    worths = [
        estimates.contrast({f"{FAMILY}{group}.{other}": (other == name) - share for other in names}, USUAL)
        for name in names
    ]
    errors = np.array([each.half_width for each in worths]) / normal_reach(USUAL)
    return Fit(np.array([each.value for each in worths], float), errors)


def role_groups(arm: Arm) -> dict[str, tuple[str, list[str]]]:
    """Each `win.by.` group that is a trait, a kind of role or the rows of a sheet: its sheet, and its labels."""
    rows = {name: {row.row_key for row in getattr(arm.rules, name)} for name in sheet_fields(arm.game.rules)}
    groups = {}
    for measure, labels in zip(arm.measures, arm.labels, strict=True):
        group = measure.name.removeprefix(FAMILY)
        if measure.name.startswith(FAMILY) and measure.labels is not None and len(labels) >= FEWEST_ROLES:
            sheet = next((name for name in rows if rows[name] >= set(labels)), "")
            if sheet or group in (*ROLE_WORDS, *(trait.name for trait in arm.game.traits)):
                groups[group] = sheet, list(labels)
    return groups


def dealt_roles(variant: Variant, base: Series, runner: Runner) -> Iterator[tuple[str, str, list[str]]]:
    """The groups that play has no say in, with their sheets and labels. The same deals are played again to tell."""
    groups, rows, players = role_groups(base.arm), (list[Rows](), list[Rows]()), base.arm.rules.players
    tables = [
        Series(seated(variant, players, [bot]), base.seed, salt=salt, on_rows=own.append, full_rows=True)
        for salt, (bot, own) in enumerate(zip((base.arm.specs[0], "random"), rows, strict=True))
    ]
    runner.play_or_raise([(series, TRIAL_DEALS) for series in tables if groups])
    for group, (sheet, names) in groups.items():
        plays = [(series.arm, joined(own)) for series, own in zip(tables, rows, strict=True)]
        if group in (trait.name for trait in base.arm.game.traits):
            first, second = (_given(*each, group) for each in plays)
            times, is_dealt = np.bincount(first[first >= 0]), np.array_equal(first, second)
        else:
            notes = [_notes(*each, group) for each in plays]
            winners = [own[:, ROW_FIELDS.index("winners")] for _, own in plays]
            times, is_dealt = notes[0][:, :, 1].sum(0), _is_dealt(notes, winners)
        seen = [name for name, count in zip(names, times, strict=False) if count]
        if len(seen) >= FEWEST_ROLES and is_dealt:
            yield group, sheet, seen


def _given(arm: Arm, rows: Ints, trait: str) -> Ints:
    """By game and seat: the number of its label, or -1."""
    before = [each.name for each in arm.game.traits].index(trait) * arm.rules.players
    return rows[:, FIRST_NOTE + arm.plan.listed_columns + before :][:, : arm.rules.players]


def _notes(arm: Arm, rows: Ints, group: str) -> Ints:
    """By game and label: the wins of its holders, and their number."""
    names = [name for measure in arm.measures for name in measure.metrics_for(arm.rules)][
        : arm.plan.listed_columns // 2
    ]
    places = [FIRST_NOTE + 2 * at for at, name in enumerate(names) if name.startswith(f"{FAMILY}{group}.")]
    return np.stack([rows[:, places], rows[:, [place + 1 for place in places]]], 2)


def _is_dealt(notes: list[Ints], winners: list[Ints]) -> bool:
    """Each label stays with its seat however the game is played, and so never follows the winner."""
    (first, second), same = notes, winners[0] == winners[1]
    if first.shape != second.shape or (first[:, :, 1] != second[:, :, 1]).any() or (first[same] != second[same]).any():
        return False
    apart = winners[0] & winners[1] == 0
    alone = first[apart, :, 1] == UNIT
    return not (alone & (first[apart, :, 0] > 0) & (second[apart, :, 0] > 0)).any()
