"""Which tables a sum of probabilities needs. A sum of amplitudes needs all: Σ√P is not 1, so nothing drops out."""

from collections.abc import Sequence

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Ints
from surething.networks.engine.factors import Factors, Flat


@compiled
def ancestors(arcs: Ints, count: int, seeds: Ints) -> Ints:
    """These variables and their ancestors, ascending. `arcs` are (child, parent), later children first."""
    marks, found = np.zeros(count, np.int64), 0
    for variable in seeds:
        marks[variable] = 1
    for arc in range(len(arcs)):
        marks[arcs[arc, 1]] |= marks[arcs[arc, 0]]
    for variable in range(count):
        if marks[variable]:
            marks[found] = variable
            found += 1
    return marks[:found]


@compiled
def separate(factors: Factors, tables: Ints, columns: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """The tables that free variables (those with no column) join to a target, and the tables that are cut off."""
    starts, variables = factors.starts, factors.variables
    leaders, joined = np.empty_like(columns), np.empty_like(tables)
    goal = len(columns) - 1  # An observation, which no table holds. As the highest number, it leads the targets' set.
    for variable in range(len(columns)):
        leaders[variable] = variable
    for variable in targets:
        leaders[variable] = goal if columns[variable] < 0 else variable
    for place in range(len(tables)):
        joined[place] = -1
        for slot in range(starts[tables[place]], starts[tables[place] + 1]):
            if columns[variables[slot]] < 0:
                leader = _leader(leaders, variables[slot])
                other = leader if joined[place] < 0 else joined[place]
                joined[place] = leaders[min(leader, other)] = max(leader, other)
    inside, outside, count = np.empty_like(tables), np.empty_like(tables), 0
    for place in range(len(tables)):
        inside[count] = outside[place - count] = tables[place]
        count += joined[place] >= 0 and _leader(leaders, joined[place]) == goal
    return inside[:count], outside[: len(tables) - count]


@compiled
def _leader(leaders: Ints, variable: int) -> int:
    while leaders[variable] != variable:
        leaders[variable] = leaders[leaders[variable]]
        variable = leaders[variable]
    return variable


def lineages(flat: Flat, targets: Sequence[int]) -> list[list[int]]:
    """Split targets into groups, each a last target and some of its ancestors: a group needs only that one's tables."""
    heads = dict.fromkeys(targets, -1)
    groups: dict[int, list[int]] = {}
    for variable in range(flat.count - 1, -1, -1):
        if heads.get(variable) == -1:
            heads[variable] = variable
        if variable in heads:
            for parent in flat.families[variable][:-1]:
                heads[parent] = heads[variable]
    for target in targets:
        groups.setdefault(heads[target], []).append(target)
    return list(groups.values())
