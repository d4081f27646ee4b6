"""Policy-space response oracles (Lanctot et al. 2017): add the best answer to the best mix, until none gains."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np

from sim.experiments.strategies.arena import USUAL_PLAY, Arena, Strategy
from sim.experiments.strategies.mixes import likely_mixes
from sim.stats.totals import Floats

TRIES: Final = (4, 11)
"""The fewest and the most. It stops after two in a row that gain nothing, and add no viable strategy."""
USUAL_TRIES: Final = 7
"""Each try has this part of the search's time."""
MEASURING: Final = 0.2
"""The part of a try's time in which what it found meets the rest."""
PAIR_GAMES: Final = (100, 4000)
BEYOND_CHANCE: Final = 2.5
LEAST_GAIN: Final = 0.04
MOST_LISTED: Final = 5
HOPELESS: Final = -0.5
"""An edge. One that is so far behind both the mix and the usual play is listed only for want of any other."""
CLEAR: Final = 0.1
"""An edge, which with two players is winning 55 to 45. A strategy is viable unless the mix has that over it."""
RARE: Final = 0.05
"""A share of the mix."""


class Search(ABC):
    """`game` is the seconds that one takes, and `seconds` those of the whole search. Both are of one core."""

    noun: str
    usual_name: str

    def __init__(self, arena: Arena, game: float, seconds: float) -> None:
        self.arena, self.game, self.seconds = arena, game, seconds / USUAL_TRIES
        self.pool, self.edges, self.errors = [USUAL_PLAY], np.zeros((1, 1)), np.zeros((1, 1))
        self.shares, self.kept, self.gains = np.ones(1), [0], list[bool]()
        self.is_duel, self.viable_counts = arena.base.rules.players == 2, list[int]()

    @abstractmethod
    def answers(self, number: int, seconds: float) -> Iterator[Strategy]:
        """What the try of this number finds against the mix."""

    @abstractmethod
    def distances(self) -> Floats:
        """Between each two of the pool. Those under 1 apart are alike."""

    @abstractmethod
    def words(self, listed: Sequence[Strategy]) -> list[tuple[str, str]]:
        """A name and a description for each."""

    @abstractmethod
    def without_each(self, strategy: Strategy, others: Sequence[Strategy]) -> dict[str, list[Strategy]]:
        """For each card or action that it may rest on: the strategy without that, in one way or several."""

    @abstractmethod
    def candidates(self) -> list[int]:
        """Those of the pool that may be listed."""

    def cost(self, *sides: Strategy) -> float:
        """Of a game, on average among these."""
        return self.game

    @property
    def is_settled(self) -> bool:
        return not any(self.gains[-2:])

    @property
    def is_widening(self) -> bool:
        """A strategy that is only as good as the best gains nothing, but is one more way to win."""
        return max(self.viable_counts[:-2], default=0) < self.viable_counts[-1] < MOST_LISTED

    @property
    def strength(self) -> Floats:
        """The edge of each over the mix."""
        edges: Floats = self.edges @ self.shares
        return edges - float(self.shares @ edges)

    @property
    def viable(self) -> list[Strategy]:
        return [self.pool[at] for at in self.kept if self.strength[at] > -CLEAR]

    def run(self) -> None:
        while len(self.gains) < TRIES[0] or (len(self.gains) < TRIES[1] and (self.is_widening or not self.is_settled)):
            left = max(USUAL_TRIES - len(self.gains), 1)
            self.arena.runner.expect(round(left * self.seconds / self.cost(*self.pool)))
            found, mix = dict.fromkeys(self.answers(len(self.gains), (1 - MEASURING) * self.seconds)), self.shares
            self._admit([each for each in found if each not in self.pool])
            gains, errors = self.strength[len(mix) :], self.errors[len(mix) :, : len(mix)] ** 2 @ mix**2
            self.gains.append(bool((gains > np.maximum(BEYOND_CHANCE * np.sqrt(errors), LEAST_GAIN)).any()))
            self._mix()
            self.viable_counts.append(len(self.viable))

    def rivals(self, count: int) -> list[Strategy]:
        """In the shares of the mix."""
        shares = np.where(self.shares >= min(RARE, self.shares.max()), self.shares, 0)
        places = np.searchsorted(np.cumsum(shares) / shares.sum(), (np.arange(count) + 0.5) / count)
        return [self.pool[at] for at in places]

    @property
    def top(self) -> Strategy:
        return self.pool[int(self.shares.argmax())]

    def _admit(self, new: list[Strategy]) -> None:
        """Each meets all the others, and those in the mix more often."""
        old, self.pool = len(self.pool), [*self.pool, *new]
        self.edges, self.errors = (np.pad(each, (0, len(new))) for each in (self.edges, self.errors))
        self.shares = np.pad(self.shares, (0, len(new)))
        pairs = [(first, second) for first in range(old, len(self.pool)) for second in range(first)]
        pairs = [pair for pair in pairs for _ in range(1 + round(len(self.pool) * self.shares[pair[1]]))]
        pairs += [] if self.is_duel else [(second, first) for first, second in pairs]
        if pairs:
            games = np.clip(MEASURING * self.seconds / self.cost(*self.pool, *new) / len(pairs), *PAIR_GAMES)
            wins = self.arena.play([(self.pool[a], self.pool[b]) for a, b in pairs], games * len(pairs)).edges
            for pair in dict.fromkeys(pairs):
                own = [edge for each, edge in zip(pairs, wins, strict=True) if each == pair]
                self.edges[pair], self.errors[pair] = np.mean(own), 1 / np.sqrt(games * len(own))
                if self.is_duel:
                    self.edges[pair[::-1]], self.errors[pair[::-1]] = -self.edges[pair], self.errors[pair]

    def _mix_of(self, members: list[int]) -> Floats:
        """Several rivals are taken to pick alike, which is near enough to steer by."""
        shares, own = np.zeros(len(self.pool)), np.ix_(members, members)
        rivals = None if self.is_duel else np.eye(len(members))
        shares[members] = likely_mixes(self.edges[own], self.errors[own], rivals, 20).mean(0)
        return shares

    def _mix(self) -> None:
        """Of two that are alike, only the stronger is kept."""
        candidates, apart, self.kept = self.candidates(), self.distances(), []
        shares = self._mix_of(candidates)
        for at in sorted(candidates, key=lambda at: -shares[at] - self.edges[at] @ shares):
            self.kept += [at] * all(apart[at, other] >= 1 for other in self.kept)
        self.shares = self._mix_of(self.kept)

    def listed(self) -> list[Strategy]:
        """Those of the mix, and then the strongest and least like them."""
        apart, strength = self.distances(), self.strength
        chosen = sorted(self.kept, key=lambda at: -self.shares[at])[: max((self.shares >= RARE).sum(), 1)]
        while len(chosen) < MOST_LISTED and (rest := [at for at in self.kept if at not in chosen]):
            if len(chosen) > 1 and not (rest := [at for at in rest if max(strength[at], self.edges[at, 0]) > HOPELESS]):
                break
            chosen.append(max(rest, key=lambda at: strength[at] + apart[at, chosen].min() / apart.max()))
        return [self.pool[at] for at in chosen[:MOST_LISTED]]
