"""Parametric bootstrap tests of a likelihood ratio, since its χ² distribution fails at boundaries and small counts.

One row of counts gets the textbook test. A sum over participants differs in two ways:

- Participants are independent, so a few replicates of each recombine into many replicates of the sum.
- Fits are more extreme than the people behind them. That shifts each simulated statistic a little, and the shifts add
  up while the noise averages out. So half of the replicates come from each person's fit, and half from an estimate of
  the population. Neither is right everywhere: the test takes the more cautious one, with a margin.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np
from numpy.typing import NDArray

from surething.comparison.population import plausible_people
from surething.comparison.recombination import bundled, recombined
from surething.core.errors import whole_number
from surething.core.tasks import run_tasks
from surething.core.threads import blocks, generator
from surething.core.types import Floats, Record
from surething.fitting.fits import Fits
from surething.fitting.likelihood import saturated
from surething.fitting.search import maximise
from surething.models.bound import BoundModel

_FEWEST_REPLICATES, _MOST_REPLICATES = 20, 10_000_000
_FEWEST_SUMS, _MOST_SUMS = 1999, 49_999
_KEPT = 4096
"""Replicates that are kept for recombining. Later ones only sharpen the mean."""
_TASK_FITS, _BLOCK_FITS = 1024, 8192
_MARGIN_SD, _MARGIN_GAP = 0.15, 0.1
"""The margin: shares of the sum's sd and of the gap between the two nulls. They cover the bias that remained in
simulations of the built-in models at 17 trials a condition."""
_TIE = 1e-5
"""Statistics closer than this, for each participant, differ only by where the optimiser stopped."""
_BINS = 30


def default_replicates(rows: int) -> int:
    """Replicates for each of this many participants: 20, or what makes about 500 simulated tables in all."""
    return max(_FEWEST_REPLICATES, ceil(499 / rows))


def check_replicates(replicates: int) -> int:
    """Refuse a number of replicates that gives no test, or that would never finish."""
    return whole_number("--bootstrap", replicates, _FEWEST_REPLICATES, _MOST_REPLICATES)


def fit_test(fits: Fits, *, replicates: int | None = None, seed: int) -> Record:
    """Does the model fit? The p value of its G², summed over the rows, in data simulated from the model."""
    return _heading(fits, "fit", None) | _test(fits, None, replicates, seed)


def twin_test(fits: Fits, twin_fits: Fits, *, replicates: int | None = None, seed: int) -> Record:
    """Does the model fit better than its twin, by more than it would if the twin were true?

    The statistic is the twin's summed G² minus the model's. The twin need not be nested, so it can be negative.
    """
    return _heading(fits, "twin", twin_fits.model.name) | _test(twin_fits, fits, replicates, seed)


def _heading(fits: Fits, test: str, rival: str | None) -> Record:
    return {"group": dict(fits.counts.group), "model": fits.model.name, "test": test, "rival": rival}


def _test(null: Fits, other: Fits | None, replicates: int | None, seed: int) -> Record:
    counts = null.counts
    used = counts.values.sum(axis=1) > 0
    rows = int(used.sum())
    if not counts.sized or not rows:
        return dict.fromkeys(("statistic", "p", "null_mean", "null_sd", "critical", "histogram")) | {"replicates": 0}
    replicates = default_replicates(rows) if replicates is None else check_replicates(replicates)
    ceiling = other.log_likelihood if other else saturated(counts.design, counts.values)
    statistic = 2 * float(np.sum(ceiling - null.log_likelihood))
    people = plausible_people(null.model, counts.values[used], seed) if rows > 1 else None
    models = (null.model, other.model) if other else (null.model,)
    study = _Study(models, null.probabilities[used], counts.trials[used], people, seed)
    sums = np.maximum(study.null_sums(replicates), -np.inf if other else 0)
    heights, edges = np.histogram(sums, _BINS, range=(sums.min(), max(sums.max(), sums.min() + 0.01)))
    return {
        "statistic": statistic,
        "p": (1 + int(np.sum(sums >= statistic - _TIE * rows))) / (1 + len(sums)),
        "replicates": replicates,
        "null_mean": float(sums.mean()),
        "null_sd": float(sums.std()),
        "critical": float(np.quantile(sums, 0.95)),
        "histogram": {"low": float(edges[0]), "high": float(edges[-1]), "counts": heights.tolist()},
    }


@dataclass(frozen=True, eq=False)
class _Study:
    """Simulation under the first model. The statistic compares it with the second, or with the saturated model."""

    models: Sequence[BoundModel]
    fitted: Floats
    trials: Floats
    people: tuple[Floats, NDArray[np.int16]] | None
    seed: int

    def null_sums(self, replicates: int) -> Floats:
        """Draws of the summed statistic."""
        each = min(ceil(_TASK_FITS / len(self.trials)), ceil(replicates / 4))
        totals: list[Floats] = []
        kept: list[Floats] = []

        def take(result: Floats) -> None:
            totals.append(result.sum(axis=1))
            if len(kept) * each < _KEPT:
                kept.append(result)

        work = partial(_Study.replicate, self, each)
        run_tasks(f"Bootstrapping {self.models[-1].name}", work, ceil(replicates / each), take)
        sums = np.concatenate(totals)[:replicates]
        if self.people is None:
            return sums
        bundles, size = np.concatenate(kept)[:replicates], int(np.clip(replicates, _FEWEST_SUMS, _MOST_SUMS))
        nulls = [recombined(bundles[i::2], sums[i::2], size, generator(self.seed, "recombine")) for i in (0, 1)]
        cautious = max(nulls, key=lambda null: float(np.quantile(null, 0.95)))
        return cautious + float(_MARGIN_SD * cautious.std() + _MARGIN_GAP * abs(nulls[0].mean() - nulls[1].mean()))

    def replicate(self, each: int, number: int) -> Floats:
        """One task: the statistic (each, bundles). Odd replicates come from the population, even ones from the fits."""
        rng = generator(self.seed, "bootstrap", self.models[0].name, number)
        design, rows = self.models[0].design, len(self.trials)
        odd = np.flatnonzero((number * each + np.arange(each)) % 2)
        statistics = np.empty((each, rows))
        for span in blocks(rows, _BLOCK_FITS):
            sources = np.tile(self.fitted[span], (each, 1, 1))
            if self.people:
                cloud, picks = self.people
                chosen = rng.integers(picks.shape[1], size=(sources.shape[1], len(odd)))
                sources[odd] = cloud[np.take_along_axis(picks[span], chosen, axis=1).T]
            counts = design.draw(sources, self.trials[span], rng).reshape(-1, sources.shape[-1])
            null, *others = (maximise(model, counts).log_likelihood for model in self.models)
            statistics[:, span] = 2 * ((others[0] if others else saturated(design, counts)) - null).reshape(each, -1)
        return bundled(statistics)
