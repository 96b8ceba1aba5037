"""Labelled counts: the one form in which data reach the laws and the models."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from surething.core.types import Bools, Floats
from surething.data.design import Condition, Design


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each participant of one group gave each response.

    `values` has a row per participant and a column per cell of the design. Without identified participants there is
    one row. A participant who skipped a condition has zeros there. Counts rebuilt from published proportions need
    not be whole. Where no sample size is known, `sized` is false and each condition sums to one.
    """

    design: Design
    values: Floats
    participants: tuple[str, ...] | None = None
    group: Mapping[str, str] = field(default_factory=dict)
    sized: bool = True

    def __post_init__(self) -> None:
        values = np.array(self.values, dtype=np.float64, order="C", ndmin=2)
        values.flags.writeable = False
        object.__setattr__(self, "values", values)

    @property
    def names(self) -> tuple[str | None, ...]:
        """The participant of each row, as results name them."""
        return self.participants or (None,) * len(self.values)

    @property
    def trials(self) -> Floats:
        """Trials by participant and condition."""
        return self.design.totals(self.values)

    def table(self, condition: Condition) -> Floats:
        """One condition's counts, with an axis for participants and one for each variable that it asks."""
        return self.values[:, self.design.slices[condition]].reshape(-1, *self.design.shape(condition))

    def pooled(self) -> "Counts":
        """The counts summed over participants."""
        return replace(self, values=self.values.sum(axis=0, keepdims=True), participants=None)

    def among(self, rows: Bools) -> "Counts":
        """The counts of some participants."""
        names = self.participants and tuple(compress(self.participants, rows))
        return replace(self, values=self.values[rows], participants=names)

    def select(self, conditions: Iterable[Condition]) -> "Counts":
        """The counts of some conditions."""
        design = Design(self.design.states, tuple(conditions))
        return replace(self, design=design, values=self.values[:, self.design.columns(design.conditions)])

    def keeping(self, covariates: Collection[str]) -> "Counts":
        """The counts summed over every covariate but these."""
        merged = [
            Condition(condition.steps, tuple(pair for pair in condition.covariates if pair[0] in covariates))
            for condition in self.design.conditions
        ]
        design = Design(self.design.states, tuple(dict.fromkeys(merged)))
        values = np.zeros((len(self.values), len(design.cells)))
        for condition, span in zip(merged, self.design.slices.values(), strict=True):
            values[:, design.slices[condition]] += self.values[:, span]
        return replace(self, design=design, values=values)
