"""Quantum processes: the state is a vector of amplitudes."""

from dataclasses import dataclass

import numpy as np

from surething.processes.process import Matrix, Process, State, linear
from surething.processes.symbols import Number, call, is_zero, join, squared
from surething.processes.unitary import Unitary


@dataclass(frozen=True, kw_only=True, eq=False)
class Quantum(Process):
    """Amplitudes that turn by exp(−i·H·t), for a Hermitian `hamiltonian` H."""

    hamiltonian: Matrix = None

    def evolve(self, state: State, duration: Number) -> State:
        if self.hamiltonian is None:
            return state
        size = len(state)
        cells = [(at, value) for at, value in np.ndenumerate(np.asarray(self.hamiltonian, dtype=object))]
        entries = {at: value.real for at, value in cells if not is_zero(value.real)}
        imaginary = {at: value.imag for at, value in cells if not is_zero(value.imag)}
        if imaginary:  # A + iB acts on (x, 0) as the real symmetric [[A, −B], [B, A]] does, read as x + iy.
            entries |= {(i + size, j + size): value for (i, j), value in entries.items()}
            entries |= {(i + size, j): value for (i, j), value in imaginary.items()}
            entries |= {(i, j + size): -value for (i, j), value in imaginary.items()}
        width = 2 * size if imaginary else size
        kernel = Unitary(width, tuple((i, j) for i, j in entries))
        shared = [value * duration for value in entries.values()]

        def turn(vector: State) -> State:
            parts = call(kernel, shared, vector + [0.0] * (width - size), 2 * width)
            turned = [join(parts[i], parts[width + i]) for i in range(width)]
            return [turned[i] + 1j * turned[size + i] for i in range(size)] if imaginary else turned

        real, imag = linear(turn, [value.real for value in state]), linear(turn, [value.imag for value in state])
        return [x + 1j * y for x, y in zip(real, imag, strict=True)]

    def weight(self, state: State) -> Number:
        return sum(squared(value) for value in state)
