"""`fit`: global maximum likelihood, for each participant or for the pooled counts."""

from typing import Any, Unpack

from surething.core.defaults import CHAINS, DRAWS, SEED
from surething.core.errors import InputError
from surething.core.records import merged
from surething.core.types import Tables
from surething.data.account import account_tables
from surething.data.counts import Counts
from surething.fitting.cells import cell_records
from surething.fitting.evolution import evolution_records
from surething.fitting.fits import fit_counts
from surething.fitting.pooled import pooled_tables
from surething.report.results import Results
from surething.verbs.selection import with_free_priors
from surething.verbs.setting import Models, Options, Setting, prepare


def fit(
    data: Any,
    model: Models = (),
    *,
    pool: bool = False,
    hierarchical: bool = False,
    draws: int = DRAWS,
    chains: int = CHAINS,
    seed: int = SEED,
    **options: Unpack[Options],
) -> Results:
    """Fit one or more models to each participant, or with `pool` to the summed counts, with profile intervals.

    `data` is a table, a folder, a study file, a bundled study or a DataFrame. `fix={"gamma": 0}` holds a parameter,
    and `tie={"mu_good": "mu_bad"}` makes two equal. `hierarchical` fits a Bayesian model of the whole group instead,
    keeping `draws` from each of the `chains`; those results also have `to_arviz()`.
    """
    setting = prepare(data, model, **options)
    if not setting.models:
        raise InputError("No model is named. Give one, as in --model quantum4; `surething models` lists them.")
    setting.require_constraints_met()
    if hierarchical:
        if pool:
            raise InputError("--pool and --hierarchical exclude each other: a hierarchical fit needs the participants.")
        from surething.verbs.hierarchical import fit_hierarchical

        return fit_hierarchical(setting, seed=seed, draws=draws, chains=chains)
    if (draws, chains) != (DRAWS, CHAINS):
        raise InputError("--draws and --chains belong to a hierarchical fit. Add --hierarchical, or leave them out.")
    setting = with_free_priors(setting)
    tables = merged(_fit_group(setting, group, pool) for group in setting.study.groups)
    return Results(tables | account_tables(setting.study), setting.about("fit") | {"pooled": pool})


def _fit_group(setting: Setting, group: Counts, pool: bool) -> Tables:
    counts = setting.counts_for(group)
    fitted = [fit_counts(setting.bind(model, group), counts.pooled() if pool else counts) for model in setting.models]
    parts = [pooled_tables(fits) if len(fits.probabilities) == 1 else {"fits": fits.records()} for fits in fitted]
    return merged([*parts, {"cells": cell_records(counts, fitted), "evolutions": evolution_records(fitted)}])
