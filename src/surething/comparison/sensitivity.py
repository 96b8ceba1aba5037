"""How a quantum model's Bayes factors move as the prior on one parameter narrows and widens."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from surething.comparison.evidence import log_evidence
from surething.core.errors import InputError
from surething.core.tasks import gather_tasks
from surething.core.types import Floats, Record
from surething.data.counts import Counts
from surething.models.bound import BoundModel, bind_shared, blamed_on
from surething.models.constraints import resolve
from surething.models.forms import hidden, twin
from surething.models.parameters import Parameter

FEW_WIDTHS = (0.25, 1.0, 4.0)
MANY_WIDTHS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
"""Widths of the prior, as multiples of its own."""
_INTERFERING = ("gamma", "theta")


def prior_sensitivity(
    model: BoundModel,
    counts: Counts,
    *,
    seed: int,
    parameter: str | None = None,
    widths: tuple[float, ...] = FEW_WIDTHS,
    tolerance: float = 1.0,
) -> list[Record]:
    """The log Bayes factor against the twin and the hidden-state rival, for each width of a parameter's prior.

    By default the parameters are the free ones whose names start with gamma or theta. A rival that shares the
    parameter gets the same prior. The record with `width` 1 is the model's own prior.
    """
    with blamed_on(model.model):
        named = [resolve(parameter, model.parameters)[0]] if parameter else None
    names = named or [name for name in model.parameters if name.startswith(_INTERFERING)]
    rivals = _rivals(model) if counts.sized and names else []
    records = []
    for name in names if rivals else ():
        priors = _priors(model.parameters[name], widths)
        variants = [_with_prior(each, name, prior) for prior in priors.values() for each in (model, *rivals)]
        work = partial(_evidence, variants, counts.values, seed, tolerance)
        found = np.reshape(gather_tasks(f"Varying the prior on {name}", work, len(variants)), (len(priors), -1, 2))
        records += [
            {
                "group": dict(counts.group),
                "model": model.name,
                "parameter": name,
                "width": width,
                "low": float(prior.low),
                "high": float(prior.high),
                "prior": prior.prior,
                "rival": rival.name,
                "log_bayes_factor": float(own[0] - other[0]),
                "error": float(np.hypot(own[1], other[1])),
            }
            for (width, prior), (own, *others) in zip(priors.items(), found, strict=True)
            for rival, other in zip(rivals, others, strict=True)
        ]
    return records


def _rivals(model: BoundModel) -> list[BoundModel]:
    """Those of the twin and the hidden-state rival that exist for this design."""
    rivals = []
    for form in (twin, hidden):
        with suppress(InputError):
            rivals.append(bind_shared(form(model.model), model.design, model.roles, model.constraints))
    return rivals


def _priors(parameter: Parameter, widths: tuple[float, ...]) -> dict[float, Parameter]:
    """The prior at each width that the parameter can take. An angle or a probability cannot outgrow its range."""
    angle = parameter.name.startswith("theta") or bool(np.isclose(parameter.high % np.pi, 0) and parameter.high)
    limits = (0, 1) if parameter.scale == "probability" else (-np.inf, np.inf)
    priors = {}
    for width in widths:
        low, high = _stretched(parameter, width, from_zero=not angle and parameter.scale == "linear")
        if width <= 1 or (limits[0] <= low and high <= limits[1] and not (angle and high - low > np.pi)):
            normal = parameter.normal and (parameter.normal[0], parameter.normal[1] * width)
            priors[width] = parameter if width == 1 else replace(parameter, low=low, high=high, normal=normal)
    return priors


def _stretched(parameter: Parameter, width: float, *, from_zero: bool) -> tuple[float, float]:
    """The range, stretched about its centre. One that is never negative stays so."""
    ends = np.array([parameter.low, parameter.high], dtype=np.float64)
    if parameter.scale == "log":
        centre = np.sqrt(ends.prod())
        low, high = centre * (ends / centre) ** width
    else:
        centre = parameter.normal[0] if parameter.normal else ends.mean()
        low, high = centre + (ends - centre) * width
    return (max(float(low), 0.0) if from_zero and parameter.low >= 0 else float(low)), float(high)


def _with_prior(model: BoundModel, name: str, prior: Parameter) -> BoundModel:
    if model.parameters.get(name, prior) == prior:
        return model
    return replace(model, parameters={**model.parameters, name: prior}, cache={})


def _evidence(models: list[BoundModel], counts: Floats, seed: int, tolerance: float, number: int) -> Floats:
    evidence = log_evidence(models[number], counts, seed=seed, tolerance=tolerance)
    return np.array([evidence.total, evidence.error])
