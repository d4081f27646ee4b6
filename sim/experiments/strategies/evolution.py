"""An evolution strategy, as in Salimans et al. 2017: it samples about a mean, and moves that towards the winners."""

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np

from sim.experiments.strategies.arena import Arena, Strategy
from sim.stats.totals import Floats

SPREAD: Final = (1.0, 0.5)
"""Of the samples about the mean. Each pair is for the start and the end."""
LEAD: Final = (0.5, 0.2)
"""The weight of a lead in score, beside that of winning. It shows progress while every game is still lost."""
STYLE: Final = (0.7, 0.4)
"""The weight of using a favoured kind of action."""
DECAY: Final = (3.0, 0.0)
"""The pull of the genes towards 0, over all generations. It keeps an early lesson from becoming a certainty."""
DRIFT: Final = 1.8
LONGEST_STEP: Final = 0.45
"""How far luck alone may move a gene, in all and in one generation."""


class Schedule(NamedTuple):
    population: int
    generations: int
    games: float
    """In each generation."""
    decays: bool = False
    favoured: str = ""
    """A kind of action whose use is rewarded too."""


def evolve(
    arena: Arena,
    decode: Callable[[Floats], Strategy],
    mean: Floats,
    rivals: Callable[[Floats], list[Strategy]],
    schedule: Schedule,
) -> Floats:
    """`rivals` gives one for each of the population, from the mean."""
    population, generations, games, decays, favoured = schedule
    random, step = np.random.default_rng(arena.fresh_seed()), min(DRIFT / np.sqrt(generations), LONGEST_STEP)
    for done in np.linspace(0, 1, generations):
        spread, lead, style, decay = (np.interp(done, (0, 1), each) for each in (SPREAD, LEAD, STYLE, DECAY))
        noise, theirs = random.standard_normal((population, *mean.shape)), rivals(mean)
        edges, leads, rates = arena.play(list(zip(map(decode, mean + spread * noise), theirs, strict=True)), games)
        fitness = _standard(edges) + lead * np.clip(_standard(leads), -3, 3)
        fitness += style * _standard(np.log1p(rates.get(favoured, 0 * edges)))
        groups = np.array([id(rival) for rival in theirs])
        for group in np.unique(groups):
            fitness[groups == group] -= fitness[groups == group].mean()
        slope = np.tensordot(_standard(fitness), noise, 1) / np.sqrt(population)
        mean = mean * (1 - decays * decay / generations) + step * spread * slope
    return mean


def _standard(values: Floats) -> Floats:
    scaled: Floats = (values - values.mean()) / (values.std() or 1)
    return scaled
