"""The differences between two arms that were played on the same deals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from sim.engine.arm import Arm
from sim.engine.series import Series
from sim.experiments.bounds import change_between
from sim.experiments.metrics import estimates_of, win_names
from sim.experiments.summaries import arm_summary, game_notes
from sim.results.comparison_text import SAME_GAMES, in_words
from sim.results.summary import Change, Comparison, Figure, Summary
from sim.stats.differences import Differences
from sim.stats.estimates import Estimates
from sim.stats.intervals import USUAL, Estimate, normal_reach
from sim.variants.rules import differences, everything, rule_values


def paired(before: Series, after: Series, estimates: Mapping[Series, Estimates] | None = None) -> Differences:
    same = before.arm.plan.key == after.arm.plan.key and before.totals.deals == after.totals.deals
    sides = [estimates[side] if estimates else estimates_of(side) for side in (before, after)]
    return Differences(sides[0], sides[1], same)


def change_of(pair: Differences, name: str, among: int) -> Change:
    """`among` differences are shown together, and the chance that any is wrongly called significant is 5%."""
    usual, strict = pair.estimate(name), pair.estimate(name, USUAL / among)
    significant = usual.value is not None and (strict.low > 0 or strict.high < 0)
    return Change(value=usual.value, low=usual.low, high=usual.high, significant=significant)


def compared(
    pairs: Sequence[tuple[Series, Series]], estimates: Mapping[Series, Estimates], focus: Sequence[str] = ()
) -> list[Comparison]:
    """If a few metrics were asked for, they share half of the chance of a false alarm, and all the rest the other."""
    found = [paired(before, after, estimates) for before, after in pairs]
    counts = Counter(name in focus for pair in found for name in pair.names)
    has_few = 0 < counts[True] < counts[False]
    among = {is_asked: 2 * count if has_few else counts.total() for is_asked, count in counts.items()}
    arms = [side.arm for pair in pairs for side in pair]
    about = Summary(command="compare", seed=0, games=game_notes(arms), focus=list(focus))
    sides = {side: arm_summary(side, estimates[side], "games") for side in dict.fromkeys(chain(*pairs))}
    comparisons = []
    for (before, after), pair in zip(pairs, found):
        changes = {name: change_of(pair, name, among[name in focus]) for name in pair.names}
        comparison = Comparison(
            label=after.arm.label,
            players=after.arm.rules.players,
            metrics=changes,
            changes=differing(before.arm, after.arm),
            text=SAME_GAMES if pair.identical else in_words(about, sides[before], sides[after], changes),
            pairing=pair.saving([name for name in win_names(pair.names) if not name.startswith("win.bot.")]),
        )
        comparisons.append(comparison)
    return comparisons


def size_of(comparison: Comparison) -> float:
    """For ranking."""
    shares = [change for name, change in comparison.metrics.items() if name.startswith(("win.", "end."))]
    return max(abs(change.value or 0) * change.significant for change in shares)


def differing(before: Arm, after: Arm) -> dict[str, tuple[Any, Any]]:
    both = set(before.entrants) & set(after.entrants)

    def setting(arm: Arm) -> dict[str, Any]:
        table = ",".join(arm.lineup)
        players = [player for player in arm.players if player.spec in both]
        params = {f"bot.{p.spec}.{name}": value for p in players for name, value in rule_values(p.params).items()}
        return {
            "bots": table,
            **({"decks": ",".join(arm.deck_names) or "random"} if arm.game.deck else {}),
            "game code": arm.plan.unit.fingerprint,
            **everything(arm.rules),
            **params,
        }

    return differences(setting(before), setting(after))


def apart(old: Figure, new: Figure, among: int) -> Change:
    """As `change_of`, between figures from unrelated deals."""
    value, low, high = change_between(Estimate(**dict(old)), Estimate(**dict(new)), USUAL)
    strict = normal_reach(USUAL / among) / normal_reach(USUAL)
    significant = value is not None and (value > strict * (value - low) or -value > strict * (high - value))
    return Change(value=value, low=low, high=high, significant=significant)
