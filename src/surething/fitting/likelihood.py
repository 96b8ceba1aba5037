"""The multinomial log-likelihood, without its coefficient. Cells run along the last axis."""

import numpy as np

from surething.core.types import Floats
from surething.data.design import Design

SMALLEST = 1e-300
"""A probability of 0, or one that rounding made negative or undefined, counts as this, so that sums stay finite."""


def logs(probabilities: Floats) -> Floats:
    """The logarithms that counts are multiplied by."""
    return np.log(np.fmax(probabilities, SMALLEST))


def log_likelihood(counts: Floats, probabilities: Floats) -> Floats:
    """Σ count · ln p."""
    return np.asarray(np.einsum("...c,...c->...", counts, logs(probabilities)))


def saturated(design: Design, counts: Floats) -> Floats:
    """The log-likelihood that no model can exceed."""
    return log_likelihood(counts, design.proportions(counts))


def deviance(design: Design, counts: Floats, fitted: Floats) -> Floats:
    """G² of fitted log-likelihoods."""
    return np.maximum(2 * (saturated(design, counts) - fitted), 0)
