"""Traced arithmetic against NumPy's."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from surething import InputError, batched
from surething.core.threads import serial
from surething.processes.program import trace

OPERATIONS = [
    lambda x, y: x + y,
    lambda x, y: 2 * x - y / 3,
    lambda x, y: x * y,
    lambda x, y: x - x + y,
    lambda x, y: x / (1 + y * y),
    lambda x, y: np.sqrt(abs(x)) - 1,
    lambda x, y: np.exp(-(x**2)) * np.log(2 + np.sin(y)),
    lambda x, y: np.tanh(x) * np.cos(y),
    lambda x, y: (1 + abs(x)) ** np.tanh(y),
    lambda x, y: np.maximum(x, -y) + np.minimum(y, 0.5),
    lambda x, y: np.where(x > 0.123, y, -2 * x),
    lambda x, y: np.clip(x, -0.5, 0.5),
    lambda x, y: abs(np.exp(1j * x) * y + 0.5j) ** 2,
    lambda x, y: ((x + 1j * y) / (2 + 1j * x)).imag,
    lambda x, y: (np.conj(x + 1j * y) ** 2).imag,
    lambda x, y: special.expit(x) + np.arctan(y),
    lambda x, y: batched(np.hypot)(x, y),
]


@given(
    st.lists(st.tuples(st.sampled_from(OPERATIONS), st.integers(0, 99), st.integers(0, 99)), min_size=1, max_size=12)
)
def test_any_formula_agrees_with_numpy(formula):
    def function(inputs):
        values = list(inputs)
        for operation, left, right in formula:
            values.append(operation(values[left % len(values)], values[right % len(values)]))
        return [*values[-3:], 0.25]

    points = np.random.default_rng(0).uniform(-1, 1, (3, 131))
    found = trace(function, 3)(points)
    np.testing.assert_allclose(found[:, ::13].T, [function(point) for point in points.T[::13]], rtol=1e-7, atol=1e-7)


def test_a_large_batch_is_the_same_on_any_number_of_cores():
    program = trace(lambda x: [np.exp(x[0]) * x[1]], 2)
    points = np.random.default_rng(0).random((2, 100_001))
    with serial():
        alone = program(points)
    np.testing.assert_array_equal(program(points), alone)
    np.testing.assert_allclose(alone[0], np.exp(points[0]) * points[1])
    assert program(points[:, :0]).shape == (1, 0)


def test_where_ignores_nan_in_the_branch_not_taken():
    program = trace(lambda x: [np.where(x[0] > 0, np.sqrt(x[0]), 7.0)], 1)
    assert program(np.array([[-1.0, 4.0]])).tolist() == [[7.0, 2.0]]


def test_cost_counts_only_what_the_outputs_need():
    cheap = trace(lambda x: [np.sin(x[0]), x[0] + 1][1:], 1)
    assert cheap.cost == trace(lambda x: [x[0] + 1], 1).cost < trace(lambda x: [np.sin(x[0])], 1).cost


@pytest.mark.parametrize(
    ("function", "advice"),
    [(lambda x: max(x, 0), "np.maximum"), (math.exp, "plain float"), (lambda x: 1j * x, "complex value")],
)
def test_what_cannot_be_traced_is_explained(function, advice):
    with pytest.raises(InputError, match=advice):
        trace(lambda x: [function(x[0])], 1)
