"""The best mix of some strategies, and which of them are only blends of others."""

from typing import Final

import numpy as np

from sim.stats.totals import Floats

SAMPLES: Final = 200
STEPS: Final = 2000
RATE: Final = 0.5


def best_mix(edges: Floats) -> Floats:
    """The Nash equilibrium: no strategy has an edge over it. Row i has the edges of strategy i over each other."""
    from scipy.optimize import linprog  # slow to import, and most studies never come here

    count, even = len(edges), (edges - edges.T) / 2
    bounds, whole = [*[(0, 1)] * count, (None, None)], [[*[1] * count, 0]]
    found = linprog([*[0] * count, 1], np.c_[even, -np.ones(count)], np.zeros(count), whole, [1], bounds)
    shares: Floats = np.maximum(found.x[:count], 0)
    return shares


def chances_of(rivals: Floats, shares: Floats) -> Floats:
    """That of each group of rivals, if each picks by the mix. A row of `rivals` says how many have each strategy."""
    from scipy.special import gammaln

    orders = gammaln(rivals.sum(1) + 1) - gammaln(rivals + 1).sum(1)
    chances: Floats = np.exp(orders + np.log(np.maximum(shares, 1e-300)) @ rivals.T)
    return chances


def _equilibria(edges: Floats, rivals: Floats) -> Floats:
    """For each of several tables, by optimistic multiplicative weights, averaged over the second half of the steps."""
    scores, last, mean = np.zeros((3, *edges.shape[:2]))
    for step in range(STEPS):
        shares = np.exp((ahead := scores + last) - ahead.max(1, keepdims=True))
        shares /= shares.sum(1, keepdims=True)
        last = RATE * (edges @ chances_of(rivals, shares)[:, :, None])[:, :, 0]
        scores, mean = scores + last, mean + shares * (2 * step >= STEPS)
    mixes: Floats = mean / mean.sum(1, keepdims=True)
    return mixes


def likely_mixes(edges: Floats, errors: Floats, rivals: Floats | None = None, samples: int = SAMPLES) -> Floats:
    """A row for each of some tables that the measured one might have been. Level strategies so share their place.

    With more than two players, one's edge is not another's loss: a route may pay only if it is uncontested. Then
    `edges` has a column for each row of `rivals`.
    """
    noise = np.random.default_rng(0).standard_normal((samples, *edges.shape))
    if rivals is not None:
        return _equilibria(edges + errors * noise, rivals)
    noise = (noise - noise.transpose(0, 2, 1)) / np.sqrt(2)
    return np.array([best_mix(edges + errors * each) for each in noise])


def nearest_blend(point: Floats, others: Floats) -> tuple[Floats, float]:
    """The weights of the others, and how far their blend lies from the point."""
    from scipy.optimize import nnls

    weights = nnls(np.r_[others.T, 100 * np.ones((1, len(others)))], np.r_[point, 100], maxiter=1000)[0]
    return weights, float(np.linalg.norm(weights @ others - point))
