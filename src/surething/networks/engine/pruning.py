"""Which tables a sum of probabilities needs. A sum of amplitudes needs all: Σ√P is not 1, so nothing drops out."""

from collections.abc import Sequence

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Ints
from surething.networks.engine.factors import Flat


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
