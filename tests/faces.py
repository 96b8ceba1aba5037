"""The categorization-decision design, and data on it, for the tests of fitting and comparison."""

import numpy as np

from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles
from surething.data.standard import to_frame
from surething.models.bound import bind
from surething.models.constraints import Constraints
from surething.models.registry import find_model

CATEGORY, ACTION = Step("category"), Step("action")
DESIGN = Design(
    {"category": ("good", "bad"), "action": ("attack", "withdraw")},
    (Condition((CATEGORY, ACTION)), Condition((ACTION,)), Condition((CATEGORY,))),
)
ROLES = Roles("category", "action", ("good", "bad"), ("attack", "withdraw"))


def bound(name, **constraints):
    return bind(find_model(name), DESIGN, ROLES, Constraints(**constraints))


def chances(p, a, b, u=None):
    """Cell probabilities (..., cells). Without u, total probability holds."""
    u = p * a + (1 - p) * b if u is None else u
    cells = p * a, p * (1 - a), (1 - p) * b, (1 - p) * (1 - b), u, 1 - u, p, 1 - p
    return np.stack(np.broadcast_arrays(*cells), axis=-1)


def drawn(probabilities, trials, seed=0):
    return DESIGN.draw(probabilities, np.full(3, trials), np.random.default_rng(seed))


def from_prior(name, participants, trials, seed=0):
    model = bound(name)
    points = np.random.default_rng([seed, 1]).random((len(model.parameters), participants))
    return drawn(model.on_prior(points).T, trials, seed)


def counts_of(values):
    values = np.atleast_2d(values)
    return Counts(DESIGN, values, tuple(f"s{i}" for i in range(len(values))) if len(values) > 1 else None)


def table(values):
    return to_frame([counts_of(values)])
