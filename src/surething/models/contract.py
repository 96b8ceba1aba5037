"""The model contract: parameters, and one pure function from their values and a condition to probabilities."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from surething.core.errors import InputError, listing
from surething.data.design import Condition, Design
from surething.data.roles import Roles, require_roles
from surething.models.parameters import Parameter
from surething.processes.process import Process
from surething.processes.steps import walk
from surething.processes.symbols import Number

Values: TypeAlias = Mapping[str, Number]
Answers: TypeAlias = dict[tuple[str, ...], Number]


@dataclass(frozen=True)
class Definition:
    """A model made concrete for one design.

    `predict` gets a value for each parameter and a condition. It returns a process, or the probability of each
    answer (of each tuple of answers, where several are asked).
    """

    parameters: Mapping[str, Parameter]
    predict: Callable[[Values, Condition], Process | Mapping[Any, Number]]

    def answers(self, values: Values, condition: Condition) -> Answers:
        """The probability of each combination of answers to the condition."""
        prediction = self.predict(values, condition)
        if isinstance(prediction, Process):
            return walk(prediction, condition.steps)
        if not isinstance(prediction, Mapping):
            raise InputError("it must return a process, or a dict from answers to probabilities")
        return {tuple(map(str, key if isinstance(key, tuple) else (key,))): p for key, p in prediction.items()}


@dataclass(frozen=True, eq=False)
class Model:
    """A named model. Everything else (fits, evidence, simulation) derives from `define`.

    `define` raises InputError, with the reason, for a design that the model does not suit. `covariates` are the
    columns that it needs. A quantum model is judged against its `twin`, which lacks only the interference, and
    against its `hidden` rival, a classical model that can break the same law; for belief-action designs both are
    derived where they are not given. `saturated` marks the model with a free probability in every cell, whose fit
    and evidence have closed forms.
    """

    name: str
    define: Callable[[Design, Roles | None], Definition]
    description: str = ""
    citation: str = ""
    quantum: bool = False
    covariates: tuple[str, ...] = ()
    twin: "Model | None" = None
    hidden: "Model | None" = None
    saturated: bool = False

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.description}>"


def model(
    parameters: Mapping[str, Parameter | tuple[float, float]],
    *,
    suits: Callable[[Design, Roles | None], object] | None = None,
    **details: Any,
) -> Callable[[Callable[..., Any]], Model]:
    """Make a model of a function that returns a process or a dict of probabilities, for one set of parameter values.

    `parameters` gives each parameter's range, as (low, high) or a Parameter. The function may also take `condition`,
    `design` and `roles`; any other argument is a covariate column. `suits` raises InputError for an unsuitable design.
    The details are fields of Model, such as `name`, `citation` and `quantum`.
    """

    def decorate(function: Callable[..., Any]) -> Model:
        arguments = tuple(inspect.signature(function).parameters)
        if unused := [name for name in parameters if name not in arguments]:
            raise InputError(f"The function {function.__name__} has no argument {listing(unused)}. Add it there.")
        ranges = {key: given if isinstance(given, Parameter) else _plain(*given) for key, given in parameters.items()}
        covariates = tuple(name for name in arguments if name not in {*ranges, "condition", "design", "roles"})

        def define(design: Design, roles: Roles | None) -> Definition:
            if missing := [name for name in covariates if name not in design.covariates]:
                raise InputError(f"it needs the covariate {listing(missing)}: a column that is not grouped by")
            if suits:
                suits(design, roles)
            context = {"design": design, "roles": require_roles(design, roles) if "roles" in arguments else None}
            named = {key: _named(parameter, key, design, roles) for key, parameter in ranges.items()}
            if len({parameter.name for parameter in named.values()}) < len(named):
                raise InputError("two of its parameters get the same name from the states. Rename a state")

            def predict(values: Values, condition: Condition) -> Any:
                known = dict(condition.covariates) | context | {"condition": condition}
                known |= {key: values[parameter.name] for key, parameter in named.items()}
                return function(**{name: known[name] for name in arguments})

            return Definition({parameter.name: parameter for parameter in named.values()}, predict)

        summary = (inspect.getdoc(function) or "").split("\n")[0]
        defaults = {"name": function.__name__.replace("_", "-"), "description": summary, "covariates": covariates}
        return Model(define=define, **(defaults | details))  # type: ignore[arg-type]

    return decorate


def _plain(low: float, high: float) -> Parameter:
    return Parameter(low, high, "probability" if (low, high) == (0, 1) else "linear")


def _named(parameter: Parameter, key: str, design: Design, roles: Roles | None) -> Parameter:
    if "{" not in parameter.name + parameter.complement:
        return replace(parameter, name=parameter.name or key)
    known = require_roles(design, roles)
    states = {"G": known.beliefs[0], "B": known.beliefs[-1], "A": known.actions[0], "W": known.actions[-1]}
    return replace(parameter, name=parameter.name.format(**states), complement=parameter.complement.format(**states))
