"""A model bound to a design: the batched function that fitting, evidence and simulation all work with."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from surething.core.errors import InputError, listing
from surething.core.types import Floats, Number
from surething.data.design import Condition, Design
from surething.data.roles import Roles, only_told
from surething.models.checker import check
from surething.models.constraints import Constraints, Tie, settle
from surething.models.contract import Definition, Model
from surething.models.parameters import Parameter
from surething.processes.program import Program, trace


@dataclass(frozen=True, eq=False)
class BoundModel:
    """A model for one design, with its free `parameters`, its `fixed` values and its `ties`.

    Three programs map a batch (free parameters, batch) to probabilities (cells, batch). `on_values` takes parameter
    values. The other two take points of the unit cube: `on_search` is spaced for optimising, and in `on_prior` the
    prior is uniform. `cache` keeps what other layers derive from this model alone, such as its cloud of points.
    """

    model: Model
    design: Design
    roles: Roles | None
    constraints: Constraints
    definition: Definition
    parameters: Mapping[str, Parameter]
    fixed: Mapping[str, float]
    ties: Mapping[str, Tie]
    cache: dict[object, Any] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        """The model's name."""
        return self.model.name

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """What tells this model from any other, across processes: its priors, and its predictions at a few points."""
        points = np.random.default_rng(0).random((len(self.parameters), 8))
        return self.name, self.design, self.roles, self.parameters, self.on_search(points).round(9) + 0.0

    def __getstate__(self) -> dict[str, Any]:
        """Another process gets the model alone, and derives its own programs and cache."""
        return {part.name: getattr(self, part.name) for part in fields(self)} | {"cache": {}}

    @cached_property
    def on_values(self) -> Program:
        return self._trace(lambda parameter, value: value)

    @cached_property
    def on_search(self) -> Program:
        return self._trace(Parameter.from_search)

    @cached_property
    def on_prior(self) -> Program:
        return self._trace(Parameter.quantile)

    def from_search(self, points: Floats) -> Floats:
        """Parameter values (parameters, ...) at points of the search cube."""
        return self._each(Parameter.from_search, points)

    def to_search(self, values: Floats) -> Floats:
        """The points of the search cube at parameter values (parameters, ...)."""
        return self._each(Parameter.to_search, values)

    def from_prior(self, points: Floats) -> Floats:
        """Parameter values (parameters, ...) at these quantiles of their priors."""
        return self._each(Parameter.quantile, points)

    def complete(self, free: Sequence[Number]) -> dict[str, Number]:
        """A value for every parameter, fixed and tied ones too, from the values of the free ones."""
        values = dict(zip(self.parameters, free, strict=True)) | dict(self.fixed)
        values |= {name: tie.offset + tie.sign * values[tie.source] for name, tie in self.ties.items()}
        return {name: values[name] for name in self.definition.parameters}

    def arrange(self, values: Mapping[str, ArrayLike]) -> Floats:
        """Users' values, numbers or arrays that broadcast, as one array (parameters, ...)."""
        with blamed_on(self.model):
            settled = settle(values, self.parameters)
            if missing := [name for name in self.parameters if name not in settled]:
                raise InputError(f"it needs a value for {listing(missing)}. Give each, as in --set {missing[0]}=VALUE")
            try:
                return np.array(np.broadcast_arrays(*(settled[name] for name in self.parameters)))
            except ValueError:
                raise InputError("the arrays of values differ in length. Give them one shape") from None

    def predict(self, values: Mapping[str, ArrayLike]) -> Floats:
        """Probabilities (..., cells) at numbers, or arrays of them, for the free parameters. See `design.cells`."""
        batch = self.arrange(values)
        flat = self.on_values(batch.reshape(len(batch), -1 if len(batch) else 1))
        return flat.T.reshape(*batch.shape[1:], len(flat))

    def cells(self, values: Mapping[str, Number], condition: Condition) -> list[Number]:
        """One condition's probabilities, in the order of its cells, at one value for every parameter."""
        given = self.definition.answers(values, condition)
        folded = {tuple(map(str.casefold, answers)): chance for answers, chance in given.items()}
        result = []
        for answers in self.design.answers(condition):
            if (key := tuple(map(str.casefold, answers))) not in folded:
                raise InputError(
                    f"it gives no probability for {', '.join(answers)!r} in the condition {str(condition)!r}, "
                    f"only for {listing(map(', '.join, given))}. Use the data's labels"
                )
            result.append(folded[key])
        return result

    def _each(self, mapping: Callable[[Parameter, Any], Any], rows: Floats) -> Floats:
        mapped = [mapping(parameter, row) for parameter, row in zip(self.parameters.values(), rows, strict=True)]
        return np.array(mapped, dtype=np.float64).reshape(rows.shape)

    def _trace(self, mapping: Callable[[Parameter, Number], Number]) -> Program:
        def cells(inputs: Sequence[Number]) -> list[Number]:
            values = self.complete([mapping(p, x) for p, x in zip(self.parameters.values(), inputs, strict=True)])
            return [chance for condition in self.design.conditions for chance in self.cells(values, condition)]

        with blamed_on(self.model):
            return trace(cells, len(self.parameters))


def bind(model: Model, design: Design, roles: Roles | None, constraints: Constraints | None = None) -> BoundModel:
    """Make a model concrete for a design, or raise InputError with the reason why it does not suit."""
    constraints = constraints or Constraints()
    definition = _define(model, design, roles)
    with blamed_on(model):
        sorted_out = constraints.apply(definition.parameters, only_told(design, roles))
        bound = BoundModel(model, design, roles, constraints, definition, *sorted_out)
        if model.checked:
            check(bound)
    return bound


def bind_shared(model: Model, design: Design, roles: Roles | None, constraints: Constraints) -> BoundModel:
    """Bind one of several models that share a set of constraints, under those that concern its own parameters."""
    return bind(model, design, roles, constraints.within(_define(model, design, roles).parameters))


def _define(model: Model, design: Design, roles: Roles | None) -> Definition:
    """The model's definition for a design, or the error that says why it has none."""
    try:
        return model.define(design, roles)
    except InputError as error:
        raise InputError(f"The model {model.name} does not suit this design: {error}.") from None


@contextmanager
def blamed_on(model: Model) -> Iterator[None]:
    """Name the model in errors about its function or its parameters."""
    try:
        yield
    except InputError as error:
        text = str(error).removeprefix(f"The model {model.name}: ")
        raise InputError(f"The model {model.name}: {text}{'' if text.endswith(('.', '?')) else '.'}") from None
