"""Slow, plain versions of the three processes, on dense matrices with SciPy's expm."""

from itertools import product

import numpy as np
from scipy.linalg import expm
from threadpoolctl import threadpool_limits

from surething.processes.markov import Chain, Markov
from surething.processes.open_system import OpenSystem


def superoperator(hamiltonian, jumps):
    """The Lindblad generator on a density matrix laid out row by row."""
    one = np.eye(len(hamiltonian))
    total = -1j * (np.kron(hamiltonian, one) - np.kron(one, hamiltonian.T))
    for jump in jumps:
        loss = jump.conj().T @ jump
        total += np.kron(jump, jump.conj()) - (np.kron(loss, one) + np.kron(one, loss.T)) / 2
    return total


def _dense(matrix, size):
    return np.zeros((size, size)) if matrix is None else np.array(matrix, dtype=complex)


def _parts(process):
    """The start, the propagator for a duration, the map of a projector, and the weight of a state."""
    start = np.array(process.start, dtype=complex)
    size = len(start)
    if isinstance(process, Chain):
        return start, lambda t: _dense(process.transition, size), lambda p: p, lambda x: x.sum().real
    if isinstance(process, Markov):
        return start, lambda t: expm(_dense(process.rates, size) * t), lambda p: p, lambda x: x.sum().real
    hamiltonian = _dense(process.hamiltonian, size)
    if not isinstance(process, OpenSystem):
        return start, lambda t: expm(-1j * hamiltonian * t), lambda p: p, lambda x: np.vdot(x, x).real
    rates, one = _dense(process.rates, size).real, np.eye(size)
    np.fill_diagonal(rates, process.dephasing)
    jumps = [np.sqrt(rates[i, j]) * np.outer(one[i], one[j]) for i, j in zip(*rates.nonzero(), strict=True)]
    generator = superoperator(hamiltonian, jumps + [_dense(jump, size) for jump in process.jumps])
    density = start if start.ndim == 2 else np.outer(start, start.conj())
    return (
        density.ravel(),
        lambda t: expm(generator * t),
        lambda p: np.kron(p, p.conj()),
        lambda x: x[:: size + 1].sum().real,
    )


@threadpool_limits.wrap(limits=1)
def slow_walk(process, steps):
    """The probability of each sequence of answers, one path at a time."""
    start, propagator, lift, weight = _parts(process)
    asked = [step.variable for step in steps if step.told is None]
    if all(step.variable in process.order for step in steps):
        steps = sorted(steps, key=lambda step: process.order.index(step.variable))
    clock, moves = 0.0, []
    for step in steps:
        moment = process.time.get(step.variable, clock)
        moves.append(propagator(moment - clock) if moment != clock else np.eye(len(start)))
        clock = moment
    result = {}
    for answers in product(*(process.measure[variable] for variable in asked)):
        state, gain = start, 1.0
        for step, move in zip(steps, moves, strict=True):
            outcome = process.measure[step.variable][step.told or answers[asked.index(step.variable)]]
            levels = np.arange(len(process.start))
            matrix = (
                np.array(outcome, dtype=complex) if np.ndim(outcome) == 2 else np.diag(np.isin(levels, outcome) * 1.0)
            )
            before = move @ state
            state = lift(matrix) @ before
            gain *= weight(before) / weight(state) if step.told else 1.0
        result[answers] = gain * weight(state)
    return result
