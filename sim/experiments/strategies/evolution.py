"""An evolution strategy, as in Salimans et al. 2017: it samples about a mean, and moves that towards the winners."""

from collections.abc import Callable
from typing import Final

import numpy as np

from sim.experiments.strategies.arena import Arena, Strategy
from sim.stats.totals import Floats

SPREAD: Final = (1.0, 0.45)
"""Of the samples about the mean, at the start and at the end."""
DRIFT: Final = 3.0
LONGEST_STEP: Final = 0.4
"""How far luck alone may move a gene, in all and in one generation."""
LEAD: Final = (1.0, 0.3)
"""The weight of a lead in score, beside that of winning. It shows progress while every game is still lost."""

Rivals = Callable[[Floats, int], list[Strategy]]
"""So many of them, given the mean."""


def evolve(
    arena: Arena,
    decode: Callable[[Floats], Strategy],
    mean: Floats,
    rivals: Rivals,
    population: int,
    generations: int,
    games: float,
) -> Floats:
    """`games` is for each generation."""
    random, step = np.random.default_rng(arena.fresh_seed()), min(DRIFT / np.sqrt(generations), LONGEST_STEP)
    for done in np.linspace(0, 1, generations):
        noise, spread = random.standard_normal((population, *mean.shape)), np.interp(done, (0, 1), SPREAD)
        pairings = list(zip(map(decode, mean + spread * noise), rivals(mean, population), strict=True))
        wins, leads = arena.play(pairings, games)
        fitness = _standard(wins) + np.interp(done, (0, 1), LEAD) * np.clip(_standard(leads), -3, 3)
        for rival in {rival for _, rival in pairings}:
            own = np.array([each is rival or each == rival for _, each in pairings])
            fitness[own] -= fitness[own].mean()
        mean = mean + step * spread * np.tensordot(_standard(fitness), noise, 1) / np.sqrt(population)
    return mean


def _standard(values: Floats) -> Floats:
    scaled: Floats = (values - values.mean()) / (values.std() or 1)
    return scaled
