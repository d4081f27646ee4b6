"""The appraisal of one player count."""

from collections.abc import Iterator
from typing import Final

from sim.backends.spec import COSTS
from sim.contract.errors import InputError
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.bot_notes import late_gain
from sim.experiments.duels import MOST_GAMES, play_each, seated, seconds_per_game, spend
from sim.experiments.findings import MOSTLY_STALLED
from sim.experiments.metrics import estimates_of
from sim.experiments.play import sparing_learner
from sim.inputs.shell import command_line, with_setting, without_bots
from sim.results import formats
from sim.results.labels import plain
from sim.results.summary import CardWorth, Figure, Finding
from sim.sheets.own import sheet_fields
from sim.stats.intervals import USUAL
from sim.studies.cards.dealt_cards import why_feeble
from sim.studies.cards.experiments import Dealing, Denial, Experiment, Table
from sim.studies.cards.repricing import remedy_for
from sim.studies.cards.roles import Allotment, allotments, role_groups
from sim.studies.cards.usage import usage_of
from sim.studies.cards.verdicts import NOT_MISSED, OUTSIZED, STRONG, Card, Judge
from sim.variants.bot_specs import HEURISTIC, default_bot
from sim.variants.catalogue import cards_of
from sim.variants.variant import Variant

FALSE_ALARMS: Final = 0.02
PILOT_GAMES: Final = 64
ENOUGH: Final = 40_000
"""Games at a table of learned bots. With more, the luck of their training would far outweigh that of the deals."""
DECISIONS: Final = 30_000
"""That are watched, to see what is taken."""
MENDED: Final = 2
"""The most cards for which a number is sought."""
SCORE_SCALE: Final = 2
"""Where the bots play for score, a card that brings half of it counts as one that cannot be done without."""


class Appraisal:
    """Without a `bot`, the learner plays where cards are chosen, and else the game's heuristic if it has one."""

    def __init__(
        self, variant: Variant, players: int, bot: str, effort: float, seed: int, seconds: float, runner: Runner
    ) -> None:
        self.runner, self.seconds, self.effort, self.actions = runner, seconds, effort, 1.0
        arm = seated(variant, players, ["random"])
        sheets = {name: getattr(arm.rules, name) for name in sheet_fields(arm.game.rules)}
        decks = [
            name for name, rows in sheets.items() if rows and any(hasattr(rows[0], each) for each in ("copies", *COSTS))
        ]
        one_side = bool(arm.game.teams) or players == 1
        self._dealt = {
            name: sheets[name]
            for name in decks
            if one_side and not any(hasattr(sheets[name][0], each) for each in COSTS)
        }
        card_actions = [each for each in cards_of(variant, arm.rules) if each.primary and each.sheet not in self._dealt]
        self._card_actions = [each for each in card_actions if each.sheet in decks or not decks]
        usual = (
            HEURISTIC
            if default_bot(variant.source) == HEURISTIC and not self._card_actions
            else sparing_learner(effort)
        )
        self.has_cards = bool(self._card_actions or self._dealt or role_groups(arm))
        self._sheets = sheets
        self.table = Table(variant, players, bot or (usual if self.has_cards else "random"), seed)
        self.base = Series(seated(variant, players, [self.table.bot]), seed)
        self.cards: list[CardWorth] = []
        self.findings: list[Finding] = []
        self.notes: list[str] = []
        self.skipped = dict(self._untested([]))

    def _untested(self, roles: list[Allotment]) -> Iterator[tuple[str, str]]:
        sheets, named = self._sheets, {(each.sheet, each.name) for each in self._card_actions}
        named |= {(each.sheet, each.name) for each in roles}
        whole = [sheet for sheet in sheets if sheet not in self._dealt and all(sheet != its for its, _ in named)]
        if whole:
            why = "no seat chooses among the rows, no `win.by.` measure says who is dealt each, and they are no deck"
            yield f"the sheet{'s' * (len(whole) > 1)} {', '.join(whole)}", f"{why}; try `sim sweep` on their cells"
        for sheet in sorted(sheets.keys() - {*whole, *self._dealt}):
            rows = [row for row in sheets[sheet] if (sheet, row.row_key) not in named and getattr(row, "copies", True)]
            if rows:
                yield f"{sheet}: {', '.join(row.row_key for row in rows)}", "no seat was seen to be offered it"
        if not (self.has_cards or sheets):
            yield (
                "every card",
                "no action names one, and a bare number is no name. Put a row of a sheet or a name in the action, as in"
                " ('buy', card), or name it in `describe`",
            )

    def spend(self, experiments: list[Experiment], share: float, games: int = 0) -> None:
        series = [each for experiment in experiments for each in experiment.series]
        most = round(ENOUGH * max(self.effort, 1)) if self.base.arm.plan.models else MOST_GAMES
        if games:
            play_each(self.runner, dict.fromkeys(series), games)
        else:
            spend(self.runner, series, share * self.seconds, self.actions, most)

    def run(self, games: int = 0) -> None:
        """`games` is for each table; without it, they are sized by the budget."""
        self.runner.play([(self.base, PILOT_GAMES)])
        self.actions = estimates_of(self.base).estimate("length.actions").value or 1
        spend(self.runner, [self.base], 0.02 * self.seconds, self.actions)
        if not self.has_cards or not self._bots_will_do():
            return
        taken = {each.name for each in self._card_actions}
        roles = [each for each in allotments(self.table, self.base, self.runner) if each.name not in taken]
        self.skipped = {}
        cards = self._experiments()
        self.skipped = dict(self._untested(roles)) | self.skipped
        self.spend([card.experiment for card in cards], 0.55, games)
        self.spend(list(roles[:1]), 0.05 if cards else 0.3, games)
        cards += [Card(each, None, 1 if self.base.arm.game.teams else max(self.table.players / 2, 1)) for each in roles]
        judge = Judge(cards, FALSE_ALARMS / max(len(cards), 1))
        for card in filter(judge.is_dead_weight, cards):
            peers = [each.experiment for each in judge.peers(card)]
            card.why_feeble = why_feeble(card.experiment, peers, self.base, self.runner, judge.is_overpowered(card))
        strong = sorted(filter(judge.is_overpowered, cards), key=lambda card: -(card.size(USUAL).value or 0))
        self.cards = [self._listed(card, judge) for card in cards]
        self.findings += [
            self._underpowered(card, why, judge) for card in cards if (why := judge.why_underpowered(card))
        ]
        for place, card in enumerate(strong):
            self.findings.append(finding := self._overpowered(card, judge))
            if place < MENDED:
                self._mend(card, judge, finding)
        self.notes += self._reach(cards, judge)

    def _bots_will_do(self) -> bool:
        stalls, players = estimates_of(self.base).estimate("stalls"), self.table.players
        if stalls.low > MOSTLY_STALLED:
            text = (
                f"No card can be judged: {formats.stated(stalls, True)} of the games of {self.table.bot} never finish."
            )
            self.findings.append(
                Finding(
                    kind="weak_bots",
                    text=text,
                    size=2,
                    players=players,
                    next=self._command("replay", "--pick", "timeout"),
                )
            )
            return False
        gains = [
            gain
            for model in self.base.arm.plan.models
            if hasattr(model, "bot") and (gain := late_gain(model.bot.history))
        ]
        if self.table.bot == "random" or any(gain.low > STRONG / 3 for gain in gains):
            how = (
                f"was still gaining {formats.amount(gains[0], True)} in the second half of its training"
                if gains
                else "plays at random"
            )
            text = f"The bot {how}, so a card may be worth more or less to good players."
            again = command_line(
                [
                    "sim",
                    "cards",
                    *without_bots(self.base.arm.words),
                    "--effort",
                    f"{4 * self.effort:g}" if gains else "1",
                ]
            )
            self.findings.append(Finding(kind="weak_bots", text=text, size=2, players=players, next=again))
        return True

    def _command(self, command: str, *more: str) -> str:
        return command_line(["sim", command, *self.base.arm.words, *more])

    def _experiments(self) -> list[Card]:
        arm, table = self.base.arm, self.table
        scale = 1.0 if arm.game.teams else max(table.players - 1, 1)
        if arm.goal.startswith("score"):
            scale = SCORE_SCALE / max(abs(estimates_of(self.base).estimate(arm.goal).value or 0), 1)
        decisions = min(
            DECISIONS * self.effort, 0.05 * self.seconds / seconds_per_game(arm, self.actions) * self.actions
        )
        usages = usage_of(arm, self._card_actions, table.seed, round(decisions))
        offered = {
            card_action: usage
            for card_action, usage in zip(self._card_actions, usages, strict=True)
            if card_action.seen or usage.taken.value is not None
        }
        self._card_actions = list(offered)
        cards = [Card(Denial(table, card_action), usage, scale) for card_action, usage in offered.items()]
        for sheet, rows in self._dealt.items():
            for row in rows:
                try:
                    cards.append(Card(Dealing(table, sheet, row), None, scale))
                except InputError as refusal:
                    self.skipped[f"{sheet}: {row.row_key}"] = str(refusal)
        return cards

    def _listed(self, card: Card, judge: Judge) -> CardWorth:
        experiment, usage = card.experiment, card.usage
        verdicts = {
            "overpowered": judge.is_overpowered,
            "underpowered": judge.why_underpowered,
            "bargain": judge.is_a_bargain,
            "staple": judge.is_staple,
        }
        return CardWorth(
            name=experiment.title,
            group=card.group,
            players=self.table.players,
            how="denied" if card.is_chosen else "role" if card.is_role else "dealt",
            worth=Figure.of(experiment.worth()),
            share=self.is_share or card.is_role,
            cost=card.cost,
            taken=usage and Figure.of(usage.taken),
            round=usage and Figure.of(usage.round),
            verdict=next((name for name, applies in verdicts.items() if applies(card)), ""),
            games=experiment.series[-1].totals.games,
            command=experiment.command,
        )

    @property
    def is_share(self) -> bool:
        return not self.base.arm.goal.startswith("score")

    def _points(self, experiment: Experiment) -> str:
        share = self.is_share or isinstance(experiment, Allotment)
        return f"{formats.stated(experiment.worth(), share, signed=True)} points" + " of score" * (not share)

    def _finding(self, kind: str, card: Card, text: str, size: float) -> Finding:
        experiment = card.experiment
        cost = next((column for column in COSTS if hasattr(experiment.row, column)), None)
        if cost and card.cost is not None:
            span = f"{card.cost:g}..{2 * card.cost + 2:g}" if kind == "overpowered" else f"0..{card.cost:g}"
            bound = f"<={STRONG / card.scale:.2f}" if kind == "overpowered" else f">={NOT_MISSED}"
            goal = f"worth.{experiment.name}{bound}"
            then = self._command("tune", "--vary", f"{experiment.setting(cost, span)}".replace('"', ""), "--goal", goal)
        else:
            then = self._command("replay", "--explain")
        worth, players = Figure.of(experiment.worth()), self.table.players
        return Finding(
            kind=kind,
            text=text,
            size=size,
            players=players,
            estimate=worth,
            command=experiment.command,
            next=then,
            card=experiment.title,
        )

    def _overpowered(self, card: Card, judge: Judge) -> Finding:
        own, other = card.experiment, judge.next_best(card).experiment
        effect = "being able to take it is worth" if card.is_chosen else "each copy in the deck is worth"
        effect = "being dealt it is worth" if card.is_role else effect
        text = f"{own.title} is too strong{' for its cost' * (card.cost is not None)}: "
        text += f"{effect} {self._points(own)}. "
        apart = ", apart from the dearest," * (len(judge.rivals(card)) < len(judge.peers(card)))
        if column := judge.outsized_in(card):
            text += f"For its cost, it has over {OUTSIZED:g} times the {plain(column)} of any other. "
        text += f"The best of the rest{apart} is {other.title}, at {self._points(other)}."
        return self._finding("overpowered", card, text, 1 if column else 0.5 + min(card.size(USUAL).value or 0, 1) / 2)

    def _underpowered(self, card: Card, why: str, judge: Judge) -> Finding:
        own = card.experiment
        taken = f"is taken at {formats.stated(card.usage.taken, True)} of its chances, and " if card.usage else ""
        text = f"{own.title} is too weak: it {taken}is worth {self._points(own)}. {why}."
        # A card that is plainly outdone leaves a gap, which can make a sound one look strong. So it comes before those.
        return self._finding(
            "underpowered", card, text, 0.5 + STRONG if card.why_feeble or judge.outdone_by(card) else 0.05
        )

    def _mend(self, card: Card, judge: Judge, finding: Finding) -> None:
        remedy = remedy_for(card, judge, lambda experiment: self.spend([experiment], 0.03))
        if remedy is None:
            finding.text += " No number in its row that was tried brings it into line." * bool(card.experiment.row)
            return
        column, value, confirmed = remedy
        finding.fix = str(card.experiment.setting(column, value))
        finding.text += f" With {column} {value:g}, it is worth {self._points(confirmed)}, on fresh deals."
        finding.next = command_line(["sim", "cards", *with_setting(without_bots(self.base.arm.words), finding.fix)])

    def _reach(self, cards: list[Card], judge: Judge) -> Iterator[str]:
        """What was tested, and how large a fault would have been seen."""
        widest = max((card.experiment.worth(judge.alpha).half_width for card in cards), default=0)
        text = f"{formats.plural(len(cards), 'card')} were tested with {self.table.bot}, each to within "
        yield text + f"{widest * (100 if self.is_share else 1):.1f} points; a smaller fault would not have been seen."
        if self._card_actions and "sparing=true" not in self.table.bot:
            yield f"{self.table.bot} has not learned to do without each card, so it may overstate their worth."
