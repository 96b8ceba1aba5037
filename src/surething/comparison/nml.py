"""Complexity by normalised maximum likelihood: how well a model fits all data that the design could have given.

It is the log of the sum, over every possible table of counts, of that table's probability at its own best fit.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from surething.core.tasks import gather_tasks
from surething.core.threads import blocks, generator
from surething.core.types import Floats
from surething.data.counts import Counts
from surething.data.design import Design
from surething.fitting.search import maximise
from surething.fitting.sobol import sobol
from surething.models.bound import BoundModel

_COMPONENTS = 4096
_TASK_TABLES = 1024
_MOST_TASKS = 48
_ANYWHERE = 0.1
"""The share of tables that are drawn with no regard to the model, so that none is out of the sample's reach."""
_MOST_NATS = 8.5
"""Above this, the model tells more distributions apart than the mixture has components."""
_FEWEST_TRIALS = 8
_PATTERNS = 6
"""The different numbers of trials for which complexity is computed; other participants follow the nearest."""
_EXACT_TRIALS = 100_000


class Complexity(NamedTuple):
    """Nats, with a standard error. `extrapolated` means that it was computed at fewer trials and scaled up."""

    value: float
    error: float
    extrapolated: bool = False


def nml_complexity(model: BoundModel, counts: Counts, *, rank: int, seed: int, tolerance: float = 0.02) -> Complexity:
    """The mean complexity per participant, each at their own numbers of trials. `rank` is the model's generic rank."""
    patterns, people = np.unique(np.rint(counts.trials), axis=0, return_counts=True)
    ceilings = np.array([saturated_complexity(model.design, trials) for trials in patterns])
    if model.model.saturated and len(model.parameters) == np.sum(model.design.sizes - 1):
        return Complexity(float(np.average(ceilings, weights=people)), 0.0)
    if not model.parameters or not ceilings.any():
        return Complexity(0.0, 0.0)
    # Each participant's complexity is taken as a share of their saturated one, which is exact and moves with it.
    mass = people * ceilings / people.sum()
    chosen, weights = _representatives(ceilings, mass)
    each = tolerance * np.sqrt(len(chosen))
    found = [_complexity(model, patterns[index], rank, seed + i, each) for i, index in enumerate(chosen)]
    shares, errors = np.transpose([item[:2] for item in found]) / ceilings[chosen]
    scatter = np.std(shares) * mass.sum() / np.sqrt(len(chosen)) if np.count_nonzero(mass) > _PATTERNS else 0.0
    error = np.hypot(np.linalg.norm(weights * errors), scatter)
    return Complexity(float(weights @ shares), float(error), any(item.extrapolated for item in found))


def saturated_complexity(design: Design, trials: Floats) -> float:
    """The exact complexity of a free multinomial in each condition, by recurrence over its number of cells."""
    total = 0.0
    for cells, n in zip(design.sizes, trials, strict=True):
        if n > 0 and cells > 1:
            previous, current = 0.0, _binomial_complexity(int(n))
            for k in range(1, cells - 1):
                previous, current = current, float(np.logaddexp(current, np.log(n / k) + previous))
            total += current
    return total


def _binomial_complexity(n: int) -> float:
    if n > _EXACT_TRIALS:
        return float(np.log(np.sqrt(n * np.pi / 2) + 2 / 3 + np.sqrt(2 * np.pi / n) / 24))
    k = np.arange(n + 1)
    half = special.xlogy(k, k / n) - special.gammaln(k + 1)
    return float(special.logsumexp(half + half[::-1]) + special.gammaln(n + 1))


def _representatives(ceilings: Floats, mass: Floats) -> tuple[Sequence[int], Floats]:
    """Patterns of trials that stand for all, and the mass that each stands for."""
    order = np.array([index for index in np.argsort(ceilings, kind="stable") if mass[index]])
    if len(order) <= _PATTERNS:
        return order.tolist(), mass[order]
    middles = (np.arange(_PATTERNS) + 0.5) / _PATTERNS * mass.sum()
    chosen, repeats = np.unique(order[np.searchsorted(np.cumsum(mass[order]), middles)], return_counts=True)
    return chosen.tolist(), repeats * mass.sum() / _PATTERNS


def _complexity(model: BoundModel, trials: Floats, rank: int, seed: int, tolerance: float) -> Complexity:
    """Sample where that is reliable. With more trials, go on by (rank / 2)·ln n + c₀ + c₁ / √n from two smaller n."""
    sample = partial(_sampled, model, seed=seed, tolerance=tolerance)
    fewer = trials
    while not np.isfinite((found := sample(fewer)).error):
        excess = np.exp(2 * (found.value - _MOST_NATS + 0.5) / max(rank, 1))
        fewer = np.ceil(fewer / np.clip(excess, 2, fewer.max() / 4))
    if fewer is trials:
        return found
    fewest = np.ceil(fewer / 4)
    lower = sample(fewest, surveyed=True)
    run = trials > 0
    step, rest = (np.exp(np.mean(np.log(more[run] / less[run]))) for more, less in ((fewer, fewest), (trials, fewer)))
    reach = (1 - rest**-0.5) / (step**0.5 - 1)
    bend = reach * (found.value - lower.value - rank / 2 * np.log(step))
    error = np.linalg.norm([(1 + reach) * found.error, reach * lower.error, bend / 2])
    return Complexity(float(found.value + rank / 2 * np.log(rest) + bend), float(error), True)


def _sampled(model: BoundModel, trials: Floats, *, seed: int, tolerance: float, surveyed: bool = False) -> Complexity:
    """Importance sampling from a mixture of the model's own distributions.

    If there are too many to cover, the result is a rough figure with an endless error, unless more trials were
    already `surveyed` and found to be within reach.
    """
    cloud = model.on_search(sobol(len(model.parameters), _COMPONENTS, seed)).T
    even = np.full(_COMPONENTS, 1 / _COMPONENTS)
    pilot = partial(_weigh, model, trials, cloud, even, ("pilot", seed), True)
    drawn = np.concatenate(gather_tasks(f"Surveying {model.name}", pilot, _COMPONENTS // _TASK_TABLES))
    rough = float(special.logsumexp(drawn[:, 0]) - np.log(len(drawn)))
    if rough > _MOST_NATS and trials.max() > _FEWEST_TRIALS and not surveyed:
        return Complexity(rough, np.inf)
    # The pilot's fits, by their weights, lie where the sum has its mass. Heavy weights are tamed.
    fitted = special.softmax(np.minimum(drawn[:, 0], np.quantile(drawn[:, 0], 0.99)))
    mixture = np.concatenate([cloud, drawn[:, 1:]]), np.concatenate([0.25 * even, 0.75 * fitted])
    logs, tasks = np.empty(0), 2
    while tasks > 0:
        work = partial(_weigh, model, trials, *mixture, (len(logs), seed), False)
        logs = np.append(logs, gather_tasks(f"Complexity of {model.name}", work, tasks))
        error = float(np.std(special.softmax(logs)) * np.sqrt(len(logs)))
        done = len(logs) // _TASK_TABLES
        tasks = min(int(np.ceil(done * ((error / tolerance) ** 2 - 1))), _MOST_TASKS - done)
    return Complexity(float(special.logsumexp(logs) - np.log(len(logs))), error)


def _weigh(
    model: BoundModel,
    trials: Floats,
    components: Floats,
    shares: Floats,
    stream: tuple[object, int],
    with_fits: bool,
    number: int,
) -> Floats:
    """One task: the log weights of some tables, and perhaps their fitted probabilities beside them."""
    design, rng = model.design, generator(stream[1], "nml", stream[0], number)
    components = design.proportions(np.maximum(np.nan_to_num(components), 1e-300))
    sources = components[rng.choice(len(shares), _TASK_TABLES, p=shares)]
    anywhere = rng.random(_TASK_TABLES) < _ANYWHERE
    sources[anywhere] = rng.gamma(0.5, size=sources[anywhere].shape)
    tables = design.draw(sources, trials, rng)
    optima = maximise(model, tables)
    # Densities leave out the multinomial coefficient, as the likelihood does: it cancels.
    half = design.sizes / 2
    log_anywhere = (special.gammaln(tables + 0.5) - special.gammaln(0.5)).sum(axis=1)
    log_anywhere += np.sum(special.gammaln(half) - special.gammaln(half + trials))
    logs = np.log(components).T
    density = _ANYWHERE * np.exp(np.minimum(log_anywhere - optima.log_likelihood, 600))
    for span in blocks(_TASK_TABLES, 32):
        relative = tables[span] @ logs - optima.log_likelihood[span, None]
        density[span] += (1 - _ANYWHERE) * (np.exp(np.clip(relative, -600, 600)) @ shares)
    return np.column_stack([-np.log(density), optima.probabilities]) if with_fits else -np.log(density)
