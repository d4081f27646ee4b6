"""What stands out in one arm's figures. A finding needs its whole interval beyond a threshold that matters in play."""

import math
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Final

from sim.backends.spec import OTHER
from sim.engine.faults import replay_command
from sim.engine.series import Series
from sim.engine.tension import SCORED
from sim.experiments.narration import steps_of
from sim.inputs.shell import command_line
from sim.results import formats
from sim.results.labels import member, plain
from sim.results.summary import Figure, Finding
from sim.stats import columns
from sim.stats.estimates import Estimates
from sim.stats.intervals import USUAL, Estimate, games_to_settle
from sim.stats.metrics import FIRST_PLAYER, GAP, STALLS, TIES

THRESHOLDS: Final = {
    "seat_advantage": 0.02,  # between the best seat and the worst
    "lopsided": 0.30,  # from an even chance
    "stalls": 0.01,
    "ties": 0.10,
    "unused_action": -0.01,  # less than this many uses in a game
    "uneven_content": 0.03,  # from the mean of its peers
    "runaway_leader": 0.65,  # of the way from a fair share to certainty
    "last_move_decides": 0.70,  # of what it would be if the lead meant nothing
}
EARLY_LEADER: Final = "tension.early_leader_wins"
COMEBACK: Final = "tension.comeback"
LAST_TURN: Final = "tension.last_turn"
MOSTLY_STALLED: Final = 0.8
"""With this share of games unfinished, no other figure means anything."""
CORRELATION: Final = " That is a correlation: winners may only be likelier to hold it. `sim cards` tests for a cause."
NON_ACTIONS: Final = {
    "pass",
    "done",
    "end",
    "finish",
    "stop",
    "skip",
    "wait",
    "end_turn",
    "decline",
    "no_op",
    "nothing",
}
"""Kinds of action that only say "no more". They are not mechanics, so it is no fault that they are unused."""
FEWEST_BATCHES: Final = 30
"""A card or role that came up less often than this is not compared with its peers."""


def run_command(series: Series, command: str = "run", *more: str, games: int = 0) -> str:
    """The command that plays these very games, or the first so many."""
    size = "--games", str(games or series.totals.games), "--seed", str(series.seed)
    return command_line(["sim", command, *series.arm.words, *more, *size])


class Reader:
    """Reads one series. Each question asked of it has at most `alpha` chance of a false alarm."""

    def __init__(self, series: Series, estimates: Estimates, alpha: float) -> None:
        self.series, self.estimates, self.alpha, self.arm = series, estimates, alpha, series.arm
        self.kinds = estimates.metrics.kinds

    def finding(self, kind: str, text: str, size: float, metric: str, estimate: Estimate, example: int = -1) -> Finding:
        """`example` is a place in the tally's examples."""
        series = self.series
        number = int(series.totals.examples[example]) if example >= 0 else columns.NO_EXAMPLE
        finding = Finding(
            kind=kind,
            text=text,
            size=size,
            players=self.arm.rules.players,
            metric=metric,
            estimate=Figure.of(estimate),
            command=run_command(series) + " --tension" * metric.startswith("tension."),
            example=replay_command(self.arm, series.seed, number) if number != columns.NO_EXAMPLE else "",
        )
        finding.steps.value = partial(steps_of, self.arm, series.seed, number) if finding.example else None
        return finding

    def gauge(self, kind: str, metric: str, alpha: float) -> Estimate:
        """How much of a problem there is, on the scale of its threshold."""
        if kind == "uneven_content":
            lead = self.lead(metric, alpha)
            return lead if (lead.value or 0) >= 0 else _scaled(lead, 0, -1)
        estimate = self.estimates.estimate(TIES if kind == "ties" else metric, alpha)
        if kind == "lopsided" or metric == FIRST_PLAYER:
            players = self.arm.rules.players
            fair, factor = (0.5, 1.0) if kind == "lopsided" else (1 / players, players / (players - 1))
            return _scaled(estimate, fair, factor if (estimate.value or 0) > fair else -factor)
        if kind in ("runaway_leader", "last_move_decides"):
            if self.arm.game.teams or self.arm.rules.players == 1:
                return Estimate(None, 0, 1)  # unlike sides have no fair share to be measured from
            fair = 1 / self.arm.rules.players
            return _scaled(estimate, fair if kind == "runaway_leader" else 0, 1 / (1 - fair))
        return _scaled(estimate, 0, -1) if kind == "unused_action" else estimate

    def beyond(self, kind: str, metric: str, among: int = 1) -> bool:
        """`among` is the number of metrics that the same question is asked of."""
        return self.gauge(kind, metric, self.alpha / among).low > THRESHOLDS[kind]

    def commoner(self, first: str, second: str) -> tuple[bool, str]:
        """Whether the first of two endings was the commoner, and "mostly" if that is beyond chance."""
        lead = self.estimates.contrast({first: 1, second: -1}, self.alpha)
        return (lead.value or 0) > 0, "mostly" if lead.low > 0 or lead.high < 0 else "often"

    def problems(self) -> list[Finding]:
        if self.estimates.estimate(STALLS).low > MOSTLY_STALLED:
            return list(self.stalls())
        sides = *self.seats(), *self.first_player(), *self.lopsided()
        return [*sides, *self.stalls(), *self.ties(), *self.unused(), *self.uneven(), *self.drama()]

    @property
    def has_unlike_seats(self) -> bool:
        """A seat's wins are then its bot's as much as its own."""
        return len(set(self.arm.entrants)) > 1 and not self.arm.rotate

    def seats(self) -> Iterator[Finding]:
        if self.has_unlike_seats or not self.beyond("seat_advantage", GAP):
            return
        seats = range(self.arm.rules.players)
        shares = [self.estimates.estimate(f"_won.{seat}").value or 0 for seat in seats]
        best, worst, gap = shares.index(max(shares)), shares.index(min(shares)), self.estimates.estimate(GAP)
        text = f"Seat {best + 1}'s win rate is {formats.amount(gap, True)} above seat {worst + 1}'s,"
        text += " among games that are won."
        yield self.finding("seat_advantage", text, gap.value or 0, GAP, gap, columns.SEAT_EXAMPLE + best)

    def first_player(self) -> Iterator[Finding]:
        """Where chance picks who begins, the seats are even whatever that is worth."""
        sums = self.series.totals.sums.sum(0)
        varies = self.estimates.metrics.has_first_player and 0 < sums[columns.FIRST_SEAT_BEGINS] < sums[columns.GAMES]
        if varies and not self.has_unlike_seats and self.beyond("seat_advantage", FIRST_PLAYER):
            share, gap = self.estimates.estimate(FIRST_PLAYER), self.gauge("seat_advantage", FIRST_PLAYER, USUAL)
            text = f"Whoever moves first takes {formats.stated(share, True)} of the wins, where"
            text += (
                f" {1 / self.arm.rules.players:.0%} is fair. Which seat that is varies, so the seats do not show it."
            )
            yield self.finding("seat_advantage", text, gap.value or 0, FIRST_PLAYER, share)

    @property
    def side(self) -> str:
        """The one that plays against the game or against one other team, in words; or nothing."""
        teams = self.arm.game.team_names
        if self.arm.plays_for_score or len(teams) > 2:
            return ""
        return f"The {teams[0]} team" if teams else "The player" * (self.arm.rules.players == 1)

    def lopsided(self) -> Iterator[Finding]:
        if self.side and self.beyond("lopsided", self.arm.goal):
            rate = self.estimates.estimate(self.arm.goal)
            text = f"{self.side} wins {formats.stated(rate, True)} of games, so the result is seldom in doubt."
            yield self.finding("lopsided", text, abs((rate.value or 0) - 0.5), self.arm.goal, rate)

    def stalls(self) -> Iterator[Finding]:
        if self.beyond("stalls", STALLS):
            stalls = self.estimates.estimate(STALLS)
            stuck, mostly = self.commoner("end.deadlock", "end.timeout")
            how = "nobody can act" if stuck else "they reach the limit on rounds or actions"
            text = f"{formats.stated(stalls, True)} of games never finish, {mostly} because {how}."
            example = columns.DEADLOCKED if stuck else columns.TIMED_OUT
            yield self.finding("stalls", text, stalls.value or 0, STALLS, stalls, example)

    def ties(self) -> Iterator[Finding]:
        if self.beyond("ties", TIES):
            ties = self.estimates.estimate(TIES)
            shared, mostly = (True, "") if self.arm.game.teams else self.commoner("end.shared", "end.none")
            text = f"{formats.stated(ties, True)} of games have no single winner; {mostly or 'in each,'} "
            text += "the win is shared." if shared else "nobody wins."
            metric, example = ("end.shared", columns.SHARED) if shared else ("end.none", columns.NONE)
            yield self.finding("ties", text, (ties.value or 0) / 2, metric, ties, example)

    def unused(self) -> Iterator[Finding]:
        kinds = [kind for kind in self.kinds if (kind != OTHER or self.arm.game.kinds) and kind not in NON_ACTIONS]
        for kind in kinds:
            banned = any(kind in player.params.forbid for player in self.arm.players)
            if not banned and self.beyond("unused_action", f"uses.{kind}", len(kinds)):
                uses = self.estimates.estimate(f"uses.{kind}")
                text = f"The bots almost never use '{kind}': {formats.stated(uses, False)} times a game."
                yield self.finding("unused_action", text, 0.02, f"uses.{kind}", uses)

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The metrics of each group that the game declares, such as its roles."""
        groups = {}
        for measure, labels in zip(self.arm.measures, self.arm.labels):
            if measure.name.startswith("win.by.") and measure.labels is not None:
                names = [f"{measure.name}.{label}" for label in labels]
                names = [name for name in names if self.estimates.batches[self.estimates.index[name]] >= FEWEST_BATCHES]
                groups[measure.name] = names
        return {group: names for group, names in groups.items() if len(names) > 1}

    def lead(self, metric: str, alpha: float) -> Estimate:
        """How far a member of a group is above the mean of the others."""
        for names in self.groups.values():
            if metric in names:
                return self.estimates.contrast({peer: -1 / (len(names) - 1) for peer in names} | {metric: 1.0}, alpha)
        return Estimate(None, -1, 1)

    def uneven(self) -> Iterator[Finding]:
        """For each group, the member furthest from its peers. Among unlike bots, that may only show who chose it."""
        if len(set(self.arm.plan.standings.bots)) > 1:
            return
        among = sum(map(len, self.groups.values()))
        for group, names in self.groups.items():
            name = max(names, key=lambda name: self.gauge("uneven_content", name, self.alpha / among).low)
            if self.beyond("uneven_content", name, among):
                lead, rate = self.lead(name, USUAL), self.estimates.estimate(name)
                text = f"With {plain(group.removeprefix('win.by.'))} '{member(group, name)}' the win rate is "
                text += f"{formats.stated(rate, True)}, {formats.amount(lead, True)} "
                text += f"{'above' if (lead.value or 0) > 0 else 'below'} the mean of the others."
                if group not in {f"win.by.{trait.name}" for trait in self.arm.game.traits}:
                    text += CORRELATION
                yield self.finding("uneven_content", text, abs(lead.value or 0) / 2, name, rate)

    @property
    def has_leader(self) -> bool:
        return self.series.tension and len(self.arm.game.team_names) != 1

    def drama(self) -> Iterator[Finding]:
        if not self.has_leader:
            return
        if self.beyond("runaway_leader", EARLY_LEADER):
            rate = self.estimates.estimate(EARLY_LEADER)
            text = f"Whoever leads a third of the way in goes on to take {formats.stated(rate, True)} of the wins."
            yield self.finding("runaway_leader", text, (rate.value or 0) / 4, EARLY_LEADER, rate, columns.WIN)
        if self.beyond("last_move_decides", LAST_TURN):
            rate = self.estimates.estimate(LAST_TURN)
            text = f"In {formats.stated(rate, True)} of games that are won, the winner did not lead before the last"
            text += " round of turns." if self.arm.plan.lead_source == SCORED else " turn."
            yield self.finding("last_move_decides", text, (rate.value or 0) / 4, LAST_TURN, rate, columns.WIN)

    def comebacks(self) -> Iterator[Finding]:
        if self.has_leader and (early := self.estimates.estimate(EARLY_LEADER)).value is not None:
            back = self.estimates.estimate(COMEBACK)
            text = f"Whoever leads a third of the way in takes {formats.stated(early, True)} of the wins."
            text = text * (not self.beyond("runaway_leader", EARLY_LEADER))
            text += f" In {formats.stated(back, True)} of games, the winner was behind half way."
            yield self.finding("comebacks", text.strip(), 0.002, COMEBACK, back)

    def best_bot(self) -> Iterator[Finding]:
        estimates = self.estimates
        rates = {spec: estimates.estimate(f"win.bot.{spec}") for spec in self.arm.entrants}
        if len(rates) < 2 or len(self.arm.game.team_names) == 1:
            return
        spec, second, *_ = sorted(rates, key=lambda spec: -(rates[spec].value or 0))
        weights, alpha = {f"win.bot.{spec}": 1.0, f"win.bot.{second}": -1.0}, self.alpha / (len(rates) - 1)
        lead, luck = estimates.contrast(weights, alpha), estimates.luck_in(weights, alpha)
        size, is_likely = lead.value or 0, estimates.contrast(weights, USUAL).low > 0
        text = f"No bot is clearly best; {spec} wins"
        if is_likely:
            text = f"{spec} does best, winning" if lead.low > 0 else f"{spec} seems best, but not surely; it wins"
        text += f" {formats.stated(rates[spec], True)} a seat; "
        text += f"the fair share is {formats.number(estimates.fair_share, True)}."
        if 0 < luck >= size:
            text += " Another training might undo its lead; more `effort` may settle that, but more games will not."
        elif lead.low <= 0:
            reach, room = (math.sqrt(max(each**2 - luck**2, 0)) for each in (lead.half_width, size))
            games = games_to_settle(self.series.totals.games, reach, room)
            text += f" If its lead{f' over {second}' * (len(rates) > 2)} is real, {formats.would_settle(games)}."
        yield self.finding("best_bot", text, 1, f"win.bot.{spec}", rates[spec])

    def overview(self) -> Iterator[Finding]:
        """What is worth saying even when nothing is wrong."""
        estimates = self.estimates
        yield from self.best_bot()
        for team in self.arm.game.team_names[: not any(self.lopsided())]:
            rate = estimates.estimate(f"win.team.{team}")
            text = f"The {team} team wins {formats.stated(rate, True)} of games."
            yield self.finding("team", text, 0.15, f"win.team.{team}", rate, columns.WIN)
        yield from self.comebacks()
        mean, longest = estimates.estimate("length.rounds"), estimates.estimate("length.rounds.p95")
        text = f"A game lasts {formats.stated(mean, False)} rounds on average, "
        text += f"and 19 in 20 end within {formats.stated(longest, False)}."
        if (cut := estimates.estimate("end.timeout")).high >= 0.05 and cut.value:
            text = f"A game lasts at least {formats.stated(mean, False)} rounds on average, "
            text += f"since {formats.stated(cut, True)} are cut off unfinished."
        elif not estimates.length_varies:
            text = f"Every game lasted {formats.plural(round(mean.value or 0), 'round')}."
        if self.arm.game.play and not self.arm.game.counts_rounds:
            text += " A round is taken to end when the turn comes back; set `s.round` to count your own."
        yield self.finding("length", text, 0, "length.rounds", mean)


def _scaled(estimate: Estimate, origin: float, factor: float) -> Estimate:
    low, high = sorted(((estimate.low - origin) * factor, (estimate.high - origin) * factor))
    return Estimate(None if estimate.value is None else (estimate.value - origin) * factor, low, high)


def ranked(findings: list[Finding], several_counts: bool) -> list[Finding]:
    """Largest first, each naming its player count if there are several."""
    if several_counts:
        findings = [
            each.model_copy(update={"text": f"{formats.plural(each.players or 0, 'player')}: {each.text}"})
            for each in findings
        ]
    return sorted(findings, key=lambda finding: -finding.size)
