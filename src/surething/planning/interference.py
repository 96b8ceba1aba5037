"""People who break total probability by a stated amount, with no theory of why."""

from collections.abc import Mapping

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Number
from surething.data.design import Condition, Design
from surething.data.labels import find_label
from surething.data.roles import Roles
from surething.models.belief_action import A_GIVEN_B, A_GIVEN_G, P, two_by_two
from surething.models.bound import BoundModel
from surething.models.classical import belief_then_action
from surething.models.constraints import resolve
from surething.models.contract import Model, model
from surething.planning.people import People
from surething.processes.process import Process

_USUAL = (0.5, 0.4, 0.6)


def subject(roles: Roles, response: str | None) -> str:
    """The action whose probability the interference moves: the one that is named, or else A."""
    return roles.actions[0] if response is None else find_label("action", response, roles.actions, "--response")


def interfering(interference: float, response: str | None = None) -> Model:
    """`markov2`, with the probability of the action asked alone moved by the parameter `interference`.

    It moves from the total probability. Where the belief is not asked before the action, the test is prior-free, so
    it moves from the higher of a and b (the lower, for a negative amount). Either way it is what the test estimates.
    """

    @model(
        {"p": P, "a": A_GIVEN_G, "b": A_GIVEN_B, "interference": (-0.5, 0.5)},
        suits=two_by_two,
        name="interference",
        description="markov2, with the probability of the action alone moved by a stated amount.",
    )
    def moved(
        p: Number, a: Number, b: Number, interference: Number, condition: Condition, design: Design, roles: Roles
    ) -> Process | Mapping[str, Number]:
        if roles.belief in condition.variables:
            return belief_then_action(p, a, b, roles)
        asked = any(each.asked == (roles.belief, roles.action) for each in design.conditions)
        order = 1 if subject(roles, response) == roles.actions[0] else -1
        a, b = (a, b) if order == 1 else (1 - a, 1 - b)
        alone = np.minimum(np.maximum((p * a + (1 - p) * b if asked else edge(a, b)) + interference, 0), 1)
        return dict(zip(roles.actions[::order], (alone, 1 - alone), strict=True))

    edge = np.maximum if interference >= 0 else np.minimum
    return moved


def usual_means(model: BoundModel, given: Mapping[str, float]) -> dict[str, float]:
    """The given values, with middling ones for the rest of p, a and b."""
    parameters = model.definition.parameters
    named = {resolve(name, parameters)[0] for name in given}
    usual = zip(parameters, _USUAL, strict=False)
    return {name: value for name, value in usual if name in model.parameters and name not in named} | dict(given)


def require_room(people: People, action: str) -> None:
    """Refuse an interference that would take the average person's probability out of 0 to 1."""
    wanted = people.means["interference"]
    with_it, without = (people.model.predict({**people.means, "interference": size}) for size in (wanted, 0))
    room = float(np.abs(with_it - without).max())
    if room < abs(wanted) - 1e-9:
        raise InputError(
            f"--interference {wanted:g} takes the probability of {action!r} beyond 0 to 1, where there is room for "
            f"{room:.3g}. Ask for less, name the other action with --response, or change the rest with --set."
        )
