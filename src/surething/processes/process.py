"""A process: a start state, a way to evolve it, and named measurements."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from surething.core.types import Number
from surething.processes.ladder import Ladder
from surething.processes.symbols import Symbol, is_zero, term

State: TypeAlias = list[Number]
Matrix: TypeAlias = Any
"""Nested lists or a NumPy array, of numbers or their stand-ins."""
Entries: TypeAlias = dict[tuple[int, int], Number]
Outcome: TypeAlias = Any
"""The positions of the basis states that give an answer; or, in a quantum process, a projector matrix."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Process(ABC):
    """What all kinds of process share.

    `measure` maps each variable to its answers, and each answer to its outcome. `time` gives the moment at which a
    variable is measured; one that it omits is measured without delay. Variables listed in `order` are settled in
    that order, in whatever order they are asked.
    """

    start: Matrix
    measure: Mapping[str, Mapping[str, Outcome]]
    time: Mapping[str, Number] = field(default_factory=dict)
    order: Sequence[str] = ()

    def initial(self) -> State:
        """The state before any step."""
        return list(self.start)

    @abstractmethod
    def evolve(self, state: State, duration: Number) -> State:
        """The state after some time. This is linear, and keeps the weight."""

    def project(self, state: State, outcome: Outcome) -> State:
        """The part of the state that gives an answer."""
        if np.ndim(outcome) == 2:
            return times(outcome, state)
        kept = set(outcome)
        return [value if position in kept else 0.0 for position, value in enumerate(state)]

    @abstractmethod
    def weight(self, state: State) -> Number:
        """The probability that a state carries."""

    def ladder(self) -> Ladder | None:
        """The process in the form that the large-state kernels take, if it moves only between neighbouring levels."""
        return None


def entries(matrix: Matrix) -> Entries:
    """The entries of a matrix that are not 0, by position. None has none."""
    rows = [] if matrix is None else np.asarray(matrix, dtype=object).tolist()
    return {(i, j): value for i, row in enumerate(rows) for j, value in enumerate(row) if not is_zero(value)}


def bands(matrix: Matrix, size: int) -> tuple[State, State, State] | None:
    """The entries below, on and above the diagonal, each padded to the size, if they are real and the only ones."""
    found = entries(matrix)
    if any(abs(i - j) > 1 or not is_zero(value.imag) for (i, j), value in found.items()):
        return None
    below, on, above = ([found.get((i + a, i + b), 0.0).real for i in range(size)] for a, b in ((1, 0), (0, 0), (0, 1)))
    return below, on, above


def real(state: State) -> State | None:
    """The state as real numbers, unless it has an imaginary part."""
    return [value.real for value in state] if all(is_zero(value.imag) for value in state) else None


def times(matrix: Matrix, state: State) -> State:
    """A matrix times a vector."""
    return [sum(entry * value for entry, value in zip(row, state, strict=True)) for row in matrix]


def factors(state: State) -> list[tuple[Number, list[float]]]:
    """Write a real vector as a sum of factors times constant vectors, each of which starts with 1."""
    parts: dict[int, list[tuple[int, Number]]] = defaultdict(list)
    for position, value in enumerate(state):
        if not is_zero(value):
            parts[term(value)[0]].append((position, value))
    result = []
    for entries in parts.values():
        factor, constants = entries[0][1], [0.0] * len(state)
        for position, value in entries:
            constants[position] = term(value)[1] / term(factor)[1]
        result.append((factor, constants))
    return result


def linear(function: Callable[[State], State], state: State) -> State:
    """Apply a linear map to a real vector.

    A mix of two fixed vectors, such as the states after "good" and "bad", is mapped by its parts. All conditions
    then share the same two evolutions.
    """
    parts = factors(state)
    if len(parts) > 2:
        return function(state)
    images = [[factor * value for value in function(constants)] for factor, constants in parts]
    return [sum(values) for values in zip(*images, strict=True)] if images else state


def direction(state: State) -> State:
    """The state without a factor common to all its entries, so that it can be normalised even where that is 0."""
    if sum(not is_zero(value) for value in state) == 1:
        return [0.0 if is_zero(value) else 1.0 for value in state]
    parts = factors(real(state) or [])
    return list(parts[0][1]) if len(parts) == 1 and isinstance(parts[0][0], Symbol) else state
