"""Wilson's interval for a proportion."""

import numpy as np

from surething.core.types import Floats


def wilson(share: Floats, trials: Floats, quantile: Floats | float) -> tuple[Floats, Floats]:
    """The lower and upper ends, `quantile` standard errors away."""
    pull = quantile**2 / trials
    half = np.sqrt(pull * np.maximum(share * (1 - share), 0) + pull**2 / 4)
    low, high = np.clip(np.array([share + pull / 2 - half, share + pull / 2 + half]) / (1 + pull), 0, 1)
    return low, high
