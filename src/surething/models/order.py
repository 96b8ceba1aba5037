"""Question order: two two-way questions, asked in both orders. Every model here obeys the QQ equality."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from surething.core.errors import InputError, listing
from surething.core.types import Number
from surething.data.design import Condition, Design
from surething.data.roles import Roles
from surething.models.contract import Answers, Definition, Model, Values
from surething.models.parameters import Parameter, probability
from surething.processes.markov import Markov
from surething.processes.process import Matrix, Process
from surething.processes.quantum import Quantum
from surething.processes.steps import walk
from surething.processes.symbols import join

WANG_2013 = (
    "Wang, Z., & Busemeyer, J. R. (2013). A quantum question order model supported by empirical tests of an a priori "
    "and precise prediction. Topics in Cognitive Science, 5, 689–710."
)
KELLEN_2018 = (
    "Kellen, D., Singmann, H., & Batchelder, W. H. (2018). Classic-probability accounts of mirrored (quantum-like) "
    "order effects in human judgments. Decision, 5, 323–338."
)


class _Question(NamedTuple):
    name: str
    yes: str
    no: str

    def chance(self, given: str = "") -> Parameter:
        return probability(f"p_{self.name}_{self.yes}{given}", f"p_{self.name}_{self.no}{given}")


def _questions(design: Design) -> list[_Question]:
    """The questions by name. The answer that sorts last counts as yes, as "yes", "true" and "1" do."""
    orders = {condition.variables for condition in design.conditions}
    told = any(condition.told for condition in design.conditions)
    if len(design.states) != 2 or told or not orders >= set(permutations(design.states)):
        raise InputError("it needs two questions that are asked in both orders, with nothing told")
    for name, states in design.states.items():
        if len(states) != 2:
            raise InputError(f"it needs two answers to {name!r}, and the data have {listing(states)}")
    return [_Question(name, *sorted(design.states[name], key=str.casefold)[::-1]) for name in sorted(design.states)]


def _model(
    name: str,
    description: str,
    citation: str,
    parameters: Callable[[_Question, _Question], Sequence[Parameter]],
    function: Callable[..., Process | Answers],
) -> Model:
    """A model whose function takes both questions, the condition, and then its parameters in order."""

    def define(design: Design, roles: Roles | None) -> Definition:
        questions = _questions(design)
        named = {parameter.name: parameter for parameter in parameters(*questions)}

        def predict(values: Values, condition: Condition) -> Process | Answers:
            return function(*questions, condition, *(values[key] for key in named))

        return Definition(named, predict)

    return Model(name, define, description, citation)


def _joint_parameters(a: _Question, b: _Question) -> list[Parameter]:
    return [a.chance(), b.chance(f"_given_{a.yes}"), b.chance(f"_given_{a.no}")]


def _joint(a: _Question, b: _Question, condition: Condition, p: Number, after_yes: Number, after_no: Number) -> Markov:
    return Markov(
        start=[p * after_yes, p * (1 - after_yes), (1 - p) * after_no, (1 - p) * (1 - after_no)],
        measure={a.name: {a.yes: [0, 1], a.no: [2, 3]}, b.name: {b.yes: [0, 2], b.no: [1, 3]}},
    )


def _repeat(a: _Question, b: _Question, condition: Condition, repeat: Number, *joint: Number) -> Answers:
    process = _joint(a, b, condition, *joint)
    fresh, first = walk(process, condition.steps), walk(process, condition.steps[:1])
    yes = [a.yes if name == a.name else b.yes for name in condition.variables]
    return {
        answers: (1 - repeat) * chance
        + repeat * first[answers[:1]] * ((answers[0] == yes[0]) == (answers[-1] == yes[-1]))
        for answers, chance in fresh.items()
    }


def _projectors(question: _Question, rays: Sequence[Sequence[Number]]) -> Mapping[str, Matrix]:
    """Yes is the span of these orthonormal rays, and no is the rest."""
    yes = sum(np.array([[x * join(y.real, -y.imag) for y in ray] for x in ray], dtype=object) for ray in rays)
    return {question.yes: yes, question.no: np.eye(len(rays[0])) - yes}


def _plane(a: _Question, b: _Question, condition: Condition, p_a: Number, p_b: Number, phase: Number) -> Quantum:
    rays = [np.sqrt(p_a), np.sqrt(1 - p_a)], [np.sqrt(p_b), np.sqrt(1 - p_b) * np.exp(1j * phase)]
    return Quantum(start=[1, 0], measure={q.name: _projectors(q, [ray]) for q, ray in zip((a, b), rays, strict=True)})


def _plane_pair_parameters(a: _Question, b: _Question) -> list[Parameter]:
    ranges = (a, Parameter(0, np.pi / 2)), (b, Parameter(-np.pi / 2, np.pi / 2))
    return [probability("weight"), *(angle.named(f"angle{i}_{q.name}") for q, angle in ranges for i in (1, 2))]


def _plane_pair(a: _Question, b: _Question, condition: Condition, weight: Number, *angles: Number) -> Quantum:
    """Any two real projectors of rank 2 split four dimensions into two planes, in each of which they have rank 1."""
    measure = {
        q.name: _projectors(q, [[np.cos(one), np.sin(one), 0.0, 0.0], [0.0, 0.0, np.cos(two), np.sin(two)]])
        for q, (one, two) in ((a, angles[:2]), (b, angles[2:]))
    }
    return Quantum(start=[np.sqrt(weight), 0, np.sqrt(1 - weight), 0], measure=measure)


order_free = _model("order-free", "One joint distribution, whatever the order.", WANG_2013, _joint_parameters, _joint)
repeat = _model(
    "repeat",
    "One joint distribution, but the second answer sometimes repeats the first.",
    KELLEN_2018,
    lambda a, b: [probability("repeat"), *_joint_parameters(a, b)],
    _repeat,
)
projective2, projective4 = (
    replace(_model(name, description, WANG_2013, parameters, function), quantum=True, twin=order_free, hidden=repeat)
    for name, description, parameters, function in (
        (
            "projective2",
            "Each answer projects the state on a ray in two dimensions.",
            lambda a, b: [a.chance(), b.chance(), Parameter(0, np.pi, name="phase")],
            _plane,
        ),
        (
            "projective4",
            "Each answer projects the state on a plane in four dimensions.",
            _plane_pair_parameters,
            _plane_pair,
        ),
    )
)
