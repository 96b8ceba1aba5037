"""Observed proportions, with intervals, beside what each fitted model predicts."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from surething.core.defaults import ALPHA
from surething.core.types import Floats, Record
from surething.data.counts import Counts
from surething.fitting.fits import Fits
from surething.laws.wilson import wilson


def cell_records(counts: Counts, fitted: Sequence[Fits]) -> list[Record]:
    """A record for each cell. A prediction is the mean over the fit's rows, weighted by their trials."""
    design, totals = counts.design, counts.values.sum(axis=0)
    trials, observed = design.per_cell(design.totals(totals)), design.proportions(totals)
    low, high = _intervals(counts, observed)
    predicted = {
        fits.model.name: design.proportions((design.per_cell(fits.counts.trials) * fits.probabilities).sum(axis=0))
        for fits in fitted
    }
    sized = {"count": totals, "trials": trials, "low": low, "high": high}
    return [
        {
            "group": dict(counts.group),
            "condition": str(cell.condition),
            "responses": cell.responses,
            "observed": float(observed[i]),
            **{name: float(column[i]) if counts.sized else None for name, column in sized.items()},
            "predicted": {name: float(chances[i]) for name, chances in predicted.items()},
        }
        for i, cell in enumerate(design.cells)
        if trials[i] > 0
    ]


def _intervals(counts: Counts, observed: Floats) -> tuple[Floats, Floats]:
    """Wilson's intervals, with fewer effective trials where participants differ more than chance makes them."""
    own = counts.design.per_cell(counts.trials)
    trials, people = np.maximum(own.sum(axis=0), 1e-9), np.maximum((own > 0).sum(axis=0), 1)
    between = ((counts.values - own * observed) ** 2).sum(axis=0) * people / np.maximum(people - 1, 1)
    effective = trials / np.maximum(between / np.maximum(trials * observed * (1 - observed), 1e-9), 1)
    quantile = special.stdtrit(np.where(people > 1, people - 1, np.inf), 1 - ALPHA / 2)
    return wilson(observed, effective, np.asarray(quantile, np.float64))
