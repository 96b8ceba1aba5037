"""`simulate`: an experiment's table, drawn from a model."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from surething.core.defaults import SEED
from surething.core.errors import InputError
from surething.core.threads import generator
from surething.data.labels import several
from surething.data.standard import to_frame
from surething.models.contract import Model
from surething.planning.detection import expected
from surething.planning.people import People, Spread
from surething.planning.plan import Plan, Trials, plan_like
from surething.verbs.planned import people_for, prepare_plan
from surething.verbs.setting import Options

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 20_000_000


def simulate(
    model: str | Model,
    set: Mapping[str, float] | None = None,
    *,
    design: str | None = None,
    like: Any = None,
    participants: int | None = None,
    trials: Trials | None = None,
    spread: Spread = 0.0,
    fitted: bool = False,
    counts: bool = False,
    truth: bool = False,
    seed: int = SEED,
    **options: Unpack[Options],
) -> "pd.DataFrame":
    """A standard table with a row per trial or, with `counts`, per response. Every other verb takes it as data.

    The conditions and trials are those of a named `design` or of the data `like`. Parameters that are `set` (or
    `fitted` to those data) vary between people by `spread`; the others are drawn from their priors for each person.
    `truth` adds each person's parameters, in columns named `true_…`.
    """
    import pandas as pd

    if spread and not (set or fitted):
        raise InputError("--spread has no mean to spread about. Give --set or --fitted; the priors need no spread.")
    options["free"] = (*several(options.get("free")), *(set or ()))
    setting = prepare_plan(model, like, design, fitted, **options)
    setting.require_constraints_met()
    groups = [setting.counts_for(group) for group in setting.study.groups]
    plans = [plan_like(group, participants, trials) for group in groups]
    if not counts and (rows := sum(plan.trials.sum() for plan in plans)) > _MOST_ROWS:
        raise InputError(
            f"That is {rows:,.0f} trials, and the limit is {_MOST_ROWS:,}. Ask for --counts, or for fewer."
        )
    frames = []
    for group, plan in zip(groups, plans, strict=True):
        (people,) = people_for([setting.bind(setting.models[0], group)], set, spread, group if fitted else None)
        frames.append(_frame(people, plan, counts, truth, generator(seed, "simulate", *group.group.values())))
    return pd.concat(frames, ignore_index=True)


def _frame(people: People, plan: Plan, counts: bool, truth: bool, rng: np.random.Generator) -> "pd.DataFrame":
    if truth and not plan.identified:
        raise InputError("--truth needs participants, and this design has none. Give --participants and --trials.")
    values = people.values(len(plan.trials), rng)
    probabilities = people.probabilities(values) if plan.identified else expected(people, plan, 1, rng)
    frame = to_frame([plan.counts(plan.design.draw(probabilities, plan.trials, rng))], trials=not counts)
    person = frame["participant"].to_numpy(np.int64) - 1 if plan.identified else np.zeros(len(frame), np.int64)
    if truth:
        frame = frame.assign(
            **{f"true_{name}": x[person] for name, x in zip(people.model.parameters, values, strict=True)}
        )
    return frame if counts else frame.iloc[np.argsort(person + rng.random(len(frame)))]
