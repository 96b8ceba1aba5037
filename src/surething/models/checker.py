"""The check that a user's model passes whenever it is bound: valid processes, and probabilities that sum to 1."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from surething.core.errors import InputError
from surething.core.threads import generator
from surething.data.design import Condition
from surething.processes.checks import TOLERANCE

if TYPE_CHECKING:
    from surething.models.bound import BoundModel

_PLAIN_POINTS = 2
_MOST_POINTS = 512
_NANOSECONDS = 2e7


def check(model: "BoundModel") -> None:
    """Raise InputError for the first fault found, with the parameter values and the condition that show it.

    The function runs on plain numbers at a few points, where its processes are inspected, and compiled at many. A
    point where the compiled probabilities are wrong is then inspected too, to find the cause.
    """
    shares = generator(0, "checker").uniform(1e-6, 1 - 1e-6, (len(model.parameters), _MOST_POINTS))
    points = model.from_search(shares)
    plain = [_run_plainly(model, points[:, i].tolist()) for i in range(_PLAIN_POINTS)]
    program = model.on_search
    found = program(shares[:, : max(_PLAIN_POINTS, int(_NANOSECONDS / program.cost))]).T
    valid = (found >= -TOLERANCE).all(axis=1) & (np.abs(model.design.totals(found) - 1) <= TOLERANCE).all(axis=1)
    if not valid.all():
        _run_plainly(model, points[:, valid.argmin()].tolist())
    if not valid.all() or not np.allclose(found[:_PLAIN_POINTS], plain, rtol=0, atol=1e-6):
        raise InputError(
            "its compiled probabilities differ from those of a plain run. It must use no random numbers, keep nothing "
            "between calls, and take abs(x) ** 2 of complex arrays, not .real, .imag or a norm"
        )


def _run_plainly(model: "BoundModel", free: list[float]) -> list[float]:
    values = {name: np.float64(value) for name, value in model.complete(free).items()}
    result = []
    for condition in model.design.conditions:
        with _at(values, condition), np.errstate(all="ignore"):
            cells = model.cells(values, condition)
            _check_cells(dict(zip(model.design.answers(condition), cells, strict=True)))
        result += cells
    return result


def _check_cells(cells: Mapping[tuple[str, ...], float]) -> None:
    for answers, chance in cells.items():
        if np.ndim(chance) or not isinstance(np.asarray(chance).item(), int | float):
            raise InputError(f"its probability of {', '.join(answers)!r} is {chance!r}. Give one real number")
        if not -TOLERANCE <= chance <= 1 + TOLERANCE:
            raise InputError(
                f"its probability of {', '.join(answers)!r} is {chance:.4g}, outside 0 to 1. Mend the formula, or "
                "narrow the parameters' ranges"
            )
    if abs((total := sum(cells.values())) - 1) > TOLERANCE:
        parts = ", ".join(f"{' '.join(answers)}: {chance:.4g}" for answers, chance in list(cells.items())[:8])
        raise InputError(
            f"its probabilities sum to {total:.9g}, not 1 ({parts}). Give each condition a joint distribution over "
            "the answers in the data, given what is told"
        )


@contextmanager
def _at(values: Mapping[str, float], condition: Condition) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        setting = ", ".join(f"{name}={value:.4g}" for name, value in values.items())
        where = f"Seen in the condition {str(condition)!r}" + (f", at {setting}" if setting else "")
        raise InputError(f"{str(error).rstrip('.')}{'' if str(error).endswith('?') else '.'} {where}") from None
