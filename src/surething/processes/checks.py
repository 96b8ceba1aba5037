"""What makes a process invalid, in words that point at the mistake. Rows, columns and states count from 0."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surething.core.errors import InputError
from surething.processes.markov import Markov
from surething.processes.open_system import OpenSystem
from surething.processes.process import Matrix, Outcome, Process

TOLERANCE = 1e-8


def check_process(process: Process) -> None:
    """Raise InputError for the first fault of a process that holds plain numbers."""
    start = _array(process.start, "start state")
    if start.ndim != 1 and not (start.ndim == 2 and isinstance(process, OpenSystem)):
        raise InputError(f"its start state has the shape {start.shape}. Give a flat list, with one entry per state")
    size = len(start)
    if (given := getattr(process, "hamiltonian", None)) is not None:
        _hermitian(_square(given, "Hamiltonian", size), "Hamiltonian")
    if (given := getattr(process, "rates", None)) is not None:
        _columns(_square(given, "rate matrix", size), "rate matrix", 0)
    if (given := getattr(process, "transition", None)) is not None:
        _columns(_square(given, "transition matrix", size), "transition matrix", 1)
    for jump in getattr(process, "jumps", ()):
        _square(jump, "jump operator", size)
    if getattr(process, "dephasing", 0) < 0:
        raise InputError("its dephasing is negative. It is a rate, 0 or more")
    _start(start, isinstance(process, Markov))
    if not isinstance(process.measure, Mapping) or not all(isinstance(m, Mapping) for m in process.measure.values()):
        raise InputError('its `measure` must map variables to answers to states, as in {"action": {"yes": [0, 2], …}}')
    for variable, outcomes in process.measure.items():
        _measurement(variable, outcomes, size, isinstance(process, Markov))
    if stray := [variable for variable in process.time if variable not in process.measure]:
        raise InputError(f"its `time` names {stray[0]!r}, which its `measure` does not. Use the same names in both")
    moving = any(getattr(process, name, None) is not None for name in ("hamiltonian", "rates", "transition"))
    if moving and not process.time:
        name = list(process.measure)[-1]
        raise InputError(f"no time passes, so its state never evolves. Add a time, as in time={{{name!r}: 1}}")


def _array(values: Matrix, name: str) -> NDArray[Any]:
    try:
        array = np.array(values, dtype=np.complex128)
    except (TypeError, ValueError):
        raise InputError(f"its {name} is no array of numbers. Give all rows the same length") from None
    if not np.isfinite(array).all():
        raise InputError(f"its {name} holds NaN or infinity. Look for a division by 0, or the root of a negative")
    return array


def _square(values: Matrix, name: str, size: int) -> NDArray[Any]:
    matrix = _array(values, name)
    if matrix.shape != (size, size):
        raise InputError(
            f"its {name} has the shape {matrix.shape}, and its start has {size} states. Make it {size} × {size}"
        )
    return matrix


def _shown(value: complex) -> str:
    return f"{value:.4g}" if value.imag else f"{value.real:.4g}"


def _worst(sizes: NDArray[Any]) -> tuple[int, int]:
    row, column = divmod(int(np.argmax(sizes)), len(sizes))
    return row, column


def _hermitian(matrix: NDArray[Any], name: str) -> None:
    gaps = np.abs(matrix - matrix.conj().T)
    if gaps.max() > TOLERANCE * np.abs(matrix).max():
        i, j = _worst(gaps)
        mirror = "on the diagonal" if i == j else f"and entry [{j}][{i}] is {_shown(matrix[j, i])}"
        raise InputError(
            f"its {name} is not Hermitian: entry [{i}][{j}] is {_shown(matrix[i, j])} {mirror}. Each entry must be "
            "the complex conjugate of its mirror image, or probability is not conserved"
        )


def _columns(matrix: NDArray[Any], name: str, total: int) -> None:
    if matrix.imag.any():
        raise InputError(f"its {name} is complex. It must be real")
    real, slack = matrix.real, TOLERANCE * np.abs(matrix).max()
    moves = real if total else real - np.diag(real.diagonal())
    if moves.min() < -slack:
        i, j = _worst(-moves)
        raise InputError(
            f"its {name} is invalid: entry [{i}][{j}], from state {j} to state {i}, is {real[i, j]:.4g}. "
            "It cannot be negative"
        )
    gaps = np.abs(real.sum(axis=0) - total)
    if gaps.max() > slack:
        column = int(gaps.argmax())
        usual = (
            "Each column holds all the ways out of one state" if total else "Put minus the others' sum on the diagonal"
        )
        transposed = np.abs(real.sum(axis=1) - total).max() <= slack
        raise InputError(
            f"its {name} is invalid: column {column} sums to {real[:, column].sum():.4g}, not {total}. "
            + ("Its rows do, so transpose it: entry [i][j] leads from state j to state i" if transposed else usual)
        )


def _start(start: NDArray[Any], classical: bool) -> None:
    if start.ndim == 2:
        _hermitian(_square(start, "start state", len(start)), "start state")
        if np.linalg.eigvalsh(start).min() < -TOLERANCE or abs(np.trace(start) - 1) > TOLERANCE:
            raise InputError("its start is no density matrix. It needs a trace of 1 and no negative eigenvalue")
    elif classical:
        if start.imag.any() or start.real.min() < -TOLERANCE:
            raise InputError("its start holds a negative or complex number. A Markov process starts from probabilities")
        if abs(start.real.sum() - 1) > TOLERANCE:
            raise InputError(f"its start probabilities sum to {start.real.sum():.9g}, not 1. Divide them by their sum")
    elif abs((total := np.sum(np.abs(start) ** 2)) - 1) > TOLERANCE:
        fix = (
            "They look like probabilities: take np.sqrt" if abs(start.sum() - 1) < TOLERANCE else "Divide by their norm"
        )
        raise InputError(f"its squared start amplitudes sum to {total:.9g}, not 1. {fix}")


def _measurement(variable: str, outcomes: Mapping[str, Outcome], size: int, classical: bool) -> None:
    total = np.zeros((size, size), dtype=np.complex128)
    for answer, outcome in outcomes.items():
        name = f"outcome {answer!r} of {variable!r}"
        if np.ndim(outcome) == 2 and not classical:
            matrix = _square(outcome, name, size)
            _hermitian(matrix, name)
            if np.abs(matrix @ matrix - matrix).max() > TOLERANCE:
                raise InputError(f"its {name} is no projector: it differs from its own square. Normalise its rays")
            total += matrix
        elif np.ndim(outcome) == 1 and all(isinstance(i, Integral) and 0 <= int(i) < size for i in outcome):
            total[list(outcome), list(outcome)] += 1
        else:
            raise InputError(f"its {name} is {outcome!r}. Give a list of states, numbered from 0 to {size - 1}")
    if np.abs(total - np.eye(size)).max() > TOLERANCE:
        state = _worst(np.abs(total - np.eye(size)))[0]
        raise InputError(
            f"the answers to {variable!r} do not cover state {state} exactly once, so their probabilities do not sum "
            "to 1. Give each state to one answer"
        )
