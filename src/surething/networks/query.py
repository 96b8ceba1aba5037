"""A question to a network, planned: the unnormalised scores of targets, for cases that observe the same variables."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from surething.core.types import Floats, Ints
from surething.networks.engine.contraction import Contraction
from surething.networks.engine.factors import Flat, Numbers
from surething.networks.engine.pruning import ancestors, separate
from surething.networks.evidence import BLANK, Cases

_NONE = np.empty(0, np.int64)
_PLANNING = 1000
"""What planning for one factor takes, in multiplications."""


class Mode(NamedTuple):
    """Amplitudes throughout if `quantum`; otherwise probabilities, but for the variables that have a cosine."""

    quantum: bool = False
    cosines: Mapping[int, float] = {}


CLASSICAL = Mode()


class Query:
    """Scores by the joint states of `kept`, or by the states of each of `marginals`, or by each table's entries.

    A kept or marginal variable may be observed. `tables` asks for the beliefs of these variables' tables and their
    ancestors'. With `cut`, classical tables that the evidence cuts off from the targets are left out, into `cut_off`:
    the scores then lack a constant factor, which may be 0.
    """

    def __init__(
        self,
        flat: Flat,
        mode: Mode,
        cases: Cases,
        kept: Sequence[int] = (),
        marginals: Sequence[int] = (),
        tables: Sequence[int] = (),
        cut: bool = False,
    ) -> None:
        count, many = flat.count, len(cases.codes) > 1
        self.flat, self.quantum, self.marginals = flat, mode.quantum, marginals
        self.cases, self.codes, self.cut_off = cases, cases.codes, _NONE

        # A variable that every case observes leaves the sum. One with blanks stays, and gets an indicator.
        loose = {*kept}
        if many:
            blanks = cases.codes == BLANK
            loose.update(variable for variable, some in zip(cases.variables, blanks.any(axis=0), strict=True) if some)
            self.codes = np.where(blanks, flat.blank, cases.codes)
        self.fixed = {variable: column for column, variable in enumerate(cases.variables) if variable not in loose}
        indicated = [variable for variable in cases.variables if variable in loose]
        seeds = [*cases.variables, *kept, *marginals, *tables]
        added: list[int] = []

        cosines = {
            variable: cosine
            for variable, cosine in mode.cosines.items()
            if flat.cards[variable] > 1 and variable not in self.fixed and variable not in kept
        }
        self.couplings: Mapping[int, int] = {}
        factors, self.log_scale = flat.factors, 0.0
        self.data = flat.amplitudes if mode.quantum else flat.probabilities
        if cosines:
            doubling = flat.doubled(cosines)
            factors, self.data, self.log_scale = doubling.factors, doubling.data, doubling.log_scale
            self.couplings = doubling.couplings
            seeds += doubling.conjugates
            added += [doubling.twin_indicators[variable] for variable in indicated if variable in cosines]
            added += doubling.conjugates.values()
            added += [factor for variable, factor in self.couplings.items() if variable not in marginals]
        self.can_cancel = self.data.dtype.kind == "c" or any(cosine < 0 for cosine in cosines.values())

        columns = np.full(len(factors.cards), -1)
        for column, variable in enumerate(cases.variables):
            columns[count + variable if variable in loose else variable] = column
        needed = np.arange(count) if mode.quantum else ancestors(flat.arcs, count, np.array(seeds, dtype=np.int64))
        if cut and cases.variables and not (mode.quantum or cosines):
            needed, self.cut_off = separate(factors, needed, columns, np.array([*kept, *marginals], dtype=np.int64))
            indicated = sorted({*indicated} - {*self.cut_off.tolist()}) if indicated else []
        added += [count + variable for variable in indicated]
        probes = [self.couplings.get(free, 2 * count + free) for free in marginals if free not in self.fixed]
        self.chosen = np.concatenate([needed, added + probes]) if added or probes else needed
        wanted = np.arange(len(self.chosen) - len(probes), len(self.chosen)) if probes else _NONE
        self.contraction = Contraction(
            factors,
            self.chosen,
            columns,
            np.array([variable for variable in kept if flat.cards[variable] > 1], dtype=np.int64),
            np.arange(len(needed)) if tables else wanted,
            len(cases.codes),
            self.data.itemsize,
        )
        self.sizes = [flat.cards[free] for free in marginals] or [math.prod(flat.cards[free] for free in kept)]

    def effort(self, limit: float) -> float:
        """What planning and running this takes, in multiplications; infinite if it needs more than `limit` bytes."""
        fits = self.contraction.bytes <= limit
        return self.contraction.cost + _PLANNING * (len(self.chosen) + 150) if fits else math.inf

    def scores(self, data: Numbers, codes: Ints, limit: float, shared: Numbers | None = None) -> tuple[Floats, Floats]:
        """Scores as (states of one target after another, cases), and the logarithm of each case's scale."""
        values, scales = self.contraction.run(data, codes, limit, shared)
        if self.marginals:
            values = self._by_target(values, codes) if self.fixed or self.couplings else values[1:]
        if not self.quantum:
            return values.real, scales + self.log_scale
        moduli = np.abs(values)
        largest = np.maximum(moduli.max(axis=0), np.finfo(float).tiny)
        return (moduli / largest) ** 2, 2 * (scales + np.log(largest))

    def _by_target(self, values: Numbers, codes: Ints) -> Numbers:
        """Take the diagonal of a doubled variable's belief, and give an observed target's state the whole sum."""
        rows: list[int] = []
        observed, start = [], 1
        for variable, card in zip(self.marginals, self.sizes, strict=True):
            if variable in self.fixed:
                observed += [(len(rows) + state, self.fixed[variable], state) for state in range(card)]
                rows += [0] * card
            else:
                size, step = (card * card, card + 1) if variable in self.couplings else (card, 1)
                rows += range(start, start + size, step)
                start += size
        values = values[rows]
        if observed:
            places, columns, states = np.array(observed).T
            values[places] *= codes.T[columns] == states[:, None]
        return values
