"""Profile likelihoods of one row of counts, and the intervals that they give."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy import special

from surething.core.defaults import ALPHA
from surething.core.types import Bools, Floats, Ints
from surething.fitting.cloud import cloud_of
from surething.fitting.fits import Fits
from surething.fitting.polish import polish
from surething.fitting.search import peaks
from surething.models.bound import BoundModel

_DROP = special.ndtri(1 - ALPHA / 2) ** 2 / 2
_COARSE, _FINE = 9, 81
_REFINEMENTS = 2


@dataclass(frozen=True, eq=False)
class Profile:
    """The best log-likelihood at each of a parameter's `values`, and the span of those that the data do not reject."""

    values: Floats
    log_likelihood: Floats
    low: float
    high: float


def profiles(fits: Fits, in_detail: Collection[str] = ()) -> dict[str, Profile]:
    """The profile of each free parameter, for fits of one row. Those `in_detail` get a grid that is fit to plot."""
    model, counts, top = fits.model, fits.counts.values[0], fits.log_likelihood[0]
    if not model.parameters:
        return {}
    optima = fits.points.T
    if not model.model.saturated:
        optima = np.vstack([optima, peaks(model, counts, 8 + cloud_of(model).regions // 6, 4 * _DROP)[:8]])
    grids = [
        np.union1d(np.linspace(0, 1, _FINE if name in in_detail else _COARSE), np.round(optima[:, i], 9))
        for i, name in enumerate(model.parameters)
    ]
    axes = np.repeat(np.arange(len(grids)), [len(grid) for grid in grids])
    positions, starts = np.concatenate(grids), np.tile(optima, (len(axes), 1, 1))
    if not model.model.saturated:
        starts = np.hstack([starts, _nearby(model, counts, axes, positions)])
    points, _ = _climb(model, counts, axes, positions, starts)
    neighbours = np.stack([np.roll(points, shift, axis=0) for shift in (0, -1, 1)], axis=1)
    points, heights = _climb(model, counts, axes, positions, neighbours)  # A neighbour may stand on a higher ridge.
    for _ in range(_REFINEMENTS):
        pairs = np.array(
            [pair for i in range(len(grids)) for pair in _crossings(i, axes, points, heights >= top - _DROP)]
        )
        pairs = np.repeat(pairs, 5, axis=0)
        along = axes[pairs[:, 0]]
        inside, outside = points[pairs[:, 0], along], points[pairs[:, 1], along]
        between = inside + (outside - inside) * np.resize([0.05, 0.15, 0.3, 0.5, 0.75], len(pairs))
        new_points, new_heights = _climb(model, counts, along, between, points[pairs])
        axes, points, heights = np.r_[axes, along], np.vstack([points, new_points]), np.r_[heights, new_heights]
    roots = np.sqrt(np.maximum(top - heights, 0))  # Nearly linear in the parameter, so it interpolates well.
    result = {}
    for i, (name, parameter) in enumerate(model.parameters.items()):
        crossings = _crossings(i, axes, points, heights >= top - _DROP)
        low, high = (parameter.from_search(np.interp(_DROP**0.5, roots[pair], points[pair, i])) for pair in crossings)
        positions, first = np.unique(points[axes == i, i], return_index=True)
        result[name] = Profile(parameter.from_search(positions), heights[axes == i][first], float(low), float(high))
    return result


def _nearby(model: BoundModel, counts: Floats, axes: Ints, positions: Floats) -> Floats:
    """For each position on an axis, the cloud's best points among the regions that lie nearest to it."""
    cloud = cloud_of(model)
    ranked = cloud.starts(counts[None], cloud.regions)[0]
    slices_away = np.floor(np.abs(ranked.T[axes] - positions[:, None]) * cloud.strata[axes, None] / 0.7)
    return np.take(ranked, np.argsort(slices_away, axis=1, kind="stable")[:, : min(3 + cloud.regions // 12, 14)], 0)


def _climb(model: BoundModel, counts: Floats, axes: Ints, positions: Floats, starts: Floats) -> tuple[Floats, Floats]:
    """For each position on an axis, the best point that its starts reach with that parameter held, and its height."""
    held = np.arange(len(model.parameters)) == axes[:, None]
    starts = np.where(held[:, None], positions[:, None, None], np.clip(starts, 1e-3, 1 - 1e-3))
    scales = np.full(held.shape[1], 2.0) if model.model.saturated else cloud_of(model).strata
    ends, heights = polish(model, np.tile(counts, (len(axes), 1)), starts, scales, held=held)
    return ends[np.arange(len(axes)), heights.argmax(axis=1)], heights.max(axis=1)


def _crossings(axis: int, axes: Ints, points: Floats, accepted: Bools) -> list[Ints]:
    """The outermost accepted point at each end of an axis, with the rejected one beside it (or itself, at a wall)."""
    own = np.flatnonzero(axes == axis)
    own = own[np.argsort(points[own, axis])]
    first, last = np.flatnonzero(accepted[own])[[0, -1]]
    return [own[[first, max(first - 1, 0)]], own[[last, min(last + 1, len(own) - 1)]]]
