"""The population that participants are drawn from, and its prior.

A participant has a score z for each parameter, which then takes the value at its own prior's quantile Φ(z). Scores
are normal with the group's location and scale, so location 0 and scale 1 give back the model's prior. Locations have
standard normal priors and scales half-normal ones.

A group is a point (2 · parameters, ...): the locations, then the scales, mapped so that its prior is standard normal.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from surething.core.types import Floats
from surething.models.bound import BoundModel

_EDGE = 1e-15


@dataclass(frozen=True, eq=False)
class Draws:
    """A sample from the posterior, by the `method` "marginal" or "gibbs".

    `groups` is (2 · parameters, chains, draws) and `scores` is (parameters, chains, draws, participants).
    `log_likelihood` (chains, draws, participants) has each participant's own scores integrated out.
    `integration_error` is the error of its sum, in nats, where the sampler relied on that sum.
    """

    method: str
    groups: Floats
    scores: Floats
    log_likelihood: Floats
    integration_error: float | None = None


def log_prior(groups: Floats) -> Floats:
    """The prior's log density at group points, up to a constant."""
    return np.asarray(-np.square(groups).sum(axis=0) / 2)


def location_and_scale(groups: Floats) -> tuple[Floats, Floats]:
    """The two halves of group points, each (parameters, ...)."""
    location, mapped = np.split(groups, 2)
    return location, np.maximum(-special.ndtri(special.ndtr(-np.minimum(mapped, 30)) / 2), _EDGE)


def group_points(location: Floats, scale: Floats) -> Floats:
    """The inverse of `location_and_scale`."""
    return np.concatenate([location, -special.ndtri(special.erfc(np.clip(scale, _EDGE, 30) / np.sqrt(2)))])


def members(groups: Floats, deviations: Floats) -> Floats:
    """Scores (parameters, ..., members) of each group's members who lie so many scales from its location."""
    location, scale = location_and_scale(groups)
    return location[..., None] + scale[..., None] * deviations


def values_at(model: BoundModel, scores: Floats) -> Floats:
    """Parameter values at scores (parameters, ...)."""
    return model.from_prior(_quantiles(scores))


def predictions_at(model: BoundModel, scores: Floats) -> Floats:
    """Probabilities (cells, ...) at scores (parameters, ...)."""
    return model.on_prior(_quantiles(scores).reshape(len(scores), -1)).reshape(-1, *scores.shape[1:])


def _quantiles(scores: Floats) -> Floats:
    return np.asarray(np.clip(special.ndtr(scores), _EDGE, 1 - _EDGE))
