"""`compare`: models side by side, by G², AIC, BIC and log evidence."""

import os
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from surething.comparison.bootstrap import check_replicates
from surething.comparison.individuals import pooling_test, random_effects
from surething.comparison.reach import reach_tables
from surething.comparison.scores import Score, score
from surething.core.defaults import SEED
from surething.core.errors import InputError
from surething.core.progress import task
from surething.core.records import merged
from surething.core.tasks import running
from surething.core.threads import thread_map
from surething.core.types import Tables
from surething.data.account import account_tables
from surething.data.counts import Counts
from surething.models.contract import Model
from surething.report.results import Results
from surething.verbs.scrutiny import bootstrap_records, nml_fields, sensitivity_records
from surething.verbs.selection import with_free_priors, with_rivals, with_suitable_models
from surething.verbs.setting import Models, Options, Setting, prepare

_FEW_ROWS = 2000
"""With fewer rows than this, the cores are shared out by model, and above it by participant."""


def compare(
    data: Any,
    models: Models = (),
    *,
    pool: bool = False,
    bootstrap: int | None = None,
    nml: bool = False,
    sensitivity: bool | str = False,
    seed: int = SEED,
    scheduler: str | None = None,
    resume: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Results:
    """Compare models, summed over participants or, with `pool`, on the summed counts.

    Without `models`, it compares every built-in one that suits the design, with their twins and hidden-state rivals.
    `bootstrap` tests each fit, and each model against its twin, with that many replicates. `nml` adds complexity and
    the `reach` of each model. `sensitivity` varies the prior on gamma or theta, or on the parameter that it names.
    Those three run on a Dask `scheduler` if one is given, and keep their finished work in the file `resume`.
    """
    if bootstrap is not None:
        check_replicates(bootstrap)
    asked = prepare(data, models, **options)
    if (bootstrap or nml or sensitivity) and not all(group.sized for group in asked.study.groups):
        raise InputError("--bootstrap, --nml and --sensitivity need sample sizes. Add the column n to the data.")
    setting, left_out = with_suitable_models(asked)
    setting = with_free_priors(setting)
    setting = setting if asked.models else with_rivals(setting)
    setting.require_constraints_met()
    parts = []
    with running(scheduler, resume):
        for group in setting.study.groups:
            scores = score_all(setting, group, pool, seed)
            tables, fitted = comparison_tables(group, scores, seed), [each.fits for each in scores]
            if sensitivity:
                named = sensitivity if isinstance(sensitivity, str) else None
                tables["sensitivity"] = sensitivity_records(fitted, named, seed)
            if nml:
                tables["models"] = [
                    row | nml_fields(fits, seed) for row, fits in zip(tables["models"], fitted, strict=True)
                ]
                tables |= reach_tables([fits.model for fits in fitted], fitted[0].counts)
            if bootstrap:
                tables["bootstrap"] = bootstrap_records(fitted, bootstrap, seed)
                tested = {row["model"]: row["p"] for row in tables["bootstrap"] if row["test"] == "fit"}
                tables["models"] = [row | {"p": tested[row["model"]]} for row in tables["models"]]
            parts.append(tables)
    tables = merged([*parts, {"left_out": left_out}, account_tables(setting.study)])
    return Results(tables, setting.about("compare", seed) | {"pooled": pool, "replicates": bootstrap})


def score_all(setting: Setting, group: Counts, pool: bool, seed: int) -> list[Score]:
    """Each of the setting's models on one group."""
    counts = setting.counts_for(group.pooled() if pool else group)
    if len(counts.values) >= _FEW_ROWS:
        return [score(setting.bind(model, group), counts, seed=seed) for model in setting.models]
    with task("Fitting and comparing models", len(setting.models)) as advance:

        def scored(model: Model) -> Score:
            found = score(setting.bind(model, group), counts, seed=seed)
            advance(1)
            return found

        return thread_map(scored, setting.models)


def comparison_tables(group: Counts, scores: Sequence[Score], seed: int) -> Tables:
    """The `models` table, and whether and how the group's participants differ."""
    evidence = {each.fits.model.name: each.evidence.values for each in scores if each.evidence}
    pooling = pooling_test(group, seed=seed)
    several = len(evidence) > 1 and len(scores[0].fits.probabilities) > 1
    frequencies = random_effects(list(evidence), np.array(list(evidence.values())), seed=seed) if several else []
    named = {"group": dict(group.group)}
    return {
        "models": [each.record() for each in scores],
        "pooling": [named | pooling] if pooling else [],
        "random_effects": [named | record for record in frequencies],
    }
