"""Global maximum likelihood for many rows of counts at once."""

from dataclasses import dataclass

import numpy as np

from surething.core.progress import task
from surething.core.threads import blocks, thread_map
from surething.core.types import Floats, Ints
from surething.fitting.cloud import cloud_of
from surething.fitting.likelihood import log_likelihood
from surething.fitting.polish import polish
from surething.fitting.rugged import starts_for
from surething.models.bound import BoundModel

_STARTS = 24
"""For about 50 trials. A sharper likelihood falls between the points of the cloud, and gets up to 2.5 times as many."""
_SPARE_NANOSECONDS = 1e7
"""A job that would be over sooner than this spends the time on more starts."""
_BLOCK_VALUES = 2**19
_NEAR_WALL = 2e-3


@dataclass(frozen=True, eq=False)
class Optima:
    """The best `points` (parameters, rows) of the search cube, with `probabilities` (rows, cells) there."""

    points: Floats
    probabilities: Floats
    log_likelihood: Floats


def maximise(model: BoundModel, counts: Floats) -> Optima:
    """The best fit to each row of counts (rows, cells). Equal rows are fitted once, and their order plays no part."""
    distinct, inverse = distinct_rows(counts)
    points = _search(model, distinct)
    probabilities = model.on_search(points).T
    snapped = np.where(np.minimum(points, 1 - points) < _NEAR_WALL, np.rint(points), points)
    on_wall = model.on_search(snapped).T
    better = log_likelihood(distinct, on_wall) >= log_likelihood(distinct, probabilities) - 1e-9
    better &= np.isfinite(on_wall).all(axis=1)
    points, probabilities = np.where(better, snapped, points), np.where(better[:, None], on_wall, probabilities)
    return Optima(points[:, inverse], probabilities[inverse], log_likelihood(distinct, probabilities)[inverse])


def peaks(model: BoundModel, counts: Floats, most: int, depth: float) -> Floats:
    """Local optima (peaks, parameters) of one row, the best first, down to `depth` below it. A ridge gives several."""
    cloud = cloud_of(model)
    starts = starts_for(model, cloud, counts[None], most)[0]
    ends, heights = polish(model, np.tile(counts, (len(starts), 1)), starts[:, None], cloud.strata)
    order = np.argsort(-heights[:, 0])
    high = ends[order[heights[order, 0] >= heights.max() - depth], 0]
    return np.asarray(high[np.sort(np.unique(np.round(high, 3), axis=0, return_index=True)[1])])


def distinct_rows(counts: Floats) -> tuple[Floats, Ints]:
    """The different rows, in an order that depends on their values alone, and where each row is among them."""
    rows = np.ascontiguousarray(counts, dtype=np.float64)
    keys = rows.view(np.dtype((np.void, 8 * rows.shape[1]))).ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], inverse


def _search(model: BoundModel, counts: Floats) -> Floats:
    size = len(model.parameters)
    if size == 0 or len(counts) == 0:
        return np.empty((size, len(counts)))
    if model.model.saturated and len(model.definition.parameters) == size:
        return _shares(model, counts)
    cloud = cloud_of(model)
    spare = _SPARE_NANOSECONDS / (len(counts) * 6 * (size + 1) * (model.on_search.cost + 100))
    sharpness = np.clip(1 + 0.75 * np.log10(max(counts.sum(axis=1).max(), 1) / 50), 1, 2.5)
    needed = min(_STARTS, 2 + cloud.regions / 4) * sharpness
    starts, patience = min(int(max(spare, needed)), cloud.regions), 4.0 if spare > needed else 1.0
    rows = min(_BLOCK_VALUES // (starts * size * counts.shape[1]), max(len(counts) // 4, 1 if spare < 1 else 64))

    with task(f"Fitting {model.name}", len(counts)) as advance:

        def best(span: slice) -> Floats:
            begun = starts_for(model, cloud, counts[span], starts)
            ends, heights = polish(model, counts[span], begun, cloud.strata, patience)
            advance(len(ends))
            return np.asarray(ends[np.arange(len(ends)), heights.argmax(axis=1)])

        return np.ascontiguousarray(np.concatenate(thread_map(best, blocks(len(counts), max(rows, 1)))).T)


def _shares(model: BoundModel, counts: Floats) -> Floats:
    """The saturated model's closed form: each cell's share of what the earlier cells of its condition left."""
    shares = []
    for span in model.design.slices.values():
        left = np.cumsum(counts[:, span][:, ::-1], axis=1)[:, ::-1]
        shares.append(np.divide(counts[:, span], left, out=np.full(left.shape, 0.5), where=left > 0)[:, :-1])
    return model.to_search(np.concatenate(shares, axis=1).T)
