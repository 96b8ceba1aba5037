"""Dynamic inconsistency in the two-stage gamble: a plan, the first outcome, and then the final choice."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from surething.core.errors import InputError, listing
from surething.core.types import Number
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles
from surething.models.contract import Answers, Definition, Model, Values
from surething.models.covariates import numbers, require_covariates
from surething.models.four_state import GAMMA, entangled
from surething.models.parameters import Parameter, probability
from surething.processes.steps import walk

BUSEMEYER_2015 = (
    "Busemeyer, J. R., Wang, Z., & Shiffrin, R. M. (2015). Bayesian model comparison favors quantum over standard "
    "decision theory account of dynamic inconsistency. Decision, 2, 1–12."
)
_PAYOFFS = ("gain", "loss")
_WON = ("win", "won", "gain")
_TAKEN = ("take", "accept", "play", "gamble", "yes")
_ROLES = Roles("outcome", "choice", ("lose", "win"), ("take", "reject"))
_CHOICE = Step(_ROLES.action)
_UTILITY = {"alpha": Parameter(0.4, 1.4), "lambda": Parameter(0.5, 3), "repeat": probability()}


class _Taking(NamedTuple):
    """The probability of taking the second gamble, with the first outcome unknown, lost and won."""

    unknown: Number
    lost: Number
    won: Number


def _taking(values: Values, gain: float, loss: float) -> _Taking:
    def utility(x: float) -> Number:
        size = np.exp(values["alpha"] * np.log(abs(x) / values["unit"])) if x else 0.0
        return size if x > 0 else -values["lambda"] * size

    def pull(x: float) -> Number:
        return np.tanh((utility(x + gain) / 2 + utility(x + loss) / 2 - utility(x)) / 2)

    process = entangled(0.5, -pull(loss), pull(gain), -values.get("gamma", 0.0), _ROLES)
    cases = [(_CHOICE,), *((Step(_ROLES.belief, told), _CHOICE) for told in _ROLES.beliefs)]
    return _Taking(*(walk(process, steps)["take",] for steps in cases))


def _model(
    name: str, description: str, extra: Mapping[str, Parameter], planned: Callable[[_Taking, Values], Number]
) -> Model:
    def define(design: Design, roles: Roles | None) -> Definition:
        plan, outcome, final = _stages(design)
        require_covariates(design, _PAYOFFS)
        won = _state(design, outcome, _WON)
        takes = _state(design, plan, _TAKEN), _state(design, final, _TAKEN)
        largest = max(abs(payoff) for condition in design.conditions for payoff in _gamble(condition))
        unit = Parameter(1e-9, 1e12, "log", fixed=float(10 ** np.floor(np.log10(largest))))

        def predict(values: Values, condition: Condition) -> Answers:
            taking = _taking(values, *_gamble(condition))
            first, then = planned(taking, values), taking.won if condition.told[outcome] == won else taking.lost
            result = {}
            for answers in design.answers(condition):
                meant, done = (answer == take for answer, take in zip(answers, takes, strict=True))
                anew = (1 - values["repeat"]) * (then if done else 1 - then)
                result[answers] = (first if meant else 1 - first) * (anew + values["repeat"] * (meant == done))
            return result

        parameters = {**_UTILITY, **extra, "unit": unit}
        return Definition({key: parameter.named(key) for key, parameter in parameters.items()}, predict)

    return Model(name, define, description, BUSEMEYER_2015, covariates=_PAYOFFS)


def _stages(design: Design) -> tuple[str, ...]:
    shapes = {tuple((s.variable, s.told is None) for s in condition.steps) for condition in design.conditions}
    if len(shapes) != 1 or [asked for _, asked in next(iter(shapes))] != [True, False, True]:
        raise InputError("it needs every trial to be a plan, a told outcome and a final choice, in that order")
    return design.conditions[0].variables


def _state(design: Design, variable: str, words: tuple[str, ...]) -> str:
    states = design.states[variable]
    found = [state for state in states if state.casefold() in words]
    if len(states) != 2 or len(found) != 1:
        raise InputError(
            f"it needs two states of {variable!r}, one of them called {' or '.join(map(repr, words))}, and the data "
            f"have {listing(states)}. Rename them in a study file"
        )
    return found[0]


def _gamble(condition: Condition) -> tuple[float, float]:
    """The gain and the loss, which may be written with either sign."""
    gain, loss = numbers(condition, _PAYOFFS)
    if not gain > 0:
        raise InputError(f"it needs a 'gain' above 0, unlike in {str(condition)!r}")
    return gain, -abs(loss)


def _averaged(taking: _Taking, values: Values) -> Number:
    return (taking.lost + taking.won) / 2


def _with_hidden(taking: _Taking, values: Values) -> Number:
    return (1 - values["h"]) * _averaged(taking, values) + values["h"] * values["take_if_hidden"]


classical_gamble = _model(
    "classical-gamble", "Prospect-theory utilities, and a plan that averages over the first outcome.", {}, _averaged
)
quantum_gamble = replace(
    _model(
        "quantum-gamble",
        "Dynamic inconsistency: the unknown first outcome interferes in the plan, but not in the final choice.",
        {"gamma": GAMMA},
        lambda taking, values: taking.unknown,
    ),
    quantum=True,
    twin=_model("quantum-gamble-twin", "quantum-gamble without its interference.", {"gamma": GAMMA}, _averaged),
    hidden=_model(
        "quantum-gamble-hidden",
        "The twin of quantum-gamble, with a hidden state for the plan.",
        {"gamma": GAMMA, "h": probability(), "take_if_hidden": probability()},
        _with_hidden,
    ),
)
