"""How often cases use each table entry: counted where they are complete, and expected where they are not."""

from collections.abc import Iterator

import numpy as np

from surething.core.types import Floats, Ints
from surething.networks.engine.entries import add_counts
from surething.networks.engine.factors import Flat
from surething.networks.evidence import Cases
from surething.networks.query import CLASSICAL, Query
from surething.networks.sharing import cheaper_apart, map_cases, map_patterns


class Counting:
    """For cases that observe each of their variables, and all of its parents, every time."""

    def __init__(self, flat: Flat, cases: Cases, weights: Floats) -> None:
        states = dict(zip(cases.variables, np.ascontiguousarray(cases.codes.T), strict=True))
        self._size = len(weights)
        self._entries = []
        for variable in cases.variables:
            entry = 0
            for member in flat.families[variable]:
                entry = entry * flat.cards[member] + states[member]
            self._entries.append(flat.bounds[variable] + entry)
        self._counts = np.bincount(np.ravel(self._entries), np.tile(weights, len(states)), flat.entries).astype(float)

    def __call__(self, tables: Floats) -> tuple[Floats, Floats]:
        """The counts, and each case's log-likelihood."""
        with np.errstate(divide="ignore"):
            logs = np.log(tables)
        return self._counts, sum((logs[entries] for entries in self._entries), np.zeros(self._size))


class Expectation:
    """For any cases. A plan's backward pass gives each family's posterior, and one plan usually serves throughout."""

    def __init__(self, flat: Flat, cases: Cases, weights: Floats, limit: float) -> None:
        self._flat, self._cases, self._weights, self._limit = flat, cases, weights, limit
        self._query = self._plan(cases)
        self._groups = cheaper_apart(cases, self._query.effort(limit), lambda own: self._plan(own).effort(limit))

    def __call__(self, tables: Floats) -> tuple[Floats, Floats]:
        """The expected counts, and each case's log-likelihood."""
        data = self._flat.data(tables)
        if not self._groups:
            return _expect(self._query, data, self._weights, self._limit)

        def expect(rows: Ints, share: float) -> tuple[Floats, Floats]:
            return _expect(self._plan(self._cases.rows(rows)), data, self._weights[rows], share)

        counts, logs = _summed(map_patterns(expect, self._groups, self._limit))
        return counts, logs[np.argsort(np.concatenate(self._groups))]

    def _plan(self, cases: Cases) -> Query:
        return Query(self._flat, CLASSICAL, cases, tables=self._cases.variables)


def _expect(query: Query, data: Floats, weights: Floats, limit: float) -> tuple[Floats, Floats]:
    contraction = query.contraction
    contraction.check(limit)
    shared = contraction.prepare(data, query.codes)

    def expect(block: slice) -> tuple[Floats, Floats]:
        beliefs, scales = contraction.run(data, query.codes[block], limit, shared)
        counts, totals = np.zeros(query.flat.entries), beliefs[0]
        with np.errstate(divide="ignore"):
            add_counts(contraction.located, query.codes[block], beliefs[1:], weights[block] / totals, counts)
            return counts, np.log(totals) + scales

    return _summed(map_cases(expect, query, len(contraction.located[0]), limit))


def _summed(parts: Iterator[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    counts, first = next(parts)
    logs = [first]
    for more, own in parts:
        counts += more
        logs.append(own)
    return counts, np.concatenate(logs)
