"""Walks over many ordered levels, rated once or twice.

Branching on a hundred levels would make a long tape. Where a process moves only between neighbours, one kernel call
gives a condition's whole table instead, and all conditions share the work that depends on the generator alone.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from surething.core.types import Floats, Ints, Number
from surething.processes.symbols import call

FEWEST_LEVELS = 8


class Method(NamedTuple):
    """How one kind of walk is computed, and the nanoseconds that it takes given the levels, calls and bins.

    `fill(rows, durations, first, second, tables)` gets rows (sets, rows, levels), durations (sets, calls, 2) and the
    bin of each level in both ratings. It adds to tables (sets, calls, first bins, second bins).
    """

    fill: Callable[[Floats, Floats, Ints, Ints, Floats], None]
    cost: Callable[[int, int, int], float]


class Ladder(NamedTuple):
    """A walk as its method and that method's rows: the start, then the generator's diagonals."""

    method: Method
    rows: tuple[list[Number], ...]

    def table(self, bins: Sequence[tuple[int, ...]], durations: Sequence[Number]) -> list[Number]:
        """The joint probabilities of one or two ratings, the last one fastest."""
        first, second = (*bins, (0,) * len(bins[0]))[:2]
        shared = [value for row in self.rows for value in row]
        cells = (max(first) + 1) * (max(second) + 1)
        return call(_Tables(self.method, first, second), shared, [*durations, 0.0][:2], cells)


def bin_of_level(outcomes: Iterable[Any], size: int) -> tuple[int, ...] | None:
    """The number of the outcome that holds each level, if the outcomes share out the levels between them."""
    bins = list(outcomes)
    if any(np.ndim(levels) != 1 or not len(levels) for levels in bins):
        return None
    owners = sorted((level, number) for number, levels in enumerate(bins) for level in levels)
    return tuple(number for _, number in owners) if [level for level, _ in owners] == list(range(size)) else None


@dataclass(frozen=True)
class _Tables:
    method: Method
    first: tuple[int, ...]
    second: tuple[int, ...]

    def cost(self, calls: int) -> float:
        return self.method.cost(len(self.first), calls, max(self.second) + 1)

    def __call__(self, shared: Floats, own: Floats) -> Floats:
        rows = shared.T.copy().reshape(shared.shape[1], -1, len(self.first))
        durations = own.transpose(2, 0, 1).copy()
        unusable = ~(np.isfinite(shared).all(axis=0) & ((own >= 0) & (own < np.inf)).all(axis=(0, 1)))
        rows[unusable], durations[unusable] = 0.0, 0.0
        tables = np.zeros((len(rows), len(own), max(self.first) + 1, max(self.second) + 1))
        self.method.fill(rows, durations, np.array(self.first), np.array(self.second), tables)
        tables[unusable] = np.nan
        return np.maximum(tables, 0.0).reshape(len(rows), len(own), -1).transpose(1, 2, 0)
