"""Classical belief-action models with one context. All obey the law of total probability."""

import numpy as np
from scipy import special

from surething.core.types import Number
from surething.data.roles import Roles
from surething.models.belief_action import (
    A_GIVEN_B,
    A_GIVEN_G,
    BUSEMEYER_2009,
    MOREIRA_2018,
    P,
    belief_first,
    four_states,
    two_by_two,
)
from surething.models.contract import model
from surething.models.parameters import Parameter, probability
from surething.processes.markov import Chain, Markov

ASHBY_1986 = (
    "Ashby, F. G., & Townsend, J. T. (1986). Varieties of perceptual independence. Psychological Review, 93, 154–179."
)


def belief_then_action(p: Number, a: Number, b: Number, roles: Roles) -> Chain:
    """The belief is G with probability p; the action is then A with probability a after G, and b after B."""
    transition = [[a, a, 0, 0], [1 - a, 1 - a, 0, 0], [0, 0, b, b], [0, 0, 1 - b, 1 - b]]
    return Chain(
        start=[p, 0, 1 - p, 0],
        transition=transition,
        measure=four_states(roles),
        time={roles.action: 1},
        order=belief_first(roles),
    )


@model({"p": P, "a": A_GIVEN_G, "b": A_GIVEN_B}, suits=two_by_two, citation=BUSEMEYER_2009)
def markov2(p: Number, a: Number, b: Number, roles: Roles) -> Chain:
    """A belief, then an action that depends on it: the best that one classical context can do."""
    return belief_then_action(p, a, b, roles)


@model(
    {
        "x": Parameter(-5, 5, normal=(0, 1), name="mean_{G}_belief", when_told=0.0),
        "y": Parameter(-5, 5, normal=(0, 1), name="mean_{A}_action"),
        "rho": (-1, 1),
    },
    suits=two_by_two,
    citation=ASHBY_1986,
)
def grt(x: Number, y: Number, rho: Number, roles: Roles) -> Markov:
    """General recognition theory: a bivariate normal percept, cut by one bound for each response."""
    g, a = special.ndtr(x), special.ndtr(y)
    both = np.minimum(np.maximum(_orthant(x, y, rho, g, a), np.maximum(g + a - 1, 0)), np.minimum(g, a))
    return Markov(start=[both, g - both, a - both, np.maximum(1 - g - a + both, 0)], measure=four_states(roles))


def _orthant(x: Number, y: Number, rho: Number, below_x: Number, below_y: Number) -> Number:
    """P(X < x, Y < y) for standard normals with correlation rho, by Owen's T function (Owen, 1956)."""
    x, y = (np.where(abs(value) > 1e-15, value, 1e-15) for value in (x, y))
    spread = np.sqrt(np.maximum(1 - rho * rho, 1e-30))
    wedges = special.owens_t(x, (y - rho * x) / (x * spread)) + special.owens_t(y, (x - rho * y) / (y * spread))
    return (below_x + below_y) / 2 - wedges - np.where(x * y < 0, 0.5, 0.0)


@model(
    {
        "cause": probability(),
        "g1": probability("{G}_belief_with_cause", "{B}_belief_with_cause"),
        "g0": probability("{G}_belief_without_cause", "{B}_belief_without_cause"),
        "a1": probability("{A}_action_with_cause", "{W}_action_with_cause"),
        "a0": probability("{A}_action_without_cause", "{W}_action_without_cause"),
    },
    suits=two_by_two,
    citation=MOREIRA_2018,
)
def latent(cause: Number, g1: Number, g0: Number, a1: Number, a0: Number, roles: Roles) -> Markov:
    """One hidden cause of both the belief and the action."""
    joint = cause * np.kron([g1, 1 - g1], [a1, 1 - a1]) + (1 - cause) * np.kron([g0, 1 - g0], [a0, 1 - a0])
    return Markov(start=joint, measure=four_states(roles))
