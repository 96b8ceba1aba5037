"""The evidence of one sharp likelihood, by adaptive importance sampling in the cube where the prior is uniform.

The proposal is a mixture of Student distributions, each shaped by the curvature at its centre. The first centres are
the likelihood's peaks; later ones are drawn from the weighted sample, so that the mixture spreads along ridges.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from surething.core.compiled import compiled
from surething.core.types import Floats, Ints
from surething.fitting.cloud import cloud_of
from surething.fitting.likelihood import logs
from surething.fitting.search import peaks
from surething.models.bound import BoundModel

_DEPTH = 14.0
"""Peaks further than this below the best hold no mass that matters."""
_FROM_PRIOR = 0.05
_ROUNDS = ((32, 2**12), (64, 2**13), (128, 2**14), (256, 2**15), (512, 2**16), (1024, 2**17), (1024, 2**18))
"""Centres and draws in each round."""
_ROUND_NANOSECONDS = 3e8
_STEP = 2e-5


def sharp_evidence(
    model: BoundModel, counts: Floats, rng: np.random.Generator, tolerance: float
) -> tuple[float, float]:
    """The log evidence of one row of counts, and its standard error."""

    def heights(points: Floats) -> Floats:
        return np.asarray(counts @ logs(model.on_prior(points)))

    affordable = max(int(_ROUND_NANOSECONDS / model.on_prior.cost), 512)
    tops = _to_prior(model, peaks(model, counts, min(16 + cloud_of(model).regions // 2, affordable // 64), _DEPTH))
    centres, factors, masses = _shape(heights, tops)
    first = centres, factors, 0.8 * special.softmax(masses) + 0.2 / len(masses)
    mixture: tuple[Floats, ...] = first
    estimates = []
    for count, size in _ROUNDS:
        size = min(size // 4 if affordable < 4 * _ROUNDS[0][1] else size, affordable)  # A slow model starts small.
        points, weights = _sample(heights, mixture, size, rng)
        scaled = np.exp(weights - weights.max())
        error = np.sqrt(max(scaled @ scaled / scaled.sum() ** 2 - 1 / size, 0))
        estimates.append((float(weights.max() + np.log(scaled.sum() / size) + error**2 / 2), float(error)))
        # One round can miss part of a ridge without a sign of it, so a fine estimate needs two that agree.
        agreed = tolerance >= 0.25 or (len(estimates) > 1 and abs(estimates[-1][0] - estimates[-2][0]) < 4 * tolerance)
        if error < tolerance and agreed:
            break
        count = min(count, size // 16)
        chosen = np.unique(_evenly(scaled, count, rng))
        centres, factors, _ = _shape(heights, points[:, chosen].T)
        drawn = centres, factors, np.full(len(chosen), 4 / len(chosen))
        mixture = tuple(np.concatenate(pair) for pair in zip(first, drawn, strict=True))
    return estimates[-1]


def _to_prior(model: BoundModel, points: Floats) -> Floats:
    """Points (n, parameters) of the search cube as quantiles of the prior."""
    grid = np.tile(np.sin(np.linspace(0, np.pi / 2, 4097)) ** 2, (points.shape[1], 1))
    known, wanted = model.from_prior(grid), model.from_search(points.T)
    return np.array([np.interp(*each) for each in zip(wanted, known, grid, strict=True)]).T


def _shape(heights: Callable[[Floats], Floats], centres: Floats) -> tuple[Floats, Floats, Floats]:
    """The centres, a factor F of each one's precision FᵀF, and the log of the mass that this suggests around it."""
    count, size = centres.shape
    centres = np.clip(centres, _STEP / 10, 1 - _STEP / 10)
    steps = np.minimum(_STEP, np.minimum(centres, 1 - centres) / 2)
    unit, (i, j) = np.eye(size), np.triu_indices(size, 1)
    offsets = np.vstack([np.zeros(size), unit, -unit, unit[i] + unit[j], -unit[i] - unit[j]])
    values = heights((centres[:, None] + steps[:, None] * offsets).reshape(-1, size).T).reshape(count, -1)
    middle, up, down, both_up, both_down = np.split(values, np.cumsum([1, size, size, len(i)]), axis=1)
    bends = up + down - 2 * middle
    hessians = bends[:, :, None] * unit
    hessians[:, i, j] = hessians[:, j, i] = (both_up + both_down - 2 * middle - bends[:, i] - bends[:, j]) / 2
    curvatures, axes = np.linalg.eigh(hessians / (steps[:, None] * steps[:, :, None]))
    curvatures = np.abs(curvatures)
    # A ridge bends out of a straight proposal after about the square root of its width.
    curvatures += 12 + np.sqrt(curvatures.max(axis=1, keepdims=True))
    precisions = (axes * curvatures[:, None]) @ axes.transpose(0, 2, 1)
    # Against a wall the likelihood falls away by its slope, not its curvature.
    slopes = (up - down) / (2 * steps)
    walled = np.abs(slopes) * np.where(slopes > 0, 1 - centres, centres) < 4
    precisions += (walled * slopes**2 / 2)[:, :, None] * unit
    factors = np.linalg.cholesky(precisions).transpose(0, 2, 1).copy()
    return centres, factors, middle[:, 0] - np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)


def _sample(
    heights: Callable[[Floats], Floats],
    mixture: tuple[Floats, ...],
    size: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """The draws (parameters, n) that fall inside the cube, out of `size`, and the logs of their weights."""
    centres, factors, shares = mixture
    dimensions = centres.shape[1]
    freedom = 6 - dimensions % 2  # This makes the density a whole power, which is quick.
    from_prior = int(_FROM_PRIOR * size)
    shares = shares / shares.sum()
    owners = _evenly(shares, size - from_prior, rng)
    normal = (
        rng.standard_normal((len(owners), dimensions)) / np.sqrt(rng.chisquare(freedom, len(owners)) / freedom)[:, None]
    )
    draws = centres[owners] + np.einsum("nij,nj->ni", np.linalg.inv(factors)[owners], normal)
    points = np.vstack([draws[((draws > 0) & (draws < 1)).all(axis=1)], rng.random((from_prior, dimensions))]).T.copy()
    power = (freedom + dimensions) // 2
    constant = special.gamma(power) / special.gamma(freedom / 2) / (freedom * np.pi) ** (dimensions / 2)
    tops = shares * constant * np.diagonal(factors, axis1=1, axis2=2).prod(axis=1)
    density = _mixture(points, centres, factors / np.sqrt(freedom), tops, power)
    return points, heights(points) - np.log((from_prior + len(owners) * density) / size)


def _evenly(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Positions drawn in proportion to the weights, with as little chance in it as can be."""
    edges = np.cumsum(weights)
    return np.asarray(np.searchsorted(edges[:-1], (np.arange(count) + rng.random()) / count * edges[-1]))


@compiled
def _mixture(points: Floats, centres: Floats, factors: Floats, tops: Floats, power: int) -> Floats:
    """Σ top / (1 + |F·(x − centre)|²)^power at each point x, for upper triangular factors F."""
    size, total = points.shape
    density = np.zeros(total)
    along, squared, product = np.empty(256), np.empty(256), np.empty(256)
    for start in range(0, total, 256):
        lanes, first = min(256, total - start), np.uint64(start)
        for k in range(len(centres)):
            for n in range(lanes):
                squared[n], product[n] = 1.0, 1.0
            for i in range(size):
                for n in range(lanes):
                    along[n] = 0.0
                for j in range(i, size):
                    factor, centre = factors[k, i, j], centres[k, j]
                    for n in range(lanes):
                        along[n] += factor * (points[j, first + np.uint64(n)] - centre)
                for n in range(lanes):
                    squared[n] += along[n] * along[n]
            for _ in range(power):
                for n in range(lanes):
                    product[n] *= squared[n]
            top = tops[k]
            for n in range(lanes):
                density[first + np.uint64(n)] += top / product[n]
    return density
