"""What an experiment asked: its variables, its conditions and the cells that responses fall in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from surething.core.types import Floats, Ints

TIMES = ("t1", "t2")
"""The covariates that say when a first and a second rating were made."""


@dataclass(frozen=True)
class Step:
    """One event in a trial: a variable is asked, or its state is told."""

    variable: str
    told: str | None = None


@dataclass(frozen=True)
class Condition:
    """Everything that the experimenter fixed in a trial. Its responses form one multinomial.

    Being told "defect" and being told "cooperate" are two conditions with the same label.
    """

    steps: tuple[Step, ...]
    covariates: tuple[tuple[str, float | str], ...] = ()

    @property
    def label(self) -> str:
        """The steps as the standard table writes them, such as `told opponent then action`."""
        return " then ".join(step.variable if step.told is None else f"told {step.variable}" for step in self.steps)

    @property
    def variables(self) -> tuple[str, ...]:
        """The variables of all steps, in order."""
        return tuple(step.variable for step in self.steps)

    @property
    def asked(self) -> tuple[str, ...]:
        """The variables that are asked, in order."""
        return tuple(step.variable for step in self.steps if step.told is None)

    @property
    def told(self) -> dict[str, str]:
        """The state told for each variable that is told."""
        return {step.variable: step.told for step in self.steps if step.told is not None}

    def __str__(self) -> str:
        steps = (step.variable if step.told is None else f"told {step.variable}={step.told}" for step in self.steps)
        covariates = ", ".join(f"{k}={v:g}" if isinstance(v, float) else f"{k}={v}" for k, v in self.covariates)
        return " then ".join(steps) + (f" ({covariates})" if covariates else "")


@dataclass(frozen=True)
class Cell:
    """One possible outcome of a condition: an answer to each variable that it asks."""

    condition: Condition
    answers: tuple[str, ...]

    @property
    def responses(self) -> dict[str, str]:
        """The told and the answered state of each variable, in the order of the steps."""
        known = self.condition.told | dict(zip(self.condition.asked, self.answers, strict=True))
        return {variable: known[variable] for variable in self.condition.variables}


@dataclass(frozen=True)
class Design:
    """The states of each variable and the conditions that were run.

    Cells run through the conditions in order, and within a condition through the answers, the last one fastest.
    """

    states: Mapping[str, tuple[str, ...]] = field(hash=False)
    conditions: tuple[Condition, ...]

    def shape(self, condition: Condition) -> tuple[int, ...]:
        """The number of states of each variable that the condition asks."""
        return tuple(len(self.states[variable]) for variable in condition.asked)

    def answers(self, condition: Condition) -> list[tuple[str, ...]]:
        """Every combination of answers to a condition, in the order of its cells."""
        return list(product(*(self.states[variable] for variable in condition.asked)))

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """Every outcome of every condition."""
        return tuple(Cell(condition, answers) for condition in self.conditions for answers in self.answers(condition))

    @cached_property
    def sizes(self) -> Ints:
        """The number of cells in each condition."""
        return np.array([np.prod(self.shape(condition)) for condition in self.conditions], dtype=np.int64)

    @cached_property
    def slices(self) -> dict[Condition, slice]:
        """Where each condition's cells lie."""
        edges = [0, *np.cumsum(self.sizes).tolist()]
        return {condition: slice(*span) for condition, span in zip(self.conditions, pairwise(edges), strict=True)}

    @property
    def covariates(self) -> tuple[str, ...]:
        """The names of the covariates that tell conditions apart."""
        return tuple(dict.fromkeys(name for condition in self.conditions for name, _ in condition.covariates))

    def columns(self, conditions: Iterable[Condition]) -> Ints:
        """The positions of these conditions' cells."""
        spans = [self.slices[condition] for condition in conditions]
        return np.array([cell for span in spans for cell in range(span.start, span.stop)], dtype=np.int64)

    def totals(self, values: Floats) -> Floats:
        """Sum the last axis, which runs over cells, within each condition."""
        return np.add.reduceat(values, np.cumsum(self.sizes) - self.sizes, axis=-1)

    def per_cell(self, values: Floats) -> Floats:
        """Repeat the last axis, which runs over conditions, for each of their cells."""
        return np.repeat(values, self.sizes, axis=-1)

    def proportions(self, values: Floats) -> Floats:
        """Counts as shares of their condition; 0 in a condition without trials."""
        totals = self.per_cell(self.totals(values))
        return np.divide(values, totals, out=np.zeros(values.shape), where=totals > 0)

    def draw(self, probabilities: Floats, trials: Floats, rng: np.random.Generator) -> Floats:
        """Simulate counts from probabilities (..., cells) and trials (..., conditions), which broadcast."""
        shares = self.proportions(np.maximum(probabilities, 0))
        whole = np.rint(trials).astype(np.int64)
        drawn = [rng.multinomial(whole[..., i], shares[..., span]) for i, span in enumerate(self.slices.values())]
        return np.concatenate(drawn, axis=-1).astype(np.float64)
