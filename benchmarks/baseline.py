"""The script that a researcher would write: SciPy's `expm` inside L-BFGS-B, from ten random starts."""

import time

import numpy as np
import pandas as pd
from scipy.linalg import expm
from scipy.optimize import minimize

BOUNDS = np.array([(0, 1), (-1, 1), (-1, 1), (-5, 5)], dtype=float)
CONSISTENCY = (np.kron([[-1, 1], [1, 1]], np.diag([1, 0])) + np.kron([[1, 1], [1, -1]], np.diag([0, 1]))) / np.sqrt(2)
GOOD, BAD = np.array([1, 1, 0, 0]) / np.sqrt(2), np.array([0, 0, 1, 1]) / np.sqrt(2)
CELLS = ("good attack", "good withdraw", "bad attack", "bad withdraw", "attack", "withdraw", "good", "bad")


def quantum4(p, mu_good, mu_bad, gamma):
    """The probabilities of CELLS."""
    hamiltonian = gamma * CONSISTENCY
    hamiltonian[:2, :2] += np.array([[-mu_good, 1], [1, mu_good]]) / np.sqrt(1 + mu_good**2)
    hamiltonian[2:, 2:] += np.array([[mu_bad, 1], [1, -mu_bad]]) / np.sqrt(1 + mu_bad**2)
    unitary = expm(-0.5j * np.pi * hamiltonian)
    good, bad = unitary @ GOOD, unitary @ BAD
    a, b, u = (abs(state[0]) ** 2 + abs(state[2]) ** 2 for state in (good, bad, p**0.5 * good + (1 - p) ** 0.5 * bad))
    return np.array([p * a, p * (1 - a), (1 - p) * b, (1 - p) * (1 - b), u, 1 - u, p, 1 - p])


def fit(counts, rng):
    """The best log-likelihood that ten starts reach, for one participant's counts of CELLS."""

    def loss(values):
        return -counts @ np.log(np.maximum(quantum4(*values), 1e-12))

    starts = rng.uniform(*BOUNDS.T, size=(10, 4))
    return -min(minimize(loss, start, method="L-BFGS-B", bounds=BOUNDS).fun for start in starts)


def simulated(participants, trials, seed):
    """Counts of CELLS for participants drawn from the prior."""
    rng = np.random.default_rng(seed)
    chances = np.clip([quantum4(*values) for values in rng.uniform(*BOUNDS.T, size=(participants, 4))], 0, 1)
    return np.hstack([rng.multinomial(trials, part) for part in np.split(chances, [4, 6], axis=1)]).astype(float)


def rows_of(path):
    """Counts of CELLS for each participant and face in a standard table."""
    frame = pd.read_csv(path, keep_default_na=False)
    cell = (frame.category + " " + frame.action).str.strip()
    counts = frame.get("count", pd.Series(1, frame.index)).groupby([frame.face, frame.participant, cell]).sum()
    return counts.unstack(fill_value=0)[list(CELLS)].to_numpy(dtype=float)


def seconds_per_fit(counts=None):
    """The mean time of a fit to these rows of counts, or to 30 simulated participants."""
    counts = simulated(30, 17, 0) if counts is None else counts
    rng, start = np.random.default_rng(0), time.perf_counter()
    for row in counts:
        fit(row, rng)
    return (time.perf_counter() - start) / len(counts)
