"""A planned experiment: how many trials of each condition each participant does."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from surething.core.errors import InputError, unknown, whole_number
from surething.core.types import Floats, Ints, Record
from surething.data.counts import Counts
from surething.data.design import Design
from surething.data.labels import fold
from surething.data.limits import LIMITS, check_limit

Trials: TypeAlias = int | Mapping[str, int]
"""Trials in every condition, or in the conditions that are named."""

MOST_TRIALS = 10_000_000


@dataclass(frozen=True, eq=False)
class Plan:
    """`trials` has a row per participant and a column per condition.

    A plan that is not `identified` has one row, and each of its trials is taken to come from another person.
    """

    design: Design
    trials: Floats
    identified: bool
    group: Mapping[str, str] = field(default_factory=dict)

    @property
    def participants(self) -> int:
        """The number of people."""
        return len(self.trials) if self.identified else int(self.trials.sum())

    def with_participants(self, number: int) -> "Plan":
        """The same plan for more or fewer people, with its patterns of trials in the same proportions."""
        if not self.identified:
            return replace(self, trials=np.maximum(apportion(self.trials[0], number), self.trials > 0))
        check_limit("counts (participants × possible responses)", number * len(self.design.cells), "--participants")
        ordered = self.trials[np.lexsort(self.trials.T)]
        return replace(self, trials=ordered[((np.arange(number) + 0.5) * len(ordered) / number).astype(np.int64)])

    def rows(self, first: int, number: int) -> Floats:
        """The trials of some people in an endless run of such studies."""
        which: Ints = np.arange(first, first + number) % len(self.trials)
        return self.trials[which]

    def counts(self, values: Floats) -> Counts:
        """Simulated values, labelled as the data would be."""
        return Counts(self.design, values, _numbered(len(values)) if self.identified else None, self.group)

    def record(self) -> Record:
        """The people, and the mean trials of those who do each condition."""
        means = self.trials.sum(axis=0) / np.maximum((self.trials > 0).sum(axis=0), 1)
        trials = dict(zip(map(str, self.design.conditions), means.round(1).tolist(), strict=True))
        people = {"participants": self.participants, "identified": self.identified}
        return {"group": dict(self.group), **people, "trials": trials}


def plan_like(counts: Counts, participants: int | None = None, trials: Trials | None = None) -> Plan:
    """The plan behind some counts, perhaps with other numbers of participants or trials.

    Giving both turns a table without participants into a plan in which everyone does every condition.
    """
    table = np.rint(counts.trials) * counts.sized
    identified = counts.participants is not None and table.sum(axis=1).max() > 1
    table = table[table.any(axis=1)] if identified else table.sum(axis=0, keepdims=True)
    if trials is not None:
        table = _changed(counts.design, table, trials)
    if not table.any():
        raise InputError("The design has no trials, or its data give no sample sizes. Say how many with --trials N.")
    identified |= participants is not None and trials is not None
    plan = Plan(counts.design, table, bool(identified), counts.group)
    if participants is None:
        return plan
    return plan.with_participants(whole_number("--participants", participants, 1, LIMITS["participants"]))


@lru_cache(maxsize=1)
def _numbered(people: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, people + 1)))


def apportion(weights: Floats, total: float) -> Floats:
    """Whole numbers in these proportions that add up to the total."""
    return np.asarray(np.diff(np.rint(np.cumsum(weights) / weights.sum() * total), prepend=0))


def _changed(design: Design, table: Floats, trials: Trials) -> Floats:
    """Those who do a condition do the new number of its trials. If nobody did, everyone does."""
    names = [(fold(condition.label), fold(str(condition))) for condition in design.conditions]
    takes_part = (table > 0) | ~table.any(axis=0)
    changed = table.copy()
    for name, number in trials.items() if isinstance(trials, Mapping) else [(None, trials)]:
        columns = [at for at, known in enumerate(names) if name is None or fold(name) in known]
        if not columns:
            raise unknown("condition", str(name), (condition.label for condition in design.conditions), "--trials")
        changed[:, columns] = takes_part[:, columns] * whole_number("--trials", number, 0, MOST_TRIALS)
    return changed
