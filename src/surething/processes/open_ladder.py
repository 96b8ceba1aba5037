"""Two ratings of an open-system walk.

The rows are the real start amplitudes, the diagonal of H, the entries beside it, the rates up, the rates down and the
dephasing. A Hermitian ρ is held as the real matrix M = Re ρ + Im ρ, for which −i[H, ρ] is −[H, Mᵀ]. The start runs
forward and each bin of the second rating backward, by a Faber series on an ellipse around the generator's numerical
range. No superoperator is formed.
"""

import numpy as np
from numpy.typing import NDArray

from surething.core.compiled import compiled
from surething.core.types import Floats, Ints
from surething.processes.ladder import Method
from surething.processes.series import LONGEST, faber_weights

_GROWTH = 7.0
"""Where the ellipse reaches past 0 the series cancels. Time is cut into steps that each lose at most exp(this)."""


@compiled
def _fill(rows: Floats, durations: Floats, first: Ints, second: Ints, tables: Floats) -> None:
    sets, calls, _, bins = tables.shape
    size = len(first)
    for s in range(sets):
        start, watched = np.empty((1, size * size)), np.zeros((bins - 1, size * size))
        for a in range(size):
            for b in range(size):
                start[0, a * size + b] = rows[s, 0, a] * rows[s, 0, b]
            if second[a] < bins - 1:
                watched[second[a], a * size + a] = 1.0
        reached = _evolve(rows[s], 1.0, start, durations[s, :, 0])
        ending = _evolve(rows[s], -1.0, watched, durations[s, :, 1])
        for c in range(calls):
            for a in range(size):  # The last bin gets what the others leave.
                tables[s, c, first[a], bins - 1] += reached[c, 0, a * size + a]
                for b in range(size):
                    for j in range(bins - 1 if first[a] == first[b] else 0):
                        share = reached[c, 0, a * size + b] * ending[c, j, a * size + b]
                        tables[s, c, first[a], j] += share
                        tables[s, c, first[a], bins - 1] -= share


@compiled
def _evolve(rows: Floats, sign: float, states: Floats, durations: Floats) -> Floats:
    """The states after each duration: forward, or with sign −1 under the adjoint. They are advanced in place."""
    size = rows.shape[1]
    centre, wide, tall = _ellipse(rows)
    pace, ratio, growth = (wide + tall) / 2, (wide - tall) / (wide + tall), max(centre + wide, 0.0)
    stencil, gains = _generator(rows, sign, centre, pace)
    mirror = np.empty(size * size, dtype=np.uint32)
    for i in range(size * size):
        mirror[i] = i % size * size + i // size
    result, clock = np.full((len(durations), len(states), size * size), np.nan), -1.0
    while True:
        target = np.inf
        for duration in durations:
            target = duration if clock < duration < target else target
        if not target * pace <= LONGEST:
            return result
        span, clock = target - max(clock, 0.0), target
        steps = int(span * growth / _GROWTH) + 1
        weights = faber_weights(pace * span / steps, ratio)
        for state in states:
            for _ in range(steps):
                _series(stencil, gains, mirror, ratio, weights, np.exp((centre + wide) * span / steps), state)
        for c in range(len(durations)):
            for v in range(len(states) if durations[c] == target else 0):
                for i in range(size * size):
                    result[c, v, i] = states[v, i]


@compiled
def _ellipse(rows: Floats) -> tuple[float, float, float]:
    """The centre and half-axes of the cheapest ellipse around Gershgorin's box for the numerical range."""
    diagonal, beside, up, down, dephasing = rows[1], rows[2], rows[3], rows[4], rows[5]
    lowest, highest, left, right, skew = np.inf, -np.inf, -1e-9, 0.0, 1e-9
    for i in range(len(diagonal)):
        reach = abs(beside[i]) + abs(beside[i - 1])
        lowest, highest = min(lowest, diagonal[i] - reach), max(highest, diagonal[i] + reach)
        leaving, mixing = up[i] + down[i - 1], (up[i] + down[i] + up[i - 1] + down[i - 1]) / 2
        left, right = min(left, -leaving - max(mixing, dephasing[i])), max(right, mixing - leaving)
        skew = max(skew, (abs(up[i] - down[i]) + abs(up[i - 1] - down[i - 1])) / 2)
    centre, width, height = (left + right) / 2, (right - left) / 2, highest - lowest + skew
    least, wide, tall = np.inf, width, height
    for step in range(1, 16):
        a, b = width / np.cos(step * np.pi / 32), height / np.sin(step * np.pi / 32)
        terms = b + (np.sqrt(_GROWTH * a * (centre + a)) + 3 * (centre + a))
        if terms < least:
            least, wide, tall = terms, a, b
    return centre, wide, tall


@compiled
def _generator(rows: Floats, sign: float, centre: float, pace: float) -> tuple[Floats, Floats]:
    """(L − centre) / pace: factors of M and of five entries of Mᵀ, and of the two neighbours on the diagonal."""
    diagonal, beside, up, down, dephasing = rows[1], rows[2], rows[3], rows[4], rows[5]
    size, turn = len(diagonal), sign / pace
    stencil, gains = np.empty((6, size * size)), np.empty((2, size))
    for a in range(size):
        gains[0, a] = (up[a - 1] if sign > 0 else down[a - 1]) / pace
        gains[1, a] = (down[a] if sign > 0 else up[a]) / pace
        for b in range(size):
            i = a * size + b
            loss = up[a] + down[a - 1] + up[b] + down[b - 1] + (0.0 if a == b else dephasing[a] + dephasing[b])
            stencil[0, i], stencil[1, i] = (-loss / 2 - centre) / pace, turn * (diagonal[b] - diagonal[a])
            stencil[2, i], stencil[3, i] = -turn * beside[a - 1], -turn * beside[a]
            stencil[4, i], stencil[5, i] = turn * beside[b - 1], turn * beside[b]
    return stencil, gains


@compiled
def _series(
    stencil: Floats,
    gains: Floats,
    mirror: NDArray[np.uint32],
    ratio: float,
    weights: Floats,
    factor: float,
    state: Floats,
) -> None:
    """Replace a state by factor·Σ weights[k]·F_k(A)·state."""
    size, cells = gains.shape[1], len(state)
    new, old, padded = np.empty(cells), np.zeros(cells), np.zeros(cells + 2 * size)
    t, above, below, left, right = padded[size:], padded, padded[2 * size :], padded[size - 1 :], padded[size + 1 :]
    for i in range(cells):
        new[i] = factor * state[i]
        state[i] = weights[0] * new[i]
    for k in range(1, len(weights)):
        back, weight = 2 * ratio if k == 2 else ratio, weights[k]
        for i in range(cells):
            t[i] = new[mirror[i]]
        for i in range(cells):
            turned = stencil[2, i] * above[i] + stencil[3, i] * below[i] + stencil[4, i] * left[i]
            old[i] = stencil[0, i] * new[i] + stencil[1, i] * t[i] + turned + stencil[5, i] * right[i] - back * old[i]
        for a in range(size - 1):
            i, j = a * (size + 1), (a + 1) * (size + 1)
            old[i] += gains[1, a] * new[j]
            old[j] += gains[0, a + 1] * new[i]
        for i in range(cells):
            state[i] += weight * old[i]
        new, old = old, new


OPEN = Method(_fill, lambda levels, calls, bins: 250.0 * levels**2 * bins)
