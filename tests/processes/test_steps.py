"""Every kind of process, traced and run in a batch, against SciPy's expm."""

import numpy as np
import pytest

from surething import InputError, Markov, OpenSystem, Quantum
from surething.data.design import Step
from surething.models.walks import hamiltonian, rate_matrix
from surething.processes.program import trace
from surething.processes.steps import walk
from tests.processes.oracle import slow_walk

X, Y, Z = Step("x"), Step("y"), Step("z")
SEQUENCES = [(Y,), (X, Y), (Step("x", "low"), Y), (X, Step("y", "odd"), Z), (X, Y, Z)]


def agree(build, steps, points, tolerance=1e-11):
    points = np.array(points, dtype=float)
    program = trace(lambda values: list(walk(build(*values), steps).values()), points.shape[1])
    expected = [list(slow_walk(build(*point), steps).values()) for point in points]
    np.testing.assert_allclose(program(points.T).T, expected, rtol=0, atol=tolerance)


def measured(size):
    parity = {"even": range(0, size, 2), "odd": range(1, size, 2)}
    halves = {"low": range(size // 2), "high": range(size // 2, size)}
    return {"measure": {"x": halves, "y": parity, "z": halves}, "time": {"x": 0.3, "y": 1.0, "z": 1.2}}


def random_parts(size, seed):
    rng = np.random.default_rng(seed)
    h, rates = rng.normal(size=(2, size, size)), rng.random((size, size))
    start = rng.normal(size=size) + 1j * rng.normal(size=size)
    return h[0] + h[0].T, 1j * (h[1] - h[1].T), rates - np.diag(rates.sum(axis=0)), start / np.linalg.norm(start)


@pytest.mark.parametrize("steps", SEQUENCES)
@pytest.mark.parametrize("size", [2, 3, 4, 7, 22])
def test_markov(size, steps):
    _, _, rates, start = random_parts(size, size)
    agree(
        lambda a: Markov(start=abs(start) ** 2, rates=a * rates, **measured(size)), steps, [[1e-3], [0.1], [3], [900]]
    )


@pytest.mark.parametrize("steps", SEQUENCES)
@pytest.mark.parametrize("complex_entries", [False, True])
@pytest.mark.parametrize("size", [2, 3, 4, 9])
def test_quantum(size, complex_entries, steps):
    real, imaginary, _, start = random_parts(size, size)

    def build(a, b):
        return Quantum(start=start, hamiltonian=a * real + b * imaginary * complex_entries, **measured(size))

    agree(build, steps, [[1e-3, 0], [0.3, 1], [2, 0], [-40, 25]])


@pytest.mark.parametrize("energies", [[0, 0, 0, 1], [1, 1, -1, -1], [3, 3, 3, 3], [0, 1e-7, 1, 1 + 1e-9]])
def test_four_states_with_equal_energies(energies):
    basis = np.linalg.qr(random_parts(4, 0)[0])[0]
    matrix = basis @ np.diag(energies) @ basis.T

    def build(a):
        return Quantum(start=[0.6, 0.8, 0, 0], hamiltonian=a * (matrix + matrix.T) / 2, **measured(4))

    for scale in np.geomspace(0.01, 3000, 20):
        agree(build, (X, Y), [[scale]], 2e-11)


@pytest.mark.parametrize("steps", SEQUENCES)
@pytest.mark.parametrize("size", [2, 4, 5])
def test_open_system(size, steps):
    real, imaginary, rates, start = random_parts(size, size)

    def build(a, b, c):
        return OpenSystem(
            start=start,
            hamiltonian=a * (real + imaginary),
            rates=b * rates,
            dephasing=c,
            jumps=[c * np.triu(real + imaginary) / 3],
            **measured(size),
        )

    agree(build, steps, [[1, 0, 0], [0, 1, 0], [2, 0.5, 0.7]])


def test_open_system_from_a_density_matrix_with_a_projector():
    ray = np.array([0.6, 0.8j])
    projector = np.outer(ray, ray.conj())

    def build(p):
        return OpenSystem(
            start=[[p, 0.1j], [-0.1j, 1 - p]],
            hamiltonian=[[1, p], [p, 0]],
            measure={"x": {"yes": projector, "no": np.eye(2) - projector}, "y": {"up": [0], "down": [1]}},
            time={"x": 0.5, "y": 2},
        )

    agree(build, (X, Y), [[0.3], [0.8]])


def rated(size, t1=0.5, t2=1.5):
    edges = np.rint(np.array([0, 0.4, 0.45, 0.55, 0.6, 1]) * size).astype(int)
    scale = {str(i): range(edges[i], edges[i + 1]) for i in range(5)}
    choice = {"low": range(size // 2), "high": range(size // 2, size)}
    return {"measure": {"x": choice, "y": scale}, "time": {"x": t1, "y": t2}}


def bump(size):
    shape = np.exp(-(((np.arange(size) - size / 2) / 3) ** 2))
    return shape / np.linalg.norm(shape)


@pytest.mark.parametrize("steps", [(X, Y), (Y,)])
def test_large_markov_walk(steps):
    rates = [[0, 0], [1, 1], [2000, 2000], [2000, 1], [1, 2000], [0, 70], [1500, 1900], [300, 380], [40, 90], [1e-9, 0]]
    agree(lambda a, b: Markov(start=bump(100) ** 2, rates=rate_matrix(a, b, 100), **rated(100)), steps, rates, 1e-10)


def test_markov_walk_with_uneven_rates():
    moves = np.diag(np.linspace(0, 3, 19), 1) + np.diag(np.linspace(2, 1, 19) ** 2, -1)
    rates = moves - np.diag(moves.sum(axis=0))
    agree(lambda a: Markov(start=bump(20) ** 2, rates=a * rates, **rated(20)), (X, Y), [[0.1], [5], [200]])


@pytest.mark.parametrize("size", [21, 100])
def test_large_quantum_walk(size):
    def build(mu, sigma):
        return Quantum(start=bump(size), hamiltonian=hamiltonian(mu, sigma, size), **rated(size))

    agree(build, (X, Y), [[0, 0], [5, 0], [0, 1], [0, 2000], [500, 1], [-500, 2000], [104, 228], [-200, 30]], 1e-10)


def test_quantum_walk_in_a_double_well():
    """Its eigenvalues come in pairs that agree to rounding."""
    well, beside = np.diag(-np.abs(np.arange(41) - 20.0)), np.eye(41, k=1) + np.eye(41, k=-1)
    points = [[depth] for depth in np.geomspace(0.001, 3, 12)]
    agree(
        lambda a: Quantum(start=np.full(41, 41**-0.5), hamiltonian=a * well + beside, **rated(41, 5, 30)),
        (X, Y),
        points,
    )


def test_open_walk():
    def build(mu, sigma, down, up, dephasing):
        return OpenSystem(
            start=bump(10),
            hamiltonian=hamiltonian(mu, sigma, 10),
            rates=rate_matrix(down, up, 10),
            dephasing=dephasing,
            measure={"x": {"a": range(3), "b": range(3, 10)}, "y": {"a": range(4), "b": [4, 5], "c": range(6, 10)}},
            time={"x": 0.5, "y": 2.5},
        )

    corners = [[0, 0, 0, 0, 0], [50, 100, 0, 0, 0], [0, 0, 100, 0.1, 0], [-90, 60, 100, 30, 0], [3, 5, 0, 0, 200]]
    agree(build, (X, Y), [*corners, [1, 2, 3, 4, 5], [0.1, 100, 0.1, 0.1, 0], [0, 0.1, 100, 100, 0]], 1e-10)


@pytest.mark.parametrize("kind", [Markov, Quantum, OpenSystem])
def test_an_impossible_walk_gives_nan_and_spares_the_rest_of_the_batch(kind):
    def build(rate, time):
        generator = {"rates": rate_matrix(rate, 1, 20)} if kind is Markov else {"hamiltonian": hamiltonian(1, rate, 20)}
        return kind(start=bump(20) ** (2 if kind is Markov else 1), **generator, **rated(20, 0.5, time))

    program = trace(lambda values: list(walk(build(*values), (X, Y)).values()), 2)
    totals = program(np.array([[np.nan, 1], [np.inf, 1], [2, 0.1], [2, 1]]).T).sum(axis=0)
    np.testing.assert_allclose(totals, [np.nan, np.nan, np.nan, 1])


def test_time_cannot_run_backward():
    with pytest.raises(InputError, match="runs backward to 'x'"):
        walk(Markov(start=[0.5, 0.5], **measured(2)), (Y, X))


def test_an_impossible_state_cannot_be_told():
    with pytest.raises(InputError, match="told state 'low' no probability"):
        walk(Markov(start=[0, 1], **measured(2)), (Step("x", "low"), Y))
