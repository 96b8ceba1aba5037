"""`check_laws`: the parameter-free tests, which the command calls `test`."""

from collections.abc import Mapping, Sequence
from typing import Any

from surething.core.defaults import SEED
from surething.core.errors import InputError
from surething.core.records import merged
from surething.data.account import account_tables
from surething.data.design import TIMES
from surething.data.loading import load, require_contrast
from surething.laws.battery import check
from surething.laws.prior import stated_prior
from surething.report.results import Results
from surething.verbs.about import about_study


def check_laws(
    data: Any,
    *,
    by: str | Sequence[str] = (),
    belief: str | None = None,
    pair: Mapping[str, str] | None = None,
    rename: Mapping[str, str] | None = None,
    fix: Mapping[str, float] | None = None,
    seed: int = SEED,
) -> Results:
    """Test total probability and every other law that the design allows, without fitting a model.

    `fix` sets the prior of a belief that is told, as in `{"p_defect": 0.7}`. The tables are `tests`,
    `participant_tests`, `reanalysis` and `left_out`, with the account of the data.
    """
    study = load(data, by=by, belief=belief, pair=pair, rename=rename, optional_covariates=TIMES)
    require_contrast(study)
    prior = stated_prior(fix or {}, study.roles)
    if prior and not any(len(c.steps) == 2 and c.told for group in study.groups for c in group.design.conditions):
        raise InputError("--fix sets the prior of a belief told before the action, and here none is. Leave it out.")
    tables = merged(check(group, study.roles, seed=seed, prior=prior) for group in study.groups)
    return Results(tables | account_tables(study), about_study(study, "test", seed))
