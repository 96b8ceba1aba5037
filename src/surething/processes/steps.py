"""The one interpreter that walks a condition's steps through any process."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from surething.core.errors import unknown
from surething.data.design import Step
from surething.processes.process import Outcome, Process, State, direction
from surething.processes.symbols import Number, is_zero


class _Branch(NamedTuple):
    answers: dict[str, str]
    state: State
    gain: Number  # The branch's probability is this times the weight of its state.


def walk(process: Process, steps: Sequence[Step]) -> dict[tuple[str, ...], Number]:
    """The probability of each combination of answers, in the order asked, given what is told.

    Asking splits a branch by the answer. Telling keeps one part of each branch and restores its weight.
    """
    branches = [_Branch({}, process.initial(), 1.0)]
    clock: Number = 0.0
    for step in _settled(steps, process.order):
        if step.variable not in process.measure:
            raise unknown("measurement", step.variable, process.measure)
        outcomes = process.measure[step.variable]
        duration = process.time.get(step.variable, clock) - clock
        clock = clock + duration
        if not is_zero(duration):
            branches = [branch._replace(state=process.evolve(branch.state, duration)) for branch in branches]
        if step.told is None:
            branches = [
                _Branch(answers | {step.variable: str(answer)}, process.project(state, outcome), gain)
                for answers, state, gain in branches
                for answer, outcome in outcomes.items()
            ]
        else:
            branches = [_tell(process, branch, outcomes, step.told) for branch in branches]
    asked = [step.variable for step in steps if step.told is None]
    return {tuple(answers[name] for name in asked): gain * process.weight(state) for answers, state, gain in branches}


def _tell(process: Process, branch: _Branch, outcomes: Mapping[str, Outcome], told: str) -> _Branch:
    by_label = {str(answer).casefold(): outcome for answer, outcome in outcomes.items()}
    if told.casefold() not in by_label:
        raise unknown("outcome", told, by_label)
    state = direction(process.project(branch.state, by_label[told.casefold()]))
    before = branch.gain * process.weight(branch.state) if branch.answers else 1.0
    after = process.weight(state)
    return _Branch(branch.answers, state, 0.0 if is_zero(after) else before / after)


def _settled(steps: Sequence[Step], order: Sequence[str]) -> list[Step]:
    ranked = iter(sorted((step for step in steps if step.variable in order), key=lambda s: order.index(s.variable)))
    return [next(ranked) if step.variable in order else step for step in steps]
