"""The model with a free probability in every cell: the ceiling against which fits are measured."""

from surething.core.types import Number
from surething.data.design import Condition, Design
from surething.data.roles import Roles
from surething.models.contract import Answers, Definition, Model, Values
from surething.models.parameters import Parameter


def _name(condition: Condition, answers: tuple[str, ...]) -> str:
    return f"{', '.join(answers)} in {str(condition).replace('=', ':')}"


def _define(design: Design, roles: Roles | None) -> Definition:
    """Each cell takes a share of what the earlier cells left. These beta priors make a flat Dirichlet."""
    parameters = {}
    for condition in design.conditions:
        cells = design.answers(condition)
        for i, answers in enumerate(cells[:-1], 1):
            name = _name(condition, answers)
            parameters[name] = Parameter(0, 1, "probability", beta=(1, len(cells) - i), name=name)

    def predict(values: Values, condition: Condition) -> Answers:
        left: Number = 1.0
        result = {}
        for answers in design.answers(condition):
            share = values.get(_name(condition, answers), 1.0)
            result[answers], left = left * share, left * (1 - share)
        return result

    return Definition(parameters, predict)


saturated = Model("saturated", _define, "A free probability for every response in every condition.", saturated=True)
