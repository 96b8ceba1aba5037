"""What a design can tell about a model: its generic rank, and the parameters that it cannot tell apart."""

from typing import NamedTuple

import numpy as np

from surething.core.types import Bools, Floats
from surething.fitting.sobol import sobol
from surething.models.bound import BoundModel

_POINTS = 16
_STEP = 1e-5
_NOISE = 1e-7


class Rank(NamedTuple):
    """The dimension of the model's predictions, and for each parameter whether others can undo a change in it."""

    rank: int
    confounded: Bools


def generic_rank(model: BoundModel, cells: Bools) -> Rank:
    """The highest rank of the Jacobian of these cells, over scattered interior points."""
    size = len(model.parameters)
    if size == 0 or not cells.any():
        return Rank(0, np.ones(size, dtype=np.bool_))
    if model.model.saturated and len(model.definition.parameters) == size:
        seen = model.design.totals(cells.astype(np.float64)) > 0
        confounded = np.repeat(~seen, model.design.sizes - 1)
        return Rank(int((~confounded).sum()), confounded)
    _, singular, directions = np.linalg.svd(_jacobians(model)[:, cells])
    ranks = (singular > _NOISE * np.maximum(singular[:, :1], 1)).sum(axis=1)
    rank = int(ranks.max())
    return Rank(rank, np.abs(directions[ranks == rank, rank:]).max(axis=1, initial=0).min(axis=0) > 1e-5)


def _jacobians(model: BoundModel) -> Floats:
    """(points, cells, parameters), by central differences."""
    if "jacobians" not in model.cache:
        size = len(model.parameters)
        centres = 0.15 + 0.7 * sobol(size, _POINTS, 0)
        offsets = _STEP * np.eye(size)[:, None, None, :] * np.array([1, -1])[:, None, None]
        values = model.on_search((centres[:, None, :, None] + offsets).reshape(size, -1)).reshape(-1, 2, _POINTS, size)
        model.cache["jacobians"] = np.nan_to_num((values[:, 0] - values[:, 1]) / (2 * _STEP)).transpose(1, 0, 2)
    jacobians: Floats = model.cache["jacobians"]
    return jacobians
