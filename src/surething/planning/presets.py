"""Designs to plan from, when there are no data yet. Their counts say only how many trials each condition has."""

from collections.abc import Mapping

import numpy as np

from surething.core.errors import unknown
from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles
from surething.data.study import Study

FACES = Roles("category", "action", ("good", "bad"), ("attack", "withdraw"))
_DILEMMA = Roles("opponent", "action", ("cooperate", "defect"), ("defect", "cooperate"))
_GAMBLE = Roles("outcome", "action", ("lost", "won"), ("take", "decline"))


def _asked(*variables: str) -> Condition:
    return Condition(tuple(map(Step, variables)))


def _faces(after: int, reversed_order: int, alone: int) -> dict[Condition, int]:
    trials = {_asked("category", "action"): after, _asked("action", "category"): reversed_order}
    return {key: n for key, n in trials.items() if n} | {_asked("action"): alone, _asked("category"): alone}


def _told(roles: Roles, trials: int) -> dict[Condition, int]:
    told = [Condition((Step(roles.belief, state), Step(roles.action))) for state in roles.beliefs]
    return dict.fromkeys([*told, _asked(roles.action)], trials)


_PRESETS: dict[str, tuple[str, Roles, int | None, Mapping[Condition, int]]] = {
    "faces-2009": ("The design of Busemeyer, Wang and Lambert-Mogiliansky (2009)", FACES, 26, _faces(51, 51, 17)),
    "faces-2016": ("The design of Wang and Busemeyer (2016)", FACES, 169, _faces(17, 0, 17)),
    "prisoners-dilemma": ("A prisoner's dilemma, within participants", _DILEMMA, 80, _told(_DILEMMA, 10)),
    "two-stage-gamble": ("A two-stage gamble, with one trial from each person", _GAMBLE, None, _told(_GAMBLE, 100)),
}


def preset_study(name: str) -> Study:
    """The named design, as a study of one group."""
    if name.casefold() not in _PRESETS:
        raise unknown("design", name, _PRESETS, "--design")
    title, roles, people, trials = _PRESETS[name.casefold()]
    design = Design({roles.belief: roles.beliefs, roles.action: roles.actions}, tuple(trials))
    even = design.per_cell(np.array(list(trials.values())) / design.sizes)
    names = tuple(str(number + 1) for number in range(people)) if people else None
    return Study((Counts(design, np.tile(even, (people or 1, 1)), names),), roles, title)
