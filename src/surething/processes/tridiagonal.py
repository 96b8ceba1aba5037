"""Eigenvalues and eigenvectors of real symmetric tridiagonal matrices, in a time that grows with the size squared.

A matrix is its diagonal and the entries beside it, padded with one 0. Both are scaled to at most 1.
"""

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Floats

_TINY = 1e-100
_CONVERGED = 1e-24
"""A squared coupling this small moves an eigenvalue by less than rounding does, unless two nearly coincide."""


@compiled
def eigenvalues(d: Floats, e2: Floats) -> None:
    """Turn diagonals (size, lanes) into eigenvalues, given the squared couplings, by root-free QL sweeps."""
    size, lanes = d.shape
    shift, c, s, gamma, p = np.empty(lanes), np.empty(lanes), np.empty(lanes), np.empty(lanes), np.empty(lanes)
    for top in range(size - 1):
        for _ in range(40):
            largest = 0.0
            for j in range(lanes):
                largest = max(largest, e2[top, j])
            if largest < _CONVERGED:
                break
            for j in range(lanes):
                half, coupling = (d[top + 1, j] - d[top, j]) / 2, e2[top, j] + _TINY
                shift[j] = d[top, j] - coupling / (half + np.copysign(np.sqrt(half * half + coupling), half))
            for j in range(lanes):
                c[j], s[j], gamma[j] = 1.0, 0.0, d[size - 1, j] - shift[j]
                p[j] = gamma[j] * gamma[j]
            for i in range(size - 2, top - 1, -1):
                _rotate(d[i], d[i + 1], e2[i], e2[i + 1], shift, c, s, gamma, p)
            for j in range(lanes):
                e2[top, j], d[top, j] = s[j] * p[j], shift[j] + gamma[j]


@compiled
def _rotate(
    d: Floats, below: Floats, e2: Floats, e2_below: Floats, shift: Floats, c: Floats, s: Floats, g: Floats, p: Floats
) -> None:
    for j in range(len(d)):
        coupling, diagonal, last_c, last_g = e2[j] + _TINY, d[j], c[j], g[j]
        r = p[j] + coupling
        cosine, sine = p[j] / r, coupling / r
        gamma = cosine * (diagonal - shift[j]) - sine * last_g
        e2_below[j], below[j] = s[j] * r, last_g + (diagonal - gamma)
        c[j], s[j], g[j] = cosine, sine, gamma
        p[j] = gamma * gamma / cosine if cosine > 1e-200 else last_c * coupling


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
