"""Which (a, b, u) each model can reach: the action's probability after either belief, and when it is asked alone."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from surething.core.types import Floats, Ints, Record, Tables
from surething.data.counts import Counts
from surething.data.roles import Roles
from surething.data.two_by_two import pabu, selectors
from surething.fitting.search import maximise
from surething.fitting.sobol import sobol
from surething.models.bound import BoundModel

_POINTS, _BINS = 2**14, 40
_GRID = np.linspace(0, 1, 101)
_NEAR = 0.005
"""A probability is reached if the model comes this close to it: half a step of the grid."""
_WEIGHT = 1e4


def reach_tables(models: Iterable[BoundModel], counts: Counts) -> Tables:
    """`reach`: for each model two outlines of all that it can predict, and the u that it allows at the data's p, a, b.

    It is empty unless the design has two beliefs that come before two actions, and the action alone.
    """
    records = []
    for model in models:
        roles = model.roles
        if roles is None or not roles.binary:
            continue
        observed = pabu(counts.design, roles, counts.values.sum(axis=0, keepdims=True))[:, 0]
        if np.isfinite(observed).all():
            heading = {"group": dict(counts.group), "model": model.name, "quantum": model.model.quantum}
            names = {"action": roles.actions[0], "beliefs": list(roles.beliefs)}
            values = dict(zip("pabu", observed.tolist(), strict=True))
            records.append(heading | names | values | _allowed(model, roles, observed) | _outlines(model, roles))
    return {"reach": records}


def _allowed(model: BoundModel, roles: Roles, observed: Floats) -> Record:
    """Fit the observed p, a and b together with each u in turn, and keep the stretches where the fit is exact."""
    grid = np.append(_GRID, observed[3])
    p, a, b, u = wanted = np.array(np.broadcast_arrays(*observed[:3], grid))
    tables = np.column_stack([p * a, p * (1 - a), (1 - p) * b, (1 - p) * (1 - b), u, 1 - u])
    fitted = maximise(model, _WEIGHT * tables @ selectors(model.design, roles)).probabilities
    errors = np.nan_to_num(np.abs(pabu(model.design, roles, fitted) - wanted).max(axis=0), nan=1)
    edges = np.flatnonzero(np.diff(errors[:-1] <= _NEAR, prepend=False, append=False)).reshape(-1, 2)
    runs = [[round(float(_GRID[first]), 2), round(float(_GRID[after - 1]), 2)] for first, after in edges]
    return {"u_ranges": runs, "distance": float(errors[-1]), "reached": bool(errors[-1] <= _NEAR)}


def _outlines(model: BoundModel, roles: Roles) -> Record:
    if "outlines" not in model.cache:
        # Extremes tend to lie on the walls of the cube, so a share of the points is put there.
        points = np.clip(1.2 * sobol(len(model.parameters), _POINTS, 0) - 0.1, 1e-3, 1 - 1e-3)
        summary = pabu(model.design, roles, model.on_search(points).T)
        p, a, b, u = summary[:, np.isfinite(summary).all(axis=0)]
        model.cache["outlines"] = {"b_by_a": _outline(a, b), "u_by_total": _outline(p * a + (1 - p) * b, u)}
    return dict(model.cache["outlines"])


def _outline(x: Floats, y: Floats) -> list[list[float]]:
    """The corners of a polygon around the points: the lowest of each narrow band of x, then the highest."""
    bands = np.rint(np.clip(x, 0, 1) * _BINS).astype(np.int64)
    members = [np.flatnonzero(bands == band) for band in np.unique(bands)]
    lowest, highest = (_undented(np.array([rows[z[rows].argmax()] for rows in members]), z) for z in (-y, y))
    return [[round(float(x[corner]), 3), round(float(y[corner]), 3)] for corner in (*lowest, *highest[::-1])]


def _undented(corners: Ints, heights: Floats) -> Ints:
    """Drop a corner with higher ones close by on both sides: there the sample missed the edge."""
    near = sliding_window_view(np.pad(heights[corners], 3, constant_values=-np.inf), 7)
    return np.asarray(corners[near[:, 3] >= np.minimum(near[:, :3].max(axis=1), near[:, 4:].max(axis=1))])
