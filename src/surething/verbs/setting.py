"""What the verbs that take data and models share: their options, the study and the bound models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypedDict, Unpack

from surething.core.errors import InputError, unknown
from surething.core.types import Record
from surething.data.counts import Counts
from surething.data.design import TIMES, Design
from surething.data.labels import several
from surething.data.loading import load
from surething.data.study import Study
from surething.models.bound import BoundModel, bind_shared
from surething.models.constraints import Constraints, spellings
from surething.models.contract import Model
from surething.models.registry import BUILT_IN, find_model
from surething.verbs.about import about_study

Models: TypeAlias = str | Model | Sequence[str | Model]


class DataOptions(TypedDict, total=False):
    """How to read the data: columns to group `by`, the `belief` column, a `pair` of states, columns to `rename`."""

    by: str | Sequence[str]
    belief: str | None
    pair: Mapping[str, str] | None
    rename: Mapping[str, str] | None


class Options(DataOptions, total=False):
    """Also: parameters to `fix` at values, to `tie` to others, to give other `priors`, or to set `free`."""

    fix: Mapping[str, float] | None
    tie: Mapping[str, str] | None
    priors: Mapping[str, str] | None
    free: str | Sequence[str]


@dataclass(frozen=True, eq=False)
class Setting:
    """A study, the models that were asked for (none, if the verb is to choose), and the constraints on them."""

    study: Study
    models: tuple[Model, ...]
    constraints: Constraints
    bound: dict[tuple[str, Design], BoundModel] = field(default_factory=dict, repr=False)

    def counts_for(self, group: Counts, *candidates: Model) -> Counts:
        """The group's counts, summed over the covariates that no model or candidate takes: all get the same cells."""
        taken = _covariates([*candidates, *self.models])
        return group.keeping(taken) if set(group.design.covariates) - set(taken) else group

    def bind(self, model: Model, group: Counts) -> BoundModel:
        """The model for this group, under the constraints that concern it. Groups of one design share it."""
        design = self.counts_for(group, model).design
        if (model.name, design) not in self.bound:
            self.bound[model.name, design] = bind_shared(model, design, self.study.roles, self.constraints)
        return self.bound[model.name, design]

    def require_constraints_met(self) -> None:
        """Refuse a constraint that concerns none of the models bound so far."""
        models = self.bound.values()
        met = {name for model in models for name in model.constraints.names}
        known = [name for model in models for name in spellings(model.definition.parameters.values())]
        for name in [name for name in self.constraints.names if name not in met]:
            is_source = name in self.constraints.tie and name in known
            raise unknown("parameter", self.constraints.tie[name] if is_source else name, known)

    def about(self, verb: str, seed: int | None = None) -> Record:
        """What a methods paragraph needs to say."""
        models = {model.name: _described(model) for model in self.bound.values()}
        return about_study(self.study, verb, seed) | {"models": models}


def prepare(data: Any, models: Models = (), **options: Unpack[Options]) -> Setting:
    """Read the data for these models. Without any, a study file's models stand in, and any built-in one may follow."""
    for name in set(options) - set(Options.__annotations__):
        raise unknown("option", name, Options.__annotations__)
    asked = find_models(models)
    covariates = dict.fromkeys([*_covariates(asked or tuple(BUILT_IN.values())), *TIMES])
    study = data if isinstance(data, Study) else load(data, optional_covariates=covariates, **data_options(options))
    if not asked and study.models:
        return prepare(data, study.models, **options)
    constraints = Constraints(
        options.get("fix") or {},
        options.get("tie") or {},
        {**study.priors, **(options.get("priors") or {})},
        tuple(several(options.get("free"))),
    )
    setting = Setting(study, asked, constraints)
    for model in asked:
        for group in study.groups:
            setting.bind(model, group)
    return setting


def data_options(options: Options) -> dict[str, Any]:
    """Those of the options that say how to read the data."""
    return {name: value for name, value in options.items() if name in DataOptions.__annotations__}


def find_models(models: Models) -> tuple[Model, ...]:
    """Each of the models once."""
    given = dict.fromkeys([models] if isinstance(models, str | Model) else models)
    found = tuple(dict.fromkeys(map(find_model, given)))
    names = [model.name for model in found]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"Two of the models are named {name!r}. Give one another name.")
    return found


def _covariates(models: Sequence[Model]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for model in models for name in model.covariates))


def _described(model: BoundModel) -> Record:
    return {
        "description": model.model.description,
        "citation": model.model.citation,
        "quantum": model.model.quantum,
        "saturated": model.model.saturated,
        "priors": {name: parameter.prior for name, parameter in model.parameters.items()},
        "fixed": dict(model.fixed),
        "ties": dict(model.constraints.tie),
    }
