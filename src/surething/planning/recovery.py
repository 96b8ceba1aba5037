"""Recovery: simulate from each model, fit all, and see which parameters and which model come back."""

from collections.abc import Sequence
from functools import partial
from math import ceil

import numpy as np

from surething.comparison.evidence import log_evidence
from surething.core.tasks import run_tasks
from surething.core.threads import generator
from surething.core.types import Floats, Record, Tables
from surething.data.counts import Counts
from surething.fitting.fits import fit_counts
from surething.models.bound import BoundModel
from surething.planning.people import People
from surething.planning.plan import Plan

CRITERIA = ("log_evidence", "aic", "bic")
_TASK_ROWS = 256
_KEPT, _SHOWN = 20_000, 300
"""Simulated people who enter the parameters' statistics, and who are kept for the plot."""
_ROW_ERROR = 0.03
_TIE = 1e-4


def default_studies(plan: Plan) -> int:
    """Enough studies for about 2,000 simulated people, from 20 to 100."""
    return int(np.clip(ceil(2000 / len(plan.trials)), 20, 100))


def recovery_tables(sources: Sequence[People], plan: Plan, *, studies: int, seed: int) -> Tables:
    """`recovery` for each source's parameters and, with several sources, `confusion` between their models."""
    models = [people.model for people in sources]
    tables: Tables = {"recovery": [], "confusion": []}
    for people in sources:
        pairs, wins = _simulate(people, models, plan, studies, seed)
        heading = {"group": dict(plan.group), "model": people.model.name}
        for name, (true, fitted, unsettled) in zip(people.model.parameters, pairs.transpose(1, 2, 0), strict=True):
            scale = {"parameter": name, "log": people.model.parameters[name].scale == "log"}
            tables["recovery"].append(heading | scale | _agreement(true, fitted, unsettled, log=bool(scale["log"])))
        levels = (
            {"study": studies, "participant": studies * len(plan.trials)} if plan.identified else {"study": studies}
        )
        tables["confusion"] += [
            heading | {"level": level, "criterion": criterion, "chosen": model.name} | _share(won, cases)
            for (level, cases), by_criterion in zip(levels.items(), wins, strict=False)
            for criterion, by_model in zip(CRITERIA, by_criterion, strict=True)
            for model, won in zip(models, by_model, strict=True)
            if len(models) > 1
        ]
    return tables


def _simulate(
    people: People, models: Sequence[BoundModel], plan: Plan, studies: int, seed: int
) -> tuple[Floats, Floats]:
    """Pairs (people, parameters, true | fitted | unidentified), and wins (study | participant, criteria, models)."""
    size, columns = len(plan.trials), 3 * len(people.model.parameters)
    each = min(ceil(_TASK_ROWS / size), ceil(studies / 16))
    kept: list[Floats] = []
    wins = np.zeros((2, len(CRITERIA), len(models)))

    def take(result: Floats) -> None:
        if len(kept) * each * size < _KEPT:
            kept.append(result[:, :columns])
        scores = result[:, columns:].reshape(-1, size, *wins.shape[1:])
        wins[0] += _winners(scores.sum(axis=1), _TIE * size).sum(axis=0)
        wins[1] += _winners(scores, _TIE).sum(axis=(0, 1))

    work = partial(_studies, people, models, plan, studies, each, seed)
    run_tasks(f"Recovering {people.model.name}", work, ceil(studies / each), take)
    pairs = np.concatenate(kept)
    return pairs.reshape(len(pairs), columns // 3, 3), wins


def _studies(
    people: People, models: Sequence[BoundModel], plan: Plan, studies: int, each: int, seed: int, number: int
) -> Floats:
    """One task. A row for each simulated person: the parameter pairs, then each criterion's score for each model."""
    rng = generator(seed, "recover", people.model.name, number)
    rows = min(each, studies - number * each) * len(plan.trials)
    true = people.values(rows, rng)
    drawn = Counts(plan.design, plan.design.draw(people.probabilities(true), plan.rows(0, rows), rng))
    scores = np.zeros((rows, len(CRITERIA), len(models)))
    for at, model in enumerate(models):
        fits = fit_counts(model, drawn)
        if model.name == people.model.name:
            pairs = np.stack([true.T, fits.values.T, fits.unidentified], axis=-1)
        if len(models) > 1:
            own_seed = int(rng.integers(4))  # Few, since each seed has its own points to make.
            evidence = log_evidence(model, drawn.values, seed=seed + own_seed, tolerance=_ROW_ERROR * rows)
            scores[:, :, at] = np.column_stack([evidence.values, -fits.aic, -fits.bic])
    return np.hstack([pairs.reshape(rows, -1), scores.reshape(rows, -1)])


def _winners(scores: Floats, tie: float) -> Floats:
    """One win for the best along the last axis, shared between equals."""
    best = scores >= scores.max(axis=-1, keepdims=True) - tie
    return np.asarray(best / best.sum(axis=-1, keepdims=True))


def _share(won: float, cases: int) -> Record:
    share = float(won / cases)
    return {"share": share, "error": float(np.sqrt(max(share * (1 - share), 0) / cases)), "cases": cases}


def _agreement(true: Floats, fitted: Floats, unsettled: Floats, *, log: bool) -> Record:
    """How well estimates follow the truth; for a rate, on the log scale."""
    x, y = (np.log(true), np.log(fitted)) if log else (true, fitted)
    shown = slice(None, None, ceil(len(true) / _SHOWN))
    return {
        "correlation": float(np.corrcoef(x, y)[0, 1]) if min(np.ptp(x), np.ptp(y)) > 1e-9 else None,
        "bias": float(np.mean(y - x)),
        "rmse": float(np.sqrt(np.mean((y - x) ** 2))),
        "median_error": float(np.median(np.abs(y - x))),
        "unidentified": float(unsettled.mean()),
        "cases": len(true),
        "true": true[shown].round(4).tolist(),
        "fitted": fitted[shown].round(4).tolist(),
    }
