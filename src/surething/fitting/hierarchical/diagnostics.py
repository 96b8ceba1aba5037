"""Convergence diagnostics and Pareto-smoothed cross-validation: the one place that calls arviz-stats."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from surething.core.types import Floats

LARGEST_RHAT = 1.01
FEWEST_EFFECTIVE = 400
LARGEST_PARETO_K = 0.7


@contextmanager
def _arviz() -> Iterator[Any]:
    """Its array interface. What it would warn of shows in the figures that it returns."""
    from arviz_stats.base import array_stats

    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        yield array_stats


def rhat(draws: Floats, *, ranked: bool = True) -> Floats:
    """Split R-hat of draws (..., chains, draws). Without ranks it is many times as fast."""
    with _arviz() as stats:
        return np.asarray(stats.rhat(draws, method="rank" if ranked else "split"))


def effective_size(draws: Floats, *, tail: bool = False) -> Floats:
    """The effective sample size of draws (..., chains, draws), for the bulk or for the 5% and 95% quantiles."""
    with _arviz() as stats:
        return np.asarray(stats.ess(draws, method="tail", prob=(0.05, 0.95)) if tail else stats.ess(draws))


def passing(rhats: Floats, sizes: Floats) -> bool:
    """Whether every R-hat and every effective sample size is good enough."""
    return bool(np.all(rhats < LARGEST_RHAT) and np.all(sizes >= FEWEST_EFFECTIVE))


def leave_one_out(log_likelihood: Floats) -> tuple[Floats, Floats]:
    """Each participant's log predictive density given the others, and its Pareto k, from (chains, draws, people)."""
    with _arviz() as stats:
        density, pareto_k, _ = stats.loo(np.moveaxis(log_likelihood, -1, 0))
    return np.asarray(density), np.asarray(pareto_k)
