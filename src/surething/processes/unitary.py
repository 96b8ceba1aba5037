"""exp(−iH)·v for a batch of sparse, real, symmetric H, by a Chebyshev series unless H is small."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from surething.core.compiled import compiled
from surething.core.types import Floats, Ints
from surething.processes.quartic import UPPER, turn
from surething.processes.series import LONGEST, faber_weights

_LANES = 64


@dataclass(frozen=True)
class Unitary:
    """The kernel for one pattern of entries. Its shared inputs are those entries; each call owns a real vector.

    A call returns the real parts of the evolved vector, then the imaginary parts.
    """

    size: int
    pattern: tuple[tuple[int, int], ...]

    @cached_property
    def _passes(self) -> NDArray[np.uint32]:
        """Rows of (row, three entries, their three columns, whether the row starts, whether it ends).

        Three entries per pass cover a tridiagonal or a four-state Hamiltonian at once. The entry past the last is 0.
        """
        entries: list[list[tuple[int, int]]] = [[] for _ in range(self.size)]
        for entry, (row, column) in enumerate(self.pattern):
            entries[row].append((entry, column))
        passes = []
        for row, found in enumerate(entries):
            padded = found + [(len(self.pattern), row)] * (-len(found) % 3 if found else 3)
            for i in range(0, len(padded), 3):
                numbers, columns = zip(*padded[i : i + 3], strict=True)
                passes.append((row, *numbers, *columns, i == 0, i + 3 == len(padded)))
        return np.array(passes, dtype=np.uint32)

    @cached_property
    def _sources(self) -> Ints:
        return np.array([self.pattern.index(at) if at in self.pattern else -1 for at in UPPER])

    def cost(self, calls: int) -> float:
        """Nanoseconds per parameter set, for a typical norm."""
        return 15.0 * calls * len(self._passes) if self.size > 4 else 20.0 + 6 * calls

    def __call__(self, entries: Floats, vectors: Floats) -> Floats:
        result = np.empty((len(vectors), 2 * self.size, entries.shape[1]))
        if self.size > 4 or not turn(self._sources, entries, vectors, result):
            _evolve(self._passes, entries, vectors, result)
        return result


@compiled
def _evolve(passes: NDArray[np.uint32], entries: Floats, vectors: Floats, result: Floats) -> None:
    calls, size, batch = vectors.shape
    h = np.zeros((len(entries) + 1, _LANES))
    new, old = np.empty((size, _LANES)), np.empty((size, _LANES))
    even, odd = np.empty((size, _LANES)), np.empty((size, _LANES))
    row_sum, norms = np.empty(_LANES), np.empty(_LANES)
    for start in range(0, batch, _LANES):
        lanes, first = min(_LANES, batch - start), np.uint64(start)
        for e in range(len(entries)):
            for j in range(lanes):
                h[e, j] = entries[e, first + np.uint64(j)]
        for j in range(lanes):
            norms[j] = 0.0
        for s in range(len(passes)):
            e0, e1, e2, kept = passes[s, 1], passes[s, 2], passes[s, 3], passes[s, 7] == 0
            for j in range(lanes):
                row_sum[j] = (row_sum[j] if kept else 0.0) + abs(h[e0, j]) + abs(h[e1, j]) + abs(h[e2, j])
                norms[j] = row_sum[j] if row_sum[j] > norms[j] else norms[j]
        norm = 1e-3
        for j in range(lanes):
            norm = norms[j] if norm < norms[j] <= LONGEST else norm
        for j in range(lanes):
            norms[j] = 2 / norm if norms[j] <= LONGEST else np.nan
        for e in range(len(entries)):
            for j in range(lanes):
                h[e, j] *= norms[j]
        weights = faber_weights(norm / 2, -1.0)
        for k in range(1, len(weights)):  # From Bessel values to the weights of T_k, times i for odd k.
            weights[k] *= 2.0 if k % 4 == 0 or k % 4 == 3 else -2.0
        for c in range(calls):
            for i in range(size):
                for j in range(lanes):
                    new[i, j] = vectors[c, i, first + np.uint64(j)]
                for j in range(lanes):
                    old[i, j], even[i, j], odd[i, j] = 0.0, weights[0] * new[i, j], 0.0
            for k in range(1, len(weights), 2):
                _term(passes, h, new, old, odd, 0.5 if k == 1 else 1.0, weights[k], lanes)
                if k + 1 < len(weights):
                    _term(passes, h, old, new, even, 1.0, weights[k + 1], lanes)
            for i in range(size):
                for j in range(lanes):
                    result[c, i, first + np.uint64(j)] = even[i, j]
                for j in range(lanes):
                    result[c, np.uint64(size + i), first + np.uint64(j)] = odd[i, j]


@compiled
def _term(
    passes: NDArray[np.uint32], h: Floats, x: Floats, y: Floats, total: Floats, gain: float, weight: float, lanes: int
) -> None:
    """One step of the recurrence: y becomes gain·h·x − y, and weight·y is added to the total."""
    for s in range(len(passes)):
        i, e0, e1, e2 = passes[s, 0], passes[s, 1], passes[s, 2], passes[s, 3]
        c0, c1, c2 = passes[s, 4], passes[s, 5], passes[s, 6]
        sign, share = -1.0 if passes[s, 7] else 1.0, weight if passes[s, 8] else 0.0
        for j in range(lanes):
            value = gain * (h[e0, j] * x[c0, j] + h[e1, j] * x[c1, j] + h[e2, j] * x[c2, j]) + sign * y[i, j]
            y[i, j] = value
            total[i, j] += share * value
