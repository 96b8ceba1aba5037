"""A parameter: its range, its prior, and the scale on which it is searched."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import special

from surething.core.errors import InputError
from surething.core.types import Floats, Number

_PRIOR = re.compile(r"\s*(uniform|loguniform|normal|beta)\s*\(([^()]*)\)\s*", re.IGNORECASE)
_PRIOR_FORMS = "uniform(LOW, HIGH), loguniform(LOW, HIGH), normal(MEAN, SD), normal(MEAN, SD, LOW, HIGH) or beta(A, B)"


@dataclass(frozen=True)
class Parameter:
    """A real parameter from `low` to `high`.

    The prior is flat on the parameter's scale, unless `normal` (mean and sd, cut to the range) or `beta` (two shapes,
    stretched over the range) says otherwise. `name` may mention the user's states as {G}, {B}, {A} and {W}, and
    `complement` names one minus the parameter. With `fixed` it is a setting, fitted only on request. `when_told` is
    its value when the belief is only ever told. With `per` it has a value for each level of that column.
    `evenly` has a log-scaled parameter searched in equal steps, as suits a frequency.
    """

    low: float
    high: float
    scale: Literal["linear", "log", "probability"] = "linear"
    normal: tuple[float, float] | None = None
    beta: tuple[float, float] | None = None
    name: str = ""
    complement: str = ""
    fixed: float | None = None
    when_told: float | None = None
    per: str = ""
    evenly: bool = False

    def __post_init__(self) -> None:
        if self.scale not in ("linear", "log", "probability"):
            raise InputError(f"the scale {self.scale!r} is not known. Choose 'linear', 'log' or 'probability'")
        if not -np.inf < self.low < self.high < np.inf:
            raise InputError(f"the range {self.low:g} to {self.high:g} is empty or endless. Give a low and a high end")
        if self.scale == "log" and self.low <= 0:
            raise InputError(f"a range on the log scale starts above 0, not at {self.low:g}")
        if self.scale == "probability" and not 0 <= self.low < self.high <= 1:
            raise InputError(f"a probability lies from 0 to 1, not from {self.low:g} to {self.high:g}")
        if (self.normal and not 0 < self.normal[1] < np.inf) or (self.beta and not min(self.beta) > 0):
            raise InputError("a prior's sd and shapes must be above 0")
        if self.normal and not np.diff(self._normal_ends())[0] > 1e-9:
            raise InputError(f"that normal prior has no mass from {self.low:g} to {self.high:g}. Give it a range too")

    @property
    def prior(self) -> str:
        """The prior, as `with_prior` reads it."""
        ends = f"{self.low:.6g}, {self.high:.6g}"
        if self.normal:
            return f"normal({self.normal[0]:g}, {self.normal[1]:g}, {ends})"
        if self.beta:
            return f"beta({self.beta[0]:g}, {self.beta[1]:g})"
        return f"{'loguniform' if self.scale == 'log' else 'uniform'}({ends})"

    def named(self, name: str) -> "Parameter":
        """This parameter under a name."""
        return replace(self, name=name)

    def with_prior(self, text: str) -> "Parameter":
        """This parameter with another prior, such as `uniform(-2, 2)`. A prior that names a range also sets it."""
        found = _PRIOR.fullmatch(text)
        try:
            family, numbers = (found[1].lower(), [float(part) for part in found[2].split(",")]) if found else ("", [])
        except ValueError:
            family, numbers = "", []
        if self.scale == "log" and family == "uniform" and numbers[0] < 0:
            raise InputError(f"a rate cannot be negative, as {text!r} would allow")
        plain = replace(self, normal=None, beta=None, scale="linear" if self.scale == "log" else self.scale)
        match family, numbers:
            case "uniform", [low, high]:
                return replace(plain, low=low, high=high)
            case "loguniform", [low, high]:
                return replace(replace(plain, low=low, high=high), scale="log")
            case "normal", [mean, sd]:
                return replace(plain, normal=(mean, sd))
            case "normal", [mean, sd, low, high]:
                return replace(plain, normal=(mean, sd), low=low, high=high)
            case "beta", [a, b]:
                return replace(plain, beta=(a, b))
        raise InputError(f"the prior {text!r} is not understood. Write {_PRIOR_FORMS}")

    def mirrored(self) -> "Parameter":
        """The range and prior of one minus this parameter."""
        normal = self.normal and (1 - self.normal[0], self.normal[1])
        scale = "probability" if self.scale == "log" else self.scale
        beta = self.beta and (self.beta[1], self.beta[0])
        return replace(self, low=1 - self.high, high=1 - self.low, normal=normal, beta=beta, scale=scale)

    def quantile(self, share: Number) -> Number:
        """The value below which the prior holds this share of its mass."""
        if self.normal:
            below, above = self._normal_ends()
            value = self.normal[0] + self.normal[1] * special.ndtri(below + (above - below) * share)
            return np.minimum(np.maximum(value, self.low), self.high)
        return self._stretch(special.betaincinv(*self.beta, share) if self.beta else share)

    def from_search(self, position: Number) -> Number:
        """The value at a position from 0 to 1 on the search scale.

        For a probability that scale slows down at both ends, so that its square root, an amplitude, stays smooth.
        """
        if self.scale == "log" and self.evenly:
            return self.low + (self.high - self.low) * position
        return self._stretch(position * position * (3 - 2 * position) if self.scale == "probability" else position)

    def to_search(self, value: Floats) -> Floats:
        """The inverse of `from_search`."""
        if self.scale == "log" and not self.evenly:
            return np.asarray(np.log(value / self.low) / np.log(self.high / self.low))
        share = np.clip((value - self.low) / (self.high - self.low), 0, 1)
        return np.asarray(0.5 - np.sin(np.arcsin(1 - 2 * share) / 3) if self.scale == "probability" else share)

    def _stretch(self, share: Number) -> Number:
        if self.scale == "log":
            return self.low * np.exp(np.log(self.high / self.low) * share)
        return self.low + (self.high - self.low) * share

    def _normal_ends(self) -> list[float]:
        mean, sd = self.normal or (0.0, 1.0)
        return [float(special.ndtr((end - mean) / sd)) for end in (self.low, self.high)]


def probability(name: str = "", complement: str = "", when_told: float | None = None) -> Parameter:
    """A parameter from 0 to 1 with a flat prior."""
    return Parameter(0.0, 1.0, "probability", name=name, complement=complement, when_told=when_told)
