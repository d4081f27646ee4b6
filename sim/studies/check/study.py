"""Whether a game is sound: one conformance suite, for our games and for everyone else's."""

import contextlib
import logging
import traceback
from dataclasses import replace
from pathlib import Path
from typing import Final

from sim.backends.base import NoLegalAction, TooManyMoves, mode_for
from sim.backends.routines import CompiledFault, CompiledRunaway
from sim.backends.spec import OTHER
from sim.backends.usage import usage_of
from sim.contract.errors import InputError, PlayError
from sim.contract.play import unpack
from sim.engine.arm import Arm
from sim.engine.crosscheck import compare_games
from sim.engine.declarations import seen_ahead, undeclared
from sim.engine.execution.runner import Runner
from sim.engine.faults import GameFault, replay_command
from sim.engine.series import Series
from sim.engine.session import engine_unit
from sim.experiments.findings import NON_ACTIONS
from sim.experiments.metrics import estimates_of
from sim.experiments.nearby_values import edges
from sim.experiments.options import Options
from sim.experiments.play import play_games
from sim.experiments.summaries import arm_summary, summary_of
from sim.plugins.catalog import bots_for
from sim.results import formats
from sim.results.summary import Finding, Summary, Visibility
from sim.stats import columns
from sim.studies.check.inspector import GUESSED_GAMES, Inspector
from sim.studies.check.interference import Interference
from sim.studies.check.visibility import Sights
from sim.variants.arms import make_arm
from sim.variants.bot_specs import written_bot
from sim.variants.syntax import Setting
from sim.variants.variant import Target, Variant

GAMES: Final = 2000
EDGE_GAMES: Final = 20
EDGE_ACTIONS: Final = 3000
POSITIONS: Final = 6000
_TELLING: Final = (
    ". Name the action's kind in Game(secret=[...]); or, if all see it, call reveal(action) as it is taken"
)
PAIRED_POSITIONS: Final = 200
PLAIN_SECONDS: Final = 1.0
MOST_TIMEOUTS: Final = 0.05
MOST_BROKEN: Final = 0.02

_FAULTS: Final = {
    CompiledRunaway: "never_ends",
    CompiledFault: "compiled_differs",
    NoLegalAction: "no_action",
    TooManyMoves: "move_overflow",
    OverflowError: "field_overflow",
    IndexError: "index_out_of_range",
    BaseException: "exception",
}
"""The kind of finding for each type of error. The nearest base class decides."""


def check(target: Target, options: Options, runner: Runner) -> Summary:
    suite = _Suite(options.variant(target).without_training(), options, runner)
    with runner.interruptible():
        suite.run()
    findings = sorted(suite.findings.values(), key=lambda finding: not finding.fault)
    arms = [arm_summary(series, estimates_of(series), "games") for series in suite.played]
    status = "failed" if any(finding.fault for finding in findings) else "undecided" if runner.interrupted else "passed"
    summary = summary_of(
        "check", options, runner, suite.arms, arms=arms, findings=findings, status=status, sights=suite.sights
    )
    usual = next(arm for arm in suite.arms if tuple(arm.specs[: len(suite.usual)]) == suite.usual)
    found = usage_of(usual.game, usual.backend.unit()).map(usual.rules)
    summary.notes += [usual.backend.account, *([f"The learned bot reads {found}."] if found else [])]
    if suite.untold:
        examples = ", ".join(suite.untold)
        summary.notes.append(f"Other seats are not told of actions such as {examples}. `reveal(action)` tells them.")
    return summary


class _Suite:
    def __init__(self, variant: Variant, options: Options, runner: Runner) -> None:
        self.variant, self.options, self.runner, self.seed = variant, options, runner, options.base_seed
        fewest, most = variant.source.game.players
        self.counts = variant.players or (len(variant.bots) > 1 and (len(variant.bots),)) or range(fewest, most + 1)
        self.usual = variant.bots or (written_bot(variant.source),)
        own = [(name,) for name, (_, generic) in bots_for(variant.source).items() if not generic]
        tables = dict.fromkeys([("random",), self.usual, *own])
        self.arms = [self.arm(bots, players) for players in self.counts for bots in tables]
        self.findings: dict[tuple[str, str], Finding] = {}
        self.played: list[Series] = []
        self.sights: list[Visibility] = []
        self.untold: list[str] = []

    def arm(self, bots: tuple[str, ...], players: int, *settings: Setting) -> Arm:
        kept = tuple(each for each in self.variant.settings if bots == self.usual or not each.key.startswith("bot."))
        return make_arm(replace(self.variant, bots=bots, settings=(*kept, *settings)), players)

    def report(self, kind: str, text: str, arm: Arm, game: int, fault: bool = True, topic: str = "") -> None:
        """Only the first finding of each kind and topic is kept."""
        example = replay_command(arm, self.seed, game)
        finding = Finding(kind=kind, text=text, players=arm.rules.players, example=example, fault=fault)
        self.findings.setdefault((kind, topic), finding)

    def survives(self, arm: Arm, games: int, edge: Setting | None = None) -> Series | None:
        """Play with every index and field checked."""
        series = Series(arm, self.seed, mode="checked")
        try:
            play_games(self.runner, [series], games)
        except GameFault as error:
            text = str(error).split("\n")[0] + _authors_line(error)
            kind = next(_FAULTS[base] for base in error.kind.__mro__ if base in _FAULTS)
            if edge:
                kind, text = "rule_edge", f"with {edge}, {text}. Mend the game, or narrow the rule's range"
            self.report(kind, text, arm, error.game or 0, topic=edge.key if edge else "")
            return None
        if self.runner.interrupted:
            raise KeyboardInterrupt
        return series

    def run(self) -> None:
        games = self.options.games_or(GAMES)
        self.arms[0].plan.compile("checked", engine_unit(), stepped=True)  # side by side, and not as each is needed
        for text in undeclared(self.arms[0]) or seen_ahead(self.arms[0]):
            self.report("leak", text, self.arms[0], 0, topic=text)
        tables = [arm for arm in self.arms if _is_random(arm) or not self.findings]
        self.played = [series for arm in tables if (series := self.survives(arm, games))]
        if self.findings:
            return  # the deeper tests would only trip over the same fault
        logging.getLogger("sim").info("The games ran without a fault. Now testing their positions one by one")
        self.check_endings()
        self.check_uses()
        offered: set[int] = set()
        inspected = [arm for arm in self.arms if tuple(arm.specs[: len(self.usual)]) == self.usual or _is_random(arm)]
        for arm in inspected:
            inspector = Inspector(arm, self.seed)
            with contextlib.suppress(CompiledFault):  # playing far more games has reported any that matter
                for breach in inspector.positions(POSITIONS // len(inspected)):
                    self.report(breach.kind, breach.text, arm, breach.game)
            if arm.rules.players == self.counts[-1]:
                self.crosscheck(arm)
            offered |= inspector.offered
        self.check_gaps(offered)
        self.check_sights(self.arm(("random",), self.counts[-1]))
        for players in {self.counts[0], self.counts[-1]} if len(self.usual) == 1 else ():
            self.survives(self.arm(("mcts:sims=12:depth=8", *["greedy"] * (players - 1)), players, _short(400)), 1)
        self.check_edges()

    def crosscheck(self, arm: Arm) -> None:
        try:
            with contextlib.suppress(CompiledFault):
                compare_games(arm, self.seed, GAMES, PLAIN_SECONDS, every_bot=not any(p.generic for p in arm.players))
        except GameFault as error:
            self.report("compiled_differs", str(error).split("\n")[0], arm, error.game or 0)

    def check_sights(self, arm: Arm) -> None:
        inspector = Inspector(arm, self.seed)
        with contextlib.suppress(CompiledFault):
            sights = Sights(arm, inspector.session, inspector.rng)
            self.sights, self.untold = sights.table(), [f"'{each}'" for each in sights.untold.values() if each]
            for option, game in sights.looks.values():
                text = f"options such as '{option}' show a seat cards that it had not seen. If it picks blindly, offer"
                text += " their places; if it looks at them, say so first with reveal(cards, seat)"
                self.report("leak", text, arm, game, fault=False, topic=option)
            for field, text in sights.followers() if mode_for(arm.game) == "checked" else ():
                self.report("leak", text, arm, 0, fault=False, topic=field)
            for leak in Interference(arm, inspector.session).leaks(PAIRED_POSITIONS) if arm.plan.facts["hides"] else ():
                advice = _TELLING * (leak.channel == "told")
                self.report("leak", leak.text + advice, arm, leak.game, topic=f"{leak.channel} {leak.field}")
            if arm.prepared.has_secrets and (broken := inspector.broken_guesses()) > GUESSED_GAMES * MOST_BROKEN:
                text = f"the rules fail in {broken} of {GUESSED_GAMES} games that go on from a guess at the secrets, so"
                text += " the bots that look ahead play worse. Two secrets may depend on each other, such as a hidden"
                text += " purse and the bids that were paid from it."
                text += " Or write `hide` and `refill`" * (not arm.game.play)
                self.report("hidden_information", text, arm, 0, fault=False, topic="guesses")

    def check_endings(self) -> None:
        for series in self.played:
            timeouts = estimates_of(series).estimate("end.timeout")
            if timeouts.value and tuple(series.arm.specs[: len(self.usual)]) == self.usual:
                text = f"{formats.stated(timeouts, True)} of {series.arm.rules.players}-player games never end: they "
                text += "reach max_rounds or max_actions"
                fault = timeouts.low > MOST_TIMEOUTS
                game = int(series.totals.examples[columns.TIMED_OUT])
                self.report("never_ends", text, series.arm, game, fault, topic=str(fault))

    def check_uses(self) -> None:
        """Kinds of action, and the cards or groups that the game measures, which no bot at any table came to."""
        seen: dict[str, bool] = {}
        for series in self.played:
            for name, figure in estimates_of(series).every_metric().items():
                if name.startswith(("uses.", "win.by.")):
                    used = bool(figure.value) if name.startswith("uses.") else figure.value is not None
                    seen[name] = seen.get(name, False) or used
        games = sum(series.totals.games for series in self.played)
        arm = self.arms[0]
        for family in ("uses.", "win.by."):
            unused = [name for name, used in seen.items() if not used and name.startswith(family)]
            unused = [name for name in unused if name != f"uses.{OTHER}" or arm.game.kinds]
            if unused:
                text = f"never used in {games:,} games: {', '.join(unused[:12])}{', …' * (len(unused) > 12)}"
                # A variant may switch a part of the game off, and a table may have cells that no game can reach.
                # An action that is written in `legal`, or a pass, may only be rare.
                excused = {f"uses.{kind}" for kind in (NON_ACTIONS if arm.game.kinds else {*arm.kinds, *arm.spec.met})}
                fault = family == "uses." and not arm.changes and not excused.issuperset(unused)
                self.report("never_used", text, arm, 0, fault=fault, topic=family)

    def check_gaps(self, offered: set[int]) -> None:
        """A number missing between others, among the actions of one kind, is often a card that cannot be played."""
        for kind, name in enumerate(self.arms[0].kinds if self.arms[0].spec.is_closed else ()):
            details = [unpack(action)[1:] for action in offered if unpack(action)[0] == kind]
            numbers = {a for a, _, _ in details}
            missing = sorted(set(range(min(numbers, default=0), max(numbers, default=0))) - numbers)
            if 0 < len(missing) <= 2 and not any(b or c for _, b, c in details) and self.arms[0].plan.mode != "fast":
                text = f"'{name}' was never legal with {' or '.join(map(str, missing))}, but was with those around it"
                self.report("never_used", text, self.arms[0], 0, fault=False, topic=name)

    def check_edges(self) -> None:
        for players in {self.counts[0], self.counts[-1]}:
            for edge in edges(self.arm(self.usual, players).rules):
                for bots in dict.fromkeys([("random",), self.usual]):
                    try:
                        arm = self.arm(bots, players, _short(EDGE_ACTIONS), edge)
                    except InputError as error:
                        if error.__cause__:  # not a refusal by the rules' own check, but a crash in it
                            self.report("rule_edge", f"with {edge}: {error}", self.arms[0], 0, topic=edge.key)
                        break
                    self.survives(arm, EDGE_GAMES, edge)


def _is_random(arm: Arm) -> bool:
    return set(arm.specs) == {"random"}


def _short(actions: int) -> Setting:
    return Setting("max_actions", actions)


def _authors_line(error: PlayError) -> str:
    """The last line of the traceback that is not the engine's."""
    frames = traceback.extract_tb(error.__cause__.__traceback__) if error.__cause__ else []
    ours = Path(__file__).parents[2]
    theirs = [
        frame
        for frame in frames
        if not any(Path(frame.filename).is_relative_to(ours / part) for part in ("engine", "contract", "backends"))
    ]
    return f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
