"""What stands out in one arm's figures. A finding needs its whole interval beyond a threshold that matters in play."""

import shlex
from collections.abc import Iterator
from typing import Final

from sim.engine.faults import replay_command
from sim.engine.runner import Series
from sim.stats import columns
from sim.stats.figures import Figures
from sim.stats.intervals import Estimate
from sim.stats.metrics import GAP, STALLS, TIES
from sim.studies import words
from sim.studies.summary import Figure, Finding

THRESHOLDS: Final = {
    "seat_advantage": 0.02,  # between the best seat and the worst
    "stalls": 0.01,
    "ties": 0.10,
    "unused_action": 0.01,  # uses in a game
    "uneven_content": 0.03,  # from the mean of its peers
}


class Reader:
    """Reads one series. Each question asked of it has at most `alpha` chance of a false alarm."""

    def __init__(self, series: Series, figures: Figures, alpha: float) -> None:
        self.series, self.figures, self.alpha, self.arm = series, figures, alpha, series.arm

    def finding(self, kind: str, text: str, size: float, metric: str, estimate: Estimate, example: int = -1) -> Finding:
        """`example` is a place in the tally's examples."""
        series = self.series
        number = int(series.tallies.examples[example]) if example >= 0 else columns.NO_EXAMPLE
        command = ["sim", "run", *self.arm.words, "--games", str(series.tallies.games), "--seed", str(series.seed)]
        return Finding(
            kind=kind,
            text=text,
            size=size,
            players=self.arm.rules.players,
            metric=metric,
            estimate=Figure.of(estimate),
            command=shlex.join(command + ["--tension"] * metric.startswith("tension.")),
            example=replay_command(self.arm, series.seed, number) if number != columns.NO_EXAMPLE else "",
        )

    def beyond(self, kind: str, metric: str) -> bool:
        return self.figures.estimate(metric, self.alpha).low > THRESHOLDS[kind]

    def problems(self) -> list[Finding]:
        return [*self.seats(), *self.stalls(), *self.ties(), *self.unused(), *self.uneven()]

    def seats(self) -> Iterator[Finding]:
        unlike = len(set(self.arm.specs)) > 1 and not self.arm.rotate
        if unlike or not self.beyond("seat_advantage", GAP):
            return
        seats = range(self.arm.rules.players)
        shares = [self.figures.estimate(f"_won.{seat}").value or 0 for seat in seats]
        best, worst, gap = shares.index(max(shares)), shares.index(min(shares)), self.figures.estimate(GAP)
        text = f"Seat {best + 1} wins {words.amount(gap, True)} more than seat {worst + 1}, among games that are won."
        yield self.finding("seat_advantage", text, gap.value or 0, GAP, gap, columns.SEAT_EXAMPLE + best)

    def stalls(self) -> Iterator[Finding]:
        if self.beyond("stalls", STALLS):
            stalls = self.figures.estimate(STALLS)
            stuck = (self.figures.estimate("end.deadlock").value or 0) > (stalls.value or 0) / 2
            how = "nobody can act" if stuck else "they reach the limit on rounds or actions"
            text = f"{words.stated(stalls, True)} of games never finish, mostly because {how}."
            example = columns.DEADLOCKED if stuck else columns.TIMED_OUT
            yield self.finding("stalls", text, stalls.value or 0, STALLS, stalls, example)

    def ties(self) -> Iterator[Finding]:
        if self.beyond("ties", TIES):
            ties = self.figures.estimate(TIES)
            shared = (self.figures.estimate("end.shared").value or 0) > (ties.value or 0) / 2
            text = f"{words.stated(ties, True)} of games have no single winner; mostly "
            text += "the win is shared." if shared else "nobody wins."
            metric, example = ("end.shared", columns.SHARED) if shared else ("end.none", columns.NONE)
            yield self.finding("ties", text, (ties.value or 0) / 2, metric, ties, example)

    def unused(self) -> Iterator[Finding]:
        kinds = self.arm.game.kind_names
        for kind in kinds:
            banned = any(kind in player.params.forbid for player in self.arm.players)
            rare = self.figures.estimate(f"uses.{kind}", self.alpha / len(kinds)).high < THRESHOLDS["unused_action"]
            if rare and not banned:
                uses = self.figures.estimate(f"uses.{kind}")
                text = f"The bots almost never use '{kind}': {words.stated(uses, False)} times a game."
                yield self.finding("unused_action", text, 0.02, f"uses.{kind}", uses)

    def uneven(self) -> Iterator[Finding]:
        """For each group that the game declares, the member that is furthest from its peers."""
        groups = [each for each in zip(self.arm.game.measures, self.arm.labels) if each[0].name.startswith("win.by.")]
        for measure, labels in groups:
            names = [f"{measure.name}.{label}" for label in labels if measure.labels is not None]
            names = [name for name in names if self.figures.batches[self.figures.index[name]] >= 30]
            if len(names) < 2:
                continue
            alpha = self.alpha / len(groups) / len(names)
            contrasts = {name: {peer: -1 / (len(names) - 1) for peer in names} | {name: 1.0} for name in names}
            margins = {name: self.figures.contrast(weights, alpha) for name, weights in contrasts.items()}
            name = max(names, key=lambda name: max(margins[name].low, -margins[name].high))
            if max(margins[name].low, -margins[name].high) > THRESHOLDS["uneven_content"]:
                lead, rate = self.figures.contrast(contrasts[name], 0.05), self.figures.estimate(name)
                group, label = measure.name.removeprefix("win.by."), name.removeprefix(measure.name + ".")
                side = "above" if (lead.value or 0) > 0 else "below"
                text = f"With {group} '{label}' the win rate is {words.stated(rate, True)}, "
                text += f"{words.amount(lead, True)} {side} the mean of the others."
                yield self.finding("uneven_content", text, abs(lead.value or 0) / 2, name, rate)

    def overview(self) -> Iterator[Finding]:
        """What is worth saying even when nothing is wrong."""
        figures = self.figures
        rates = {spec: figures.estimate(f"win.bot.{spec}") for spec in self.arm.specs}
        if len(rates) > 1:
            spec = max(rates, key=lambda spec: rates[spec].value or 0)
            fair = words.number(figures.fair_share, True)
            text = f"{spec} does best, winning {words.stated(rates[spec], True)} a seat; the fair share is {fair}."
            yield self.finding("best_bot", text, 1, f"win.bot.{spec}", rates[spec])
        for team in self.arm.game.team_names[:1]:
            rate = figures.estimate(f"win.team.{team}")
            text = f"The {team} team wins {words.stated(rate, True)} of games."
            yield self.finding("team", text, 1, f"win.team.{team}", rate, columns.WIN)
        mean, longest = figures.estimate("length.rounds"), figures.estimate("length.rounds.p95")
        text = f"A game lasts {words.stated(mean, False)} rounds on average, "
        text += f"and 19 in 20 end within {words.stated(longest, False)}."
        yield self.finding("length", text, 0, "length.rounds", mean)


def ranked(findings: list[Finding], several_counts: bool) -> list[Finding]:
    """Largest first, each naming its player count if there are several."""
    if several_counts:
        findings = [each.model_copy(update={"text": f"{each.players} players: {each.text}"}) for each in findings]
    return sorted(findings, key=lambda finding: -finding.size)
