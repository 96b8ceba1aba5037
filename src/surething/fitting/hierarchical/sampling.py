"""Choosing a sampler for the data, and running it until it converges or has had its chances."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from surething.core.errors import InputError
from surething.core.threads import generator
from surething.core.types import Floats
from surething.data.counts import Counts
from surething.fitting.hierarchical.diagnostics import FEWEST_EFFECTIVE
from surething.fitting.hierarchical.gibbs import Gibbs
from surething.fitting.hierarchical.integral import SMALLEST_CLOUD, Integral
from surething.fitting.hierarchical.marginal import marginal_runs
from surething.fitting.hierarchical.population import Draws
from surething.fitting.hierarchical.proposal import BEARABLE
from surething.fitting.hierarchical.summary import Posterior
from surething.models.bound import BoundModel

_PILOT_CHAINS, _PILOT_SWEEPS = 6, 120
_MARGINAL_RUNS, _GIBBS_RUNS = 3, 4
_CHEAP_SWEEP = 7e5
"""Nanoseconds. Costlier sweeps get only two runs."""
_PILOT_TOLERANCE = 1.0
_CHEAP = 4e5
"""Nanoseconds for one group's likelihood. A cheap one is tried first, a bearable one if Gibbs sampling fails."""
_MOST_PARAMETERS = 8
"""Beyond this, a mixture cannot follow the group's posterior closely enough to propose from."""
_MOST_SCORES = 5 * 10**7
_FEWEST_DRAWS = 50


def require_feasible(model: BoundModel, participants: int, chains: int, draws: int) -> None:
    """Refuse a fit that has nothing to estimate, nothing to diagnose, or more draws than memory should hold."""
    if not model.parameters:
        raise InputError(f"The model {model.name} has no free parameter to fit hierarchically. Fix fewer of them.")
    if chains < 2 or draws < _FEWEST_DRAWS:
        raise InputError(
            f"Convergence cannot be judged from --chains {chains} and --draws {draws}. "
            f"Give at least 2 chains and {_FEWEST_DRAWS} draws."
        )
    if (scores := len(model.parameters) * participants * chains * draws) > _MOST_SCORES:
        raise InputError(
            f"A hierarchical fit of {model.name} would keep {scores:,} values (parameters × participants × chains × "
            f"draws), and the limit is {_MOST_SCORES:,}. Lower --draws, or fit a sample of the participants."
        )


def sample(model: BoundModel, counts: Counts, *, seed: int, chains: int, draws: int, title: str = "") -> Posterior:
    """The first run that converges, or else the last. One too short to pass is not tried again."""
    order = np.lexsort(counts.values.T)  # So that the order of the rows decides nothing.
    back = np.argsort(order)
    for run in _runs(model, counts.values[order], seed, chains, draws, title or model.name):
        restored = replace(run, scores=run.scores[..., back], log_likelihood=run.log_likelihood[..., back])
        posterior = Posterior(model, counts, restored)
        if chains * draws < 2 * FEWEST_EFFECTIVE or posterior.status["converged"]:
            break
    return posterior


def _runs(model: BoundModel, counts: Floats, seed: int, chains: int, draws: int, title: str) -> Iterator[Draws]:
    rng = generator(seed, "hierarchical")
    smallest = Integral(model, counts, SMALLEST_CLOUD, seed)
    sampler = Gibbs(model, counts, chains, rng)
    gibbs = islice(sampler.runs(draws, title), _GIBBS_RUNS if sampler.cost < _CHEAP_SWEEP else 2)
    suited = len(model.parameters) <= _MOST_PARAMETERS and smallest.cost <= BEARABLE
    if suited:
        pilot = Gibbs(model, counts, _PILOT_CHAINS, rng)
        pilot.warm_up(_PILOT_SWEEPS, anneal=True)
        if not _affordable(smallest, pilot.groups, _CHEAP):
            yield (first := next(gibbs))
            suited = _affordable(smallest, first.groups[:, :, :: draws // 2].reshape(len(first.groups), -1), BEARABLE)
    marginal = marginal_runs(smallest, chains, draws, rng, title)
    if suited and (run := next(marginal, None)):
        yield run
        yield from islice(marginal, _MARGINAL_RUNS - 1)
    else:
        yield from gibbs


def _affordable(smallest: Integral, groups: Floats, most_cost: float) -> bool:
    """Whether a cloud of this cost is about right at these groups."""
    return smallest.refined(groups, _PILOT_TOLERANCE, most_cost).error(groups) <= _PILOT_TOLERANCE
