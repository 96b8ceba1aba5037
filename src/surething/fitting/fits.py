"""A model fitted to each row of a group's counts, with what a reader must know about each fit."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from surething.core.types import Bools, Floats, Ints, Record
from surething.data.counts import Counts
from surething.fitting import likelihood
from surething.fitting.rank import generic_rank
from surething.fitting.search import distinct_rows, maximise
from surething.models.bound import BoundModel

_NOMINAL_TRIALS = 1e4
"""Proportions without a sample size are fitted as if from this many trials, which sets only the precision."""


@dataclass(frozen=True, eq=False)
class Fits:
    """The best `points` (parameters, rows) of the search cube, and the `probabilities` (rows, cells) there."""

    model: BoundModel
    counts: Counts
    points: Floats
    probabilities: Floats

    @cached_property
    def values(self) -> Floats:
        """The free parameters' values: (parameters, rows)."""
        return self.model.from_search(self.points)

    @cached_property
    def log_likelihood(self) -> Floats:
        return likelihood.log_likelihood(self.counts.values, self.probabilities)

    @cached_property
    def g2(self) -> Floats:
        return likelihood.deviance(self.counts.design, self.counts.values, self.log_likelihood)

    @property
    def rank(self) -> Ints:
        """The model's generic rank in the conditions that each participant did."""
        return self._ranks[0]

    @property
    def df(self) -> Ints:
        """Free cells minus the rank."""
        return (self.counts.trials > 0) @ (self.counts.design.sizes - 1) - self.rank

    @property
    def aic(self) -> Floats:
        return 2 * self.rank - 2 * self.log_likelihood

    @property
    def bic(self) -> Floats:
        return np.asarray(self.rank * np.log(np.maximum(self.counts.values.sum(axis=1), 1)) - 2 * self.log_likelihood)

    @property
    def largest_error(self) -> Floats:
        """The widest gap between an observed proportion and its fitted probability."""
        design = self.counts.design
        gaps = np.abs(design.proportions(self.counts.values) - self.probabilities)
        return np.asarray((gaps * design.per_cell(np.sign(self.counts.trials))).max(axis=1))

    @property
    def boundary(self) -> Bools:
        """Which parameters lie at an end of their range: (rows, parameters)."""
        return (np.minimum(self.points, 1 - self.points) < 1e-6).T

    @cached_property
    def unidentified(self) -> Bools:
        """Which parameters the data do not settle: others can stand in for them, or at this fit they do nothing."""
        if self.model.model.saturated:  # Its cells are all settled, whatever becomes of the shares that encode them.
            return self._ranks[1]
        idle = np.zeros(self.points.shape, dtype=np.bool_)
        for i, row in enumerate(self.points):
            moved = self.points.copy()
            moved[i] = np.where(row < 0.5, row + 0.137, row - 0.137)
            there = likelihood.log_likelihood(self.counts.values, self.model.on_search(moved).T)
            idle[i] = np.abs(there - self.log_likelihood) < 1e-9
        return idle.T | self._ranks[1]

    def records(self) -> list[Record]:
        """A record for each row. Without sample sizes there is no likelihood, only the largest error."""
        rows, free = len(self.probabilities), list(self.model.parameters)
        values = self.model.complete(list(self.values))
        settings = {name for name, p in self.model.definition.parameters.items() if p.fixed is not None}
        usual = settings & set(self.model.fixed) - set(self.model.constraints.fix)
        shown = {name: np.broadcast_to(value, rows).tolist() for name, value in values.items() if name not in usual}
        scores = {"log_likelihood": self.log_likelihood, "g2": self.g2, "aic": self.aic, "bic": self.bic}
        unidentified = [list(compress(free, flags)) for flags in self.unidentified.tolist()]
        columns = {
            "participant": self.counts.names,
            "model": [self.model.name] * rows,
            "parameters": [dict(zip(shown, row, strict=True)) for row in zip(*shown.values(), strict=True)]
            or [{}] * rows,
            **{name: score.tolist() if self.counts.sized else [None] * rows for name, score in scores.items()},
            "df": self.df.tolist(),
            "largest_error": self.largest_error.tolist(),
            "boundary": [list(compress(free, flags)) for flags in self.boundary.tolist()],
            "identified": [not names for names in unidentified],
            "unidentified": unidentified,
            "saturating": (self.df == 0).tolist(),
        }
        group = dict(self.counts.group)
        return [
            dict(zip(("group", *columns), (group, *row), strict=True)) for row in zip(*columns.values(), strict=True)
        ]

    @cached_property
    def _ranks(self) -> tuple[Ints, Bools]:
        patterns, inverse = distinct_rows(self.counts.design.per_cell(np.sign(self.counts.trials)))
        found = [generic_rank(self.model, pattern > 0) for pattern in patterns]
        return np.array([each.rank for each in found])[inverse], np.array([each.confounded for each in found])[inverse]


def fit_counts(model: BoundModel, counts: Counts) -> Fits:
    """Fit the model to each row of the counts."""
    optima = maximise(model, counts.values if counts.sized else counts.values * _NOMINAL_TRIALS)
    return Fits(model, counts, optima.points, optima.probabilities)
