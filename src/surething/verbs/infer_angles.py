"""The table `angles`: what each variable's interference can reach, and the angle behind an observed probability."""

import math
from collections.abc import Mapping
from numbers import Real

from surething.core.errors import InputError
from surething.core.types import Record
from surething.data.labels import several
from surething.networks.angles import curves
from surething.networks.engine.factors import Flat
from surething.networks.evidence import Cases, find_state, find_variable
from surething.networks.inference import Targets
from surething.networks.query import Mode


def angle_records(
    flat: Flat, mode: Mode, case: Cases, target: int, vary: Targets, observed: Mapping[str, float], limit: float
) -> list[Record]:
    """A record for each variable and state. With an observed probability, the least change of angle comes first."""
    if len(observed) > 1:
        raise InputError("One angle can meet one observed probability. Give --observed for one state of the target.")
    wanted: dict[int, float | None] = dict.fromkeys(range(flat.cards[target]))
    for state, probability in observed.items():
        if not (isinstance(probability, Real) and 0 <= probability <= 1):
            raise InputError(f"The observed probability of {state!r} is {probability!r}. Give a number from 0 to 1.")
        wanted = {find_state(flat, target, state): float(probability)}
    variables = _variables(flat, {target, *case.variables}, vary)
    records = [
        {
            "variable": flat.names[variable],
            "target": flat.names[target],
            "state": flat.nodes[target].states[state],
            "without": float(curve.base[state]),
            **dict(zip(("low", "high"), curve.reach(state), strict=True)),
            "largest_angle": math.acos(curve.least),
            "observed": probability,
            "angle": None if probability is None else curve.angle(state, probability),
            "slope": float(curve.slope[state]),
            "total_slope": float(curve.slope.sum()),
        }
        for variable, curve in zip(variables, curves(flat, mode, case, target, variables, limit), strict=True)
        for state, probability in wanted.items()
    ]
    return sorted(records, key=_distance) if observed else records


def _variables(flat: Flat, settled: set[int], vary: Targets) -> list[int]:
    names = several(vary)
    named = list({find_variable(flat, name, "Among the variables to vary"): None for name in names})
    for variable in named:
        if variable in settled or flat.cards[variable] == 1:
            raise InputError(
                f"{flat.names[variable]!r} is observed, is the target or has one state, so it has no paths that could "
                "interfere. Vary an unobserved variable."
            )
    if variables := named or [v for v in range(flat.count) if v not in settled and flat.cards[v] > 1]:
        return variables
    raise InputError("Every variable but the target is observed, so nothing can interfere. Give less evidence.")


def _distance(record: Record) -> tuple[bool, float]:
    if record["angle"] is not None:
        return False, round(abs(record["angle"] - math.pi / 2), 9)
    return True, round(max(record["low"] - record["observed"], record["observed"] - record["high"]), 9)
