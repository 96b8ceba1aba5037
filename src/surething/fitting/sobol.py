"""Quasi-random points, which fill a cube more evenly than random ones."""

from copy import deepcopy
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from surething.core.threads import generator
from surething.core.types import Floats

if TYPE_CHECKING:
    from scipy.stats.qmc import Sobol


def sobol(dimensions: int, size: int, seed: int) -> Floats:
    """Scrambled Sobol points (dimensions, size) inside the unit cube. A power of two as the size balances them."""
    if dimensions == 0:
        return np.empty((0, size))
    points = deepcopy(_engine(dimensions, seed)).random_base2(max(size - 1, 0).bit_length())
    return np.add(points[:size].T, 2.0**-31, order="C")


@lru_cache(maxsize=256)
def _engine(dimensions: int, seed: int) -> "Sobol":
    """Scrambling costs more than drawing thousands of points."""
    from scipy.stats.qmc import Sobol

    return Sobol(dimensions, bits=30, rng=generator(seed, "sobol"))
