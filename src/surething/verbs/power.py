"""`power`: how many participants and trials a study needs, and how to split the trials."""

import os
from collections.abc import Mapping
from typing import Any, Unpack

from surething.core.defaults import MOST_STUDIES, POWER, POWER_STUDIES, SEED, SPREAD
from surething.core.errors import InputError, whole_number
from surething.core.records import merged
from surething.core.tasks import running
from surething.models.contract import Model
from surething.planning.detection import LawDetector, ModelDetector, require_test
from surething.planning.interference import interfering, require_room, subject, usual_means
from surething.planning.people import Spread
from surething.planning.plan import Trials, plan_like
from surething.planning.sample_size import Detector, power_tables
from surething.report.results import Results
from surething.verbs.planned import assumptions, people_for, prepare_plan
from surething.verbs.setting import Options


def power(
    model: str | Model | None = None,
    set: Mapping[str, float] | None = None,
    *,
    interference: float | None = None,
    response: str | None = None,
    rival: str | Model | None = None,
    design: str | None = None,
    like: Any = None,
    participants: int | None = None,
    trials: Trials | None = None,
    spread: Spread = SPREAD,
    fitted: bool = False,
    target: float = POWER,
    studies: int = POWER_STUDIES,
    seed: int = SEED,
    scheduler: str | None = None,
    resume: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Results:
    """The power to detect an `interference`, or the one that a `model` predicts, or to tell a model from a `rival`.

    It finds the participants and the trials that reach the `target`, and the best split of trials, from `studies`
    simulated at each size. People are simulated as in `simulate`, but differ by default. With `interference`, their
    p, a and b are those of the data `like`, if given, and `response` names the action that it moves.
    `scheduler` and `resume` are as in `recover`.
    """
    source = _source(model, interference, response, rival)
    if not 0.1 <= target <= 0.99:
        raise InputError(f"--target is {target!r}. Give a power from 0.1 to 0.99.")
    whole_number("--studies", studies, 50, MOST_STUDIES)
    setting = prepare_plan([source] if rival is None else [source, rival], like, design, fitted, **options)
    if rival is not None and len(setting.models) < 2:
        raise InputError("The model and its --rival are the same. Name two models.")
    setting.require_constraints_met()
    parts = []
    with running(scheduler, resume):
        for group in setting.study.groups:
            counts = setting.counts_for(group)
            plan = plan_like(counts, participants, trials)
            bound, *rivals = (setting.bind(each, group) for each in setting.models)
            values = dict(set or {})
            if interference is not None:
                values = (usual_means(bound, values) if like is None else values) | {"interference": interference}
            from_data = fitted or (interference is not None and like is not None)
            (people,) = people_for([bound], values, spread, counts if from_data else None)
            if not rivals:
                require_test(people, plan)
            action = subject(bound.roles, response) if bound.roles and interference is not None else None
            if action:
                require_room(people, action)
            detect: Detector = (
                ModelDetector(people, rivals[0], studies, seed) if rivals else LawDetector(people, studies, seed)
            )
            tables = power_tables(detect, plan, target)
            tables["power"][0] |= {"model": bound.name, "rival": rivals[0].name if rivals else None}
            tables["power"][0] |= {"interference": interference, "response": action}
            parts += [assumptions(plan, [people]), tables]
    return Results(merged(parts), setting.about("power", seed))


def _source(
    model: str | Model | None, interference: float | None, response: str | None, rival: str | Model | None
) -> str | Model:
    """The model that the participants follow."""
    if response is not None and interference is None:
        raise InputError("--response says which action --interference concerns. Give that too, or leave it out.")
    if model is not None and interference is None:
        return model
    if model is not None or interference is None:
        raise InputError("Say what to detect: either --interference SIZE, or --model MODEL, perhaps with a --rival.")
    if rival is not None:
        raise InputError("--rival needs a --model to be told from, in place of --interference.")
    if not abs(interference) <= 0.5:
        raise InputError(f"--interference is {interference!r}. Give a difference in probability from -0.5 to 0.5.")
    return interfering(interference, response)
