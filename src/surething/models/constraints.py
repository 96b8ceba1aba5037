"""What a user may change about a model's parameters without rewriting it: fix, tie or give another prior."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from surething.core.errors import InputError, unknown
from surething.core.types import Floats
from surething.models.parameters import Parameter


class Tie(NamedTuple):
    """A parameter's value as offset + sign · another's."""

    source: str
    offset: float
    sign: float


@dataclass(frozen=True)
class Constraints:
    """`fix` maps names to values, `tie` to another name (or `-name`, or `1-name`), `priors` to a prior's text.

    `free` lists parameters to vary although the model holds them at a default.
    """

    fix: Mapping[str, float] = field(default_factory=dict)
    tie: Mapping[str, str] = field(default_factory=dict)
    priors: Mapping[str, str] = field(default_factory=dict)
    free: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        """The names that are constrained."""
        return [*self.fix, *self.tie, *self.priors, *self.free]

    def within(self, parameters: Mapping[str, Parameter]) -> "Constraints":
        """The constraints that concern these parameters, for when several models share one set of options."""
        known = set(map(str.casefold, spellings(parameters.values())))

        def has(name: str) -> bool:
            return name.strip().casefold() in known

        return Constraints(
            {name: value for name, value in self.fix.items() if has(name)},
            {name: text for name, text in self.tie.items() if has(name) and has(_split_tie(text)[0])},
            {name: text for name, text in self.priors.items() if has(name)},
            tuple(filter(has, self.free)),
        )

    def apply(
        self, parameters: Mapping[str, Parameter], only_told: bool
    ) -> tuple[dict[str, Parameter], dict[str, float], dict[str, Tie]]:
        """Sort the parameters into free, fixed and tied ones."""
        ranges = dict(parameters)
        for given, text in self.priors.items():
            name, mirrored = resolve(given, ranges)
            try:
                changed = (ranges[name].mirrored() if mirrored else ranges[name]).with_prior(text)
                if mirrored and changed.scale == "log":
                    raise InputError(f"give a log-uniform prior for {name} itself")
            except InputError as error:
                raise InputError(f"{given}: {error}") from None
            ranges[name] = changed.mirrored() if mirrored else changed
        fixed = {name: float(value) for name, value in settle(self.fix, ranges).items()}
        ties = dict(_tie(target, text, ranges) for target, text in self.tie.items())
        for name, tie in ties.items():
            if name in fixed or tie.source in ties:
                raise InputError(f"{name} is fixed and tied, or tied in a chain. Tie it to one untied parameter")
            if tie.source in fixed:
                settle({name: tie.offset + tie.sign * fixed[tie.source]}, ranges)
            else:
                ranges[tie.source] = _narrowed(ranges[tie.source], ranges[name], tie)
        freed = {resolve(name, ranges)[0] for name in (*self.free, *self.priors)} | {t.source for t in ties.values()}
        for name, parameter in ranges.items():
            default = parameter.when_told if only_told and parameter.when_told is not None else parameter.fixed
            if default is not None and name not in {*fixed, *ties, *freed}:
                fixed[name] = default
        return {name: p for name, p in ranges.items() if name not in fixed and name not in ties}, fixed, ties


def spellings(parameters: Iterable[Parameter]) -> list[str]:
    """Every name that the parameters answer to."""
    return [name for parameter in parameters for name in (parameter.name, parameter.complement) if name]


def resolve(given: str, parameters: Mapping[str, Parameter]) -> tuple[str, bool]:
    """The parameter that a user means, and whether they named its complement."""
    for fold in (str, str.casefold):
        for name, parameter in parameters.items():
            if fold(given.strip()) in (fold(name), fold(parameter.complement or name)):
                return name, fold(given.strip()) != fold(name)
    raise unknown("parameter", given, spellings(parameters.values()) or parameters)


def settle(values: Mapping[str, ArrayLike], parameters: Mapping[str, Parameter]) -> dict[str, Floats]:
    """Users' values under the parameters' own names, checked against their ranges."""
    settled = {}
    for given, value in values.items():
        name, mirrored = resolve(given, parameters)
        if name in settled:
            raise InputError(f"{name} is given twice, once as {given}. Give it once")
        try:
            array = np.asarray(value, dtype=np.float64)
        except (TypeError, ValueError):
            raise InputError(f"{given} is {value!r}. Give a number") from None
        limits = parameters[name].mirrored() if mirrored else parameters[name]
        slack = 0 if limits.scale == "probability" else 1e-4 * abs(limits.high)  # Lets π be typed as 3.1416.
        if array.size and not (array.min() >= limits.low - 1e-15 and array.max() <= limits.high + slack):
            outside = array.max() if array.min() >= limits.low else array.min()
            widen = "" if limits.scale == "probability" else f", or widen it with --prior '{given}=uniform(LOW, HIGH)'"
            raise InputError(
                f"{given} is {outside:g}, outside its range of {limits.low:g} to {limits.high:g}. Stay inside{widen}"
            )
        settled[name] = 1 - array if mirrored else array
    return settled


def _split_tie(text: str) -> tuple[str, float, float]:
    before, minus, after = text.partition("-")
    if minus and before.strip() in ("", "1"):
        return after.strip(), float(before.strip() or 0), -1.0
    return text.strip(), 0.0, 1.0


def _tie(target: str, text: str, parameters: Mapping[str, Parameter]) -> tuple[str, Tie]:
    given, offset, sign = _split_tie(text)
    (name, target_mirrored), (source, source_mirrored) = resolve(target, parameters), resolve(given, parameters)
    if source_mirrored:
        offset, sign = offset + sign, -sign
    if target_mirrored:
        offset, sign = 1 - offset, -sign
    return name, Tie(source, offset, sign)


def _narrowed(source: Parameter, target: Parameter, tie: Tie) -> Parameter:
    """The source's range, cut to where the tied parameter stays inside its own."""
    low, high = sorted((end - tie.offset) * tie.sign for end in (target.low, target.high))
    if max(low, source.low) >= min(high, source.high):
        raise InputError(f"the ranges of {target.name} and {source.name} do not meet under that tie")
    return replace(source, low=max(low, source.low), high=min(high, source.high))
