"""Open systems: the state is a density matrix, which both turns and flows.

A Hermitian ρ is held as the real matrix Re ρ + Im ρ, row by row.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from surething.core.types import Number
from surething.processes.ladder import Ladder
from surething.processes.markov import flow
from surething.processes.open_ladder import OPEN
from surething.processes.process import Entries, Matrix, Outcome, Process, State, bands, entries, real
from surething.processes.symbols import is_zero, join


@dataclass(frozen=True, kw_only=True, eq=False)
class OpenSystem(Process):
    """dρ/dt = −i[H, ρ] + Σ (L ρ L† − ½{L†L, ρ}), from amplitudes or a density matrix.

    Each rate from state j to state i adds L = √rate·|i⟩⟨j|; `rates` is a rate matrix as for Markov. `dephasing` is
    the rate at which all coherences fade besides, and `jumps` lists any other operators L.
    """

    hamiltonian: Matrix = None
    rates: Matrix = None
    dephasing: Number = 0.0
    jumps: Sequence[Matrix] = ()

    def initial(self) -> State:
        if np.ndim(self.start) == 2:
            density = [value for row in self.start for value in row]
        else:
            density = [x * _conjugate(y) for x in self.start for y in self.start]
        return [value.real + value.imag for value in density]

    def evolve(self, state: State, duration: Number) -> State:
        return flow(self._generator, state, duration)

    def project(self, state: State, outcome: Outcome) -> State:
        projector = entries(outcome) if np.ndim(outcome) == 2 else {(i, i): 1.0 for i in outcome}
        result: State = [0.0] * len(state)
        for (row, column), factor in self._sandwiches([(projector, projector)]).items():
            result[row] += factor * state[column]
        return result

    def weight(self, state: State) -> Number:
        return sum(state[:: len(self.start) + 1])

    def ladder(self) -> Ladder | None:
        size = len(self.start)
        start = real(list(self.start)) if np.ndim(self.start) == 1 else None
        energies, rates = bands(self.hamiltonian, size), bands(self.rates, size)
        if len(self.jumps) or not start or not energies or not rates:
            return None
        return Ladder(OPEN, (start, energies[1], energies[2], rates[0], rates[2], [self.dephasing] * size))

    @cached_property
    def _generator(self) -> Entries:
        states = range(len(self.start))
        moves = {(i, j): rate for (i, j), rate in entries(self.rates).items() if i != j}
        moves |= {} if is_zero(self.dephasing) else {(i, i): self.dephasing for i in states}
        pairs = [({at: rate}, {at: 1.0}) for at, rate in moves.items()]
        pairs += [(entries(jump), entries(jump)) for jump in self.jumps]
        drift: Entries = defaultdict(float, {at: -1j * value for at, value in entries(self.hamiltonian).items()})
        for left, right in pairs:
            for (i, a), x in right.items():
                for (j, b), y in left.items():
                    if i == j:
                        drift[a, b] -= _conjugate(x) * y / 2
        identity = {(i, i): 1.0 for i in states}
        return self._sandwiches([*pairs, (drift, identity), (identity, drift)])

    def _sandwiches(self, pairs: Iterable[tuple[Entries, Entries]]) -> Entries:
        """The map ρ → Σ A ρ B† on the real form. The sum must keep ρ Hermitian."""
        size = len(self.start)
        total: Entries = defaultdict(float)
        for left, right in pairs:
            for (a, c), x in left.items():
                for (b, d), y in right.items():
                    factor = x * _conjugate(y)
                    total[a * size + b, c * size + d] += factor.real
                    total[a * size + b, d * size + c] += factor.imag
        return {at: value for at, value in total.items() if not is_zero(value)}


def _conjugate(value: Number) -> Number:
    return join(value.real, -value.imag)
