"""Judging hierarchical fits by what they predict for new participants."""

from collections.abc import Sequence

import numpy as np

from surething.core.defaults import ALPHA
from surething.core.threads import blocks, generator
from surething.core.types import Floats, Record
from surething.data.design import Design
from surething.fitting.hierarchical import diagnostics
from surething.fitting.hierarchical.population import members, predictions_at
from surething.fitting.hierarchical.summary import Posterior, plain

_REPLICATES = 1000
_BLOCK_VALUES = 2**20
_STANDARD_ERRORS = 2


def predictive_checks(posterior: Posterior, *, seed: int) -> list[Record]:
    """For each cell, the mean and the sd of the participants' proportions, beside those of replicated studies.

    Each replicate draws new participants from the population, so it tests the population's shape too.
    """
    rng, counts, design = generator(seed, "predictive checks"), posterior.counts, posterior.counts.design
    groups = posterior.draws.groups.reshape(len(posterior.draws.groups), -1)
    groups = groups[:, rng.permutation(groups.shape[1])[:_REPLICATES]]
    parts = []
    for span in blocks(groups.shape[1], _BLOCK_VALUES // counts.values.size):
        deviations = rng.standard_normal((len(groups) // 2, span.stop - span.start, len(counts.values)))
        chances = np.moveaxis(predictions_at(posterior.model, members(groups[:, span], deviations)), 0, -1)
        parts.append(_statistics(design, design.draw(chances, counts.trials, rng)))
    replicated, observed = np.concatenate(parts, axis=1), _statistics(design, counts.values)[:, None]
    tails = [1 + (sign * (replicated - observed) >= -1e-12).sum(axis=1) for sign in (1, -1)]
    p = np.minimum(2 * np.minimum(*tails) / (1 + replicated.shape[1]), 1)
    low, high = np.quantile(replicated, [ALPHA / 2, 1 - ALPHA / 2], axis=1)
    people = design.per_cell((counts.trials > 0).sum(axis=0))
    return [
        {
            "condition": str(cell.condition),
            "responses": cell.responses,
            "statistic": statistic,
            "observed": float(observed[i, 0, j]),
            "predicted": float(replicated[i, :, j].mean()),
            "low": float(low[i, j]),
            "high": float(high[i, j]),
            "p": float(p[i, j]) if posterior.status["converged"] else None,
        }
        for i, statistic in enumerate(("mean", "sd"))
        for j, cell in enumerate(design.cells)
        # The second of two answers would only mirror the first.
        if people[j] > i and design.answers(cell.condition)[1:] != [cell.answers]
    ]


def _statistics(design: Design, values: Floats) -> Floats:
    """The mean and sd (2, ..., cells) of proportions, over the participants who have trials in each condition."""
    present = design.per_cell(design.totals(values)) > 0
    shares, people = design.proportions(values), np.maximum(present.sum(axis=-2), 1)
    mean = shares.sum(axis=-2) / people
    squares = (np.square(shares - mean[..., None, :]) * present).sum(axis=-2)
    return np.array([mean, np.sqrt(squares / np.maximum(people - 1, 1))])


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
