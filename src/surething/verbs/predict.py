"""`bind` and `predict`: a model's probabilities for the design of some data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from surething.core.errors import InputError
from surething.data.counts import Counts
from surething.data.design import Design
from surething.models.bound import BoundModel
from surething.models.constraints import resolve
from surething.models.contract import Model
from surething.report.results import Results
from surething.verbs.setting import Options, Setting, prepare

_MOST_PREDICTIONS = 1_000_000


def bind(model: str | Model, like: Any, **options: Unpack[Options]) -> BoundModel:
    """The model for the design of the data `like`. Its `predict` takes arrays of parameter values, in any number."""
    return _bound(prepare(like, model, **options))


def predict(
    model: str | Model,
    like: Any,
    set: Mapping[str, float] | None = None,
    *,
    times: Sequence[float] | None = None,
    **options: Unpack[Options],
) -> Results:
    """The probability of each response in each condition of the data `like`, with the parameters `set` to values.

    `times` repeats that for several deliberation times, in a model that has the setting `t`.
    """
    values: dict[str, Any] = dict(set or {})
    setting = prepare(like, model, **options)
    if times is not None:
        if "t" not in _bound(setting).definition.parameters or "t" in values:
            raise InputError("--time needs a model with the setting t, such as markov4 or quantum4, and no --set t.")
        values["t"] = np.asarray(times, dtype=np.float64)
    held = _bound(setting)
    named = [resolve(name, held.definition.parameters)[0] for name in values]
    if clash := [name for name in named if name in held.ties or name in held.constraints.fix]:
        raise InputError(f"{clash[0]} is set, and also fixed or tied. Give it once.")
    setting = Setting(
        setting.study, setting.models, replace(setting.constraints, free=(*setting.constraints.free, *named))
    )
    bound = _bound(setting)
    moments = [{}] if times is None else [{"time": float(time)} for time in times]
    if len(moments) * len(bound.design.cells) > _MOST_PREDICTIONS:
        raise InputError(f"That is over {_MOST_PREDICTIONS:,} predictions. Ask for fewer times, or use surething.bind.")
    chances = bound.predict(values).reshape(-1, len(bound.design.cells))
    if len(chances) != len(moments):
        raise InputError("Each parameter takes one number here. For arrays of values, use surething.bind.")
    if not np.isfinite(chances).all():
        raise InputError(f"The model {bound.name} has no answer at these values: its paths cancel. Change one of them.")
    records = [
        {
            "condition": cell.condition.label,
            **({"covariates": dict(cell.condition.covariates)} if cell.condition.covariates else {}),
            "responses": cell.responses,
            "probability": chance,
            **moment,
        }
        for moment, row in zip(moments, chances.tolist(), strict=True)
        for cell, chance in zip(bound.design.cells, row, strict=True)
    ]
    return Results({"predictions": records}, setting.about("predict") | {"values": dict(set or {})})


def _bound(setting: Setting) -> BoundModel:
    """The setting's model, for every condition that any group ran."""
    groups = setting.study.groups
    conditions = dict.fromkeys(condition for group in groups for condition in group.design.conditions)
    design = Design(groups[0].design.states, tuple(conditions))
    bound = setting.bind(setting.models[0], Counts(design, np.zeros(len(design.cells))))
    setting.require_constraints_met()
    return bound
