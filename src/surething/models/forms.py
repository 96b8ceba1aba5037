"""Forms derived from any model: its twin, its hidden-state rival, and the one with a free prior belief."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from surething.core.errors import InputError
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles, require_roles
from surething.models.belief_action import BUSEMEYER_2009, two_by_two
from surething.models.classical import markov2
from surething.models.contract import Answers, Definition, Model, Values
from surething.models.parameters import probability


def twin(model: Model) -> Model:
    """The model without its interference: the belief is measured silently where it is neither asked nor told."""
    if model.twin:
        return model.twin

    def define(design: Design, roles: Roles | None) -> Definition:
        original, belief = model.define(design, roles), require_roles(design, roles).belief

        def predict(values: Values, condition: Condition) -> Answers:
            if belief in condition.variables:
                return original.answers(values, condition)
            summed: Answers = defaultdict(float)
            asked_first = replace(condition, steps=(Step(belief), *condition.steps))
            for answers, chance in original.answers(values, asked_first).items():
                summed[answers[1:]] += chance
            return summed

        return Definition(original.parameters, predict)

    return _classical(model, f"{model.name}-twin", define, f"{model.name} without its interference.")


def hidden(model: Model) -> Model:
    """The matched classical way to break total probability: the twin, with a hidden state."""
    description = f"The twin of {model.name}, with a hidden state for the action asked alone."
    return model.hidden or with_hidden_state(twin(model), f"{model.name}-hidden", description)


def with_hidden_state(model: Model, name: str, description: str) -> Model:
    """Add a state that is entered with probability h when the action is asked alone, and then acts in its own way."""

    def define(design: Design, roles: Roles | None) -> Definition:
        original, known = model.define(design, roles), two_by_two(design, roles)
        enters = probability("h")
        acts = probability(f"{known.actions[0]}_if_hidden", f"{known.actions[1]}_if_hidden")
        if clash := {enters.name, acts.name} & set(original.parameters):
            raise InputError(f"the hidden state needs the parameter name {clash.pop()!r}. Rename yours")

        def predict(values: Values, condition: Condition) -> Answers:
            usual = original.answers(values, condition)
            if condition.variables != (known.action,):
                return usual
            h, c = values[enters.name], values[acts.name]
            first = known.actions[0].casefold()
            return {key: (1 - h) * p + h * (c if key[0].casefold() == first else 1 - c) for key, p in usual.items()}

        return Definition({**original.parameters, enters.name: enters, acts.name: acts}, predict)

    return _classical(model, name, define, description)


def free_prior(model: Model) -> Model:
    """The model with the prior of a told belief fitted, not held at ½."""

    def define(design: Design, roles: Roles | None) -> Definition:
        original = model.define(design, roles)
        freed = {name: replace(parameter, when_told=None) for name, parameter in original.parameters.items()}
        return replace(original, parameters=freed)

    return replace(
        model,
        name=f"{model.name}-free",
        define=define,
        description=f"{model.name} with the prior belief fitted.",
        twin=model.twin and free_prior(model.twin),
        hidden=model.hidden and free_prior(model.hidden),
    )


def _classical(
    model: Model, name: str, define: Callable[[Design, Roles | None], Definition], description: str
) -> Model:
    return replace(model, name=name, define=define, description=description, quantum=False, twin=None, hidden=None)


FORMS = {"twin": twin, "hidden": hidden, "free": free_prior}

markov5 = replace(
    with_hidden_state(markov2, "markov5", "markov2 with a hidden state: classical, yet free to break the law."),
    citation=BUSEMEYER_2009,
)
