"""What a tweak changes: variants against a baseline, on the same deals."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, product
from typing import Any, Final

from sim.contract.errors import InputError
from sim.contract.sheets import slug
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.findings import ranked
from sim.experiments.metrics import as_one_training, chosen_metrics, estimates_of, win_names
from sim.experiments.options import Options, read_settings
from sim.experiments.pairs import apart, compared, differing, paired, size_of
from sim.experiments.play import play_enough
from sim.experiments.strategies.standing import METRICS, strategy_metrics
from sim.experiments.summaries import arm_summary, summary_of
from sim.results import formats
from sim.results.comparison_text import name_for
from sim.results.summary import ArmSummary, Comparison, Figure, Finding, Summary
from sim.stats.metrics import is_share
from sim.variants.arms import make_arm, player_counts
from sim.variants.bot_specs import default_bot, key_prefix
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
    searched = [name for name in METRICS if name in focus or name.split(".")[0] in focus]
    focus = [name for name in focus if name not in (*METRICS, "strategies")]
    focus = chosen_metrics(focus, [series.arm for group in groups for series in group], options.tension)
    stopped = play_enough(runner, groups, options, _widest)
    estimates = {series: estimates_of(series) for group in groups for series in group}
    comparisons = compared([(group[0], series) for group in groups for series in group[1:]], estimates, focus)
    findings = [
        Finding(kind="difference", text=f"With {each.label}, {each.text}.", players=each.players, size=size_of(each))
        for each in comparisons
    ]
    arms = [arm_summary(series, estimates[series], stopped) for series in estimates]
    with runner.interruptible():
        findings += _add_strategies(searched, variants, arms, comparisons, options.base_seed, runner)
    played = [series.arm for series in estimates]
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
        focus=[*focus, *(name for name in searched if name in arms[-1].metrics)],
    )


def _add_strategies(
    names: list[str],
    variants: list[Variant],
    arms: list[ArmSummary],
    comparisons: list[Comparison],
    seed: int,
    runner: Runner,
) -> Iterator[Finding]:
    """Each arm has a search of its own, so their errors add."""
    for arm, variant in zip(arms if names else (), cycle(variants)):
        found = strategy_metrics(variant, arm.players, seed, runner)
        arm.metrics |= {name: Figure.of(found[name]) for name in names}
    for comparison, name in product(comparisons, names):
        before, *others = (arm for arm in arms if arm.players == comparison.players)
        after = next(arm for arm in others if arm.label == comparison.label)
        comparison.metrics[name] = apart(before.metrics[name], after.metrics[name], 1)
        if comparison.metrics[name].significant:
            was, now = (formats.stated(arm.metrics[name], is_share(name)) for arm in (before, after))
            text = f"With {comparison.label}, {name} goes from {was} to {now}."
            yield Finding(kind="difference", text=text, players=comparison.players, metric=name, size=1)


def _unmatched(before: Series, after: Series) -> list[str]:
    old, new = (set(estimates_of(side).metrics.names) for side in (before, after))
    names = sorted(name for name in old ^ new if not name.startswith("win.bot."))
    text = f"{after.arm.label}: {formats.plural(len(names), 'metric')} on one side only could not be compared"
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
        label = each.strip() if isinstance(each, str) else ";".join(map(str, settings))
        others.append(options.keeping(baseline.changed(settings, label)))
    baseline, *others = _own_bots([baseline, *others])
    labels: list[str] = []
    for label in ("baseline", *(_label(baseline, other, others) for other in others)):
        labels.append(f"{label} ({len(labels)})" if label in labels else label)
    return [replace(variant, label=label) for variant, label in zip([baseline, *others], labels)]


def _label(baseline: Variant, variant: Variant, others: list[Variant]) -> str:
    """Its own, unless that says nothing of its change."""
    taken = [baseline.label, *(each.label for each in others if each is not variant)]
    if variant.label not in taken and slug(variant.label) not in (slug(variant.source.game.name), "variant"):
        return variant.label
    return name_for(differing(*(make_arm(each, player_counts(baseline)[0]) for each in (baseline, variant))))


def _own_bots(variants: list[Variant]) -> list[Variant]:
    """Each without the settings for a bot that plays only in other arms."""
    seated = [{key_prefix(v.source, spec) for spec in v.bots or (default_bot(v.source),)} for v in variants]
    everyone = set().union(*seated)
    return [
        replace(variant, settings=tuple(s for s in variant.settings if not s.key.startswith(tuple(everyone - own))))
        for variant, own in zip(variants, seated)
    ]


def _widest(group: Sequence[Series]) -> float:
    estimates = {series: as_one_training(series) for series in group}
    pairs = [paired(group[0], series, estimates) for series in group[1:]]
    return max(pair.estimate(name).half_width for pair in pairs for name in win_names(pair.names))
