"""The parts of an audit that set bot against bot: the price of each action, dominant styles, and skill."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from sim.contract.bot import BaseParams
from sim.engine.execution.runner import Runner
from sim.engine.match import ROW_FIELDS
from sim.engine.series import Series
from sim.experiments.duels import Duel, seated, series_of, spend, with_parameters
from sim.experiments.findings import NON_ACTIONS
from sim.experiments.metrics import estimates_of
from sim.experiments.nearby_values import leaps
from sim.experiments.seeds import Fresh
from sim.plugins.catalog import bots_for
from sim.results import formats
from sim.results.summary import Contest, Figure, Finding
from sim.stats.intervals import USUAL, Estimate, games_to_settle, normal_reach, wilson
from sim.stats.totals import Rows, joined
from sim.variants.variant import Variant

WEAK: Final = -0.01
"""An action is weak if giving it up is sure to leave a better edge than this."""
DOMINANT: Final = 0.05
SKILL: Final = 0.10
DEAL_DECIDES: Final = 0.5
LADDER: Final = (8, 32, 128)
RAISES: Final = 2


def retested(finding: Finding, estimate: Estimate, threshold: float, games: int) -> Finding:
    """The finding, with whether stronger bots also put its figure above the threshold, in so many games."""
    if estimate.low > threshold or estimate.high < threshold:
        return finding.model_copy(update={"holds": estimate.low > threshold})
    room = abs((estimate.low + estimate.high) / 2 - threshold) if estimate.value is not None else 0
    return finding.model_copy(update={"games_to_settle": games_to_settle(games, estimate.half_width, room)})


@dataclass
class Probes:
    variant: Variant
    base: Series
    bot: str
    strong: str
    runner: Runner
    seconds: float
    """For the whole audit of this player count. Each probe takes its share."""
    actions: float
    alpha: float
    contests: list[Contest] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    outmatched: bool = False
    """Even the largest search that was tried plays worse than the usual bot."""

    def duel(self, bot: str, against: str = "", fresh: bool = False) -> Duel:
        seed = Fresh.EXPLOIT.seed(self.base.seed) if fresh else self.base.seed
        return Duel(self.variant, self.base.arm.rules.players, bot, against or self.bot, seed)

    def play(self, duels: list[Duel], share: float, purpose: str = "") -> None:
        spend(self.runner, series_of(duels), share * self.seconds, self.actions)
        self.contests += [duel.contest(purpose) for duel in duels if purpose]

    def finding(self, kind: str, text: str, size: float, duel: Duel) -> Finding:
        edge = Figure.of(duel.gain())
        return Finding(kind=kind, text=text, size=size, players=duel.players, estimate=edge, command=duel.command)

    def find_stronger_bot(self) -> None:
        """A small search can be weaker than a good heuristic, so its budget is raised for as long as it is."""
        for _ in range(RAISES + 1):
            duel = self.duel(self.strong)
            self.play([duel], 0.04, "ladder")
            if duel.edge().high >= 0:
                break
            self.strong = with_parameters("mcts", sims=min(4 * int(self.strong.rpartition("=")[2]), 10**6))
        self.strong, self.outmatched = duel.bot, duel.edge().high < 0
        text = f"{formats.plural(duel.players, 'player')}: findings are tried again with {duel.bot}, whose edge over"
        text += f" {self.bot} is {formats.points(duel.gain(), duel.by_score)}."
        self.notes.append(text + " It is the weaker, so nothing is settled with it." * self.outmatched)

    def prices(self) -> Iterator[Finding]:
        """Restricted play: one bot gives up a kind of action."""
        kinds = (estimates := estimates_of(self.base)).metrics.kinds
        uses = {kind: estimates.estimate(f"uses.{kind}") for kind in kinds}
        used = [kind for kind in kinds if uses[kind].low > 0.01 and len(kinds) > 1 and kind not in NON_ACTIONS]
        duels = {kind: self.duel(with_parameters(self.bot, forbid=kind)) for kind in used}
        self.play(list(duels.values()), 0.14)
        given_up = [kind for kind, duel in duels.items() if self._given_up(kind, uses[kind], duel)]
        self.contests += [duels[kind].contest("price") for kind in given_up]
        weak = [kind for kind in given_up if self._free(duels[kind], len(duels))]
        stronger = {kind: self.duel(with_parameters(self.strong, forbid=kind), self.strong) for kind in weak}
        self.play(list(stronger.values()), 0.08)
        for kind in weak:
            text, size = self._price_text(kind, duels[kind]), max(duels[kind].edge().value or 0, 0) + 0.02
            finding = self.finding("weak_action", text, size, duels[kind])
            yield retested(finding, stronger[kind].edge(), WEAK, stronger[kind].games)

    def _given_up(self, kind: str, usual: Estimate, duel: Duel) -> bool:
        """A kind that is taken only when nothing else is legal cannot be given up, so it has no price."""
        duel.series[-1].kinds.add(kind)
        left = estimates_of(duel.series[-1]).estimate(f"uses.{kind}").value or 0
        return left < (usual.value or 0) * (1 - 0.25 / duel.players)

    def _free(self, duel: Duel, among: int) -> bool:
        """With rival teams the edge is the first team's, and a gain for it may be the loss of a rival's good move."""
        strict = duel.edge(self.alpha / among)
        if len(self.base.arm.game.team_names) > 1 and (duel.edge().low > 0 or strict.high > -WEAK):
            return False
        return strict.low > WEAK

    def _price_text(self, kind: str, duel: Duel) -> str:
        teams = self.base.arm.game.team_names
        if len(teams) > 1:
            change = f"the {teams[0]} team's wins change by {formats.points(duel.gain(), False)}"
            return f"'{kind}' hardly matters over all games: when nobody takes it, {change}."
        return f"'{kind}' is not worth taking: giving it up {formats.effect(duel.gain(), duel.by_score)}."

    def styles(self) -> Iterator[Finding]:
        """Every style alone among every other. The usual bot is expected to do well, so its doing so is no finding."""
        styles = [name for name, (_, generic) in bots_for(self.variant.source).items() if not generic]
        duels = {(a, b): self.duel(a, b) for a in styles for b in styles if a != b}
        self.play(list(duels.values()), 0.08, "style")
        for style in styles if duels else ():
            own = [duel for (a, _), duel in duels.items() if a == style]
            if style != self.bot and all(duel.edge(self.alpha / 2 / len(styles)).low > DOMINANT for duel in own):
                narrowest = min(own, key=lambda duel: duel.edge().value or 0)
                yield self._dominant(f"The {style} style beats every other; its smallest lead", narrowest)

    def exploit(self) -> Iterator[Finding]:
        """Try bold changes to each parameter, race the best, and judge the winner on fresh deals."""
        player = self.base.arm.players[0]
        changes = [] if player.generic else list(leaps(player.params, set(BaseParams.model_fields)))
        duels = {str(change): self.duel(f"{self.bot}:{change}") for change in changes}
        if not duels:
            return

        def by_edge() -> list[str]:
            return sorted(duels, key=lambda name: -(duels[name].edge().value or 0))

        self.play(list(duels.values()), 0.07)
        best = {name.split("=")[0]: name for name in reversed(by_edge()) if duels[name].edge().low > 0}
        duels = {name: duels[name] for name in by_edge()[:3]}
        if len(best) > 1:
            duels[":".join(best.values())] = self.duel(":".join([self.bot, *best.values()]))
        self.play(list(duels.values()), 0.04)
        final = self.duel(duels[by_edge()[0]].bot, fresh=True)
        self.play([final], 0.03, "exploit")
        if final.edge(self.alpha / 2).low > DOMINANT:
            yield self._dominant(f"Playing as {final.bot} exploits the usual bot; its lead", final)

    def _dominant(self, opening: str, duel: Duel) -> Finding:
        stronger = self.duel(duel.bot, self.strong)
        self.play([stronger], 0.05)
        text = f"{opening} is {formats.lead(duel.gain(), duel.by_score)}."
        finding = self.finding("dominant_strategy", text, (duel.edge().value or 0) / 2, duel)
        return retested(finding, stronger.edge(), 0, stronger.games)

    def skill(self) -> Iterator[Finding]:
        searchers = [f"mcts:sims={sims}" for sims in LADDER]
        best = self.duel(searchers[1], "random")
        rungs = [self.duel(upper, lower) for lower, upper in itertools.pairwise(searchers)]
        self.play([best], 0.05, "ladder")
        self.play(rungs, 0.08, "ladder")
        if best.edge(self.alpha / 2).high < SKILL:
            text = f"Skill hardly matters: searching {formats.effect(best.gain(), best.by_score)} "
            finding, top = self.finding("low_skill", text + "against random play.", 0.3, best), rungs[-1].edge()
            yield retested(finding, Estimate(-(top.value or 0), -top.high, -top.low), -SKILL, rungs[-1].games)
        if best.by_score:  # who wins is not what the bots play for
            return
        share, strict, _ = self._deal_share(self.bot, 0.02)
        self.notes.append(
            f"{formats.plural(best.players, 'player')}: the deal decides {formats.stated(share, True)} of the result."
        )
        if strict.low > DEAL_DECIDES and best.edge(self.alpha / 2).high >= SKILL:
            text = (
                f"The deal decides {formats.stated(share, True)} of the result, whether it is played well or at random."
            )
            stronger, _, games = self._deal_share(self.strong, 0.04)
            finding = self.finding("low_skill", text, 0.2, best).model_copy(update={"estimate": Figure.of(share)})
            yield retested(finding, stronger, DEAL_DECIDES, games)

    def _deal_share(self, bot: str, share: float) -> tuple[Estimate, Estimate, int]:
        """How often a deal ends the same way under good and random play, beyond chance (Cohen's kappa).

        Gives its 95% interval, the stricter one that a finding needs, and the number of games.
        """
        rows: list[list[Rows]] = [[], []]
        players, seed = self.base.arm.rules.players, self.base.seed
        tables = [
            Series(seated(self.variant, players, [spec]), seed, salt=salt, on_rows=rows[salt].append)
            for salt, spec in enumerate((bot, "random"))
        ]
        spend(self.runner, tables, share * self.seconds, self.actions, most=20_000)
        ending, winners = ROW_FIELDS.index("ending"), ROW_FIELDS.index("winners")
        good, blind = (table[:, ending] << 8 | table[:, winners] for table in map(joined, rows))
        counts = Counter(blind.tolist())
        chance = sum(count * counts[result] for result, count in Counter(good.tolist()).items()) / len(good) ** 2
        if teams := [f"win.team.{name}" for name in self.base.arm.game.team_names]:  # whose seats may be drawn by lot
            rates = np.array([[estimates_of(each).estimate(name).value or 0 for name in teams] for each in tables])
            chance = float(rates[0] @ rates[1] + np.prod(np.maximum(1 - rates.sum(1), 0)))
        agreed = float((good == blind).mean())

        def kappa(alpha: float) -> Estimate:
            if chance > 0.99:  # one result nearly always: the rules decide it, not the deal
                return Estimate(0.0, 0.0, 1.0)
            ends = agreed, *wilson(agreed, len(good), normal_reach(alpha))
            value, low, high = (max(float(end - chance) / (1 - chance), 0.0) for end in ends)
            return Estimate(value, low, high)

        return kappa(USUAL), kappa(self.alpha / 2), len(good)
