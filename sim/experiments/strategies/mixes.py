"""The best mix of some strategies, and which of them are only blends of others."""

from typing import Final

import numpy as np

from sim.stats.totals import Floats

SAMPLES: Final = 200


def best_mix(edges: Floats) -> Floats:
    """The Nash equilibrium: no strategy has an edge over it. Row i has the edges of strategy i over each other."""
    from scipy.optimize import linprog  # slow to import, and most studies never come here

    count, even = len(edges), (edges - edges.T) / 2
    bounds, whole = [*[(0, 1)] * count, (None, None)], [[*[1] * count, 0]]
    found = linprog([*[0] * count, 1], np.c_[even, -np.ones(count)], np.zeros(count), whole, [1], bounds)
    shares: Floats = np.maximum(found.x[:count], 0)
    return shares


def likely_mixes(edges: Floats, errors: Floats, samples: int = SAMPLES) -> Floats:
    """A row for each of some tables that the measured one might have been. Level strategies so share their place."""
    noise = np.random.default_rng(0).standard_normal((samples, *edges.shape))
    noise = (noise - noise.transpose(0, 2, 1)) / np.sqrt(2)
    return np.array([best_mix(edges + errors * each) for each in noise])


def nearest_blend(point: Floats, others: Floats) -> tuple[Floats, float]:
    """The weights of the others, and how far their blend lies from the point."""
    from scipy.optimize import nnls

    weights = nnls(np.r_[others.T, 100 * np.ones((1, len(others)))], np.r_[point, 100], maxiter=1000)[0]
    return weights, float(np.linalg.norm(weights @ others - point))
