"""What a tweak changes: variants against a baseline, on the same deals."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Final

from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.engine.runner import Runner
from sim.engine.series import Series
from sim.stats.differences import Differences
from sim.stats.figures import Figures
from sim.stats.intervals import USUAL
from sim.studies import words
from sim.studies.findings import ranked
from sim.studies.options import Options, read_settings
from sim.studies.playing import (
    arm_summary,
    as_one_training,
    chosen_metrics,
    figures_of,
    metrics_of,
    play_enough,
    summary_of,
    win_names,
)
from sim.studies.summary import Change, Comparison, Finding, Summary
from sim.studies.telling import in_words
from sim.variants.arms import make_arm, player_counts
from sim.variants.players import default_bot, key_prefix
from sim.variants.rulebook import differences, everything, values_of
from sim.variants.variant import Target, Variant

MOST_VARIANTS: Final = 64

Try = str | Mapping[str, Any]


def compare(
    targets: Sequence[Target], tries: Sequence[Try], options: Options, runner: Runner, focus: Sequence[str] = ()
) -> Summary:
    variants = _variants(targets, tries, options)
    variants = [variant.adapted(variants[0], options.base_seed) for variant in variants]
    groups = [
        [Series(make_arm(variant, players), options.base_seed, tension=options.tension) for variant in variants]
        for players in player_counts(variants[0])
    ]
    focus = chosen_metrics(focus, [series.arm for group in groups for series in group], options.tension)
    stopped = play_enough(runner, groups, options, _widest)
    figures = {series: figures_of(series) for group in groups for series in group}
    comparisons = compared([(group[0], series) for group in groups for series in group[1:]], figures)
    findings = [
        Finding(kind="difference", text=f"With {each.label}, {each.text}.", players=each.players, size=_size(each))
        for each in comparisons
    ]
    arms = [arm_summary(series, figures[series], stopped) for series in figures]
    played = [series.arm for series in figures]
    findings = ranked(findings, len(groups) > 1)
    notes = list(dict.fromkeys(note for base, *rest in groups for each in rest for note in _unmatched(base, each)))
    return summary_of(
        "compare",
        options,
        runner,
        played,
        arms=arms,
        differences=comparisons,
        findings=findings,
        notes=notes,
        focus=focus,
    )


def _unmatched(before: Series, after: Series) -> list[str]:
    old, new = (set(metrics_of(side.arm).names) for side in (before, after))
    names = sorted(name for name in old ^ new if not name.startswith("win.bot."))
    text = f"{after.arm.label}: {words.plural(len(names), 'metric')} on one side only could not be compared"
    return [f"{text}, such as {names[0]}."] if names else []


def _variants(targets: Sequence[Target], tries: Sequence[Try], options: Options) -> list[Variant]:
    if not 2 <= len(targets) + len(tries) <= MOST_VARIANTS + 1 or not targets:
        raise InputError(
            f"compare needs a baseline and 1 to {MOST_VARIANTS} variants: more targets, or --try KEY=VALUE"
        )
    baseline, *others = (options.variant(target) for target in targets)
    for other in others:
        if other.source.installed and baseline.source.installed and other.source.word != baseline.source.word:
            raise InputError(f"{other.word} is not a variant of {baseline.source.word}, so they share no deals")
        if other.players and other.players != player_counts(baseline):
            logging.getLogger("sim").warning("note: %s is played at the baseline's player count", other.word)
    for each in tries:
        settings = read_settings(each, "--try")
        if not settings or any(setting.key == "players" for setting in settings):
            raise InputError(f"--try {each!r}: change a rule or the bots; --players sets the counts for all arms")
        others.append(
            baseline.changed(settings, each.strip() if isinstance(each, str) else ";".join(map(str, settings)))
        )
    labels: list[str] = []
    for label in ("baseline", *(other.label for other in others)):
        labels.append(f"{label} ({len(labels)})" if label in labels else label)
    return _own_bots([replace(variant, label=label) for variant, label in zip([baseline, *others], labels)])


def _own_bots(variants: list[Variant]) -> list[Variant]:
    """Each without the settings for a bot that plays only in other arms."""
    seated = [{key_prefix(v.source, spec) for spec in v.bots or (default_bot(v.source),)} for v in variants]
    everyone = set().union(*seated)
    return [
        replace(variant, settings=tuple(s for s in variant.settings if not s.key.startswith(tuple(everyone - own))))
        for variant, own in zip(variants, seated)
    ]


def paired(before: Series, after: Series, figures: Mapping[Series, Figures] | None = None) -> Differences:
    same = before.arm.plan.key == after.arm.plan.key and before.tallies.deals == after.tallies.deals
    sides = [figures[side] if figures else figures_of(side) for side in (before, after)]
    return Differences(sides[0], sides[1], same)


def _widest(group: Sequence[Series]) -> float:
    figures = {series: as_one_training(series) for series in group}
    pairs = [paired(group[0], series, figures) for series in group[1:]]
    return max(pair.estimate(name).half_width for pair in pairs for name in win_names(pair.names))


def change_of(pair: Differences, name: str, among: int) -> Change:
    """`among` differences are shown together, and the chance that any is wrongly called significant is 5%."""
    usual, strict = pair.estimate(name), pair.estimate(name, USUAL / among)
    significant = usual.value is not None and (strict.low > 0 or strict.high < 0)
    return Change(value=usual.value, low=usual.low, high=usual.high, significant=significant)


def compared(pairs: Sequence[tuple[Series, Series]], figures: Mapping[Series, Figures]) -> list[Comparison]:
    found = [paired(before, after, figures) for before, after in pairs]
    among = sum(len(pair.names) for pair in found)
    comparisons = []
    for (before, after), pair in zip(pairs, found):
        changes = {name: change_of(pair, name, among) for name in pair.names}
        comparison = Comparison(
            label=after.arm.label,
            players=after.arm.rules.players,
            metrics=changes,
            changes=_differing(before.arm, after.arm),
            text="nothing changes: the games are the same" if pair.identical else in_words(pair, changes),
            pairing=pair.saving([name for name in win_names(pair.names) if not name.startswith("win.bot.")]),
        )
        comparisons.append(comparison)
    return comparisons


def _differing(before: Arm, after: Arm) -> dict[str, tuple[Any, Any]]:
    both = set(before.specs) & set(after.specs)

    def setting(arm: Arm) -> dict[str, Any]:
        table = ",".join(arm.lineup)
        players = [player for player in arm.players if player.spec in both]
        params = {f"bot.{p.spec}.{name}": value for p in players for name, value in values_of(p.params).items()}
        return {"bots": table, "game code": arm.plan.unit.fingerprint, **everything(arm.rules), **params}

    return differences(setting(before), setting(after))


def _size(comparison: Comparison) -> float:
    shares = [name for name in comparison.metrics if name.startswith(("win.", "end."))]
    return max(abs(comparison.metrics[name].value or 0) * comparison.metrics[name].significant for name in shares)
