"""Which tests suit a comparison, given who did what."""

from collections.abc import Iterator

import numpy as np

from surething.data.counts import Counts
from surething.laws import prior_free
from surething.laws.contrast import Contrast, Outcome
from surething.laws.people import over_people
from surething.laws.trials import over_trials

_INDEPENDENT = "Trials are independent, as when each comes from another person."


def outcomes(contrast: Contrast, counts: Counts, alpha: float, seed: int) -> Iterator[Outcome]:
    """Each suitable test in turn, the most trustworthy first. Each is computed only when it is asked for."""
    bounded = contrast.law == "prior_free"
    present, complete = contrast.present, contrast.complete
    people = int(present.any(axis=1).sum())
    if not counts.sized:
        yield _estimate(contrast)
        return
    one_trial_each = counts.participants is not None and contrast.trials.sum(axis=1).max() <= 1
    if present.sum(axis=0).min() > 1 and not one_trial_each:
        # Comparing people with themselves comes first, unless that would set most of them aside.
        within = complete.sum() > 1
        mostly_within = within and 2 * complete.sum() >= people
        if not mostly_within:
            yield _everyone(contrast, alpha)
        if within:
            same = contrast.among(complete)
            yield prior_free.summed(same, alpha, seed) if bounded else over_people(same, alpha)
        if mostly_within and (bounded or complete.sum() < people):
            yield _everyone(contrast, alpha)
    total = contrast.pooled()
    outcome = prior_free.pooled(total, alpha, seed) if bounded else over_trials(total, alpha).row(0)
    assumptions = [] if one_trial_each else [_INDEPENDENT]
    if bounded and (counts.participants is None or people > 1):
        assumptions.append(prior_free.AVERAGES)
    yield outcome._replace(participants=people if counts.participants else None, assumption=" ".join(assumptions))


def own_tests(contrast: Contrast, alpha: float) -> Outcome:
    """The test of each participant, all of whom have trials in every term."""
    return prior_free.each(contrast, alpha) if contrast.law == "prior_free" else over_trials(contrast, alpha)


def _everyone(contrast: Contrast, alpha: float) -> Outcome:
    return prior_free.averaged(contrast, alpha) if contrast.law == "prior_free" else over_people(contrast, alpha)


def _estimate(contrast: Contrast) -> Outcome:
    """Without sample sizes there is only the estimate."""
    means = contrast.shares.sum(axis=0) / contrast.present.sum(axis=0)[:, None]
    if contrast.law == "prior_free":
        return Outcome("estimate", prior_free.outside(means[0] - means[1:]), assumption=prior_free.AVERAGES)
    return Outcome("estimate", np.array(contrast.weights) @ means + contrast.offset)
