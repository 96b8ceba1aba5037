"""How often cases use each table entry: counted where they are complete, and expected where they are not."""

import numpy as np

from surething.core.types import Floats
from surething.networks.engine.entries import add_counts
from surething.networks.engine.factors import Flat
from surething.networks.evidence import Cases
from surething.networks.query import CLASSICAL, Query
from surething.networks.solving import map_cases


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
        self._counts = np.bincount(np.ravel(self._entries), np.tile(weights, len(states)), flat.entries)

    def __call__(self, tables: Floats) -> tuple[Floats, Floats]:
        """The counts, and each case's log-likelihood."""
        with np.errstate(divide="ignore"):
            logs = np.log(tables)
        return self._counts, sum((logs[entries] for entries in self._entries), np.zeros(self._size))


class Expectation:
    """For any cases. One plan serves every iteration: its backward pass gives each family's posterior."""

    def __init__(self, flat: Flat, cases: Cases, weights: Floats, limit: float) -> None:
        self._query, self._weights, self._limit = Query(flat, CLASSICAL, cases, tables=True), weights, limit
        self._query.contraction.check(limit)

    def __call__(self, tables: Floats) -> tuple[Floats, Floats]:
        """The expected counts, and each case's log-likelihood."""
        query, contraction = self._query, self._query.contraction
        data = query.flat.data(tables)
        shared = contraction.prepare(data, query.codes)

        def expect(block: slice) -> tuple[Floats, Floats]:
            beliefs, scales = contraction.run(data, query.codes[block], self._limit, shared)
            counts, totals = np.zeros(len(tables)), beliefs[0]
            add_counts(contraction.located, query.codes[block], beliefs[1:], self._weights[block] / totals, counts)
            return counts, np.log(totals) + scales

        counts, logs = np.zeros(len(tables)), []
        with np.errstate(divide="ignore", invalid="ignore"):
            for some, own in map_cases(expect, query, len(contraction.located[0]), self._limit):
                counts += some
                logs.append(own)
        return counts, np.concatenate(logs)
