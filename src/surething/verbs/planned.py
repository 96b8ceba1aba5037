"""What `simulate`, `recover` and `power` share: the design to plan from, and the people to simulate."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from surething.core.defaults import DESIGN
from surething.core.errors import InputError, unknown
from surething.core.types import Tables
from surething.data.counts import Counts
from surething.fitting.fits import fit_counts
from surething.models.bound import BoundModel
from surething.models.constraints import Constraints, resolve, spellings
from surething.planning.people import People, Spread, people_of
from surething.planning.plan import Plan
from surething.planning.presets import preset_study
from surething.verbs.setting import Models, Options, Setting, data_options, prepare


def prepare_plan(models: Models, like: Any, design: str | None, fitted: bool, **options: Unpack[Options]) -> Setting:
    """The setting for the data `like`, or for a named design."""
    if like is not None and design is not None:
        raise InputError("--like and --design each give a design. Give one of them.")
    idle = [name for name, value in (data_options(options) | {"fitted": fitted}).items() if value]
    if like is None and idle:
        raise InputError(f"--{idle[0]} concerns data, and there are none. Add --like DATA, or leave it out.")
    return prepare(preset_study(design or DESIGN) if like is None else like, models, **options)


def people_for(
    models: Sequence[BoundModel], values: Mapping[str, float] | None, spread: Spread, data: Counts | None
) -> list[People]:
    """Each model's people. A value or a spread goes to every model with that parameter; `data` give the other means."""
    for name in (*(values or ()), *(spread if isinstance(spread, Mapping) else ())):
        if not any(_own({name: 0}, model) for model in models):
            if any(Constraints({name: 0}).within(model.definition.parameters).fix for model in models):
                raise InputError(f"{name} is held or tied, so it takes no --set or --spread. Use --fix or --free.")
            raise unknown(
                "parameter", name, [known for each in models for known in spellings(each.parameters.values())]
            )
    found = []
    for model in models:
        given = _own(values or {}, model)
        named = {resolve(name, model.parameters)[0] for name in given}
        means = dict(zip(model.parameters, fit_counts(model, data.pooled()).values[:, 0], strict=True)) if data else {}
        means = {name: value for name, value in means.items() if name not in named} | given
        found.append(people_of(model, means, _own(spread, model) if isinstance(spread, Mapping) else spread))
    return found


def assumptions(plan: Plan, sources: Sequence[People], **more: object) -> Tables:
    """The tables `plans` and `people`: what a simulation of one group took for granted."""
    people = [{"group": dict(plan.group), **each.record()} for each in sources]
    return {"plans": [plan.record() | more], "people": people}


def _own(values: Mapping[str, float], model: BoundModel) -> dict[str, float]:
    return dict(Constraints(values).within(model.parameters).fix)
