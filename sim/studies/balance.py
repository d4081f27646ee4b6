"""The fewest changes to the sheets that bring every card into line. docs/cards.md gives the method."""

from collections.abc import Iterator, Sequence
from typing import Final

from sim.contract.errors import InputError, unknown
from sim.contract.sheets import slug
from sim.engine.execution.runner import Runner
from sim.experiments.cards import combos, patch
from sim.experiments.cards.appraisal import PAIRS, STEP, Appraisal, appraisals_for
from sim.experiments.cards.worths import Worths
from sim.experiments.findings import ranked
from sim.experiments.metrics import estimates_of
from sim.experiments.options import Options
from sim.experiments.seeds import Fresh
from sim.experiments.summaries import arm_summary, summary_of
from sim.results.summary import CellChange, Figure, Finding, Summary
from sim.sheets.own import load_sheet
from sim.sheets.writer import changed_copy
from sim.variants.arms import player_counts
from sim.variants.sheet_files import sheet_files
from sim.variants.syntax import Setting, split
from sim.variants.variant import Target, Variant
from sim.variants.writing import variant_text

ROUNDS: Final = 4
CONFIRMING: Final = 0.6
"""Of the main experiment's games."""
DEARER: Final = (1, 2)
"""What is added to the cost of both cards of a pair."""


def balance(target: Target, columns: str | Sequence[str], effort: float, options: Options, runner: Runner) -> Summary:
    variant = options.variant(target)
    if len(player_counts(variant)) > 1:
        raise InputError("a patch is found for one player count; give --players a single number")
    (appraisal,) = appraisals_for(variant, effort, options.base_seed, runner)
    search = _Search(appraisal, _columns(columns, appraisal))
    with runner.interruptible():
        if appraisal.prepare(options.games_or(0)):
            search.run()
    summary = summary_of(
        "balance",
        options,
        runner,
        [appraisal.base.arm],
        arms=[arm_summary(appraisal.base, estimates_of(appraisal.base), "games")],
        cards=appraisal.cards,
        findings=ranked(appraisal.findings, False),
        notes=appraisal.notes,
        skipped=appraisal.skipped,
        patch=search.changes,
    )
    if appraisal.cards:
        patched = variant.changed(search.settings)
        summary.variant = variant_text(patched, "Found by sim balance")
        summary.sheets = dict(_copies(patched, {each.sheet for each in search.changes}, appraisal))
    return summary


def _columns(given: str | Sequence[str], appraisal: Appraisal) -> list[str]:
    known = {slug(column): column for card in appraisal.valuer.cards for column in card.numbers}
    if not known:
        raise InputError(
            f"{appraisal.base.arm.game.name} has no sheet with numbers to change; `sim tune` changes rules"
        )
    names = [slug(name) for name in (split(given, ",") if isinstance(given, str) else given) if name.strip()]
    for name in (each for each in names if each not in known):
        raise InputError(f"--columns: {unknown('column of numbers', name, known)}")
    return [known[name] for name in names]


def _copies(variant: Variant, names: set[str], appraisal: Appraisal) -> Iterator[tuple[str, str]]:
    rules = variant.source.game.rules
    now = appraisal.valuer.rules_of(variant)
    for name, file in sheet_files(rules, variant.settings).items():
        if name in names:
            yield name, changed_copy(load_sheet(rules, name, file), getattr(now, name))


class _Search:
    """In each round it mends the cards that are named, lets the bot adapt, and values all again on fresh deals."""

    def __init__(self, appraisal: Appraisal, columns: list[str]) -> None:
        self.appraisal, self.valuer, self.columns = appraisal, appraisal.valuer, columns
        self.settings, self.changes, self._looks = list[Setting](), list[CellChange](), 0

    def run(self) -> None:
        appraisal, hopeless = self.appraisal, set[int]()
        first = now = appraisal.value()
        for _ in range(ROUNDS):
            held = patch.held_to(first, now)
            if not (cards := self._next_cards(held, hopeless)):
                break
            mends = patch.mends_for(self.valuer, held, cards, self.columns, self._seed(), appraisal.share(STEP))
            hopeless |= set(cards) - mends.keys()
            if mends:
                self.settings += patch.settings_of(now, mends)
                now = self._valued(self.settings, list(mends))
        unmended = []
        for combo in appraisal.combos:
            now, finding = self._parted(now, combo)
            unmended += [finding] if finding else []
        self.changes = list(_changes(first, now, appraisal))
        appraisal.show(now, {})
        for card in now.named:
            finding = appraisal.report.verdict(now, card)
            allowed = f" in {', '.join(self.columns)}" * bool(self.columns)
            finding.text += f" No one number{allowed} that was tried brings it into line." * (card in hopeless)
            unmended.append(finding.model_copy(update={"next": ""}))
        appraisal.findings += unmended

    def _next_cards(self, worths: Worths, hopeless: set[int]) -> list[int]:
        """Where seats choose, one card changes what its rivals are worth, so only the furthest is mended at a time."""
        cards, groups = [card for card in worths.named if card not in hopeless], self.valuer.group_of
        return [
            card
            for at, card in enumerate(cards)
            if groups(card).how != "chosen" or all(groups(other) != groups(card) for other in cards[:at])
        ]

    def _seed(self) -> int:
        self._looks += 1
        return Fresh.TUNING.seed(self.appraisal.seed, self._looks)

    def _valued(self, settings: list[Setting], focus: list[int]) -> Worths:
        variant = self.valuer.changed(settings, self.appraisal.seed)
        return self.valuer.measure(variant, self._seed(), self.appraisal.share(CONFIRMING), focus)

    def _parted(self, now: Worths, combo: combos.Combo) -> tuple[Worths, Finding | None]:
        """With both cards dearer, if that ends the combo and leaves each in line."""
        cards, games = [now.cards[card] for card in combo.pair], self.appraisal.share(PAIRS)
        columns = {card.cost_column for card in cards}
        may_change = "" not in columns and (not self.columns or columns <= set(self.columns))
        for more in (0, *DEARER * may_change):
            dearer = [card.dearer(more) for card in cards if more]
            if not (self.settings or more) or not self.valuer.allows(now.variant, *dearer):
                continue
            tried = self.valuer.measure(now.variant.changed(dearer), self._seed(), games, combo.pair)
            gain = combos.gain_of(tried, combo.pair)
            if gain.value is not None and gain.high < combos.bar_for(self.valuer, now, combo.pair):
                del self.valuer.combos[combo.pair]
                after = self._valued([*self.settings, *dearer], list(combo.pair)) if dearer else now
                if not dearer or all(patch.is_in_line(after, card, now.curves[card].band) for card in combo.pair):
                    self.settings += dearer
                    return after, None
                self.valuer.combos[combo.pair] = combo.gain.value or 0
        finding = self.appraisal.report.combo(now, combo)
        finding.text += " No price that suits each card alone mends that. Change a rule, such as a limit for each turn."
        return now, finding


def _changes(before: Worths, after: Worths, appraisal: Appraisal) -> Iterator[CellChange]:
    for card, (was, now) in enumerate(zip(before.cards, after.cards, strict=True)):
        for column in (each for each in was.numbers if was.numbers[each] != now.numbers[each]):
            yield CellChange(
                card=was.title,
                sheet=was.group,
                column=column,
                before=was.numbers[column],
                after=now.numbers[column],
                worth_before=Figure.of(before.worth(card)),
                worth_after=Figure.of(after.worth(card)),
                share=appraisal.report.is_share,
            )
