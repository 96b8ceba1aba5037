"""Generalisation: fit some conditions, and score the predictions for the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from surething.comparison.evidence import log_evidence
from surething.core.types import Bools, Floats, Record, Tables
from surething.data.counts import Counts
from surething.fitting import likelihood
from surething.fitting.cells import cell_records
from surething.fitting.fits import Fits, fit_counts
from surething.fitting.rank import generic_rank
from surething.models.bound import BoundModel

_IMPOSSIBLE = 1e-12


@dataclass(frozen=True, eq=False)
class Split:
    """The counts that are used, which of their cells are `held_out`, and how many participants had to be left out."""

    counts: Counts
    held_out: Bools
    pooled: bool
    left_out: int

    @property
    def fitted(self) -> Counts:
        return replace(self.counts, values=self.counts.values * ~self.held_out)

    @property
    def scored(self) -> Floats:
        return self.counts.values * self.held_out


def split(counts: Counts, held_out: Bools, pool: bool) -> Split:
    """Hold out some conditions. Participants are pooled on request, or where fewer than half did both kinds."""
    cells = np.repeat(held_out, counts.design.sizes)
    both = (counts.values @ cells > 0) & (counts.values @ ~cells > 0)
    if pool or counts.participants is None or both.mean() < 0.5:
        return Split(counts.pooled(), cells, True, 0)
    return Split(counts.among(both), cells, False, int((~both).sum()))


def generalisation_tables(models: Sequence[BoundModel], data: Split, *, seed: int) -> Tables:
    """Each model's scores under `generalisation`, its `fits`, and every cell's predictions."""
    fitted = [fit_counts(model, data.fitted) for model in models]
    records = [_scores(fits, data) for fits in fitted]
    if data.counts.sized:
        each, errors = zip(*(_predictive(model, data, seed) for model in models), strict=True)
        best = np.bincount(np.argmax(each, axis=0), minlength=len(models))
        for record, own, error, wins in zip(records, each, errors, best.tolist(), strict=True):
            record |= {"log_predictive": float(own.sum()), "log_predictive_error": error}
            record["best_for"] = None if data.pooled else wins
    cells = cell_records(data.counts, [replace(fits, counts=data.counts) for fits in fitted])
    held = {str(cell.condition) for cell, out in zip(data.counts.design.cells, data.held_out, strict=True) if out}
    return {
        "generalisation": records,
        "generalisation_cells": [cell | {"held_out": cell["condition"] in held} for cell in cells],
        "fits": [record for fits in fitted for record in fits.records()],
    }


def _predictive(model: BoundModel, data: Split, seed: int) -> tuple[Floats, float]:
    """ln P(held-out counts | fitted counts) for each row, averaged over the posterior, and the error of their sum."""
    whole, part = (log_evidence(model, counts.values, seed=seed) for counts in (data.counts, data.fitted))
    return whole.values - part.values, float(np.hypot(whole.error, part.error))


def _scores(fits: Fits, data: Split) -> Record:
    """The scores at the best-fitting values. These can rule out a response that then occurs, and have no likelihood."""
    design, scored, sized = data.counts.design, data.scored, data.counts.sized
    impossible = float(scored[~(fits.probabilities > _IMPOSSIBLE)].sum())
    heights = likelihood.log_likelihood(scored, fits.probabilities)
    trials = design.per_cell(design.totals(scored))
    gaps = design.proportions(scored.sum(axis=0)) - design.proportions((trials * fits.probabilities).sum(axis=0))
    ran = design.per_cell(data.counts.trials.sum(axis=0)) > 0
    return {
        "group": dict(data.counts.group),
        "model": fits.model.name,
        "quantum": fits.model.model.quantum,
        "pooled": data.pooled,
        "participants": None if data.pooled else len(scored),
        "participants_left_out": data.left_out,
        "fitted_trials": float(data.fitted.values.sum()) if sized else None,
        "held_out_trials": float(scored.sum()) if sized else None,
        "log_predictive": None,
        "log_predictive_error": None,
        "best_for": None,
        "log_likelihood": float(heights.sum()) if sized and not impossible else None,
        "g2": float(likelihood.deviance(design, scored, heights).sum()) if sized and not impossible else None,
        "impossible_trials": impossible if sized else None,
        "rmse": float(np.sqrt(np.mean(gaps[data.held_out & ran] ** 2))),
        "fitted_g2": float(fits.g2.sum()) if sized else None,
        "determined": generic_rank(fits.model, ran & ~data.held_out).rank == generic_rank(fits.model, ran).rank,
    }
