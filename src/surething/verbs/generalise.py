"""`generalise`: fit some conditions, covariate levels or groups, and score the predictions for the others."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from surething.comparison.generalisation import generalisation_tables, split
from surething.comparison.held_out import CONDITION, matching, require_known, ungrouped
from surething.core.defaults import SEED
from surething.core.errors import InputError
from surething.core.progress import task
from surething.core.records import merged
from surething.data.account import account_tables
from surething.data.loading import load
from surething.report.formats import group_label, titled
from surething.report.results import Results
from surething.verbs.setting import Models, Options, data_options, find_models, prepare


def generalise(
    data: Any,
    models: Models = (),
    *,
    train: Mapping[str, Any] | None = None,
    hold_out: Mapping[str, Any] | None = None,
    pool: bool = False,
    seed: int = SEED,
    **options: Unpack[Options],
) -> Results:
    """Fit models to a part of the data, and score what they predict for the rest.

    Give the part to fit, as in `train={"reward": 0.7}`, or the rest, as in `hold_out={"condition": "action"}`. A key is
    `condition` or any other column, and a value may be a list. Each participant is fitted alone, unless `pool` is set
    or fewer than half have trials in both parts.
    """
    if bool(train) == bool(hold_out):
        raise InputError("Give one of --train and --hold-out, as in --train reward=0.7 or --hold-out condition=action.")
    option = "--train" if train else "--hold-out"
    chosen = {column: _texts(values) for column, values in (train or hold_out or {}).items()}
    columns = [column for column in chosen if column != CONDITION]
    named = find_models(models)
    asked = [replace(model, covariates=tuple(dict.fromkeys([*model.covariates, *columns]))) for model in named]
    covariates = dict.fromkeys([*columns, *(name for model in asked for name in model.covariates)])
    study = load(data, optional_covariates=covariates, **data_options(options))
    if not asked and study.models:
        return generalise(data, study.models, train=train, hold_out=hold_out, pool=pool, seed=seed, **options)
    if not asked:
        raise InputError("No model is named. Give one or more, as in --model bae --model markov-ba.")
    groups = ungrouped(study.groups, columns)
    require_known(groups, chosen, option)
    setting = prepare(replace(study, groups=groups), asked, **options)
    setting.require_constraints_met()
    parts = []
    with task("Fitting and predicting", len(groups)) as advance:
        for group in groups:
            counts = setting.counts_for(group)
            held_out = matching(counts.design, chosen) ^ bool(train)
            ran = counts.trials.any(axis=0)
            if held_out[ran].all() or not held_out[ran].any():
                lack = f"{option} leaves nothing to {'fit' if held_out[ran].all() else 'predict'}"
                raise InputError(f"{titled(lack, group_label(group.group))}. Choose a part of the conditions.")
            bound = [setting.bind(model, group) for model in asked]
            parts.append(generalisation_tables(bound, split(counts, held_out, pool), seed=seed))
            advance(1)
    tables = merged([*parts, account_tables(study)])
    pooled = all(record["pooled"] for record in tables["generalisation"])
    choice = {"train" if train else "hold_out": chosen, "pooled": pooled}
    return Results(tables, setting.about("generalise", seed) | choice)


def _texts(values: Any) -> list[str]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(value) for value in (values if several else [values])]
