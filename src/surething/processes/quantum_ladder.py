"""Two ratings of a quantum walk. The rows are the real start, the diagonal of H and the entries beside it.

H is diagonalised once for all conditions, so the cost does not grow with the energies or the times.
"""

import numpy as np

from surething.core.compiled import compiled
from surething.core.threads import blocks
from surething.core.types import Floats, Ints
from surething.processes.ladder import Method
from surething.processes.tridiagonal import LANES, eigenvalues, eigenvectors

_SMALLEST_GAP = 1e-5
"""Where two scaled eigenvalues lie closer, LAPACK finds the eigenvectors."""


def _fill(rows: Floats, durations: Floats, first: Ints, second: Ints, tables: Floats) -> None:
    rows[:, 1] -= rows[:, 1].mean(axis=1, keepdims=True)
    scale = np.abs(rows[:, 1:]).max(axis=(1, 2), keepdims=True) + 1e-300
    rows[:, 1:] /= scale
    durations *= scale
    values = np.empty(rows[:, 1].shape)
    for span in blocks(len(rows), LANES):
        eigenvalues(rows[span, 1].copy(), rows[span, 2].copy(), values[span])
    _all_tables(rows, values, durations, first, second, tables)
    for crowded in np.flatnonzero(~(np.diff(np.sort(values)).min(axis=1) > _SMALLEST_GAP)):
        start, diagonal, beside = rows[crowded]
        exact, vectors = np.linalg.eigh(np.diag(diagonal) + np.diag(beside[:-1], -1))
        tables[crowded] = 0.0
        _tables(start, exact, np.ascontiguousarray(vectors), durations[crowded], first, second, tables[crowded])


@compiled
def _all_tables(rows: Floats, values: Floats, durations: Floats, first: Ints, second: Ints, tables: Floats) -> None:
    vectors, work = np.empty((len(first), len(first))), np.empty((len(first), len(first)))
    for s in range(len(rows)):
        eigenvectors(rows[s, 1], rows[s, 2], values[s], vectors, work)
        _tables(rows[s, 0], values[s], vectors, durations[s], first, second, tables[s])


@compiled
def _tables(
    start: Floats, values: Floats, vectors: Floats, durations: Floats, first: Ints, second: Ints, tables: Floats
) -> None:
    """A pair of rows holds real and imaginary parts: over the eigenvectors in `modes`, else over the levels."""
    calls, bins, _ = tables.shape
    size = len(start)
    modes, phases = np.zeros((2 * calls, size)), np.empty((2, size))
    for i in range(size):
        amplitude = start[i]
        for k in range(size):
            modes[0, k] += amplitude * vectors[i, k]
    for c in range(calls - 1, -1, -1):
        _phases(values, durations[c, 0], phases)
        for k in range(size):
            modes[2 * c, k], modes[2 * c + 1, k] = modes[0, k] * phases[0, k], modes[0, k] * phases[1, k]
    reached = np.dot(modes, vectors.T)
    modes = np.empty((2 * bins, size))
    for c in range(calls):
        modes.fill(0.0)
        for i in range(size):
            row, x, y = 2 * first[i], reached[2 * c, i], reached[2 * c + 1, i]
            for k in range(size):
                modes[row, k] += x * vectors[i, k]
            for k in range(size):
                modes[row + 1, k] += y * vectors[i, k]
        _phases(values, durations[c, 1], phases)
        for b in range(bins):
            for k in range(size):
                x, y = modes[2 * b, k], modes[2 * b + 1, k]
                modes[2 * b, k] = x * phases[0, k] - y * phases[1, k]
                modes[2 * b + 1, k] = x * phases[1, k] + y * phases[0, k]
        ended = np.dot(modes, vectors.T)
        for i in range(size):
            for b in range(bins):
                tables[c, b, second[i]] += ended[2 * b, i] ** 2 + ended[2 * b + 1, i] ** 2


@compiled
def _phases(values: Floats, duration: float, out: Floats) -> None:
    """The parts of exp(−i·value·duration). Unlike the library's sine and cosine, this vectorises."""
    for k in range(len(values)):
        turns = values[k] * duration / (2 * np.pi)
        angle = (np.rint(turns) - turns) * (np.pi / 4)
        x = y = 1.0
        for n in range(12, 0, -2):
            x, y = 1 - x * angle * angle * (1 / (n * (n - 1))), 1 - y * angle * angle * (1 / (n * (n + 1)))
        y *= angle
        for _ in range(3):
            x, y = x * x - y * y, 2 * x * y
        out[0, k], out[1, k] = x, y


QUANTUM = Method(_fill, lambda levels, calls, bins: levels**2 * (2.5 + 0.2 * calls * bins))
