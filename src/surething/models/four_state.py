"""The four-state Markov and quantum models, on the basis GA, GW, BA, BW. Beliefs and actions evolve together."""

from dataclasses import replace

import numpy as np

from surething.core.types import Number
from surething.data.roles import Roles
from surething.models.belief_action import BUSEMEYER_2009, P, belief_first, four_states, paired
from surething.models.contract import model
from surething.models.parameters import Parameter
from surething.processes.markov import Markov
from surething.processes.process import Matrix
from surething.processes.quantum import Quantum

TIME = Parameter(0, 100, fixed=np.pi / 2)
RATE = Parameter(0.01, 100, "log")
GAMMA = Parameter(-5, 5)
_FIRST, _SECOND = np.diag([1, 0]), np.diag([0, 1])


@model(
    {
        "p": P,
        "mu_g": replace(RATE, name="mu_{G}"),
        "mu_b": replace(RATE, name="mu_{B}"),
        "gamma": RATE,
        "t": TIME,
        "dissonance": Parameter(0, 1, fixed=1.0),
    },
    suits=paired,
    citation=BUSEMEYER_2009,
)
def markov4(
    p: Number, mu_g: Number, mu_b: Number, gamma: Number, t: Number, dissonance: Number, roles: Roles
) -> Markov:
    """Probability flows toward the action that suits the belief, and toward the belief that suits the action."""
    payoff = np.kron(_FIRST, _flow(1, mu_g)) + np.kron(_SECOND, _flow(mu_b, 1))
    # No value of gamma removes this term, hence the switch.
    consistency = np.kron(_flow(1, gamma), _FIRST) + np.kron(_flow(gamma, 1), _SECOND)
    return Markov(
        start=np.array([p, p, 1 - p, 1 - p]) / 2,
        rates=payoff + dissonance * consistency,
        measure=four_states(roles),
        time={roles.action: t},
        order=belief_first(roles),
    )


def _flow(to_first: Number, to_second: Number) -> Matrix:
    return np.array([[-to_second, to_first], [to_second, -to_first]])


@model(
    {
        "p": P,
        "mu_g": Parameter(-1, 1, name="mu_{G}"),
        "mu_b": Parameter(-1, 1, name="mu_{B}"),
        "gamma": GAMMA,
        "t": TIME,
    },
    suits=paired,
    quantum=True,
    citation=BUSEMEYER_2009,
)
def quantum4(p: Number, mu_g: Number, mu_b: Number, gamma: Number, t: Number, roles: Roles) -> Quantum:
    """Amplitudes turn toward the action that suits the belief, and gamma entangles the two."""
    return entangled(p, mu_g, mu_b, gamma, roles, t)


def entangled(p: Number, mu_g: Number, mu_b: Number, gamma: Number, roles: Roles, t: Number = np.pi / 2) -> Quantum:
    """The process of `quantum4`. Each mu pulls toward the action paired with its belief."""
    payoff = np.kron(_FIRST, _pull(-mu_g)) + np.kron(_SECOND, _pull(mu_b))
    consistency = np.kron(_pull(-1), _FIRST) + np.kron(_pull(1), _SECOND)
    return Quantum(
        start=np.sqrt([p, p, 1 - p, 1 - p]) / np.sqrt(2),
        hamiltonian=payoff + gamma * consistency,
        measure=four_states(roles),
        time={roles.action: t},
        order=belief_first(roles),
    )


def _pull(mu: Number) -> Matrix:
    return np.array([[mu, 1], [1, -mu]]) / np.sqrt(1 + mu * mu)
