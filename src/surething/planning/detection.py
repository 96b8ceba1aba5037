"""The power of one plan, by simulation: to find interference, or to tell a model from a rival."""

from dataclasses import dataclass, field
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from surething.core.defaults import ALPHA
from surething.core.errors import InputError
from surething.core.p_values import rejects
from surething.core.tasks import gather_tasks
from surething.core.threads import blocks, generator
from surething.core.types import Floats
from surething.fitting.search import maximise
from surething.laws.battery import main_test
from surething.models.bound import BoundModel
from surething.planning.people import People
from surething.planning.plan import Plan

_TASK_STUDIES, _TASK_PEOPLE = 50, 500
_DRAWN_TOGETHER = 2**15
"""People. NumPy frees the other threads while it draws them."""
_CROWD = 256
"""People whose probabilities are averaged, where each trial comes from another person."""
_BUNDLES, _RESAMPLES = 8, 2000
_EXACT = 1e3
"""Fitting this many times the expected counts finds the rival's nearest distribution."""


class Power(NamedTuple):
    """The share of studies that succeed, with its simulation error."""

    value: float
    error: float


def expected(people: People, plan: Plan, rows: int, rng: np.random.Generator) -> Floats:
    """The probabilities behind some rows of counts: a person's, or in a plan without participants, a crowd's."""
    crowd = 1 if plan.identified else _CROWD
    each = people.probabilities(people.values(rows * crowd, rng))
    return each if crowd == 1 else np.asarray(each.reshape(rows, crowd, -1).mean(axis=1))


@dataclass(frozen=True, eq=False)
class LawDetector:
    """A study succeeds if the test that decides part 1 of the verdict rejects total probability."""

    people: People
    studies: int
    seed: int
    most_participants = 20_000

    def __call__(self, plan: Plan) -> Power:
        work = partial(_test_studies, self.people, plan, self.studies, self.seed)
        description = f"Simulating studies of {plan.participants:,}"
        share = float(np.concatenate(gather_tasks(description, work, ceil(self.studies / _TASK_STUDIES))).mean())
        return Power(share, float(np.sqrt(share * (1 - share) / self.studies)))


def _test_studies(people: People, plan: Plan, studies: int, seed: int, number: int) -> Floats:
    rng = generator(seed, "power", plan.participants, number)
    rows, rejected = len(plan.trials), []
    for span in blocks(min(_TASK_STUDIES, studies - number * _TASK_STUDIES), _DRAWN_TOGETHER // rows):
        chances = expected(people, plan, (span.stop - span.start) * rows, rng)
        for drawn in plan.design.draw(chances.reshape(-1, rows, chances.shape[1]), plan.trials, rng):
            test = main_test(plan.counts(drawn), people.model.roles, seed=int(rng.integers(2**31)))
            rejected.append(rejects(test))
    return np.array(rejected, dtype=np.float64)


def require_test(people: People, plan: Plan) -> None:
    """Refuse a plan that allows no test of interference."""
    even = plan.design.per_cell(plan.trials / plan.design.sizes)
    if main_test(plan.counts(even), people.model.roles, seed=0) is None:
        raise InputError(
            "This design allows no test of interference, which needs trials of the action alone and of the action "
            "after the belief. Add them with --trials, or name a --rival to tell the model from."
        )


@dataclass(frozen=True, eq=False)
class ModelDetector:
    """A study succeeds if the summed likelihood ratio exceeds its 95th percentile among the rival's best imitations.

    Each simulated person has an imitation: the rival at the parameters that come nearest to that person. People are
    independent, so one pool of them, fitted once, is resampled into studies of any size.
    """

    people: People
    rival: BoundModel
    studies: int
    seed: int
    pools: dict[bytes, Floats] = field(default_factory=dict)
    most_participants = 1000

    def __call__(self, plan: Plan) -> Power:
        size = len(plan.trials)
        pool = self._pool(plan, max(self.studies * size // 8, 5 * self.studies))
        rng = generator(self.seed, "resample", size)
        parts = [_separation(part, size, rng) for part in np.array_split(pool, _BUNDLES)]
        return Power(_separation(pool, size, rng), float(np.std(parts, ddof=1) / np.sqrt(_BUNDLES)))

    def _pool(self, plan: Plan, people: int) -> Floats:
        key = np.unique(plan.trials, axis=0).tobytes()
        pool = self.pools.get(key, np.empty((0, 2)))
        if (tasks := ceil((people - len(pool)) / _TASK_PEOPLE)) > 0:
            work = partial(_ratios, self.people, self.rival, plan, self.seed, len(pool) // _TASK_PEOPLE)
            description = f"Fitting {self.people.model.name} and {self.rival.name} to simulated people"
            pool = self.pools[key] = np.concatenate([pool, *gather_tasks(description, work, tasks)])
        return pool


def _ratios(people: People, rival: BoundModel, plan: Plan, seed: int, first: int, number: int) -> Floats:
    """One task: the log-likelihood ratio (people, 2) in a person's data, and in their imitation's."""
    rng = generator(seed, "people", first + number)
    trials = plan.trials[rng.integers(len(plan.trials), size=_TASK_PEOPLE)]
    own = expected(people, plan, _TASK_PEOPLE, rng)
    imitated = maximise(rival, _EXACT * own * plan.design.per_cell(trials / trials.max())).probabilities
    # Both are drawn from one stream, so that the gap between them is not lost in noise.
    drawn = np.concatenate(
        [plan.design.draw(x, trials, generator(seed, "data", first + number)) for x in (own, imitated)]
    )
    return (maximise(people.model, drawn).log_likelihood - maximise(rival, drawn).log_likelihood).reshape(2, -1).T


def _separation(pool: Floats, size: int, rng: np.random.Generator) -> float:
    sums = pool
    if size > 1:
        spans = blocks(size, 64)
        sums = np.sum([pool[rng.integers(len(pool), size=(s.stop - s.start, _RESAMPLES))].sum(0) for s in spans], 0)
    return float(np.mean(sums[:, 0] > np.quantile(sums[:, 1], 1 - ALPHA) + 1e-4 * size))
