"""Total probability for any prior: the action alone lies within the range of its conditional probabilities."""

from collections.abc import Sequence

import numpy as np

from surething.core.threads import generator
from surething.core.types import Floats
from surething.laws import worst_case
from surething.laws.contrast import Contrast, Outcome
from surething.laws.people import over_people
from surething.laws.trials import over_trials, two_sample_g2

REPLICATES = 3999
AVERAGES = (
    "Everyone orders the conditional probabilities alike, or shares one prior: "
    "otherwise averages can break this law when no person does."
)


def outside(gaps: Floats) -> Floats:
    """How far a value lies above (+) or below (−) a range, from its differences with each member (first axis)."""
    return np.asarray(np.maximum(gaps.min(axis=0), 0) + np.minimum(gaps.max(axis=0), 0))


def likelihood_ratio(hits: Floats, trials: Floats) -> Floats:
    """G² of the best fit that obeys the law. Terms run along the last axis but one, the action alone first.

    That fit pools the action alone with whichever conditional proportion costs least.
    """
    x, m, y, n = hits[..., :1, :], trials[..., :1, :], hits[..., 1:, :], trials[..., 1:, :]
    broken = outside(np.moveaxis(x * n - y * m, -2, 0)) != 0
    return np.where(broken, two_sample_g2(x, m, y, n).min(axis=-2), 0)


def each(contrast: Contrast, alpha: float) -> Outcome:
    """Each participant's own test, with the largest p that any probabilities obeying the law would give."""
    statistic = likelihood_ratio(contrast.counts, contrast.trials)
    kinds, which = worst_case.kinds(contrast.trials[..., 0])
    tails = np.array([worst_case.tails(kind).max(axis=0) for kind in kinds])
    distance = _distance([over_trials(pair, alpha) for pair in contrast.pairs()])
    return Outcome("likelihood_ratio", *distance, statistic, p=tails[which[:, None], worst_case.binned(statistic)])


def summed(contrast: Contrast, alpha: float, seed: int) -> Outcome:
    """The participants' statistics summed, against sums simulated with everyone at their least favourable."""
    statistic = likelihood_ratio(contrast.counts, contrast.trials)
    kinds, which = worst_case.kinds(contrast.trials[..., 0])
    rng, null = generator(seed, "prior-free sum"), np.zeros(REPLICATES, dtype=np.int64)
    for kind, people in zip(kinds, np.bincount(which).tolist(), strict=True):
        null += np.searchsorted(worst_case.sum_distribution(kind, people, len(which)), rng.random(REPLICATES))
    p = (1 + (null[:, None] >= worst_case.binned(statistic).sum(axis=0)).sum(axis=0)) / (REPLICATES + 1)
    distance = _distance([over_people(pair, alpha) for pair in contrast.pairs()])
    note = "The estimate and its interval describe the mean proportions; the test concerns each person."
    return Outcome("summed_likelihood_ratio", *distance, statistic.sum(axis=0), None, p, len(which), note)


def averaged(contrast: Contrast, alpha: float) -> Outcome:
    """The law for mean proportions: it fails if the action alone differs from every conditional in one direction."""
    pairs = [over_people(pair, alpha) for pair in contrast.pairs()]
    estimate, low, high = _distance(pairs)
    t, df, p = (np.array([getattr(pair, name) for pair in pairs]) for name in ("statistic", "df", "p"))
    weakest = p.argmax(axis=0), np.arange(len(estimate))
    t, p = np.where(estimate != 0, t[weakest], 0), np.where(estimate != 0, p[weakest], 1)
    people = int(contrast.present.any(axis=1).sum())
    return Outcome("intersection_t", estimate, low, high, t, df[weakest], p, people, AVERAGES)


def pooled(contrast: Contrast, alpha: float, seed: int) -> Outcome:
    """The test of one row of counts, against a null simulated on the edge of the law at the fitted level."""
    hits, trials = contrast.counts[0], contrast.trials[0]
    statistic = likelihood_ratio(hits, trials)
    p = np.ones(len(statistic))
    for response in np.flatnonzero(statistic > 0):
        mirrored = len(p) == 2 and response == 1
        p[response] = p[0] if mirrored else _simulated_p(hits[:, response], trials[:, 0], statistic[response], seed)
    distance = _distance([over_trials(pair, alpha).row(0) for pair in contrast.pairs()])
    return Outcome("likelihood_ratio", *distance, statistic, p=p)


def _simulated_p(hits: Floats, trials: Floats, statistic: float, seed: int) -> float:
    """The larger p of two nulls: all probabilities equal, and all but the nearest conditional out of reach."""
    if hits[0] / trials[0] < hits[1] / trials[1]:  # Count the response that lies above the range, whatever its name.
        hits = trials - hits
    order = np.r_[0, 1 + np.lexsort((trials[1:], two_sample_g2(hits[:1], trials[:1], hits[1:], trials[1:])))]
    level = (hits[0] + hits[order[1]]) / (trials[0] + trials[order[1]])
    sizes = np.maximum(np.rint(trials[order]), 1)[:, None]
    rng = generator(seed, "prior-free")
    drawn = rng.binomial(sizes.astype(np.int64), level, (len(sizes), REPLICATES)).astype(np.float64)
    gaps = drawn[:1] * sizes[1:] - drawn[1:] * sizes[:1]
    extreme = two_sample_g2(drawn[:1], sizes[:1], drawn[1:], sizes[1:]) >= statistic * (1 - 1e-9)
    equal, edge = extreme.all(axis=0) & (outside(gaps) != 0), extreme[0] & (gaps[0] > 0)
    return (1 + max(int(equal.sum()), int(edge.sum()))) / (REPLICATES + 1)


def _distance(pairs: Sequence[Outcome]) -> tuple[Floats, Floats, Floats]:
    """The distance outside the range, with its interval: it rises with each difference, so their limits carry over."""
    estimate, low, high = (np.array([getattr(pair, name) for pair in pairs]) for name in ("estimate", "low", "high"))
    return outside(estimate), outside(low), outside(high)
