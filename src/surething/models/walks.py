"""Markov, quantum and open-system walks over ordered levels of evidence: a choice or rating, then a rating."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from surething.core.errors import InputError, listing, unknown
from surething.core.types import Floats, Number
from surething.data.design import TIMES, Condition, Design
from surething.data.labels import natural_order
from surething.data.roles import Roles
from surething.models.contract import Definition, Model, Values
from surething.models.covariates import numbers, require_covariates
from surething.models.parameters import Parameter, probability
from surething.processes.markov import Markov
from surething.processes.open_system import OpenSystem
from surething.processes.process import Matrix, Process
from surething.processes.quantum import Quantum

BUSEMEYER_2019 = (
    "Busemeyer, J. R., Kvam, P. D., & Pleskac, T. J. (2019). Markov versus quantum dynamic models of belief change "
    "during evidence monitoring. Scientific Reports, 9, 18025."
)
BUSEMEYER_2020 = (
    "Busemeyer, J. R., Zhang, Q., Balakrishnan, S. N., & Wang, Z. (2020). Application of quantum–Markov open system "
    "models to human cognition and decision. Entropy, 22, 990."
)
MOST_LEVELS = 500
_FIVE_RATINGS = (40, 5, 10, 5, 40)


def rate_matrix(down: Number, up: Number, levels: int) -> Matrix:
    """The generator of a walk with reflecting ends."""
    return _tridiagonal(up, [-up, *[-up - down] * (levels - 2), -down], down)


def hamiltonian(mu: Number, sigma: Number, levels: int) -> Matrix:
    """A potential that rises by mu over the levels, and a coupling sigma between neighbours."""
    return _tridiagonal(sigma, [mu * (j / levels) for j in range(1, levels + 1)], sigma)


def _tridiagonal(below: Number, diagonal: list[Number], above: Number) -> Matrix:
    matrix = np.zeros((len(diagonal), len(diagonal)), dtype=object)
    for i, value in enumerate(diagonal):
        matrix[i, i] = value
        if i:
            matrix[i, i - 1], matrix[i - 1, i] = below, above
    return matrix


def _markov(v: Values, shape: Floats, **steps: Any) -> Process:
    return Markov(start=shape / shape.sum(), rates=rate_matrix(v["alpha"], v["beta"], len(shape)), **steps)


def _quantum(v: Values, shape: Floats, **steps: Any) -> Process:
    return Quantum(
        start=shape / np.linalg.norm(shape), hamiltonian=hamiltonian(v["mu"], v["sigma"], len(shape)), **steps
    )


def _open(v: Values, shape: Floats, **steps: Any) -> Process:
    return OpenSystem(
        start=shape / np.linalg.norm(shape),
        hamiltonian=hamiltonian((1 - v["w"]) * v["mu"], (1 - v["w"]) * v["sigma"], len(shape)),
        rates=rate_matrix(v["w"] * v["alpha"], v["w"] * v["beta"], len(shape)),
        **steps,
    )


class _Kind(NamedTuple):
    process: Callable[..., Process]
    levels: int
    parameters: Mapping[str, Parameter]
    description: str
    citation: str


_FAST, _SLOW = Parameter(1, 2000, "log"), Parameter(0.1, 100, "log")
_KINDS = {
    "markov": _Kind(_markov, 100, {"alpha": _FAST, "beta": _FAST}, "Probability diffuses", BUSEMEYER_2019),
    "quantum": _Kind(
        _quantum,
        100,
        {"mu": Parameter(-500, 500), "sigma": replace(_FAST, evenly=True)},
        "A wave moves",
        BUSEMEYER_2019,
    ),
    "open": _Kind(
        _open,
        20,
        {
            "mu": Parameter(-100, 100),
            "sigma": replace(_SLOW, evenly=True),
            "alpha": _SLOW,
            "beta": _SLOW,
            "w": probability(),
        },
        "A wave moves and, with weight w, diffuses",
        BUSEMEYER_2020,
    ),
}


@dataclass(frozen=True)
class _Walk:
    kind: str
    levels: int
    bins: tuple[float, ...] | None
    width: float

    def __call__(self, design: Design, roles: Roles | None) -> Definition:
        order = _sequence(design)
        require_covariates(design, TIMES)
        measure = {variable: self._scale(variable, design.states[variable]) for variable in order}
        shape = np.exp(-(((np.arange(self.levels) - (self.levels - 1) / 2) / (self.width * self.levels)) ** 2))
        times = {condition: _times(condition, order) for condition in design.conditions}
        kind = _KINDS[self.kind]

        def predict(values: Values, condition: Condition) -> Process:
            time = times.get(condition) or _times(condition, order)
            return kind.process(values, shape, measure=measure, time=time)

        return Definition({name: parameter.named(name) for name, parameter in kind.parameters.items()}, predict)

    def _scale(self, variable: str, states: Sequence[str]) -> dict[str, range]:
        ordered, gaps = _ordered(variable, states)
        if self.bins and len(self.bins) == len(ordered):
            shares = self.bins
        elif self.bins and len(ordered) != 2:
            raise InputError(f"it has {len(self.bins)} bins, and {variable!r} has {listing(ordered)}")
        elif not len(gaps) or not np.allclose(gaps, gaps[0]):
            raise InputError(
                f"the answers to {variable!r}, {listing(ordered)}, are no evenly spaced scale. Give the width of each "
                "with surething.walk_model(bins=...)"
            )
        else:
            shares = _FIVE_RATINGS if len(ordered) == len(_FIVE_RATINGS) else (1,) * len(ordered)
        edges = np.rint(np.cumsum([0, *shares]) / sum(shares) * self.levels).astype(int).tolist()
        if len(set(edges)) < len(edges):
            raise InputError(
                f"its {self.levels} levels are too few for the {len(ordered)} answers to {variable!r}. "
                f"Ask for more, as in {self.kind}-walk-{5 * len(ordered)}"
            )
        return {state: range(*span) for state, span in zip(ordered, pairwise(edges), strict=True)}


def _ordered(variable: str, states: Sequence[str]) -> tuple[list[str], Floats]:
    """The answers from low to high, and the steps between them. Spelling alone never gives an order."""
    try:
        return sorted(states, key=float), np.diff(sorted(map(float, states)))
    except ValueError:
        if len(states) > 2 and list(states) != sorted(states, key=natural_order):  # A study file gave this order.
            return list(states), np.ones(len(states) - 1)
        raise InputError(
            f"it needs ordered answers, and {variable!r} has {listing(states)}. Code them as numbers, low to high"
        ) from None


def _sequence(design: Design) -> tuple[str, ...]:
    orders = {condition.variables for condition in design.conditions if len(condition.steps) > 1}
    if len(design.states) != 2 or len(orders) != 1 or any(condition.told for condition in design.conditions):
        raise InputError("it needs a choice or rating and then a rating, both asked, and always in that order")
    return orders.pop()


def _times(condition: Condition, order: Sequence[str]) -> dict[str, float]:
    columns = {variable: column for variable, column in zip(order, TIMES, strict=True) if variable in condition.asked}
    times = numbers(condition, columns.values())
    if times != sorted(times) or times[0] < 0:
        raise InputError(f"it needs 0 ≤ t1 ≤ t2, counted from the start of the trial, unlike in {str(condition)!r}")
    return dict(zip(columns, times, strict=True))


def walk_model(kind: str, levels: int | None = None, bins: Sequence[float] | None = None, width: float = 0.03) -> Model:
    """A "markov", "quantum" or "open" walk, for data with the times of both answers in the columns t1 and t2.

    `bins` gives the relative width of each rating, from low to high; a two-way choice splits the levels in half.
    The walk starts as exp(−(distance from the middle / width)²), with the width as a share of all levels.
    """
    if kind not in _KINDS:
        raise unknown("kind of walk", kind, _KINDS)
    levels = _KINDS[kind].levels if levels is None else levels
    if not 2 <= levels <= MOST_LEVELS or not width * levels > 0.05 or (bins is not None and not min(bins) > 0):
        raise InputError(f"A walk needs from 2 to {MOST_LEVELS} levels, and a width and bins above 0.")
    return _model(_Walk(kind, levels, None if bins is None else tuple(bins), width))


@cache
def _model(walk: _Walk) -> Model:
    kind = _KINDS[walk.kind]
    classical = walk.kind == "markov"
    rival = None if classical else _model(_Walk("markov", walk.levels, walk.bins, walk.width))
    return Model(
        f"{walk.kind}-walk" + ("" if walk.levels == kind.levels else f"-{walk.levels}"),
        walk,
        f"{kind.description} over {walk.levels} levels of evidence, which a rating cuts into bins.",
        kind.citation,
        quantum=not classical,
        covariates=TIMES,
        twin=rival,
    )
