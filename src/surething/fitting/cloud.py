"""A model evaluated once on a quasi-random cloud, which then gives every participant a start in every basin."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from surething.core.compiled import compiled
from surething.core.journal import digest
from surething.core.types import Floats, Ints
from surething.fitting.likelihood import logs
from surething.fitting.sobol import sobol
from surething.models.bound import BoundModel

_MOST_REGIONS = 256
_POINTS_PER_REGION = 512
_CLOUD_NANOSECONDS = 1e9
_CLOUD_VALUES = 2**23
_STEPS = 96


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points of the search cube, sorted into a grid of regions that is finer where the predictions wave more."""

    points: Floats
    logs: NDArray[np.float32]
    edges: Ints
    strata: Floats
    rugged: bool = False
    """Whether the predictions wave faster than the points that the model can afford resolve."""

    @property
    def regions(self) -> int:
        """The number of regions that hold points."""
        return len(self.edges) - 1

    def starts(self, counts: Floats, most: int) -> Floats:
        """For each row, the best point of each of its `most` best regions: (rows, starts, parameters)."""
        scores, chosen = _best_by_region(self.logs, self.edges, counts.astype(np.float32))
        best = np.argsort(-scores, axis=1)[:, :most]
        return self.points[np.take_along_axis(chosen, best, axis=1)]


def cloud_of(model: BoundModel, density: int = 1) -> Cloud:
    """The model's cloud, made on first use. It needs no seed: a fit is no random quantity."""
    if ("cloud", density) not in model.cache:
        model.cache["cloud", density] = _recent(_Known(digest(model), model), density)
    cloud: Cloud = model.cache["cloud", density]
    return cloud


@dataclass(frozen=True)
class _Known:
    digest: str
    model: BoundModel = field(compare=False)


@lru_cache(maxsize=4)
def _recent(known: _Known, density: int) -> Cloud:
    """A script that fits one table after another binds the same model each time, and should pay for one cloud."""
    return _make(known.model, density)


def _make(model: BoundModel, density: int) -> Cloud:
    turns, speeds = _survey(model)
    strata = np.rint(2 + 1.5 * turns).astype(np.int64)
    while np.prod(strata, dtype=np.float64) > _MOST_REGIONS * density:
        strata[np.argmax(np.where(strata > 1, strata / (1 + turns), 0))] -= 1
    affordable = min(_CLOUD_NANOSECONDS / model.on_search.cost, _CLOUD_VALUES / len(model.design.cells))
    size = density * 2 ** int(np.log2(np.clip(np.prod(strata) * _POINTS_PER_REGION, 1024, max(affordable, 1024))))
    even = sobol(len(strata), size, 0)
    region = np.ravel_multi_index(tuple((even * strata[:, None]).astype(np.int64)[strata > 1]), strata[strata > 1])
    order = np.argsort(region.astype(np.uint16), kind="stable")
    edges = np.flatnonzero(np.diff(region[order], prepend=-1, append=-1))
    points = np.empty(even.shape)
    for i, parameter in enumerate(model.parameters.values()):
        # Points crowd where the predictions move quickly. Some lie on the walls, as many optima do.
        overhang = 0.0 if parameter.scale == "probability" else 0.25 / max(strata[i], 2)
        travelled = np.cumsum(np.r_[0, speeds[i] + 0.1 * speeds[i].mean() + 1e-12])
        share = (1 + 2 * overhang) * even[i, order] - overhang
        points[i] = np.interp(share, travelled / travelled[-1], np.linspace(0, 1, len(travelled)))
    table = logs(model.on_search(points)).astype(np.float32)
    rugged = bool(
        turns.max() > _STEPS / 8 and model.on_search.cost * _MOST_REGIONS * _POINTS_PER_REGION > _CLOUD_NANOSECONDS
    )
    return Cloud(points.T.copy(), table, edges, strata.astype(np.float64), rugged)


def _survey(model: BoundModel) -> tuple[Floats, Floats]:
    """Along each parameter: how often a prediction turns, and how fast the predictions move (parameters, steps)."""
    count = len(model.parameters)
    number = 16 if model.on_search.cost * count < 1e5 else 4
    lines = np.tile(0.05 + 0.9 * sobol(count, number, 0)[:, None, :, None], (1, count, 1, _STEPS + 1))
    lines[np.arange(count), np.arange(count)] = np.linspace(1e-4, 1 - 1e-4, _STEPS + 1)
    roots = np.sqrt(np.fmax(model.on_search(lines.reshape(count, -1)), 0))
    slopes = np.diff(roots.reshape(-1, count, number, _STEPS + 1))
    turns = (slopes[..., 1:] * slopes[..., :-1] < -1e-14).sum(axis=-1).max(axis=0).mean(axis=-1)
    return turns, np.linalg.norm(slopes, axis=0).mean(axis=1)


@compiled
def _best_by_region(
    table: NDArray[np.float32], edges: Ints, counts: NDArray[np.float32]
) -> tuple[NDArray[np.float32], Ints]:
    """The highest log-likelihood of each row in each region, and the point that has it."""
    scores = np.empty((len(counts), len(edges) - 1), dtype=np.float32)
    chosen = np.empty((len(counts), len(edges) - 1), dtype=np.int64)
    last = len(table) - 1
    for region in range(len(edges) - 1):
        first, size = np.uint64(edges[region]), edges[region + 1] - edges[region]
        sums = np.empty(size, dtype=np.float32)
        bits = sums.view(np.int32)
        for row in range(len(counts)):
            for j in range(size):
                sums[j] = 0
            for c in range(0, last + 1, 4):
                c1, c2, c3 = min(c + 1, last), min(c + 2, last), min(c + 3, last)
                n0, n1 = counts[row, c], counts[row, c1] * np.float32(c1 > c)
                n2, n3 = counts[row, c2] * np.float32(c2 > c1), counts[row, c3] * np.float32(c3 > c2)
                for j in range(size):
                    k = first + np.uint64(j)
                    sums[j] -= n0 * table[c, k] + n1 * table[c1, k] + n2 * table[c2, k] + n3 * table[c3, k]
            # Positive floats sort as their bits do, and a minimum of integers vectorises where an argmin does not.
            least = np.int64(2**63 - 1)
            for j in range(size):
                least = min(least, (np.int64(bits[j]) << 32) + j)
            scores[row, region], chosen[row, region] = -sums[least & 0xFFFFFFFF], edges[region] + (least & 0xFFFFFFFF)
    return scores, chosen
