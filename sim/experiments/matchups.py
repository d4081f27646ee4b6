"""Several decks or plans, each against each."""

from collections.abc import Iterator, Mapping

from sim.engine.series import Series
from sim.experiments.metrics import estimates_of
from sim.results.summary import Figure, Matchup
from sim.stats.intervals import USUAL

Tables = Mapping[tuple[str, str], Series]
"""The first has one seat, and the second all the others. With two players, one table serves both ways round."""


def pairs_of(count: int, players: int) -> list[tuple[int, int]]:
    return [(a, b) for a in range(count) for b in range(count) if a < b or (a > b and players > 2)]


def matchups_of(tables: Tables) -> Iterator[Matchup]:
    for names, series in ((names, each) for names, each in tables.items() if each.totals.games):
        estimates, players = estimates_of(series), series.arm.rules.players
        sides = list(zip(names, (f"win.bot.{each}" for each in series.arm.entrants), strict=False))
        for (name, own), (rival, theirs) in (sides, sides[::-1])[: 1 + (players == 2)]:
            wins, edge = estimates.estimate(own), estimates.contrast({own: 1, theirs: -1}, USUAL)
            yield Matchup(
                name=name,
                against=rival,
                players=players,
                wins=Figure.of(wins),
                edge=Figure.of(edge),
                games=series.totals.games,
            )
