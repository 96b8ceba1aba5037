"""`recover`: would this design bring back the parameters, and the model, that made the data?"""

import os
from collections.abc import Mapping
from typing import Any, Unpack

from surething.core.defaults import MOST_STUDIES, SEED
from surething.core.errors import InputError, whole_number
from surething.core.records import merged
from surething.core.tasks import running
from surething.planning.people import Spread
from surething.planning.plan import Trials, plan_like
from surething.planning.recovery import default_studies, recovery_tables
from surething.report.results import Results
from surething.verbs.planned import assumptions, people_for, prepare_plan
from surething.verbs.setting import Models, Options


def recover(
    models: Models = (),
    set: Mapping[str, float] | None = None,
    *,
    design: str | None = None,
    like: Any = None,
    participants: int | None = None,
    trials: Trials | None = None,
    spread: Spread = 0.0,
    fitted: bool = False,
    studies: int | None = None,
    seed: int = SEED,
    scheduler: str | None = None,
    resume: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Results:
    """Simulate `studies` from each model and fit every model to them, at the trials of a `design` or of data `like`.

    `recovery` compares estimates with the truth, and `confusion` says how often each model is chosen. People are
    simulated as in `simulate`. `scheduler` is a Dask address, and `resume` a file that keeps finished work.
    """
    setting = prepare_plan(models, like, design, fitted, **options)
    if not setting.models:
        raise InputError("Name the models to recover, as in --model markov2 --model quantum4.")
    setting.require_constraints_met()
    parts = []
    with running(scheduler, resume):
        for group in setting.study.groups:
            counts = setting.counts_for(group)
            plan = plan_like(counts, participants, trials)
            bound = [setting.bind(model, group) for model in setting.models]
            sources = people_for(bound, set, spread, counts if fitted else None)
            number = default_studies(plan) if studies is None else whole_number("--studies", studies, 1, MOST_STUDIES)
            assumed = assumptions(plan, sources, studies=number)
            parts += [assumed, recovery_tables(sources, plan, studies=number, seed=seed)]
    return Results(merged(parts), setting.about("recover", seed))
