"""Simulated participants: where each parameter's value comes from, and how much people differ in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import TypeAlias

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Floats, Record
from surething.models.bound import BoundModel, blamed_on
from surething.models.constraints import resolve, settle
from surething.models.parameters import Parameter

Spread: TypeAlias = float | Mapping[str, float]
"""The sd between people as a share of the range: of every parameter that has a value, or of those that are named."""

_MOST_VARIANCE = 0.8
"""Near an end of the range little variance is possible. This share of it is the most that is used."""


@dataclass(frozen=True, eq=False)
class People:
    """A parameter with a mean varies about it by its spread. Any other is drawn from its prior for each person."""

    model: BoundModel
    means: Mapping[str, float]
    spreads: Mapping[str, float]

    def values(self, number: int, rng: np.random.Generator) -> Floats:
        """Parameter values (parameters, number)."""
        values = self.model.from_prior(rng.random((len(self.model.parameters), number)))
        for row, (name, parameter) in zip(values, self.model.parameters.items(), strict=True):
            if name in self.means:
                row[:] = _about(parameter, self.means[name], self.spreads.get(name, 0.0), number, rng)
        return values

    def probabilities(self, values: Floats) -> Floats:
        """Cell probabilities (people, cells) at these values."""
        probabilities = self.model.on_values(values).T
        if not np.isfinite(probabilities).all():
            raise InputError(f"The model {self.model.name} gives no probabilities at these values. Change them.")
        return probabilities

    def record(self) -> Record:
        """What was assumed."""
        priors = {name: each.prior for name, each in self.model.parameters.items() if name not in self.means}
        return {"model": self.model.name, "means": dict(self.means), "spreads": dict(self.spreads), "priors": priors}


def people_of(model: BoundModel, means: Mapping[str, float], spread: Spread) -> People:
    """Check users' means and spreads against a model."""
    with blamed_on(model.model):
        settled = settle(means, model.parameters)
        if several := [name for name, value in settled.items() if value.ndim]:
            raise InputError(f"{several[0]} has several values. Give one, and a spread for people to differ by")
        named = isinstance(spread, Mapping)
        given = spread.items() if isinstance(spread, Mapping) else [(name, spread) for name in settled]
        spreads = {resolve(name, model.parameters)[0]: share for name, share in given}
        if named and (loose := [name for name in spreads if name not in settled]):
            raise InputError(f"{loose[0]} has a spread but no mean. Give one with --set {loose[0]}=VALUE")
    for share in spread.values() if isinstance(spread, Mapping) else [spread]:
        if not isinstance(share, Real) or not 0 <= float(share) <= 0.4:
            raise InputError(f"--spread is {share!r}. Give the sd as a share of the parameter's range, from 0 to 0.4.")
    ordered = {name: float(settled[name]) for name in model.parameters if name in settled}
    return People(model, ordered, {name: float(share) for name, share in spreads.items() if share})


def _about(parameter: Parameter, mean: float, spread: float, number: int, rng: np.random.Generator) -> Floats:
    """A beta distribution over the range, on the log scale for a rate, with this mean and sd."""
    low, high, centre = (np.log if parameter.scale == "log" else np.array)([parameter.low, parameter.high, mean])
    share = (centre - low) / (high - low)
    if not (spread and 0 < share < 1):
        return np.full(number, mean)
    size = 1 / min(spread**2 / (share * (1 - share)), _MOST_VARIANCE) - 1
    drawn = low + (high - low) * rng.beta(share * size, (1 - share) * size, number)
    return np.asarray(np.exp(drawn) if parameter.scale == "log" else drawn)
