"""Quantum models in which the two beliefs are two paths to the action, with a phase between them."""

from collections.abc import Mapping

import numpy as np

from surething.core.types import Number
from surething.data.design import Condition
from surething.data.roles import Roles
from surething.models.belief_action import A_GIVEN_B, A_GIVEN_G, BUSEMEYER_2009, MOREIRA_2018, P, two_by_two
from surething.models.classical import belief_then_action
from surething.models.contract import model
from surething.models.parameters import Parameter
from surething.processes.process import Process
from surething.processes.quantum import Quantum

THETA = Parameter(0, np.pi)


@model({"p": P, "a": A_GIVEN_G, "theta": THETA}, suits=two_by_two, quantum=True, citation=BUSEMEYER_2009)
def quantum2(p: Number, a: Number, theta: Number, roles: Roles) -> Quantum:
    """Belief and action are two bases of one plane, which forces double stochasticity."""
    overlap = np.sqrt(a) * np.sqrt(1 - a)
    projectors = [[a, overlap], [overlap, 1 - a]], [[1 - a, -overlap], [-overlap, a]]
    return Quantum(
        start=[np.sqrt(p), np.sqrt(1 - p) * np.exp(1j * theta)],
        measure={
            roles.belief: dict(zip(roles.beliefs, ([0], [1]), strict=True)),
            roles.action: dict(zip(roles.actions, projectors, strict=True)),
        },
    )


@model({"p": P, "a": A_GIVEN_G, "b": A_GIVEN_B, "theta": THETA}, suits=two_by_two, quantum=True, citation=MOREIRA_2018)
def qlbn(
    p: Number, a: Number, b: Number, theta: Number, condition: Condition, roles: Roles
) -> Process | Mapping[str, Number]:
    """The two-node quantum-like Bayesian network: paths through an unobserved belief interfere."""
    if roles.belief in condition.variables:
        return belief_then_action(p, a, b, roles)
    scores = [_score(p * a, (1 - p) * b, theta), _score(p * (1 - a), (1 - p) * (1 - b), theta)]
    return {action: score / sum(scores) for action, score in zip(roles.actions, scores, strict=True)}


def _score(first: Number, second: Number, theta: Number) -> Number:
    """first + second + 2·√(first·second)·cos θ, as a sum of squares, which rounding cannot make negative."""
    x, y = np.sqrt(first), np.sqrt(second)
    return (x - y) ** 2 + 4 * x * y * np.cos(theta / 2) ** 2
