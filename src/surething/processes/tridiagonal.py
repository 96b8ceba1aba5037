"""Eigenvalues and eigenvectors of real symmetric tridiagonal matrices, in a time that grows with the size squared.

A matrix is its diagonal and the entries beside it, padded with one 0. Both are scaled to at most 1.
"""

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Floats

_TINY = 1e-100
_CONVERGED = 1e-24
"""A squared coupling this small moves an eigenvalue by less than rounding does, unless two nearly coincide."""

LANES = 64
# One flat buffer with constant offsets lets the compiler see that its rows do not overlap.
_SHIFT, _COSINE, _SINE, _GAMMA, _P = (LANES * row for row in range(5))


@compiled
def eigenvalues(diagonals: Floats, beside: Floats, values: Floats) -> None:
    """Fill the rows of `values` for up to LANES matrices at once, by root-free QL sweeps."""
    lanes, size = diagonals.shape
    w, m = np.empty(5 * LANES), np.empty(2 * LANES * size)  # For each level: the diagonal, then the squared coupling.
    for i in range(size):
        for j in range(lanes):
            m[2 * LANES * i + j], m[2 * LANES * i + LANES + j] = diagonals[j, i], beside[j, i] ** 2
    for level in range(size - 1):
        top, bottom = m[2 * LANES * level :], m[2 * LANES * (size - 1) :]
        for _ in range(40):
            coupled = 0
            for j in range(lanes):
                coupled += top[LANES + j] > _CONVERGED
            if not coupled:
                break
            for j in range(lanes):
                half, coupling = (top[2 * LANES + j] - top[j]) / 2, top[LANES + j] + _TINY
                shift = top[j] - coupling / (half + np.copysign(np.sqrt(half * half + coupling), half))
                w[_SHIFT + j], w[_COSINE + j], w[_SINE + j] = shift, 1.0, 0.0
                w[_GAMMA + j], w[_P + j] = bottom[j] - shift, (bottom[j] - shift) ** 2
            for i in range(size - 2, level - 1, -1):
                at = 2 * LANES * max(i, 0)
                for j in range(lanes):
                    diagonal, coupling, last = m[at + j], m[at + LANES + j] + _TINY, w[_GAMMA + j]
                    r = w[_P + j] + coupling
                    cosine, sine = w[_P + j] / r, coupling / r
                    gamma = cosine * (diagonal - w[_SHIFT + j]) - sine * last
                    m[at + 2 * LANES + j], m[at + 3 * LANES + j] = last + (diagonal - gamma), w[_SINE + j] * r
                    w[_P + j] = gamma * gamma / cosine if cosine > 1e-200 else w[_COSINE + j] * coupling
                    w[_COSINE + j], w[_SINE + j], w[_GAMMA + j] = cosine, sine, gamma
            for j in range(lanes):
                top[j], top[LANES + j] = w[_SHIFT + j] + w[_GAMMA + j], w[_SINE + j] * w[_P + j]
    for j in range(lanes):
        for i in range(size):
            values[j, i] = m[2 * LANES * i + j]


@compiled
def eigenvectors(d: Floats, e: Floats, values: Floats, vectors: Floats, work: Floats) -> None:
    """Fill the columns of `vectors`, by twisted factorisation. They are orthogonal to about 1e-16 / smallest gap."""
    size = len(d)
    pivot, best, twist, norm = np.zeros(size), np.full(size, np.inf), np.zeros(size), np.zeros(size)
    for i in range(size):  # vectors[i] becomes entry i over entry i + 1, as the rows above demand.
        before, centre, after = e[i - 1], d[i], e[i]
        for k in range(size):
            top = centre - values[k] + before * pivot[k]
            pivot[k] = -after / (top if abs(top) > _TINY else _TINY)
            vectors[i, k] = pivot[k]
    for i in range(size - 1, -1, -1):  # work[i] becomes entry i over entry i − 1, as the rows below demand.
        above, before, centre, after = max(i - 1, 0), e[i - 1], d[i], e[i]
        for k in range(size):
            bottom = centre - values[k] + after * pivot[k]
            pivot[k] = -before / (bottom if abs(bottom) > _TINY else _TINY)
            work[i, k] = pivot[k]
            norm[k] = abs(bottom + before * vectors[above, k])
        for k in range(size):
            twist[k] = i if norm[k] < best[k] else twist[k]
            best[k] = min(norm[k], best[k])
    for i in range(size - 1, -1, -1):
        for k in range(size):
            pivot[k] = 1.0 if i >= twist[k] else pivot[k] * vectors[i, k]
            vectors[i, k] = pivot[k]
    for k in range(size):
        norm[k] = 0.0
    for i in range(size):
        for k in range(size):
            pivot[k] = pivot[k] * work[i, k] if i > twist[k] else vectors[i, k]
            vectors[i, k] = pivot[k] if abs(pivot[k]) > 1e-30 else 0.0
            norm[k] += vectors[i, k] * vectors[i, k]
    for k in range(size):
        norm[k] = 1 / np.sqrt(norm[k])
    for i in range(size):
        for k in range(size):
            vectors[i, k] *= norm[k]
