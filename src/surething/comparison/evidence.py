"""The log evidence: the likelihood integrated over the prior, for each row of counts, with its Monte Carlo error.

All rows share one growing cloud of points from the prior, in independently scrambled replicates whose spread gives
the error. A row whose likelihood is too sharp for the cloud gets an importance sample of its own.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import special

from surething.comparison.importance import sharp_evidence
from surething.core.progress import task
from surething.core.threads import blocks, generator, thread_map
from surething.core.types import Bools, Floats, Ints
from surething.fitting.likelihood import log_likelihood, logs
from surething.fitting.search import distinct_rows
from surething.fitting.sobol import sobol
from surething.models.bound import BoundModel

_REPLICATES = 8
_FIRST, _MOST = 2**11, 2**17
"""Points in each replicate."""
_CLOUD_NANOSECONDS = 2e9
_CHUNK_POINTS, _CHUNK_ROWS = 2**12, 64
_ROW_ERRORS = (0.02, 0.3)
_USUAL_ROWS = 200
"""Past this, the tolerance grows with the rows, as differences in evidence do, so that time stays in proportion."""
_LEAST_EFFECTIVE_POINTS = 40
_OWN_SAMPLE_NANOSECONDS = 1e7
_CHEAP_NANOSECONDS = 1e7
"""While doubling the cloud costs less than this, the aim is a third of the tolerance."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """Each row's log evidence and standard error. Rows share points, so the total's `error` is estimated apart."""

    values: Floats
    errors: Floats
    error: float

    @property
    def total(self) -> float:
        return float(self.values.sum())


def log_evidence(model: BoundModel, counts: Floats, *, seed: int, tolerance: float = 0.1) -> Evidence:
    """The log evidence of counts (rows, cells), refined until the total's error is near `tolerance`.

    Whatever the tolerance, each row is refined to an error between 0.02 and 0.3.
    """
    if not model.parameters or (model.model.saturated and not model.constraints.names):
        return Evidence(_exact(model, counts), np.zeros(len(counts)), 0.0)
    distinct, inverse = distinct_rows(counts)
    copies = np.bincount(inverse)
    tolerance *= max(1, len(counts) / _USUAL_ROWS)
    row_error = float(np.clip(tolerance / np.sqrt(len(counts)), *_ROW_ERRORS))
    values, errors, deviations, sharp = _from_cloud(model, distinct, copies, seed, tolerance, row_error)
    own_error = float(np.clip(tolerance / 2 / max(float(np.linalg.norm(copies[sharp])), 1), row_error, _ROW_ERRORS[1]))

    with task(f"Integrating {model.name}", int(sharp.sum())) as advance:

        def own(row: int) -> tuple[float, float]:
            found = sharp_evidence(model, distinct[row], generator(seed, "evidence", row), own_error)
            advance(1)
            return found

        values[sharp], errors[sharp] = np.reshape(thread_map(own, np.flatnonzero(sharp).tolist()), (-1, 2)).T
    error = np.hypot(_standard_error(deviations[:, ~sharp] @ copies[~sharp]), np.linalg.norm((errors * copies)[sharp]))
    return Evidence(values[inverse], errors[inverse], float(error))


def _exact(model: BoundModel, counts: Floats) -> Floats:
    """Without parameters, the likelihood; for the saturated model, the flat Dirichlet's integral."""
    if not model.parameters:
        return log_likelihood(counts, model.on_prior(np.empty((0, 1))).T)
    sizes, trials = model.design.sizes, model.design.totals(counts)
    normalisers = special.gammaln(sizes) - special.gammaln(sizes + trials)
    return np.asarray(special.gammaln(counts + 1).sum(axis=1) + normalisers.sum(axis=1))


def _from_cloud(
    model: BoundModel, counts: Floats, copies: Ints, seed: int, tolerance: float, row_error: float
) -> tuple[Floats, Floats, Floats, Bools]:
    """Estimates, their errors, each replicate's relative deviation (replicates, rows), and the rows left unsettled."""
    cost = model.on_prior.cost + 8 * counts.shape[1]
    most = max(min(_MOST, 2 ** int(np.log2(max(_CLOUD_NANOSECONDS / _REPLICATES / cost, 1)))), 64)
    sums = np.full((2, _REPLICATES, len(counts)), -np.inf)  # Logs of the sums of the weights and of their squares.
    sizes = np.zeros(len(counts))
    sharp, growing = np.zeros(len(counts), dtype=np.bool_), np.ones(len(counts), dtype=np.bool_)
    done, size, enough = 0, min(_FIRST, most), min(_LEAST_EFFECTIVE_POINTS, 1 / row_error**2)
    while growing.any():
        added = thread_map(partial(_sums, model, counts[growing], slice(done, size), seed), range(_REPLICATES))
        sums[:, :, growing] = np.logaddexp(sums[:, :, growing], np.stack(added, axis=1))
        sizes[growing] = size
        total, squares = np.logaddexp.reduce(sums, axis=1)
        deviations = _REPLICATES * np.exp(sums[0] - total) - 1
        errors, effective = _standard_error(deviations), np.exp(2 * total - squares)
        unsettled = (effective < enough) | (errors > 4 * row_error)
        hopeless = effective * most / size < enough * 16
        sharp |= growing & unsettled & ((hopeless & (size >= 4 * _FIRST)) | (size == most))
        settled = ~sharp & ~unsettled
        cheap = size * _REPLICATES * (cost + len(counts)) < _CHEAP_NANOSECONDS
        if size == most or _standard_error(deviations[:, settled] @ copies[settled]) <= tolerance / (1 + 2 * cheap):
            growing &= unsettled
            if growing.sum() * _OWN_SAMPLE_NANOSECONDS < size * _REPLICATES * cost:
                sharp |= growing
        growing &= ~sharp
        done, size = size, 2 * size
    # The log of an unbiased mean falls short by half its variance, which would add up over participants.
    return total - np.log(sizes * _REPLICATES) + errors**2 / 2, errors, deviations, sharp


def _sums(model: BoundModel, counts: Floats, span: slice, seed: int, replicate: int) -> Floats:
    """The logs of the sums of the likelihood, and of its square, over some points of one replicate: (2, rows)."""
    points = sobol(len(model.parameters), span.stop, seed * _REPLICATES + replicate + 1)[:, span]
    # Rounding grows with the trials; up to 2,000 of them, single precision is good to a part in 10,000.
    precision = np.float32 if counts.sum(axis=1).max() <= 2000 else np.float64
    weights = counts.astype(precision)
    result = np.full((2, len(counts)), -np.inf)
    for chunk in blocks(points.shape[1], _CHUNK_POINTS):
        table = logs(model.on_prior(points[:, chunk])).astype(precision)
        for rows in blocks(len(counts), _CHUNK_ROWS):
            terms = np.matmul(weights[rows], table)
            top = terms.max(axis=1)
            np.exp(np.maximum(np.subtract(terms, top[:, None], out=terms), -40, out=terms), out=terms)
            found = top + np.log(terms.sum(axis=1), dtype=np.float64), 2 * top + np.log(np.vecdot(terms, terms))
            result[:, rows] = np.logaddexp(result[:, rows], found)
    return result


def _standard_error(replicates: Floats) -> Floats:
    return np.asarray(replicates.std(axis=0, ddof=1) / np.sqrt(_REPLICATES))
