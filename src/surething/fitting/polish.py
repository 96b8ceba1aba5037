"""Climbing from many starts at once, by damped Newton steps inside the search cube.

The curvature is Gauss-Newton's in the square roots of the probabilities, which stays exact where a probability
falls to 0, plus a secant estimate of the rest, which matters where a model misfits. The starts of one row race:
one that cannot catch up with the best is dropped.
"""

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Bools, Floats, Ints
from surething.fitting.likelihood import SMALLEST
from surething.fitting.newton import bounded_step
from surething.models.bound import BoundModel

_DIFFERENCE = 1e-7
_MOST_STEPS = 300
_TOLERANCE = 1e-8
_APPROACH = 0.97
"""The share of its distance to a wall that a probability may cover in a step: on the wall it has no slope."""

# Columns of the table of scalars.
_HEIGHT, _DAMPING, _PROMISED, _LAST_GAIN = range(4)


def polish(
    model: BoundModel, counts: Floats, starts: Floats, scales: Floats, patience: float = 1.0, held: Bools | None = None
) -> tuple[Floats, Floats]:
    """Where starts (rows, starts, parameters) end, and their log-likelihoods (rows, starts).

    `scales` says how quickly the predictions change along each parameter. More `patience` drops laggards later.
    Parameters that are `held` (rows, parameters) keep their starting values.
    """
    rows, each, size = starts.shape
    total = rows * each
    trials = model.design.per_cell(model.design.totals(counts))
    approach = np.array([_APPROACH if p.scale == "probability" else 1.0 for p in model.parameters.values()])
    approach = approach * (np.ones((rows, size)) if held is None else ~held)
    points, gradients = np.zeros((total, size)), np.zeros((total, size))
    curvature, secant = np.zeros((total, size, size)), np.zeros((total, size, size))
    jacobians = np.zeros((total, size, counts.shape[1]))
    scalars = np.zeros((total, 4))
    scalars[:, _HEIGHT] = -np.inf
    scalars[:, _DAMPING] = np.repeat(0.005 * counts.sum(axis=1) + 1e-9, each)
    leaders = np.arange(rows) * each
    active, tried = np.arange(total), starts.reshape(total, size).copy()
    state = (points, gradients, curvature, secant, scalars, leaders)
    for step in range(_MOST_STEPS):
        _absorb(active, tried, model.on_search(_stencil(active, tried)), counts, trials, jacobians, *state)
        active = active[: _propose(active, tried, scales**2, approach, step, patience, *state)]
        if not len(active):
            break
    return points.reshape(starts.shape), scalars[:, _HEIGHT].reshape(rows, each)


@compiled
def _stencil(active: Ints, tried: Floats) -> Floats:
    """Each tried point, followed by its neighbour along each parameter, on the side of the cube's centre."""
    size = tried.shape[1]
    batch = np.empty((size, len(active) * (size + 1)))
    for a in range(len(active)):
        for i in range(size):
            x = tried[active[a], i]
            for j in range(size + 1):
                batch[i, a * (size + 1) + j] = x
            batch[i, a * (size + 1) + i + 1] += _DIFFERENCE if x < 0.5 else -_DIFFERENCE
    return batch


@compiled
def _absorb(
    active: Ints,
    tried: Floats,
    predicted: Floats,
    counts: Floats,
    trials: Floats,
    jacobians: Floats,
    points: Floats,
    gradients: Floats,
    curvature: Floats,
    secant: Floats,
    scalars: Floats,
    leaders: Ints,
) -> None:
    """Accept each tried point that is higher, with its slopes; damp the next step of the others."""
    size, cells, each = points.shape[1], counts.shape[1], len(points) // len(counts)
    pulls, weights, roots = np.empty(cells), np.empty(cells), np.empty(cells)
    moved, missed = np.empty(size), np.empty(size)
    for a in range(len(active)):
        k, at = active[a], a * (size + 1)
        row = k // each
        height = 0.0
        for c in range(cells):
            if counts[row, c] > 0:
                height += counts[row, c] * np.log(predicted[c, at] if predicted[c, at] > SMALLEST else SMALLEST)
        gain = height - scalars[k, _HEIGHT]
        if not gain > 0:
            scalars[k, _DAMPING] *= 6
            continue
        for c in range(cells):
            roots[c] = np.sqrt(predicted[c, at] if predicted[c, at] > 1e-100 else 1e-100)
            pulls[c] = 2 * (counts[row, c] / roots[c] - trials[row, c] * roots[c])
            weights[c] = 2 * (counts[row, c] / (roots[c] * roots[c]) + trials[row, c])
        for i in range(size):
            per_step = 1 / _DIFFERENCE if tried[k, i] < 0.5 else -1 / _DIFFERENCE
            slope = before = 0.0
            for c in range(cells):
                beside = predicted[c, at + i + 1]
                before += jacobians[k, i, c] * pulls[c]
                jacobians[k, i, c] = (np.sqrt(beside if beside > 1e-100 else 1e-100) - roots[c]) * per_step
                slope += jacobians[k, i, c] * pulls[c]
            gradients[k, i], missed[i], moved[i] = slope, before - slope, tried[k, i] - points[k, i]
            points[k, i] = tried[k, i]
            for j in range(i + 1):
                entry = 0.0
                for c in range(cells):
                    entry += weights[c] * jacobians[k, i, c] * jacobians[k, j, c]
                curvature[k, i, j] = curvature[k, j, i] = entry
        if gain < np.inf:
            agreement = 2 * gain / scalars[k, _PROMISED] - 1
            scalars[k, _DAMPING] *= max(0.2, 1 - agreement * agreement * agreement)
            # The symmetric rank-one update. After a long climb, the earlier estimate no longer applies.
            along = length = norm = 0.0
            for i in range(size):
                for j in range(size):
                    secant[k, i, j] *= 0.0 if gain > 3 else 1.0
                    missed[i] -= secant[k, i, j] * moved[j]
                along, length, norm = along + missed[i] * moved[i], length + moved[i] ** 2, norm + missed[i] ** 2
            if along * along > 1e-3 * length * norm > 0:
                for i in range(size):
                    for j in range(size):
                        secant[k, i, j] += missed[i] * missed[j] / along
        scalars[k, _HEIGHT], scalars[k, _LAST_GAIN] = height, gain if gain < np.inf else 0.0
        if height > scalars[leaders[row], _HEIGHT]:
            leaders[row] = k


@compiled
def _propose(
    active: Ints,
    tried: Floats,
    metric: Floats,
    approach: Floats,
    age: int,
    patience: float,
    points: Floats,
    gradients: Floats,
    curvature: Floats,
    secant: Floats,
    scalars: Floats,
    leaders: Ints,
) -> int:
    """Set the next point of each start that is still worth following. Move those to the front; return their number."""
    size, each, kept = points.shape[1], len(points) // len(leaders), 0
    hessian, factor, room = np.empty((size, size)), np.empty((size, size)), np.empty((2, size))
    gradient, step, held = np.empty(size), np.empty(size), np.empty(size, dtype=np.bool_)
    for a in range(len(active)):
        k = active[a]
        row = k // each
        leader, promised, distance = leaders[row], 0.0, 0.0
        for trust in (1.0, 0.0):  # A secant estimate that makes the curvature indefinite is forgotten.
            for i in range(size):
                for j in range(size):
                    secant[k, i, j] *= trust
                    hessian[i, j] = curvature[k, i, j] + secant[k, i, j]
                hessian[i, i] += scalars[k, _DAMPING] * metric[i] + 1e-12 * curvature[k, i, i]
                gradient[i] = gradients[k, i]
                room[0, i], room[1, i] = -approach[row, i] * points[k, i], approach[row, i] * (1 - points[k, i])
            if bounded_step(hessian, gradient, room, step, held, factor):
                break
        for i in range(size):
            bend = -scalars[k, _DAMPING] * metric[i] * step[i]
            for j in range(size):
                bend += hessian[i, j] * step[j]
            promised += step[i] * (gradients[k, i] - 0.5 * bend)
            tried[k, i] = min(max(points[k, i] + step[i], 0.0), 1.0)
            distance += metric[i] * (tried[k, i] - points[leader, i]) ** 2
        scalars[k, _PROMISED] = promised = abs(promised)
        behind = scalars[leader, _HEIGHT] - scalars[k, _HEIGHT]
        hope = (3 + 4 / (1 + age)) * patience * promised + 0.2 * scalars[k, _LAST_GAIN] * (age < 8)
        if promised > _TOLERANCE and (
            k == leader or (hope > behind + 1e-3 / patience and (age < 1 or distance * patience > 0.02))
        ):
            active[kept] = k
            kept += 1
    return kept
