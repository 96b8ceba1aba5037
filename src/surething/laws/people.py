"""The t-test across participants, who may each have done all of the conditions or only some."""

import numpy as np
from scipy.special import stdtr, stdtrit

from surething.core.types import Floats, Ints
from surething.laws.contrast import Contrast, Outcome
from surething.laws.trials import over_trials


def over_people(contrast: Contrast, alpha: float) -> Outcome:
    """Test the weighted sum of the terms' mean proportions. Each term needs two participants or more.

    The variance is the sum of each participant's squared influence on the estimate. That is the paired t-test when
    everyone did every condition, and Welch's test when everyone did one.
    """
    contrast = contrast.among(np.asarray(contrast.present.any(axis=1)))
    present, shares = contrast.present, contrast.shares
    weights, sizes = np.array(contrast.weights), present.sum(axis=0)
    means = shares.sum(axis=0) / sizes[:, None]
    estimate = weights @ means + contrast.offset
    influence = np.einsum("it,itr->ir", present * weights / np.sqrt(sizes * (sizes - 1)), shares - means)
    variance = (influence**2).sum(axis=0)
    if present.all():
        method, df = "paired_t", np.full(len(estimate), len(present) - 1.0)
    else:
        method = "welch_t" if present.sum(axis=1).max() == 1 else "mixed_t"
        df = _satterthwaite(influence**2, np.unique(present, axis=0, return_inverse=True)[1].ravel())
    varies = variance > 1e-24
    error = np.sqrt(np.where(varies, variance, np.nan))
    t, half = estimate / error, stdtrit(df, 1 - alpha / 2) * error
    low, high, p = estimate - half, estimate + half, 2 * stdtr(df, -np.abs(t))
    if not varies.all():
        # Where everyone gave the same proportions there is no t: use the sign test and the pooled interval.
        pooled = over_trials(contrast.pooled(), alpha).row(0)
        assert pooled.low is not None and pooled.high is not None
        low, high = np.where(varies, low, pooled.low), np.where(varies, high, pooled.high)
        p = np.where(varies, p, np.where(np.abs(estimate) < 1e-12, 1.0, 0.5 ** (sizes.min() - 1.0)))
    return Outcome(method, estimate, low, high, t, df, p, len(present))


def _satterthwaite(squares: Floats, pattern: Ints) -> Floats:
    """Degrees of freedom for a variance summed over sets of participants who did the same conditions."""
    sizes = np.bincount(pattern)
    parts = np.full((len(sizes), squares.shape[1]), 1e-100)
    np.add.at(parts, pattern, squares)
    return np.asarray(parts.sum(axis=0) ** 2 / (parts**2 / np.maximum(sizes - 1, 1)[:, None]).sum(axis=0))
