"""Parameters that take a value for each level of a covariate, while the others are shared across its levels."""

from collections.abc import Sequence
from dataclasses import replace

from surething.data.design import Condition, Design
from surething.data.roles import Roles
from surething.models.constraints import Constraints, resolve
from surething.models.contract import Definition, Model, by_level


def per_level(model: Model, covariate: str, sharing: Sequence[str] = (), *, rival: bool = False) -> Model:
    """One fit across the levels of a covariate. Each parameter that is not shared gets a value for each level.

    Settings, such as the deliberation time, are always shared. A `rival` may lack some of the shared parameters.
    """

    def define(design: Design, roles: Roles | None) -> Definition:
        original = model.define(_without(design), roles)
        names = Constraints(free=tuple(sharing)).within(original.parameters).free if rival else sharing
        shared = {resolve(name, original.parameters)[0] for name in names}
        parameters = {
            name: parameter if name in shared or parameter.fixed is not None else replace(parameter, per=covariate)
            for name, parameter in original.parameters.items()
        }
        return by_level(Definition(parameters, lambda values, given: original.predict(values, _plain(given))), design)

    def _plain(condition: Condition) -> Condition:
        kept = tuple(pair for pair in condition.covariates if pair[0] != covariate or covariate in model.covariates)
        return replace(condition, covariates=kept)

    def _without(design: Design) -> Design:
        return Design(design.states, tuple(dict.fromkeys(map(_plain, design.conditions))))

    ending = f" per {covariate}" + (f" sharing {','.join(sharing)}" if sharing else "")
    shared_text = f"{', '.join(sharing)} shared and the other parameters" if sharing else "all parameters"
    return replace(
        model,
        name=model.name + ending,
        define=define,
        description=f"{model.name} with {shared_text} fitted for each {covariate}.",
        covariates=tuple(dict.fromkeys([*model.covariates, covariate])),
        twin=model.twin and per_level(model.twin, covariate, sharing, rival=True),
        hidden=model.hidden and per_level(model.hidden, covariate, sharing, rival=True),
        saturated=False,
    )
