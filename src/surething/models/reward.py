"""The belief-action entanglement model and its Markov rival: one fit for two kinds of face and all reward rates."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from surething.core.errors import InputError, listing
from surething.core.types import Number
from surething.data.design import Condition, Design
from surething.data.roles import Roles, require_roles
from surething.models.belief_action import paired
from surething.models.classical import belief_then_action
from surething.models.contract import Definition, Model, Values
from surething.models.covariates import level, levels, numbers, require_covariates
from surething.models.four_state import GAMMA, RATE, entangled
from surething.models.parameters import Parameter, probability
from surething.processes.process import Process

WANG_2016 = (
    "Wang, Z., & Busemeyer, J. R. (2016). Interference effects of categorization on decision making. Cognition, 150, "
    "133–149."
)
_REWARD = Parameter(0.01, 0.99, name="reward", fixed=0.7)
"""Stands in where the data have no column of reward rates. The value is that of the paper's first experiment."""


def _model(
    name: str,
    letter: str,
    strength: Parameter,
    shared: Mapping[str, Parameter],
    process: Callable[[Number, Number, Number, Number, Values, Condition, Roles], Process],
    description: str,
) -> Model:
    """A model with a prior belief that the two faces mirror, and a strength for each belief and face."""

    def define(design: Design, roles: Roles | None) -> Definition:
        paired(design, roles)
        require_covariates(design, ["face"])
        known, faces, rated = require_roles(design, roles), levels(design, "face"), "reward" in design.covariates
        if len(faces) != 2:
            raise InputError(f"it needs two kinds of 'face', and the data have {listing(faces)}")
        for condition in design.conditions if rated else ():
            if not 0 < numbers(condition, ["reward"])[0] < 1:
                raise InputError(f"it needs a 'reward' between 0 and 1, such as 0.7, unlike in {str(condition)!r}")
        prior = probability(f"p_{known.beliefs[0]}_{faces[0]}", f"p_{known.beliefs[0]}_{faces[1]}", when_told=0.5)
        strengths = {face: [f"{letter}_{belief}_{face}" for belief in known.beliefs] for face in faces}
        parameters = [prior, *(strength.named(key) for pair in strengths.values() for key in pair)]
        parameters += [*(parameter.named(key) for key, parameter in shared.items()), *([] if rated else [_REWARD])]

        def predict(values: Values, condition: Condition) -> Process:
            face = level(condition, "face")
            p = values[prior.name] if face == faces[0] else 1 - values[prior.name]
            reward = numbers(condition, ["reward"])[0] if rated else values["reward"]
            after_g, after_b = (values[key] for key in strengths[face])
            return process(p, after_g, after_b, reward, values, condition, known)

        return Definition({parameter.name: parameter for parameter in parameters}, predict)

    return Model(name, define, description, WANG_2016, covariates=("face", "reward"))


def _entangled(
    p: Number, m_g: Number, m_b: Number, reward: Number, values: Values, condition: Condition, roles: Roles
) -> Process:
    gamma = 0.0 if roles.belief in condition.told else values["gamma"]
    return entangled(p, -reward * m_g, reward * m_b, gamma, roles)


def _flowing(
    p: Number, k_g: Number, k_b: Number, reward: Number, values: Values, condition: Condition, roles: Roles
) -> Process:
    odds = reward / (1 - reward)
    return belief_then_action(p, _acting(k_g / odds), _acting(k_b * odds), roles)


def _acting(k: Number) -> Number:
    """The first entry of exp([[−1, k], [1, −k]])·(½, ½)."""
    steady = k / (1 + k)
    return steady + (0.5 - steady) * np.exp(-1 - k)


bae = replace(
    _model(
        "bae",
        "m",
        Parameter(-1, 1),
        {"gamma": GAMMA},
        _entangled,
        "Belief-action entanglement: quantum4 across two kinds of face and all reward rates.",
    ),
    quantum=True,
)
markov_ba = _model("markov-ba", "k", RATE, {}, _flowing, "The Markov rival of bae: the action flows with the reward.")
