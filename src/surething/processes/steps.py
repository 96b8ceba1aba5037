"""The one interpreter that walks a condition's steps through any process."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from numbers import Real
from typing import NamedTuple, TypeAlias

from surething.core.errors import InputError, unknown
from surething.core.types import Number
from surething.data.design import Step
from surething.processes.ladder import FEWEST_LEVELS, bin_of_level
from surething.processes.process import Outcome, Process, State, direction
from surething.processes.symbols import is_zero

_Results: TypeAlias = list[tuple[dict[str, str], Number]]


class _Branch(NamedTuple):
    answers: dict[str, str]
    state: State
    gain: Number  # The branch's probability is this times the weight of its state.


def walk(process: Process, steps: Sequence[Step]) -> dict[tuple[str, ...], Number]:
    """The probability of each combination of answers, in the order asked, given what is told.

    Asking splits a branch by the answer. Telling keeps one part of each branch and restores its weight.
    """
    settled = _settled(steps, process.order)
    durations = _durations(process, settled)
    asked = [step.variable for step in steps if step.told is None]
    results = _by_ladder(process, settled, durations) or _by_branches(process, settled, durations)
    return {tuple(answers[name] for name in asked): chance for answers, chance in results}


def _durations(process: Process, steps: Sequence[Step]) -> list[Number]:
    """The time that passes before each step."""
    clock: list[Number] = [0.0]
    for step in steps:
        if step.variable not in process.measure:
            raise unknown("measurement", step.variable, process.measure)
        clock.append(process.time.get(step.variable, clock[-1]))
    durations = [later - earlier for earlier, later in pairwise(clock)]
    for step, duration in zip(steps, durations, strict=True):
        if isinstance(duration, Real) and float(duration) < 0:
            raise InputError(
                f"its time runs backward to {step.variable!r}. Give times that rise, or list the variables in `order`"
            )
    return durations


def _by_ladder(process: Process, steps: Sequence[Step], durations: list[Number]) -> _Results | None:
    """One or two ratings of a walk over many levels, in a single kernel call. None for anything else."""
    size = len(process.start)
    if size < FEWEST_LEVELS or len(steps) > 2 or any(step.told is not None for step in steps):
        return None
    scales = [process.measure[step.variable] for step in steps]
    bins = [found for scale in scales if (found := bin_of_level(scale.values(), size))]
    if len(bins) < len(steps) or not (ladder := process.ladder()):
        return None
    names = [step.variable for step in steps]
    cells = zip(product(*scales), ladder.table(bins, durations), strict=True)
    return [(dict(zip(names, map(str, answers), strict=True)), chance) for answers, chance in cells]


def _by_branches(process: Process, steps: Sequence[Step], durations: list[Number]) -> _Results:
    branches = [_Branch({}, process.initial(), 1.0)]
    for step, duration in zip(steps, durations, strict=True):
        outcomes = process.measure[step.variable]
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
    return [(answers, gain * process.weight(state)) for answers, state, gain in branches]


def _tell(process: Process, branch: _Branch, outcomes: Mapping[str, Outcome], told: str) -> _Branch:
    by_label = {str(answer).casefold(): outcome for answer, outcome in outcomes.items()}
    if told.casefold() not in by_label:
        raise unknown("outcome", told, by_label)
    state = direction(process.project(branch.state, by_label[told.casefold()]))
    before = branch.gain * process.weight(branch.state) if branch.answers else 1.0
    after = process.weight(state)
    if is_zero(after) and not branch.answers:
        raise InputError(f"it gives the told state {told!r} no probability, so nothing follows from being told it")
    return _Branch(branch.answers, state, 0.0 if is_zero(after) else before / after)


def _settled(steps: Sequence[Step], order: Sequence[str]) -> list[Step]:
    ranked = iter(sorted((step for step in steps if step.variable in order), key=lambda s: order.index(s.variable)))
    return [next(ranked) if step.variable in order else step for step in steps]
