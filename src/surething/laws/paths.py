"""Reading a design: the counts of one variable, and the routes by which another variable precedes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from surething.core.types import Floats
from surething.data.counts import Counts
from surething.data.design import Condition, Step


def marginal(counts: Counts, condition: Condition, *variables: str) -> Floats:
    """A condition's counts by participant and by these variables, summed over the others that it asks."""
    kept = [1 + condition.asked.index(variable) for variable in variables]
    table = np.moveaxis(counts.table(condition), kept, range(1, len(kept) + 1))
    return np.asarray(table.sum(axis=tuple(range(len(kept) + 1, table.ndim))))


def asking(counts: Counts, *variables: str) -> Floats | None:
    """The counts of the condition that asks just these variables in this order, if any trial ran it."""
    condition = Condition(tuple(Step(variable) for variable in variables))
    return counts.table(condition) if condition in counts.design.slices and counts.table(condition).any() else None


@dataclass(frozen=True, eq=False)
class Paths:
    """The counts of an action after each state of a belief, by participant, belief and action."""

    belief: str
    action: str
    told: bool
    table: Floats

    @property
    def text(self) -> str:
        """The belief as the condition names it."""
        return f"told {self.belief}" if self.told else self.belief


def find_paths(counts: Counts) -> Iterator[Paths]:
    """Every pair of variables in which the first, asked or told, comes straight before the second."""
    design = counts.design
    found: dict[tuple[str, str, bool], Floats] = {}
    for condition in design.conditions:
        if len(condition.steps) == 2 and condition.steps[1].told is None:
            (belief, action), told = condition.variables, condition.steps[0].told
            shape = (len(counts.values), len(design.states[belief]), len(design.states[action]))
            table = found.setdefault((belief, action, told is not None), np.zeros(shape))
            table[:, slice(None) if told is None else design.states[belief].index(told)] = counts.table(condition)
    return (Paths(*key, table) for key, table in found.items() if min(table.shape[1:]) > 1 and table.any())


def belief_shares(counts: Counts, paths: Paths, prior: Mapping[str, float] | None) -> tuple[Floats, str]:
    """The probability of each belief, and what was assumed to get it."""
    states = counts.design.states[paths.belief]
    if not paths.told:
        return paths.table.sum(axis=(0, 2)) / paths.table.sum(), ""
    first = [c for c in counts.design.conditions if c.steps[0] == Step(paths.belief)]
    asked = np.sum([marginal(counts, condition, paths.belief).sum(axis=0) for condition in first], axis=0)
    if prior is not None and set(prior) == set(states):
        shares, source = np.array([prior[state] for state in states]), "as given"
    elif np.any(asked):
        shares, source = asked / asked.sum(), "as often as it was answered"
    else:
        shares, source = np.full(len(states), 1 / len(states)), "by default"
    stated = ", ".join(f"{state} {share:.3g}" for state, share in zip(states, shares, strict=True))
    return shares, f"Untold, {paths.belief} is expected to be {stated} ({source})."
