"""Which models a verb fits, beyond those that the user named."""

from collections.abc import Iterable
from dataclasses import replace

from surething.core.errors import InputError, listing
from surething.core.types import Record
from surething.data.roles import only_told
from surething.models.bound import bind
from surething.models.contract import Model
from surething.models.forms import free_prior, hidden, twin
from surething.models.registry import BUILT_IN
from surething.verbs.setting import Setting

_SLOW_NANOSECONDS = 3e5


def with_suitable_models(setting: Setting) -> tuple[Setting, list[Record]]:
    """Every built-in model that suits all groups, unless models were named; and why each other one was left out."""
    if setting.models:
        return setting, []
    reasons = {model: _objection(setting, model) or _on_request(setting, model) for model in BUILT_IN.values()}
    left_out = [
        {"group": {}, "kind": "model", "name": model.name, "reason": reason}
        for model, reason in reasons.items()
        if reason
    ]
    return _with(setting, [model for model, reason in reasons.items() if not reason]), left_out


def with_free_priors(setting: Setting) -> Setting:
    """Where the belief is only told, each model with its prior at ½ is followed by the same with the prior fitted."""
    group = setting.study.groups[0]
    if not only_told(group.design, setting.study.roles):
        return setting
    models = []
    for model in setting.models:
        bound = setting.bind(model, group)
        held = {name for name in bound.fixed if bound.definition.parameters[name].when_told is not None}
        chosen = replace(bound.constraints, tie={}, priors={}, free=()).apply(bound.definition.parameters, False)[1]
        models += [model, free_prior(model)] if held - set(chosen) else [model]
    return _with(setting, models)


def with_rivals(setting: Setting) -> Setting:
    """Each quantum model followed by its twin and its hidden-state rival, where the design admits them."""
    models = []
    for model in setting.models:
        rivals = [twin(model), hidden(model)] if model.quantum else []
        models += [model, *(rival for rival in rivals if not _objection(setting, rival))]
    return _with(setting, models)


def _objection(setting: Setting, model: Model) -> str:
    """Why the model does not suit the study; nothing if it does."""
    try:
        for group in setting.study.groups:
            model.define(setting.counts_for(group, model).design, setting.study.roles)
    except InputError as error:
        return str(error)
    return ""


def _on_request(setting: Setting, model: Model) -> str:
    """Why a model that suits the study is fitted only when it is named; nothing if it is fitted anyway."""
    design = setting.counts_for(setting.study.groups[0], model).design
    if missing := [name for name in model.covariates if name not in design.covariates]:
        return f"it is meant for data with the column {listing(missing)}. Ask for it by name, with --model"
    if not model.covariates or bind(model, design, setting.study.roles).on_search.cost < _SLOW_NANOSECONDS:
        return ""
    return f"it suits the design, but takes many seconds for each participant. Ask for it with --model {model.name}"


def _with(setting: Setting, models: Iterable[Model]) -> Setting:
    chosen = replace(setting, models=tuple({model.name: model for model in models}.values()))
    for model in chosen.models:
        for group in setting.study.groups:
            chosen.bind(model, group)
    return chosen
