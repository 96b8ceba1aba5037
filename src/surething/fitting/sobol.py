"""Quasi-random points, which fill a cube more evenly than random ones.

This is Niederreiter's form of Sobol's sequence, which needs no table. SciPy's is as even, but importing `scipy.stats`
takes longer than most fits do.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count, islice

import numpy as np

from surething.core.threads import generator
from surething.core.types import Floats, Ints

_BITS = 30
_PLACES = np.arange(_BITS - 1, -1, -1)


def sobol(dimensions: int, size: int, seed: int) -> Floats:
    """Scrambled points (dimensions, size) inside the unit cube. A power of two as the size balances them."""
    directions, first = _scrambled(dimensions, seed)
    doublings = max(size - 1, 0).bit_length()
    points = np.empty((dimensions, 2**doublings), dtype=np.int32)
    points[:, 0] = first
    for level in range(doublings):
        np.bitwise_xor(points[:, : 2**level], directions[:, level, None], out=points[:, 2**level : 2 ** (level + 1)])
    return (points[:, :size] + 0.5) * 2.0**-_BITS


@lru_cache(maxsize=256)
def _scrambled(dimensions: int, seed: int) -> tuple[Ints, Ints]:
    """What each bit of a point's number flips (dimensions, bits), and point 0. Digits are mixed with earlier ones."""
    rng = generator(seed, "sobol")
    mixing = np.tril(rng.integers(2, size=(dimensions, _BITS, _BITS)), -1) + np.eye(_BITS, dtype=np.int64)
    return 2**_PLACES @ (mixing @ _matrices(dimensions) % 2), rng.integers(2**_BITS, size=(dimensions,))


@cache
def _matrices(dimensions: int) -> Ints:
    """Generator matrices (dimensions, digits, bits). Their rows are the series of 1/p, 1/p² and so on, shifted."""
    rows = np.empty((dimensions, _BITS, 1), dtype=np.int64)
    for matrix, polynomial in zip(rows, islice(_irreducible(), dimensions), strict=True):
        degree = polynomial.bit_length() - 1
        series = 1 << (_BITS + degree)
        for digit in range(_BITS):
            if digit % degree == 0:
                series = _divide(series, polynomial)[0]
            matrix[digit] = series >> (digit % degree + 1)
    return rows >> _PLACES & 1


def _irreducible() -> Iterator[int]:
    """The irreducible polynomials modulo 2, in order. A polynomial is an integer whose bits are its coefficients."""
    for candidate in count(2):
        if all(_divide(candidate, factor)[1] for factor in range(2, 2 ** ((candidate.bit_length() + 1) // 2))):
            yield candidate


def _divide(dividend: int, divisor: int) -> tuple[int, int]:
    """The quotient and the remainder of polynomials modulo 2."""
    quotient = 0
    while (shift := dividend.bit_length() - divisor.bit_length()) >= 0:
        quotient, dividend = quotient | 1 << shift, dividend ^ divisor << shift
    return quotient, dividend
