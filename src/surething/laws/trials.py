"""Tests that take trials as independent: for one participant, or for pooled counts. Each row is tested on its own."""

import numpy as np
from scipy.special import betainc, gammaln, ndtr, ndtri, xlogy

from surething.core.types import Floats
from surething.laws.contrast import Contrast, Outcome
from surething.laws.wilson import wilson

_EXACT_UP_TO = 100  # A 2 × 2 table whose smallest margin is larger is tested by the normal approximation.


def over_trials(contrast: Contrast, alpha: float) -> Outcome:
    """Test each row. Every row must have trials in every term."""
    if contrast.switches is not None:
        return _same_trials(contrast, contrast.switches, alpha)
    hits, trials = contrast.counts, contrast.trials
    weights = np.array(contrast.weights)[:, None]
    estimate = (weights * hits / trials).sum(axis=1) + contrast.offset
    if len(weights) > 2:
        return _weighted_sum(contrast, estimate, alpha)
    below, above = _wilson_margins(hits, trials, alpha)
    low, high = estimate - np.hypot(below[:, 0], above[:, 1]), estimate + np.hypot(above[:, 0], below[:, 1])
    x, y, m, n = np.broadcast_arrays(hits[:, 0], hits[:, 1], trials[:, 0], trials[:, 1])
    share = (x + y) / (m + n)
    z = estimate / np.sqrt(np.maximum(share * (1 - share) * (1 / m + 1 / n), 1e-300))
    p = 2 * ndtr(-np.abs(z))
    exact = np.min([m, n, x + y, m + n - x - y], axis=0) <= _EXACT_UP_TO
    exact &= np.all(np.abs(hits - np.rint(hits)) < 1e-9, axis=(1, 2))[:, None]
    if exact.any():
        p[exact] = _fisher_mid_p(*(np.rint(part[exact]) for part in (x, m, y, n)))
    return Outcome("two_proportions", estimate, low, high, z, p=p, g2=two_sample_g2(x, m, y, n))


def two_sample_g2(x: Floats, m: Floats, y: Floats, n: Floats) -> Floats:
    """The likelihood-ratio statistic G² for equal proportions x/m and y/n."""

    def fit(hits: Floats, trials: Floats) -> Floats:
        misses = np.maximum(trials - hits, 0)
        return np.asarray(xlogy(hits, hits) + xlogy(misses, misses) - xlogy(trials, trials))

    return np.maximum(2 * (fit(x, m) + fit(y, n) - fit(x + y, m + n)), 0)


def log_choose(n: Floats | float, k: Floats) -> Floats:
    """The logarithm of a binomial coefficient; minus infinity where k is outside 0 to n."""
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def _wilson_margins(hits: Floats, trials: Floats, alpha: float) -> tuple[Floats, Floats]:
    """How far Wilson's interval reaches below and above each proportion. Newcombe's method adds them in squares."""
    share = hits / trials
    low, high = wilson(share, trials, ndtri(1 - alpha / 2))
    return share - low, high - share


def _fisher_mid_p(x: Floats, m: Floats, y: Floats, n: Floats) -> Floats:
    """Twice the smaller tail of the hypergeometric distribution, counting half of the observed table."""
    hits = x + y
    least = np.maximum(hits - n, 0)
    support = least[:, None] + np.arange((np.minimum(m, hits) - least).max() + 1)
    logs = log_choose(m[:, None], support) + log_choose(n[:, None], hits[:, None] - support)
    mass = np.exp(logs - log_choose(m + n, hits)[:, None])
    side = np.sign(support - x[:, None])
    below, above = (mass * (1 - side)).sum(axis=1), (mass * (1 + side)).sum(axis=1)
    return np.asarray(np.minimum(np.minimum(below, above), 1))


def _weighted_sum(contrast: Contrast, estimate: Floats, alpha: float) -> Outcome:
    """Price and Bonett's (2004) adjusted Wald method: four imaginary trials, half of them hits, shared by the terms."""
    weights = np.array(contrast.weights)[:, None]
    trials = contrast.trials + 4 / len(weights)
    share = (contrast.counts + 2 / len(weights)) / trials
    centre = (weights * share).sum(axis=1) + contrast.offset
    error = np.sqrt((weights**2 * share * (1 - share) / trials).sum(axis=1))
    half, z = ndtri(1 - alpha / 2) * error, centre / error
    low, high = np.minimum(centre - half, estimate), np.maximum(centre + half, estimate)
    return Outcome("adjusted_wald", estimate, low, high, z, p=2 * ndtr(-np.abs(z)))


def _same_trials(contrast: Contrast, switches: Floats, alpha: float) -> Outcome:
    """McNemar's mid-p test, with Bonett and Price's (2012) interval."""
    trials, gap = contrast.trials[:, 0], contrast.counts[:, 0] - contrast.counts[:, 1]
    centre = gap / (trials + 2)
    half = ndtri(1 - alpha / 2) * np.sqrt(((switches + 2) / (trials + 2) - centre**2) / (trials + 2))
    fewer = np.maximum(switches - np.abs(gap), 0) / 2
    more = np.maximum(switches - fewer, 1e-300)
    p = betainc(more, fewer + 1, 0.5) + np.where(fewer > 0, betainc(more + 1, np.maximum(fewer, 1e-300), 0.5), 0)
    low, high = np.maximum(centre - half, -1), np.minimum(centre + half, 1)
    return Outcome("mcnemar", gap / trials, low, high, gap / np.sqrt(np.maximum(switches, 1e-300)), p=np.minimum(p, 1))
