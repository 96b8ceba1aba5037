"""Quantum processes: the state is a vector of amplitudes."""

from dataclasses import dataclass

from surething.core.types import Number
from surething.processes.ladder import Ladder
from surething.processes.process import Matrix, Process, State, bands, entries, linear, real
from surething.processes.quantum_ladder import QUANTUM
from surething.processes.symbols import call, is_zero, join, squared
from surething.processes.unitary import Unitary


@dataclass(frozen=True, kw_only=True, eq=False)
class Quantum(Process):
    """Amplitudes that turn by exp(−i·H·t), for a Hermitian `hamiltonian` H."""

    hamiltonian: Matrix = None

    def evolve(self, state: State, duration: Number) -> State:
        size, cells = len(state), entries(self.hamiltonian)
        if not cells:
            return state
        matrix = {at: value.real for at, value in cells.items() if not is_zero(value.real)}
        imaginary = {at: value.imag for at, value in cells.items() if not is_zero(value.imag)}
        if imaginary:  # A + iB acts on (x, 0) as the real symmetric [[A, −B], [B, A]] does, read as x + iy.
            matrix |= {(i + size, j + size): value for (i, j), value in matrix.items()}
            matrix |= {(i + size, j): value for (i, j), value in imaginary.items()}
            matrix |= {(i, j + size): -value for (i, j), value in imaginary.items()}
        width = 2 * size if imaginary else size
        kernel = Unitary(width, tuple(matrix))
        shared = [value * duration for value in matrix.values()]

        def turn(vector: State) -> State:
            parts = call(kernel, shared, vector + [0.0] * (width - size), 2 * width)
            turned = [join(parts[i], parts[width + i]) for i in range(width)]
            return [turned[i] + 1j * turned[size + i] for i in range(size)] if imaginary else turned

        xs, ys = linear(turn, [value.real for value in state]), linear(turn, [value.imag for value in state])
        return [x + 1j * y for x, y in zip(xs, ys, strict=True)]

    def weight(self, state: State) -> Number:
        return sum(squared(value) for value in state)

    def ladder(self) -> Ladder | None:
        start, found = real(list(self.start)), bands(self.hamiltonian, len(self.start))
        if self.hamiltonian is None or not start or not found:
            return None
        return Ladder(QUANTUM, (start, found[1], found[2]))
