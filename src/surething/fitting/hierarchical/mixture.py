"""A mixture of Student t distributions, fitted to weighted points: the proposal that reaches every mode at once."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from surething.core.types import Floats

_FREEDOM = 12.0
_ITERATIONS = 10


@dataclass(frozen=True, eq=False)
class Mixture:
    """Shares (components,), centres (components, dimensions) and the Cholesky factors of their scale matrices."""

    shares: Floats
    centres: Floats
    factors: Floats

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        """Independent points (dimensions, size)."""
        points = rng.standard_normal((self.centres.shape[1], size)) / np.sqrt(rng.chisquare(_FREEDOM, size) / _FREEDOM)
        labels = rng.choice(len(self.shares), size, p=self.shares)
        for label, (centre, factor) in enumerate(zip(self.centres, self.factors, strict=True)):
            points[:, labels == label] = centre[:, None] + factor @ points[:, labels == label]
        return points

    def log_density(self, points: Floats) -> Floats:
        """The log density at points (dimensions, size), up to a constant that depends on the dimensions alone."""
        parts = self._parts(points)
        top = parts.max(axis=0)
        return np.asarray(top + np.log(np.exp(parts - top).sum(axis=0)))

    def blend(self, other: "Mixture", share: float) -> "Mixture":
        """This mixture, with a share given to another."""
        return Mixture(
            np.append(self.shares * (1 - share), other.shares * share),
            np.concatenate([self.centres, other.centres]),
            np.concatenate([self.factors, other.factors]),
        )

    def largest(self, most: int) -> "Mixture":
        """Only the components with the largest shares."""
        kept = np.argsort(-self.shares)[:most]
        return Mixture(self.shares[kept] / self.shares[kept].sum(), self.centres[kept], self.factors[kept])

    def around(self, points: Floats, width: float) -> "Mixture":
        """A component at each point (dimensions, size), shaped like the one that is nearest to it."""
        nearest = self._parts(points).argmax(axis=0)
        return Mixture(np.full(len(nearest), 1 / len(nearest)), points.T, width * self.factors[nearest])

    def refitted(self, points: Floats, weights: Floats) -> "Mixture":
        """Expectation-maximisation from here, on points (dimensions, size). Components without support drop out."""
        floor, mixture = 1e-4 * np.square(enclosing(points, weights).factors[0]).sum(axis=1), self
        for _ in range(_ITERATIONS):
            mixture = _moments(points, special.softmax(mixture._parts(points), axis=0) * weights, floor)
        return mixture

    def _parts(self, points: Floats) -> Floats:
        pairs = zip(np.linalg.inv(self.factors), self.centres, strict=True)
        distances = np.array([np.square(inverse @ (points - centre[:, None])).sum(axis=0) for inverse, centre in pairs])
        heights = np.log(self.shares) - np.log(np.diagonal(self.factors, axis1=1, axis2=2)).sum(axis=1)
        return np.asarray(heights[:, None] - (_FREEDOM + len(points)) / 2 * np.log1p(distances / _FREEDOM))


def enclosing(points: Floats, weights: Floats, width: float = 1.0) -> Mixture:
    """One component with the mean of weighted points (dimensions, size), and their spread times `width`."""
    whole = _moments(points, weights[None], np.full(len(points), 1e-12))
    return Mixture(whole.shares, whole.centres, width * whole.factors)


def fit_mixture(points: Floats, weights: Floats, components: int, rng: np.random.Generator) -> Mixture:
    """Up to this many components for points (dimensions, size), whose weights sum to one."""
    whole = enclosing(points, weights)
    if components == 1:
        return whole
    return whole.around(points[:, rng.choice(len(weights), components, p=weights)], 0.7).refitted(points, weights)


def _moments(points: Floats, weights: Floats, floor: Floats) -> Mixture:
    """A component for each row of weights. Correlations shrink where few points bear them out."""
    dimensions = len(points)
    effective = weights.sum(axis=1) ** 2 / np.maximum(np.square(weights).sum(axis=1), 1e-300)
    kept = effective >= min(dimensions, effective.max())
    shares = weights[kept].sum(axis=1)
    rows = weights[kept] / shares[:, None]
    centres = rows @ points.T
    scales = []
    for row, centre, size in zip(rows, centres, effective[kept], strict=True):
        offsets = points - centre[:, None]
        covariance, trust = (offsets * row) @ offsets.T, size / (size + dimensions)
        scales.append(trust * covariance + np.diag((1 - trust) * 1.5 * np.diag(covariance) + floor))
    return Mixture(shares / shares.sum(), centres, np.linalg.cholesky(np.array(scales)))
