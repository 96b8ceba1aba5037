"""Tables from cases: by counting, or by EM from several starts where variables are hidden or cells are blank."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from surething.core.errors import InputError
from surething.core.progress import Advance, task
from surething.core.threads import generator
from surething.core.types import Floats, Ints
from surething.networks.engine.factors import Flat
from surething.networks.engine.pruning import ancestors
from surething.networks.evidence import BLANK, Cases
from surething.networks.expectation import Counting, Expectation

MOST_ITERATIONS = 2000
RESTARTS = 4
"""Random starts beside the network's own tables, by default, when a variable is hidden."""

_TOLERANCE = 1e-9
"""EM has converged when an iteration gains less log-likelihood than this for each case."""

_LEAST_START = 1e-6
"""EM never leaves a zero, so none is given to it: the data decide what is impossible."""


class ImpossibleCases(InputError):
    """The tables that are kept give these cases probability 0."""

    def __init__(self, cases: Ints) -> None:
        super().__init__("The kept tables give some cases probability 0.")
        self.cases = cases


@dataclass(frozen=True)
class Climb:
    """One start's end. `objectives` has the log-likelihood plus the pseudo-counts' term, from the start on."""

    tables: Floats
    log_likelihoods: list[float]
    objectives: list[float]
    converged: bool
    unseen: Ints
    """The first entries of the rows that no case informs."""


class Learner:
    """Fits the tables of the observed variables and their ancestors. The cases say nothing about any other."""

    def __init__(
        self, flat: Flat, cases: Cases, weights: Floats, keep: Collection[int], pseudo_count: float, limit: float
    ) -> None:
        informed = ancestors(flat.arcs, flat.count, np.array(cases.variables, dtype=np.int64)).tolist()
        self.flat, self._pseudo_count, self._total = flat, pseudo_count, weights.sum()
        self.learned = sorted({*informed} - {*keep})
        self.hidden = sorted({*informed} - {*cases.variables})
        self.uninformed = sorted({*range(flat.count)} - {*informed})
        self.complete = not self.hidden and bool((cases.codes != BLANK).all())

        sizes, cards = np.diff(flat.bounds), np.array(flat.cards)
        self._widths = np.repeat(cards, sizes // cards)
        self._rows = np.cumsum(self._widths) - self._widths
        self._free = np.repeat(np.isin(np.arange(flat.count), self.learned), sizes)
        self._expect: Callable[[Floats], tuple[Floats, Floats]]
        if self.complete:
            self._which, self._weights = np.arange(len(weights)), weights
            self._expect = Counting(flat, cases, weights)
        else:
            distinct, self._which = cases.distinct()
            self._weights = np.bincount(self._which, weights).astype(float)
            self._expect = Expectation(flat, distinct, self._weights, limit)

    def climbs(self, iterations: int | None, restarts: int | None, seed: int) -> list[Climb]:
        """From the network's own tables, then from each random start. Given `iterations`, each takes exactly those."""
        restarts = 0 if self.complete else (RESTARTS if self.hidden else 0) if restarts is None else restarts
        starts = (self._start(number, generator(seed, "learn", number)) for number in range(restarts + 1))
        with task("Learning", (restarts + 1) * (iterations or MOST_ITERATIONS)) as advance:
            return [self._climb(start, iterations, advance) for start in starts]

    def _climb(self, tables: Floats, iterations: int | None, advance: Advance) -> Climb:
        most = MOST_ITERATIONS if iterations is None else iterations
        likelihoods: list[float] = []
        objectives: list[float] = []
        while True:
            counts, logs = self._expect(tables)
            if np.isinf(logs).any():
                raise ImpossibleCases(np.flatnonzero(np.isinf(logs)[self._which]))
            likelihoods.append(float(logs @ self._weights))
            prior = self._pseudo_count * np.log(tables[self._free]).sum() if self._pseudo_count else 0.0
            objectives.append(likelihoods[-1] + float(prior))
            done = len(objectives) - 1
            converged = done > 0 and (self.complete or objectives[-1] - objectives[-2] < _TOLERANCE * self._total)
            if done == most or (converged and iterations is None):
                advance(most - done)
                unseen = self._rows[(np.add.reduceat(counts, self._rows) == 0) & self._free[self._rows]]
                return Climb(tables, likelihoods, objectives, bool(converged), unseen)
            tables = self._normalised(counts + self._pseudo_count)
            advance(1)

    def _normalised(self, counts: Floats) -> Floats:
        """Tables in proportion to the counts. A row with none is uniform, and tables that are not learned stay."""
        counts = counts + np.repeat(np.add.reduceat(counts, self._rows) == 0, self._widths)
        shares = counts / np.repeat(np.add.reduceat(counts, self._rows), self._widths)
        return np.where(self._free, shares, self.flat.probabilities[: len(shares)])

    def _start(self, number: int, random: np.random.Generator) -> Floats:
        flat = self.flat
        drawn = self._normalised(random.exponential(size=flat.entries))
        if number:
            return drawn
        own = flat.probabilities[: flat.entries]
        own = np.where(own == 0, _LEAST_START, own)
        # States of a hidden variable that no child tells apart would stay alike for ever.
        children: dict[int, list[Floats]] = {variable: [] for variable in self.hidden}
        for node, family in zip(flat.nodes, flat.families, strict=True):
            for axis, parent in enumerate(family[:-1]):
                if parent in children and family[-1] not in self.uninformed:
                    children[parent].append(np.moveaxis(node.table, axis, 0).reshape(flat.cards[parent], -1))
        alike = {
            variable
            for variable, tables in children.items()
            if len(np.unique(np.hstack(tables), axis=0)) < flat.cards[variable]
        }
        shaken = np.repeat([not alike.isdisjoint(family) for family in flat.families], np.diff(flat.bounds))
        return self._normalised(own + drawn * shaken)
