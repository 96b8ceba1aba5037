"""exp(K)·v for a batch of small rate matrices K, by scaling and squaring."""

from dataclasses import dataclass

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Floats

_LANES = 64
_ORDER = 8
_STEP = 1 / 16
"""With exit rates scaled below this, the Taylor series of this order is exact to rounding."""


@dataclass(frozen=True)
class Stochastic:
    """The kernel for one size. Its shared inputs are the entries of K, row by row; each call owns a vector."""

    size: int

    def cost(self, calls: int) -> float:
        """Nanoseconds per parameter set, for typical rates."""
        return 0.2 * self.size**2 * (20 * self.size + calls)

    def __call__(self, entries: Floats, vectors: Floats) -> Floats:
        result = np.empty(vectors.shape)
        _evolve(entries, vectors, result)
        return result


@compiled
def _evolve(entries: Floats, vectors: Floats, result: Floats) -> None:
    calls, size, batch = vectors.shape
    k, x, y = np.empty((size, size, _LANES)), np.empty((size, size, _LANES)), np.empty((size, size, _LANES))
    for start in range(0, batch, _LANES):
        lanes, first = min(_LANES, batch - start), np.uint64(start)
        fastest = _STEP
        for a in range(size):
            for j in range(lanes):
                rate = abs(entries[a * size + a, first + np.uint64(j)])
                fastest = rate if fastest < rate < np.inf else fastest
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
