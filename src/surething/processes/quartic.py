"""exp(−iH)·v for a batch of real, symmetric 4 × 4 matrices H, through their characteristic polynomials.

By the Cayley–Hamilton theorem cos H and sin H are cubics in H. Their coefficients come from a Taylor series and a few
doublings of the angle, all modulo the characteristic polynomial: about 500 multiplications, whatever the eigenvalues.
"""

import math
from typing import TypeAlias

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Floats, Ints

_Four: TypeAlias = tuple[float, float, float, float]

UPPER = tuple((i, j) for i in range(4) for j in range(i, 4))
_STEP = 1.5
_TAYLOR = tuple((-1) ** (k // 2) / math.factorial(k) for k in range(20))
"""With the norm scaled below the step, these terms give the cosine and the sine to rounding."""

_LARGEST_NORM = 24.0
"""Equal eigenvalues magnify rounding by up to the fourth power of the norm, so larger matrices are declined."""

# One flat buffer with constant offsets lets the compiler see that its rows do not overlap, and vectorise the lanes.
_N = 64
_H, _POLYNOMIAL, _COS, _SIN, _NORM, _VECTOR, _OUT, _END = (_N * row for row in (0, 10, 14, 18, 22, 23, 27, 35))


@compiled
def turn(sources: Ints, entries: Floats, vectors: Floats, result: Floats) -> bool:
    """Fill the result, unless a norm is too large. `sources` has the row of each entry in UPPER, or −1 for a 0."""
    calls, size, batch = vectors.shape
    w = np.zeros(_END)
    for start in range(0, batch, _N):
        lanes, first = min(_N, batch - start), np.uint64(start)
        for e in range(10):
            source = sources[e]
            for j in range(lanes if source >= 0 else 0):
                w[np.uint64(_H + e * _N + j)] = entries[np.uint64(source), first + np.uint64(j)]
        _characteristic(w, lanes)
        large, doublings, limit = 1, -1, _STEP / 2
        while large and limit < _LARGEST_NORM:
            large, doublings, limit = 0, doublings + 1, 2 * limit
            for j in range(lanes):
                large += w[_NORM + j] > limit**4
        if large:
            return False
        _series(w, lanes, _STEP / limit)
        for _ in range(doublings):
            _double(w, lanes)
        for c in range(calls):
            for i in range(size):
                for j in range(lanes):
                    w[np.uint64(_VECTOR + i * _N + j)] = vectors[c, i, first + np.uint64(j)]
            _apply(w, lanes)
            for i in range(size):
                for j in range(lanes):
                    result[c, i, first + np.uint64(j)] = w[np.uint64(_OUT + i * _N + j)]
                for j in range(lanes):
                    result[c, np.uint64(size + i), first + np.uint64(j)] = w[np.uint64(_OUT + (4 + i) * _N + j)]
    return True


@compiled
def _characteristic(w: Floats, lanes: int) -> None:
    """H⁴ as a cubic in H, by Newton's identities, and the trace of H⁴, which bounds the norm's fourth power."""
    for j in range(lanes):
        a, b, c, d, e = w[j], w[j + _N], w[j + 2 * _N], w[j + 3 * _N], w[j + 4 * _N]
        f, g, h, i, k = w[j + 5 * _N], w[j + 6 * _N], w[j + 7 * _N], w[j + 8 * _N], w[j + 9 * _N]
        aa, ee = a * a + b * b + c * c + d * d, b * b + e * e + f * f + g * g
        hh, kk = c * c + f * f + h * h + i * i, d * d + g * g + i * i + k * k
        bb, cc, dd = a * b + b * e + c * f + d * g, a * c + b * f + c * h + d * i, a * d + b * g + c * i + d * k
        ff, gg, ii = b * c + e * f + f * h + g * i, b * d + e * g + f * i + g * k, c * d + f * g + h * i + i * k
        one, two = a + e + h + k, aa + ee + hh + kk
        three = a * aa + e * ee + h * hh + k * kk + 2 * (b * bb + c * cc + d * dd + f * ff + g * gg + i * ii)
        four = aa * aa + ee * ee + hh * hh + kk * kk + 2 * (bb * bb + cc * cc + dd * dd + ff * ff + gg * gg + ii * ii)
        p2 = (two - one * one) / 2
        p1 = (three - one * two - p2 * one) / 3
        w[_POLYNOMIAL + j], w[_POLYNOMIAL + _N + j] = (four - one * three - p2 * two - p1 * one) / 4, p1
        w[_POLYNOMIAL + 2 * _N + j], w[_POLYNOMIAL + 3 * _N + j], w[_NORM + j] = p2, one, four


@compiled
def _series(w: Floats, lanes: int, scale: float) -> None:
    """cos(scale·H) and sin(scale·H), by Horner's rule."""
    for row in range(_COS, _NORM):
        w[row] = 0.0
    for k in range(len(_TAYLOR) - 4, -1, -4):
        power = scale**k
        t0, t1 = _TAYLOR[k] * power, _TAYLOR[k + 1] * power * scale
        t2, t3 = _TAYLOR[k + 2] * power * scale**2, _TAYLOR[k + 3] * power * scale**3
        for j in range(lanes):
            p = _get(w, _POLYNOMIAL + j)
            _put(w, _COS + j, _raised(_raised(_raised(_raised(_get(w, _COS + j), p, 0.0), p, t2), p, 0.0), p, t0))
            _put(w, _SIN + j, _raised(_raised(_raised(_raised(_get(w, _SIN + j), p, t3), p, 0.0), p, t1), p, 0.0))


@compiled
def _double(w: Floats, lanes: int) -> None:
    """cos 2x = cos² x − sin² x and sin 2x = 2·sin x·cos x."""
    for j in range(lanes):
        p, c, s = _get(w, _POLYNOMIAL + j), _get(w, _COS + j), _get(w, _SIN + j)
        total = c[0] + s[0], c[1] + s[1], c[2] + s[2], c[3] + s[3]
        _put(w, _COS + j, _product(total, (c[0] - s[0], c[1] - s[1], c[2] - s[2], c[3] - s[3]), p))
        _put(w, _SIN + j, _product(s, (2 * c[0], 2 * c[1], 2 * c[2], 2 * c[3]), p))


@compiled
def _apply(w: Floats, lanes: int) -> None:
    """cos(H)·v and −sin(H)·v."""
    for j in range(lanes):
        c, s, v = _get(w, _COS + j), _get(w, _SIN + j), _get(w, _VECTOR + j)
        h0, h1 = _get(w, j), (w[j + _N], w[j + 4 * _N], w[j + 5 * _N], w[j + 6 * _N])
        h2, h3 = (h0[2], h1[2], w[j + 7 * _N], w[j + 8 * _N]), (h0[3], h1[3], w[j + 8 * _N], w[j + 9 * _N])
        x = _mixed(v, h0, h1, h2, h3)
        y = _mixed(x, h0, h1, h2, h3)
        z = _mixed(y, h0, h1, h2, h3)
        _put(w, _OUT + j, _mixed(c, v, x, y, z))
        _put(w, _OUT + 4 * _N + j, _mixed((-s[0], -s[1], -s[2], -s[3]), v, x, y, z))


@compiled
def _get(w: Floats, at: int) -> _Four:
    return w[at], w[at + _N], w[at + 2 * _N], w[at + 3 * _N]


@compiled
def _put(w: Floats, at: int, values: _Four) -> None:
    w[at], w[at + _N], w[at + 2 * _N], w[at + 3 * _N] = values


@compiled
def _raised(x: _Four, p: _Four, constant: float) -> _Four:
    """H·x + constant, for a cubic x, given H⁴ as the cubic p."""
    return constant + x[3] * p[0], x[0] + x[3] * p[1], x[1] + x[3] * p[2], x[2] + x[3] * p[3]


@compiled
def _product(x: _Four, y: _Four, p: _Four) -> _Four:
    once = _raised(x, p, 0.0)
    twice = _raised(once, p, 0.0)
    return _mixed(y, x, once, twice, _raised(twice, p, 0.0))


@compiled
def _mixed(weights: _Four, a: _Four, b: _Four, c: _Four, d: _Four) -> _Four:
    p, q, r, s = weights
    return (
        p * a[0] + q * b[0] + r * c[0] + s * d[0],
        p * a[1] + q * b[1] + r * c[1] + s * d[1],
        p * a[2] + q * b[2] + r * c[2] + s * d[2],
        p * a[3] + q * b[3] + r * c[3] + s * d[3],
    )
