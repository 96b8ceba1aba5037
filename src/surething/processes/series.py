"""The weights of exp(L·t) in Faber polynomials, which every series in this package shares.

With A = z + r/z, the polynomials are F_0 = 1, F_1 = A, F_2 = A² − 2r and F_(k+1) = A·F_k − r·F_(k−1), so that
F_k = z^k + (r/z)^k. They stay bounded on the ellipse |z| = 1: a real segment for r = 1, a disc for r = 0 and an
imaginary segment for r = −1.
"""

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Floats

LONGEST = 1e6
"""A series needs about one term for each unit of rate × time. Past this many the result is NaN."""

_NEGLIGIBLE = -35.0
"""The logarithm of the largest weight that is dropped."""


@compiled
def faber_weights(reach: float, ratio: float) -> Floats:
    """c with exp(reach·(A − 1 − ratio)) = Σ c[k]·F_k(A), by Miller's backward recurrence."""
    a = max(reach, 1e-16)
    b = a * ratio
    top = int(a - b) + 2
    while True:  # Cauchy's bound on the weight, on the best circle.
        radius = (top + np.sqrt(top * top + 4 * a * b)) / (2 * a)
        if not a * (radius - 1) + b * (1 / radius - 1) - top * np.log(radius) > _NEGLIGIBLE:
            break
        top += 2 + top // 32
    weights = np.zeros(top + 2)
    weights[top] = 1.0
    total, mirrored = 0.0, 0.0
    for k in range(top, 0, -1):
        weights[k - 1] = k / a * weights[k] + ratio * weights[k + 1]
        total += weights[k]
        mirrored = (mirrored + weights[k]) * ratio
    total += weights[0] + mirrored
    for k in range(top + 1):
        weights[k] /= total
    return weights[: top + 1]
