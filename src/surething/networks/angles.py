"""What one variable's interference can do to a posterior: its curve, its range, and the angle behind a judgement.

Every score is linear in cos θ, so two contractions give the whole curve, and each probability is monotone along it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from surething.core.progress import task
from surething.core.types import Floats
from surething.networks.engine.factors import Flat
from surething.networks.evidence import Cases
from surething.networks.inference import least_cosine
from surething.networks.query import Mode, Query

_CLOSE = 1e-9


@dataclass(frozen=True)
class Curve:
    """The target's scores are `base + slope × cos θ`, for cosines from `least` to 1. `base` sums to 1."""

    base: Floats
    slope: Floats
    least: float

    def at(self, cosine: float) -> Floats:
        """The posterior. Scores can all vanish only at an end, and the curve is then flat: that is the limit."""
        scores = np.maximum(self.base + self.slope * cosine, 0)
        return scores / scores.sum() if scores.sum() > _CLOSE else self.base

    def reach(self, state: int) -> tuple[float, float]:
        """The lowest and the highest probability of a state."""
        ends = float(self.at(self.least)[state]), float(self.at(1)[state])
        return min(ends), max(ends)

    def angle(self, state: int, probability: float) -> float | None:
        """The angle from 0 to π that gives a state this probability, if one does; π/2 if all do."""
        low, high = self.reach(state)
        if not low - _CLOSE <= probability <= high + _CLOSE:
            return None
        if high - low <= _CLOSE:
            return math.pi / 2
        cosine = (probability - self.base[state]) / (self.slope[state] - probability * self.slope.sum())
        return math.acos(min(max(cosine, self.least), 1))


def curves(flat: Flat, mode: Mode, case: Cases, target: int, variables: Sequence[int], limit: float) -> list[Curve]:
    """Each variable's curve, with the other angles as `mode` has them."""

    def scores(variable: int, cosine: float) -> tuple[Floats, float]:
        cosines = {other: value for other, value in {**mode.cosines, variable: cosine}.items() if value}
        query = Query(flat, Mode(False, cosines), case, kept=[target])
        query.contraction.check(limit)
        values, scales = query.scores(query.data, query.codes, limit)
        return values[:, 0], scales[0]

    found = []
    usual = scores(target, 0)
    with task("Variables", len(variables)) as advance:
        for variable in variables:
            base, base_scale = scores(variable, 0) if variable in mode.cosines else usual
            full, full_scale = scores(variable, 1)
            slope = full * math.exp(full_scale - base_scale) - base if full.any() else -base
            found.append(Curve(base / base.sum(), slope / base.sum(), least_cosine(flat.cards[variable])))
            advance(1)
    return found
