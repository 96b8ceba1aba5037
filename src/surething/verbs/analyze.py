"""`analyze`: the main job, from a table of choices to a verdict."""

import os
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from surething.comparison.bootstrap import check_replicates
from surething.comparison.judgement import judge
from surething.comparison.scores import Score
from surething.core.defaults import SEED
from surething.core.records import merged
from surething.core.threads import thread_map
from surething.core.types import Tables
from surething.data.account import account_tables
from surething.data.counts import Counts
from surething.data.loading import require_contrast
from surething.fitting.cells import cell_records
from surething.fitting.evolution import evolution_records
from surething.fitting.fits import Fits, fit_counts
from surething.fitting.pooled import pooled_tables
from surething.laws.battery import check
from surething.laws.prior import stated_prior
from surething.report.results import Results
from surething.verbs.compare import comparison_tables, score_all
from surething.verbs.selection import with_free_priors, with_rivals, with_suitable_models
from surething.verbs.setting import Models, Options, Setting, prepare


def analyze(
    data: Any,
    models: Models = (),
    *,
    pool: bool = False,
    bootstrap: int | None = None,
    seed: int = SEED,
    out: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Results:
    """Test the laws, fit and compare the models that suit the design, and give a verdict for each group.

    `data` is a table, a folder, a study file, a bundled study or a DataFrame. Models are fitted to each participant,
    unless `pool` is set or most participants did one condition only. `bootstrap` asks for more replicates in the
    tests of fit. With `out`, the report and the tables are written to that folder.
    """
    if bootstrap is not None:
        check_replicates(bootstrap)
    asked = prepare(data, models, **options)
    require_contrast(asked.study)
    chosen, left_out = with_suitable_models(asked)
    main = with_free_priors(chosen)
    setting = with_rivals(main)
    setting.require_constraints_met()
    pool = pool or any(_between_participants(group) for group in setting.study.groups)
    headline = {model.name for model in main.models}
    parts = [_analyze_group(setting, group, headline, pool, bootstrap, seed) for group in setting.study.groups]
    tables = merged([*parts, {"left_out": left_out}, account_tables(setting.study)])
    replicates = max((record["replicates"] for record in tables["bootstrap"]), default=None)
    results = Results(tables, setting.about("analyze", seed) | {"pooled": pool, "replicates": replicates})
    if out is not None:
        results.save(out)
    return results


def _between_participants(group: Counts) -> bool:
    return group.participants is not None and bool(np.median((group.trials > 0).sum(axis=1)) < 2)


def _told_prior(setting: Setting) -> dict[str, float] | None:
    """The prior belief that the user fixed for the models, which the laws then take too."""
    roles = setting.study.roles
    names = {f"p_{state}".casefold() for state in roles.beliefs} if roles else set()
    return stated_prior({name: p for name, p in setting.constraints.fix.items() if name.casefold() in names}, roles)


def _analyze_group(
    setting: Setting, group: Counts, headline: set[str], pool: bool, bootstrap: int | None, seed: int
) -> Tables:
    counts = setting.counts_for(group)
    laws = check(group, setting.study.roles, seed=seed, prior=_told_prior(setting))
    scores = score_all(setting, group, pool, seed)
    shown = [each for each in scores if each.fits.model.name in headline]
    comparison = comparison_tables(counts, scores, seed)
    test = next((record for record in laws["tests"] if record["main"]), None)
    judged = judge(test, scores, replicates=bootstrap, seed=seed)
    tested = {record["model"]: record["p"] for record in judged["bootstrap"]}
    for record in comparison["models"]:
        record["p"] = tested.get(record["model"])
    return merged([judged, laws, comparison, _fit_tables(counts, shown)])


def _fit_tables(counts: Counts, scores: Sequence[Score]) -> Tables:
    """Each participant's fits and the pooled ones. Where there is one row only, its fit stands under `fits`."""
    fitted = [each.fits for each in scores]

    def tables(fits: Fits) -> Tables:
        if len(fits.probabilities) == 1:
            return pooled_tables(fits)
        pooled = pooled_tables(fit_counts(fits.model, counts.pooled()))
        return pooled | {"fits": fits.records(), "pooled_fits": pooled["fits"]}

    return merged(
        [*thread_map(tables, fitted), {"cells": cell_records(counts, fitted), "evolutions": evolution_records(fitted)}]
    )
