"""What differs between two stored studies. No game is played."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sim.contract.errors import InputError
from sim.experiments.findings import ranked
from sim.experiments.metrics import win_names
from sim.experiments.pairs import apart, change_of, size_of
from sim.results import formats
from sim.results.comparison_text import SAME_GAMES, in_words
from sim.results.summary import ArmSummary, Comparison, Finding, Summary
from sim.stats.differences import Differences
from sim.stats.estimates import Estimates
from sim.variants.rules import differences


@dataclass(frozen=True)
class Stored:
    name: str
    summary: Summary
    totals: list[Estimates]
    """Of its first arms, as far as it kept them."""
    cells: dict[str, Any]
    """Of its first arm's sheets, if it kept them."""

    def estimates(self, arm: ArmSummary) -> Estimates | None:
        at = next(at for at, each in enumerate(self.summary.arms) if each is arm)
        return self.totals[at] if at < len(self.totals) and self.totals[at].totals.games == arm.games else None


def diff(first: Stored, second: Stored) -> Summary:
    pairs = list(_matched(first.summary, second.summary))
    if not pairs:
        about = [
            ", ".join(dict.fromkeys(f"{arm.players}-player {arm.game}" for arm in side.summary.arms))
            for side in (first, second)
        ]
        what = " against ".join(each or "no games" for each in about)
        raise InputError(f"the studies have no game and player count in common: {what}")
    both = Summary(command="diff", seed=first.summary.seed, games=first.summary.games | second.summary.games)
    among = sum(len(old.metrics.keys() & new.metrics.keys()) for old, new in pairs)
    names = first.name, second.name + " (2)" * (second.name == first.name)
    several = len({old.players for old, _ in pairs}) < len(pairs)
    for old, new in pairs:
        sides = first.estimates(old), second.estimates(new)
        labels = [name + f": {arm.label}" * several for name, arm in zip(names, (old, new), strict=True)]
        changes = _differing(old, new, *([first.cells, second.cells] if old is first.summary.arms[0] else [{}, {}]))
        comparison, note = _compared(both, old, new, *sides, among, labels[1], changes)
        both.arms += [arm.model_copy(update={"label": label}) for arm, label in zip((old, new), labels, strict=True)]
        both.differences.append(comparison)
        both.notes += [note] * (note not in both.notes)
        text = f"From {labels[0]} to {labels[1]}, {comparison.text}."
        both.findings.append(Finding(kind="difference", text=text, players=old.players, size=size_of(comparison)))
    both.findings = ranked(both.findings, len({old.players for old, _ in pairs}) > 1)
    left = len(first.summary.arms) + len(second.summary.arms) - 2 * len(pairs)
    both.notes += [f"{formats.plural(left, 'arm')} of one study had no match in the other."] * bool(left)
    both.warnings = [f"{side.name} was interrupted." for side in (first, second) if side.summary.partial]
    return both


def _matched(first: Summary, second: Summary) -> Iterator[tuple[ArmSummary, ArmSummary]]:
    """At each player count, the arms of the same label; or else the first of each."""
    for players in dict.fromkeys(arm.players for arm in first.arms):
        ours, theirs = ([arm for arm in side.arms if arm.players == players and arm.games] for side in (first, second))
        if (
            ours
            and theirs
            and (
                ours[0].game == theirs[0].game
                or ours[0].rules.keys() & theirs[0].rules.keys() - {"max_rounds", "max_actions"}
            )
        ):
            named = [(old, new) for old in ours for new in theirs if old.label == new.label]
            yield from named if len(named) > 1 else [(ours[0], theirs[0])]


def _differing(old: ArmSummary, new: ArmSummary, *cells: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    def setting(arm: ArmSummary, own: dict[str, Any]) -> dict[str, Any]:
        given = [word.partition("=") for before, word in zip(arm.target, arm.target[1:]) if before == "--set"]
        for_bots = {key: value for key, _, value in given if key.startswith("bot.")}
        bots = ",".join(spec.replace("\\", "/").rsplit("/", 1)[-1] for spec in arm.bots)
        versions = {f"version of {bot}": number for bot, number in arm.bot_versions.items() if bot in shared}
        return {
            "bots": bots,
            "game code": arm.code,
            **versions,
            **(own if all(cells) else arm.changes),
            **arm.rules,
            **for_bots,
        }

    shared = old.bot_versions.keys() & new.bot_versions.keys()
    found = differences(*map(setting, (old, new), cells))
    rules_alike = not found.keys() - {"bots", "game code"}
    return (
        found | {"the sheets": (old.fingerprint, new.fingerprint)}
        if rules_alike and old.fingerprint != new.fingerprint
        else found
    )


def _compared(
    both: Summary,
    old: ArmSummary,
    new: ArmSummary,
    before: Estimates | None,
    after: Estimates | None,
    among: int,
    label: str,
    changes: dict[str, tuple[Any, Any]],
) -> tuple[Comparison, str]:
    names, pairing = [name for name in new.metrics if name in old.metrics], None
    if before and after:
        same = old.seed == new.seed and before.totals.sums.shape == after.totals.sums.shape
        pair = Differences(before, after, same and bool((before.totals.sums == after.totals.sums).all()))
        metrics = {name: change_of(pair, name, among) for name in names}
        if old.seed != new.seed:
            note = "The games are not paired, since the studies have different seeds. With one seed, fewer would do."
        else:
            pairing = pair.saving([name for name in win_names(names) if not name.startswith("win.bot.")])
            shared = min(before.totals.deals, after.totals.deals)
            note = f"The games are paired: the studies share {formats.plural(shared, 'deal')}."
    else:
        metrics = {name: apart(old.metrics[name], new.metrics[name], among) for name in names}
        note = "The games are not paired, since a study did not keep its totals. The intervals are the wider for that."
    text = in_words(both, old, new, metrics)
    text = SAME_GAMES if before and after and pair.identical else text
    return Comparison(
        label=label, players=old.players, metrics=metrics, changes=changes, text=text, pairing=pairing
    ), note
