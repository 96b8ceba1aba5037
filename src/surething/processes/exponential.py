"""exp(K)·v for a batch of real matrices K, by scaling and squaring."""

from dataclasses import dataclass

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Floats

_LANES = 64
_ORDER = 8
_STEP = 1 / 8
"""With the norm scaled below this, the Taylor series of this order is exact to rounding."""

_LARGEST = 20
"""Larger matrices go one by one to SciPy, whose matrix products then win."""


@dataclass(frozen=True)
class Exponential:
    """The kernel for one pattern of entries. Its shared inputs are those entries; each call owns a vector."""

    size: int
    pattern: tuple[tuple[int, int], ...]

    def cost(self, calls: int) -> float:
        """Nanoseconds per parameter set, for typical rates."""
        return 0.2 * self.size**2 * (20 * self.size + calls) if self.size <= _LARGEST else 5e4 + 0.5 * self.size**3

    def __call__(self, entries: Floats, vectors: Floats) -> Floats:
        rows, columns = np.array(self.pattern).T
        result = np.empty(vectors.shape)
        if self.size <= _LARGEST:
            dense = np.zeros((self.size**2, entries.shape[1]))
            dense[rows * self.size + columns] = entries
            _evolve(dense, vectors, result)
            return result
        from scipy.linalg import expm

        matrix = np.zeros((self.size, self.size))
        for i, values in enumerate(entries.T):
            matrix[rows, columns] = values
            result[..., i] = vectors[..., i] @ expm(matrix).T if np.isfinite(values).all() else np.nan
        return result


@compiled
def _evolve(entries: Floats, vectors: Floats, result: Floats) -> None:
    calls, size, batch = vectors.shape
    k, x, y = np.empty((size, size, _LANES)), np.empty((size, size, _LANES)), np.empty((size, size, _LANES))
    norms = np.empty(_LANES)
    for start in range(0, batch, _LANES):
        lanes, first = min(_LANES, batch - start), np.uint64(start)
        fastest = _STEP
        for b in range(size):
            for j in range(lanes):
                norms[j] = 0.0
            for a in range(size):
                for j in range(lanes):
                    norms[j] += abs(entries[np.uint64(a * size + b), first + np.uint64(j)])
            for j in range(lanes):
                fastest = norms[j] if fastest < norms[j] < np.inf else fastest
        squarings = int(np.ceil(np.log2(fastest / _STEP)))
        step = 0.5**squarings
        # x holds exp(K) − 1, which keeps its precision through the squarings.
        for a in range(size):
            for b in range(size):
                for j in range(lanes):
                    k[a, b, j], x[a, b, j] = step * entries[np.uint64(a * size + b), first + np.uint64(j)], 0.0
        for order in range(_ORDER, 0, -1):
            _multiply(k, x, y, 1.0, 1 / order, lanes)
            x, y = y, x
        for _ in range(squarings):
            _multiply(x, x, y, 2.0, 1.0, lanes)
            x, y = y, x
        for c in range(calls):
            for a in range(size):
                for j in range(lanes):
                    result[c, a, first + np.uint64(j)] = vectors[c, a, first + np.uint64(j)]
                for b in range(size):
                    for j in range(lanes):
                        result[c, a, first + np.uint64(j)] += x[a, b, j] * vectors[c, b, first + np.uint64(j)]


@compiled
def _multiply(x: Floats, y: Floats, out: Floats, own: float, gain: float, lanes: int) -> None:
    """out = gain · (own · x + x @ y)."""
    size = len(x)
    for a in range(size):
        for b in range(size):
            for j in range(lanes):
                out[a, b, j] = gain * own * x[a, b, j]
            for c in range(size):
                for j in range(lanes):
                    out[a, b, j] += gain * x[a, c, j] * y[c, b, j]
