"""`latent_argument`: can a classical network with hidden variables give these choices?"""

from typing import Any, Unpack

from surething.core.defaults import LATENT_STUDY
from surething.core.records import merged
from surething.data.account import account_tables
from surething.data.loading import load
from surething.literature import latent_argument as argument
from surething.report.results import Results
from surething.verbs.about import about_study
from surething.verbs.setting import DataOptions


def latent_argument(data: Any = LATENT_STUDY, **options: Unpack[DataOptions]) -> Results:
    """Fit the networks of Moreira & Wichert (2018), Figures 2 to 5, to each group's pooled counts.

    They are fitted to the conditions where the belief is observed, to the one where it is not, and to both. The table
    is `latent_argument`, with the account of the data.
    """
    study = load(data, **options)
    tables = merged(argument.latent_argument(group, study.roles) for group in study.groups)
    return Results(tables | account_tables(study), about_study(study, "latent"))
