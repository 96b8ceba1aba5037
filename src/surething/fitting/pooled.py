"""A fit of the pooled counts, with its intervals and the curves that show how it behaves."""

from dataclasses import replace

import numpy as np

from surething.core.types import Record, Tables
from surething.data.design import Condition, Design, Step
from surething.fitting.fits import Fits
from surething.fitting.profile import profiles
from surething.models.bound import bind

_PLOTTED = ("gamma", "theta")
_TIME = "t"
_SAME_HEIGHT = 1e-4


def pooled_tables(fits: Fits) -> Tables:
    """For fits of one row: its record under `fits`, with intervals; `profiles` along γ and θ; and `time_courses`."""
    (record,) = fits.records()
    subject = {"group": record["group"], "model": fits.model.name}
    plotted = [name for name in fits.model.parameters if name.startswith(_PLOTTED) and fits.model.model.quantum]
    found = profiles(fits, plotted) if fits.counts.sized else {}
    record["intervals"] = {name: [profile.low, profile.high] for name, profile in found.items()}
    for name, profile in found.items():
        # Distant values with the very same likelihood: the rank cannot see a second peak, but the profile does.
        equal = profile.values[profile.log_likelihood > fits.log_likelihood[0] - _SAME_HEIGHT]
        if name not in record["unidentified"] and len(equal) and np.ptp(equal) > 0.1 * (profile.high - profile.low) > 0:
            record["unidentified"].append(name)
            record["identified"] = False
    curves = [
        subject | {"parameter": name, "values": each.values.tolist(), "log_likelihood": each.log_likelihood.tolist()}
        for name, each in found.items()
        if name in plotted
    ]
    return {"fits": [record], "profiles": curves, "time_courses": [subject | course for course in _time_courses(fits)]}


def _time_courses(fits: Fits) -> list[Record]:
    """The action's probability over deliberation time, after each belief and alone, for a model with a time setting."""
    model, roles = fits.model, fits.model.roles
    if _TIME not in model.fixed or roles is None or not roles.binary or model.design.covariates:
        return []
    told = [Condition((Step(roles.belief, state), Step(roles.action))) for state in roles.beliefs]
    design = Design(model.design.states, (*told, Condition((Step(roles.action),))))
    values = {name: float(value) for name, value in model.complete(list(fits.values[:, 0])).items()}
    times = np.linspace(0, 4 * values[_TIME], 81)
    everything_free = replace(model.constraints, fix={}, tie={}, free=tuple(values))
    over_time = bind(model.model, design, roles, everything_free)
    chances = over_time.on_values(
        np.array([np.broadcast_to((values | {_TIME: times})[name], times.shape) for name in over_time.parameters])
    )
    return [
        {
            "quantum": model.model.quantum,
            "condition": str(cell.condition),
            "response": cell.answers[0],
            "times": times.tolist(),
            "probabilities": course.tolist(),
            "fitted_time": values[_TIME],
        }
        for cell, course in zip(design.cells, chances, strict=True)
        if cell.answers == roles.actions[:1]
    ]
