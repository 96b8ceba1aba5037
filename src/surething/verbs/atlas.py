"""`atlas`: the published studies, tested alike, with a user's own beside them."""

from typing import Any

from surething.core.defaults import SEED
from surething.core.errors import InputError
from surething.data.account import account_tables
from surething.data.design import TIMES
from surething.data.loading import load, require_contrast
from surething.data.study import Study
from surething.literature.atlas import own_entries, survey
from surething.report.results import Results
from surething.verbs.about import about_study


def atlas(
    data: Any = None,
    *,
    paradigm: str | None = None,
    response: str | None = None,
    sign: int | None = None,
    seed: int = SEED,
    **options: Any,
) -> Results:
    """The laws, the interference and the no-fit rules' errors in each published table, with summaries.

    `data` is a study to place among them, under a `paradigm`, by its probability of one `response`. `sign` is the
    direction that the quarter law predicts for it. The other options (`by`, `belief`, `pair`, `rename`) read it.
    """
    title = {"title": "Interference in published studies"}
    if data is None:
        given = {"paradigm": paradigm, "response": response, "sign": sign, **options}
        if names := [name for name, value in given.items() if value]:
            raise InputError(f"--{names[0]} describes a study of your own. Give its data too, or leave the option out.")
        return Results(survey((), seed), about_study(Study(()), "atlas", seed) | title)
    study = load(data, optional_covariates=TIMES, **options)
    require_contrast(study)
    tables = survey(own_entries(study, paradigm, response, sign), seed)
    return Results(tables | account_tables(study), about_study(study, "atlas", seed) | title)
