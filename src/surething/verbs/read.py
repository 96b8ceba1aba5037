"""`read` and `standard_table`: the data as every other verb sees them."""

from typing import TYPE_CHECKING, Any, Unpack

from surething.data.account import account_tables, response_counts
from surething.data.loading import load
from surething.data.standard import to_frame
from surething.data.study import Study
from surething.report.results import Results

if TYPE_CHECKING:
    import pandas as pd

    from surething.verbs.setting import DataOptions


def read(data: Any, **options: "Unpack[DataOptions]") -> Results:
    """Read data and account for them, in the tables `account`, `trial_counts` and `response_counts`."""
    return described(load(data, **options))


def standard_table(data: Any, **options: "Unpack[DataOptions]") -> "pd.DataFrame":
    """Data in any layout as the standard table, with a row for each participant and response."""
    return to_frame(load(data, **options).groups)


def described(study: Study) -> Results:
    """The account of a study."""
    about = {"verb": "read", "title": study.title, "credit": study.credit, "notes": list(study.notes)}
    return Results({**account_tables(study), "response_counts": response_counts(study)}, about)
