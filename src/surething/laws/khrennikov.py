"""Khrennikov's coefficient: interference as a share of the most that two amplitudes could give."""

from collections.abc import Mapping

import numpy as np
from scipy.special import stdtrit

from surething.core.types import Floats
from surething.data.counts import Counts
from surething.laws.contrast import Outcome
from surething.laws.paths import Paths, belief_shares


def coefficient(joint: Floats, alone: Floats) -> Floats:
    """λ for each response, from P(belief and response) and P(response alone). NaN or infinite with only one path.

    With more than two beliefs it is the mean cosine over pairs of paths, weighted by their amplitudes.
    """
    classical = joint.sum(axis=-2)
    reach = np.sqrt(joint).sum(axis=-2) ** 2 - classical
    with np.errstate(invalid="ignore"):
        return np.asarray((alone - classical) / np.where(reach > 1e-12, reach, np.nan))


def khrennikov(counts: Counts, paths: Paths, alone: Floats, prior: Mapping[str, float] | None, alpha: float) -> Outcome:
    """λ of the pooled proportions, with a jackknife interval over participants, or else over trials."""
    shares, assumption = belief_shares(counts, paths, prior)

    def of(tables: Floats) -> Floats:
        first, rest = tables[..., 0, :], tables[..., 1:, :]
        with np.errstate(invalid="ignore"):
            if paths.told:
                joint = shares[:, None] * rest / rest.sum(axis=-1, keepdims=True)
            else:
                joint = rest / rest.sum(axis=(-2, -1), keepdims=True)
            return coefficient(joint, first / first.sum(axis=-1, keepdims=True))

    units = np.concatenate([alone[:, None], paths.table], axis=1)
    units, total = units[units.any(axis=(1, 2))], units.sum(axis=0)
    estimate = of(total)
    if not counts.sized:
        return Outcome("estimate", estimate, assumption=assumption)
    people = len(units) if counts.participants else None
    repeats = np.ones(len(units))
    if len(units) == 1:
        cells = np.flatnonzero(total)
        units, repeats = (np.arange(total.size) == cells[:, None]).reshape(-1, *total.shape) * 1.0, total.ravel()[cells]
    without, n = of(np.maximum(total - units, 0)), repeats.sum()
    half = stdtrit(n - 1, 1 - alpha / 2) * np.sqrt((n - 1) / n * repeats @ (without - repeats @ without / n) ** 2)
    return Outcome("jackknife", estimate, estimate - half, estimate + half, participants=people, assumption=assumption)
