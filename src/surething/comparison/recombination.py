"""The null distribution of a sum over participants, from a few replicates of each: they are independent."""

import numpy as np

from surething.core.types import Floats

_BUNDLES = 64


def bundled(statistics: Floats) -> Floats:
    """Statistics (replicates, participants) added up into a few bundles, so that memory stays bounded."""
    rows = statistics.shape[1]
    return np.add.reduceat(statistics, np.unique(np.arange(_BUNDLES) * rows // _BUNDLES), axis=1)


def recombined(bundles: Floats, sums: Floats, size: int, rng: np.random.Generator) -> Floats:
    """Sums of one replicate (a row) of each bundle, about the mean of the replicates' `sums`.

    They are widened by the error that so few replicates leave in that mean.
    """
    spread = (bundles - bundles.mean(axis=0)) * np.sqrt(len(bundles) / (len(bundles) - 1))
    drawn = np.take_along_axis(spread, rng.integers(len(spread), size=(size, spread.shape[1])), axis=0).sum(axis=1)
    return np.asarray(sums.mean() + drawn + drawn.std() / np.sqrt(len(sums)) * rng.standard_normal(size))
