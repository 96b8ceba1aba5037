"""The model contract: parameters, and one pure function from their values and a condition to probabilities."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias

from surething.core.errors import InputError, listing, unknown
from surething.core.types import Number
from surething.data.design import Condition, Design
from surething.data.roles import Roles, require_roles
from surething.models.covariates import level, levels, require_covariates, value
from surething.models.parameters import Parameter
from surething.models.user_code import reported_by_line
from surething.processes.adapted import adapted
from surething.processes.checks import check_process
from surething.processes.process import Process
from surething.processes.steps import walk
from surething.processes.symbols import Symbol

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
    columns that it reads. A quantum model is judged against its `twin`, which lacks only the interference, and
    against its `hidden` rival, a classical model that can break the same law; for belief-action designs both are
    derived where they are not given. `saturated` marks the model with a free probability in every cell, whose fit
    and evidence have closed forms. A `checked` model is inspected whenever it is bound.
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
    checked: bool = False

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
    `design` and `roles`; any other argument is a covariate column, optional if it has a default. `suits` raises
    InputError for an unsuitable design. The details are fields of Model, such as `name`, `citation` and `quantum`,
    which is true by default if the function names Quantum or OpenSystem.
    """
    if not isinstance(parameters, Mapping):
        raise InputError('@model needs the ranges of the parameters, as in @model({"p": (0, 1)}).')
    for name in details.keys() - {field.name for field in fields(Model)}:
        raise unknown("option of @model", name, ["name", "description", "citation", "quantum", "twin", "hidden"])
    ranges = {key: _parameter(key, given) for key, given in parameters.items()}

    def decorate(function: Callable[..., Any]) -> Model:
        arguments = inspect.signature(function).parameters
        if unused := [name for name in parameters if name not in arguments]:
            raise InputError(f"The function {function.__name__} has no argument {listing(unused)}. Add it there.")
        columns = [name for name in arguments if name not in {*ranges, "condition", "design", "roles"}]
        optional = tuple(name for name in columns if arguments[name].default is not inspect.Parameter.empty)
        own = not str(function.__module__).startswith("surething.")

        def define(design: Design, roles: Roles | None) -> Definition:
            if suits:
                suits(design, roles)
            require_covariates(design, [name for name in columns if name not in optional])
            context = {"design": design, "roles": require_roles(design, roles) if "roles" in arguments else None}
            named = {key: _named(parameter, key, design, roles) for key, parameter in ranges.items()}
            if len({parameter.name for parameter in named.values()}) < len(named):
                raise InputError("two of its parameters get the same name from the states. Rename a state")

            def predict(values: Values, condition: Condition) -> Any:
                known: dict[str, Any] = {key: given for key, given in context.items() if key in arguments}
                known |= {"condition": condition} if "condition" in arguments else {}
                known |= {name: value(condition, name) for name in columns if name in design.covariates}
                known |= {key: values[parameter.name] for key, parameter in named.items()}
                return _watched(function, known) if own else function(**known)

            return by_level(Definition({parameter.name: parameter for parameter in named.values()}, predict), design)

        defaults = {
            "name": function.__name__.replace("_", "-"),
            "description": (inspect.getdoc(function) or "").split("\n")[0],
            "covariates": tuple(dict.fromkeys([*columns, *(p.per for p in ranges.values() if p.per)])),
            "quantum": bool({"Quantum", "OpenSystem"} & set(function.__code__.co_names)),
            "checked": own,
        }
        return Model(define=define, **(defaults | details))  # type: ignore[arg-type]

    return decorate


def by_level(definition: Definition, design: Design) -> Definition:
    """Give each parameter that is declared `per` a column one copy for each of its levels, such as `mu_wide`."""
    declared = definition.parameters
    require_covariates(design, [parameter.per for parameter in declared.values() if parameter.per])
    copies = [
        replace(
            parameter, name=name + ending, complement=parameter.complement and parameter.complement + ending, per=""
        )
        for name, parameter in declared.items()
        for ending in ([f"_{one}" for one in levels(design, parameter.per)] if parameter.per else [""])
    ]
    if len({parameter.name for parameter in copies}) < len(copies):
        raise InputError("two of its parameters get the same name from the levels. Rename a parameter")

    def predict(values: Values, condition: Condition) -> Any:
        here = {name: values[f"{name}_{level(condition, p.per)}" if p.per else name] for name, p in declared.items()}
        return definition.predict(here, condition)

    return Definition({parameter.name: parameter for parameter in copies}, predict)


def _watched(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:
    """Call a user's function. A process that it builds from plain numbers is inspected."""
    traced = any(isinstance(given, Symbol) for given in arguments.values())
    with reported_by_line(function.__code__.co_filename):
        try:
            result = function(**arguments)
        except (TypeError, ValueError, AttributeError):
            if not traced:
                raise
            result = adapted(function)(**arguments)
    if isinstance(result, Process) and not traced:
        check_process(result)
    return result


def _parameter(key: str, given: Parameter | tuple[float, float]) -> Parameter:
    if isinstance(given, Parameter):
        return given
    try:
        low, high = map(float, given)
    except (TypeError, ValueError):
        raise InputError(f"the range of {key!r} is {given!r}. Give (low, high) or a Parameter.") from None
    return Parameter(low, high, "probability" if (low, high) == (0, 1) else "linear")


def _named(parameter: Parameter, key: str, design: Design, roles: Roles | None) -> Parameter:
    if "{" not in parameter.name + parameter.complement:
        return replace(parameter, name=parameter.name or key)
    known = require_roles(design, roles)
    states = {"G": known.beliefs[0], "B": known.beliefs[-1], "A": known.actions[0], "W": known.actions[-1]}
    return replace(parameter, name=parameter.name.format(**states), complement=parameter.complement.format(**states))
