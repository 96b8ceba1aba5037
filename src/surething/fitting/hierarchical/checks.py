"""Judging hierarchical fits by what they predict for new participants."""

from collections.abc import Iterator, Sequence

import numpy as np

from surething.core.defaults import ALPHA
from surething.core.records import plain
from surething.core.threads import blocks, generator
from surething.core.types import Floats, Record
from surething.fitting.hierarchical import diagnostics
from surething.fitting.hierarchical.population import members, predictions_at
from surething.fitting.hierarchical.summary import Posterior, interference_contrast

_REPLICATES = 1000
_BLOCK_VALUES = 2**20
_STANDARD_ERRORS = 2


def predictive_checks(posterior: Posterior, *, seed: int) -> list[Record]:
    """The mean and sd of the participants' proportions, and their mean interference, beside replicated studies'.

    Each replicate draws new participants from the population, so it tests the population's shape too.
    """
    rng, counts, design = generator(seed, "predictive checks"), posterior.counts, posterior.counts.design
    groups = posterior.draws.groups.reshape(len(posterior.draws.groups), -1)
    groups = groups[:, rng.permutation(groups.shape[1])[:_REPLICATES]]
    trials = counts.trials[np.lexsort(counts.trials.T)]
    parts = []
    for span in blocks(groups.shape[1], _BLOCK_VALUES // counts.values.size):
        deviations = rng.standard_normal((len(groups) // 2, span.stop - span.start, len(trials)))
        chances = np.moveaxis(predictions_at(posterior.model, members(groups[:, span], deviations)), 0, -1)
        parts.append([values for _, values in _statistics(posterior, design.draw(chances, trials, rng))])
    records = []
    observations = _statistics(posterior, counts.values[None])
    for (label, (observed,)), replicated in zip(observations, np.hstack(parts), strict=True):
        low, high = np.quantile(replicated, [ALPHA / 2, 1 - ALPHA / 2])
        tail = min(int(np.sum(sign * (replicated - observed) >= -1e-12)) for sign in (1, -1))
        p = min(2 * (1 + tail) / (1 + len(replicated)), 1.0) if posterior.status["converged"] else None
        figures = {"observed": observed, "predicted": replicated.mean(), "low": low, "high": high}
        records.append(label | {key: float(value) for key, value in figures.items()} | {"p": p})
    return records


def _statistics(posterior: Posterior, studies: Floats) -> Iterator[tuple[Record, Floats]]:
    """Each statistic's label and its value in each of the studies (studies, participants, cells)."""
    design, roles = posterior.counts.design, posterior.model.roles
    shares = design.proportions(studies)
    took = dict(zip(design.conditions, design.totals(studies[0]).T > 0, strict=True))
    for condition, span in design.slices.items():
        own = shares[:, took[condition], span]
        # The second of two answers would only mirror the first.
        for at, cell in enumerate(design.cells[span][: 1 if own.shape[2] == 2 else None]):
            label = {"condition": str(condition), "responses": cell.responses}
            if own.shape[1]:
                yield label | {"statistic": "mean"}, own[..., at].mean(axis=1)
            if own.shape[1] > 1:
                yield label | {"statistic": "sd"}, own[..., at].std(axis=1, ddof=1)
    for alone in posterior.interference:
        assert roles
        after, contrast = interference_contrast(design, roles, alone)
        if after in took and (both := took[alone] & took[after]).any():
            label = {
                "condition": str(alone),
                "responses": {roles.action: roles.actions[0]},
                "statistic": "interference",
            }
            yield label, (shares[..., design.columns([alone, after])] @ contrast)[:, both].mean(axis=1)


def cross_validation(posteriors: Sequence[Posterior]) -> list[Record]:
    """How well each model predicts a participant from all the others. Unconverged fits get no score.

    `worse` says whether a model is over two standard errors behind the best. It is None where Pareto's k shows that
    either score is unreliable.
    """
    scores = {
        each.model.name: diagnostics.leave_one_out(each.draws.log_likelihood)
        for each in posteriors
        if each.status["converged"]
    }
    doubtful = {name: int(np.sum(k > diagnostics.LARGEST_PARETO_K)) for name, (_, k) in scores.items()}
    records: list[Record] = []
    for name in sorted(scores, key=lambda name: -scores[name][0].sum()):
        best = records[0]["model"] if records else name
        densities, behind = scores[name][0], scores[name][0] - scores[best][0]
        worse = bool(behind.sum() < -_STANDARD_ERRORS * _error_of_sum(behind))
        records.append(
            {
                "model": name,
                "elpd": plain(densities.sum()),
                "elpd_error": plain(_error_of_sum(densities)),
                "difference": plain(behind.sum()),
                "difference_error": plain(_error_of_sum(behind)),
                "pareto_k": plain(scores[name][1].max()),
                "unreliable": doubtful[name],
                "worse": None if doubtful[name] or doubtful[best] else worse,
            }
        )
    return records


def _error_of_sum(terms: Floats) -> float:
    return float(np.sqrt(len(terms)) * terms.std(ddof=1))
