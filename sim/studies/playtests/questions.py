"""What is asked of real games, each by a Monte Carlo test against simulated games of the same player counts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from sim.contract.measures import UNIT
from sim.engine.arm import Arm
from sim.engine.match import FIRST_NOTE, ROW_FIELDS
from sim.stats.totals import Floats, Ints
from sim.studies.playtests.log import Played

DRAWS: Final = 20_000


class Simulated(NamedTuple):
    arm: Arm
    rows: Ints
    team_share: float

    def field(self, name: str) -> Ints:
        return self.rows[:, ROW_FIELDS.index(name)]

    def share_of(self, seat: int) -> Floats:
        winners = self.field("winners")
        shares: Floats = (winners >> seat & 1) / np.maximum(np.bitwise_count(winners), 1)
        return shares

    def scores(self) -> Floats:
        names = [name for measure in self.arm.measures for name in measure.metrics_for(self.arm.rules)]
        first = FIRST_NOTE + 2 * names.index("score.seat.1")
        scores: Floats = self.rows[:, first : first + 2 * self.arm.rules.players : 2] / UNIT
        return scores


@dataclass(frozen=True)
class Question:
    about: str
    share: bool
    real: Callable[[Played], float | None]
    simulated: Callable[[Simulated], Floats]


class Answer(NamedTuple):
    games: int
    people: float
    bots: float
    low: float
    high: float
    """The bots' mean over as few games lies between these two 19 times in 20."""
    chance: float
    """Of a mean as far from the bots' as the people's is, or further."""
    distance: float
    """In standard errors."""


def questions_for(arm: Arm, most_players: int) -> Iterator[Question]:
    yield Question("rounds", False, lambda game: game.rounds or None, lambda games: games.field("rounds").astype(float))
    if arm.game.teams:
        yield Question(f"wins of the {arm.game.team_names[0]}", True, lambda game: game.team_won, _team_wins)
    for seat in range(0 if arm.game.teams else most_players):
        yield _seat_question(seat)
    if arm.game.score:
        sign = arm.game.score_sign
        yield Question(
            "mean score",
            False,
            lambda game: float(np.mean(game.scores)) if game.scores else None,
            lambda games: games.scores().mean(1),
        )
        yield Question(
            "winning margin",
            False,
            lambda game: float(_margin(sign * np.array([game.scores]))[0]) if len(game.scores) > 1 else None,
            lambda games: _margin(sign * games.scores()),
        )


def _margin(scores: Floats) -> Floats:
    best: Floats = np.diff(np.sort(scores, 1)[:, -2:], axis=1)[:, 0]
    return best


def _team_wins(games: Simulated) -> Floats:
    """The rows do not say which team won, so this is as many ones as the totals count."""
    return (np.arange(len(games.rows)) < round(games.team_share * len(games.rows))).astype(float)


def _seat_question(seat: int) -> Question:
    def real(game: Played) -> float | None:
        if game.winners is None or seat >= game.players:
            return None
        return (seat in game.winners) / max(len(game.winners), 1)

    return Question(f"wins of seat {seat + 1}", True, real, lambda games: games.share_of(seat))


def answer(question: Question, real: Sequence[Played], simulated: Mapping[int, Simulated], seed: int) -> Answer | None:
    known = [(game.players, float(value)) for game in real if (value := question.real(game)) is not None]
    if not known:
        return None
    random, sums = np.random.default_rng(seed), np.zeros(DRAWS)
    for players in sorted({players for players, _ in known}):
        values, counts = np.unique(question.simulated(simulated[players]), return_counts=True)
        games = sum(its == players for its, _ in known)
        for part in np.array_split(np.arange(DRAWS), 1 + len(values) // 200):
            # The weights allow for the simulated games being only a sample too (a Bayesian bootstrap).
            sums[part] += random.multinomial(games, random.dirichlet(counts, len(part))) @ values
    means, people = sums / len(known), sum(value for _, value in known) / len(known)
    tails = (means <= people + 1e-9).sum(), (means >= people - 1e-9).sum()
    low, high = map(float, np.quantile(means, (0.025, 0.975)))
    distance = abs(people - means.mean()) / max(float(means.std()), 1e-3)
    return Answer(
        len(known), people, float(means.mean()), low, high, min(2 * (min(tails) + 1) / (DRAWS + 1), 1), distance
    )
