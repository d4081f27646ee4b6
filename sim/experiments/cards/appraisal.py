"""The study of one table's cards: its experiments in order, each with its share of the games, and what they found."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Final

import numpy as np

from sim.contract.errors import InputError
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.engine.session import engine_unit
from sim.experiments.bot_notes import late_gain
from sim.experiments.cards import combos, patch
from sim.experiments.cards.logs import trial_unit
from sim.experiments.cards.prices import fair_costs
from sim.experiments.cards.report import Report, untaken
from sim.experiments.cards.worths import LOOKS, USUALLY_NARROWEST, Valuer, Worths
from sim.experiments.duels import play_each, seated, seconds_per_game, with_parameters
from sim.experiments.findings import MOSTLY_STALLED
from sim.experiments.metrics import estimates_of
from sim.experiments.options import require_effort
from sim.experiments.seeds import Fresh
from sim.inputs.shell import command_line, without_bots
from sim.learning.jobs import LazyModel
from sim.plugins.catalog import LEARNED
from sim.results import formats
from sim.results.summary import CardWorth, Finding
from sim.stats.intervals import Estimate
from sim.variants.arms import player_counts
from sim.variants.bot_specs import HEURISTIC, default_bot
from sim.variants.catalogue import cards_of
from sim.variants.variant import Variant

SECONDS: Final = 60.0
"""Of one core, for the main experiment, at an effort of 1."""
FIRST_GAMES: Final = 64
USUAL_CARDS: Final = 40
"""With more, a study plays more games, by the square root."""
GAMES: Final = (400, 150_000)
"""The fewest and the most in the main experiment."""
PILOT, LUCK, CLOSER, PAIRS, PRICES, STEP, CONFIRMING = 0.03, 0.25, 0.5, 0.4, 0.25, 0.1, 0.25
"""The games of each other experiment, for one of the main."""
PILOT_GAMES: Final = (100, 1000)
FURTHEST: Final = 0.5
"""How far a fair cost may lie from the cost that was tried, for each step that this lies from the card's own."""
USUAL_OPTIONS: Final = 6
LOOK, LOOK_AT_CARD = 4e-6, 1e-8
"""Seconds that the trial takes to read a view, and more for each card of the game."""


class Appraisal:
    """`seconds` is for the main experiment. The rest together take up to three times as long."""

    def __init__(self, variant: Variant, players: int, bot: str, seed: int, seconds: float, runner: Runner) -> None:
        self.valuer, self.runner, self.seed, self.seconds = Valuer(variant, players, runner), runner, seed, seconds
        self.has_cards, self.games = self.valuer.has_cards, 0
        self.valuer.bot = bot if self.has_cards else "random"
        self.base = Series(seated(variant, players, [self.valuer.bot]), seed)
        self.cards, self.findings, self.notes = list[CardWorth](), list[Finding](), list[str]()
        self.combos, self.report = list[combos.Combo](), Report(self.valuer, self.base)
        self.skipped = {} if self.has_cards else self.report.without_cards()

    def share(self, part: float) -> int:
        return max(round(part * self.games), min(self.games, GAMES[0]) if part > PILOT else FIRST_GAMES)

    def prepare(self, games_each: int = 0) -> bool:
        """Size the study and design it, unless there is nothing to judge."""
        if self.has_cards:
            self.base.arm.plan.compile(None, engine_unit(), trial_unit(False))
        play_each(self.runner, [self.base], FIRST_GAMES)
        estimates = estimates_of(self.base)
        if not self.has_cards:
            return False
        self.findings += self._doubts(estimates.estimate("stalls"))
        if estimates.estimate("stalls").low > MOSTLY_STALLED:
            return False
        actions = estimates.estimate("length.actions").value or 1
        self._size(seconds_per_game(self.base.arm, actions), len(self.valuer.cards), games_each)
        pilot = min(max(self.share(PILOT), PILOT_GAMES[0]), PILOT_GAMES[1])
        play_each(self.runner, [self.base], pilot)
        self.valuer.survey(self.base, pilot)
        protocol, cards = self.valuer.design.protocol(), sum(len(group.cards) for group in self.valuer.groups)
        follows_views = protocol.follows_views or bool(self.valuer.design.lots)
        looks = follows_views * self.valuer.players + USUAL_OPTIONS * bool(protocol.tried_kinds)
        looking = actions * looks * (LOOK + LOOK_AT_CARD * len(self.valuer.cards))
        self._size(seconds_per_game(self.base.arm, actions) + looking, cards, games_each)
        self.valuer.measure_luck(self.seed, self.share(LUCK))
        return True

    def _size(self, seconds: float, cards: int, games_each: int) -> None:
        usual = min(max(self.seconds / seconds, GAMES[0]), GAMES[1]) * math.sqrt(max(cards / USUAL_CARDS, 1))
        self.games = games_each * max(cards, 3) or round(usual)

    def value(self) -> Worths:
        """The main experiment, and that on its likeliest pairs."""
        valuer = self.valuer
        worths = valuer.measure(valuer.variant, self.seed, self.games)
        seeds = [Fresh.PRICES.seed(self.seed, 1 + look) for look in range(LOOKS)]
        worths = valuer.looked_closer(worths, seeds, self.share(CLOSER))
        if worths.exposures:
            screen = combos.screened(valuer, worths)
            self.combos = list(combos.confirmed(valuer, worths, screen, Fresh.PAIRS.seed(self.seed), self.share(PAIRS)))
            valuer.combos = {combo.pair: combo.gain.value or 0 for combo in self.combos}
            worths = valuer.judged(worths, valuer.combos)
            self.notes += self.report.reach_of_pairs(worths, screen)
        return worths

    def show(self, worths: Worths, costs: dict[int, Estimate]) -> None:
        self.cards, self.skipped = self.report.listed(worths, costs), self.report.skipped()
        self.findings += self.report.gaps(worths)
        self.notes[:0] = *self.report.method(worths), *untaken(self.cards)

    def run(self, games_each: int = 0) -> None:
        if not self.prepare(games_each):
            return
        valuer, worths = self.valuer, self.value()
        self.show(worths, {})
        found = {card: self.report.verdict(worths, card) for card in worths.named}
        self.findings += [*found.values(), *(self.report.combo(worths, each) for each in self.combos)]
        costs = fair_costs(valuer, worths, Fresh.PRICES.seed(self.seed), self.share(PRICES))
        mends, after = self._mended(worths, worths.named, ())
        for card, finding in found.items():
            self.report.add_mend(finding, worths, after, card, mends.get(card))
        costs |= _prices(worths, after, mends)
        if unpriced := [card for card in mends if card not in costs and worths.cards[card].cost_column]:
            mends, after = self._mended(worths, unpriced, {worths.cards[card].cost_column for card in unpriced})
            costs |= _prices(worths, after, mends)
        self.cards = self.report.listed(worths, costs)

    def _mended(
        self, worths: Worths, cards: list[int], columns: Collection[str]
    ) -> tuple[dict[int, patch.Mend], Worths]:
        """The mends, and the worths with them, on fresh deals and to a bot that has adapted."""
        valuer = self.valuer
        mends = patch.mends_for(valuer, worths, cards, columns, Fresh.TUNING.seed(self.seed), self.share(STEP))
        patched, seed = valuer.changed(patch.settings_of(worths, mends), self.seed), Fresh.TUNING.seed(self.seed, 1)
        return mends, valuer.measure(patched, seed, self.share(CONFIRMING), list(mends)) if mends else worths

    def _doubts(self, stalls: Estimate) -> Iterator[Finding]:
        arm, bot = self.base.arm, self.valuer.bot
        histories = [model.bot.history for model in arm.plan.models if isinstance(model, LazyModel)]
        gain = late_gain(histories[0]) if histories else None
        again = ["sim", "cards", *without_bots(arm.words)]
        if stalls.low > MOSTLY_STALLED:
            text = f"No card can be judged: {formats.stated(stalls, True)} of the games of {bot} never finish."
            again = ["sim", "replay", *arm.words, "--pick", "timeout"]
        elif gain and gain.low > 2 * USUALLY_NARROWEST:
            text = f"The bot was still gaining {formats.amount(gain, True)} in the second half of its training, so a"
            text += " card may be worth more or less to good players."
            again += ["--effort", f"{4 * histories[0].effort:g}"]
        elif bot == "random":
            text = "The bot plays at random, so a card may be worth more or less to good players."
        else:
            return
        yield Finding(kind="weak_bots", text=text, size=2, players=arm.rules.players, next=command_line(again))


def appraisals_for(variant: Variant, effort: float, seed: int, runner: Runner) -> list[Appraisal]:
    """One for each player count."""
    require_effort(effort)
    if len(set(variant.bots)) > 1:
        raise InputError("cards are valued at a table of like bots; give --bots one bot for all")
    counts, bot = player_counts(variant), variant.bots[0] if variant.bots else usual_bot(variant, effort)
    variant = replace(variant, bots=(), decks=()).without_training()
    return [Appraisal(variant, players, bot, seed, SECONDS * effort / len(counts), runner) for players in counts]


def usual_bot(variant: Variant, effort: float) -> str:
    """The learner, unless the game's heuristic has no card to choose and so cannot misjudge one."""
    if default_bot(variant.source) == HEURISTIC:
        rules = seated(variant, player_counts(variant)[0], ["random"]).rules
        if not any(each.primary for each in cards_of(variant, rules)):
            return HEURISTIC
    return LEARNED if effort == 1 else with_parameters(LEARNED, effort=f"{effort:g}")


def _prices(before: Worths, after: Worths, mends: dict[int, patch.Mend]) -> dict[int, Estimate]:
    repriced = [card for card, mend in mends.items() if mend.column == before.cards[card].cost_column]
    return {
        card: _interpolated(before, after, card)
        for card in repriced
        if card in after.curves and abs(after.excess(card)) < FURTHEST * abs(before.excess(card) - after.excess(card))
    }


def _interpolated(before: Worths, after: Worths, card: int) -> Estimate:
    """The cost at which the line through its two measurements meets the curve."""
    then, now = before.cards[card].cost or 0, after.cards[card].cost or 0
    fall = before.excess(card) - after.excess(card)
    errors = after.worth(card).half_width * before.excess(card), before.worth(card).half_width * after.excess(card)
    slope = (now - then) / fall
    reach = abs(slope / fall) * math.hypot(*errors)
    return Estimate(*np.maximum(now + slope * after.excess(card) + np.array([0, -reach, reach]), 0).tolist())
