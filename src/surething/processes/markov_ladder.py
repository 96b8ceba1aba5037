"""Two ratings of a birth-and-death walk. The rows are the start, the rates up and the rates down.

The start runs forward to the first rating, and each bin of the second runs backward to it. With the same rates at
every level the weights of the series are those of a free walk's displacement, so it needs only about √(rate·time)
terms, and stops where the walk has settled. With other rates it is plain uniformisation.
"""

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Floats, Ints
from surething.processes.ladder import Method
from surething.processes.series import LONGEST, faber_weights

_SETTLED = 72.0
"""All but the steady state shrink by √ratio with each term; after ratio^terms = exp(−this) they are gone."""


@compiled
def _fill(rows: Floats, durations: Floats, first: Ints, second: Ints, tables: Floats) -> None:
    sets, calls, _, bins = tables.shape
    size = len(first)
    ahead, behind = np.zeros((4, size)), np.zeros((4, bins * size))
    for s in range(sets):
        start, up, down = rows[s, 0], rows[s, 1], rows[s, 2]
        even, fastest = True, 1e-300
        for i in range(size):
            even = even and (i == size - 1 or (up[i] == up[0] and down[i] == down[0]))
            fastest = max(fastest, up[i] + down[i - 1])  # The last entry of a row of rates is 0.
        pace = max(up[0], down[0], 1e-300) if even else fastest
        ratio = min(up[0], down[0]) / pace if even else 0.0
        most = size + 2 - _SETTLED / np.log(max(ratio, 1e-300)) if even and ratio < 1 else np.inf
        for i in range(size):
            stay = 1 + ratio - (up[i] + down[i - 1]) / pace
            ahead[0, i], ahead[1, i], ahead[2, i], ahead[3, i] = up[i - 1] / pace, stay, down[i] / pace, start[i]
            for b in range(bins):
                j = b * size + i
                behind[0, j], behind[1, j], behind[2, j] = down[i - 1] / pace, stay, up[i] / pace
                behind[3, j] = 1.0 if second[i] == b else 0.0
        reached = _spread(ahead, ratio, _weights(durations[s, :, 0], pace, ratio, most))
        ending = _spread(behind, ratio, _weights(durations[s, :, 1], pace, ratio, most))
        for c in range(calls):
            for b in range(bins):
                for i in range(size):
                    tables[s, c, first[i], b] += reached[c, i] * ending[c, b * size + i]


@compiled
def _weights(durations: Floats, pace: float, ratio: float, most: float) -> Floats:
    """A row of weights for each duration. Terms past the most that differ are added to the last."""
    longest = 0.0
    for duration in durations:
        longest = max(longest, duration * pace)
    if not longest <= LONGEST or not 0 <= ratio <= 1:
        return np.full((len(durations), 1), np.nan)
    width = int(min(most, longest * (1 - ratio) + 9 * np.sqrt(longest * (1 + ratio)) + 24))
    table = np.zeros((len(durations), width))
    for c in range(len(durations)):
        weights = faber_weights(durations[c] * pace, ratio)
        for k in range(min(width, len(weights))):
            table[c, k] = weights[k]
        rest = 0.0
        for k in range(width, len(weights)):
            rest += weights[k]
        table[c, width - 1] += rest
    return table


@compiled
def _spread(system: Floats, ratio: float, weights: Floats) -> Floats:
    """Σ weights[c, k]·F_k(A)·v for each c. The system's rows are the three diagonals of A, then v."""
    size = system.shape[1]
    result, new, old = np.zeros((len(weights), size)), np.zeros(size + 2), np.zeros(size + 2)
    for i in range(size):
        new[i + 1] = system[3, i]
    for k in range(weights.shape[1]):
        for c in range(len(weights)):
            weight = weights[c, k]
            if not weight < 1e-17:
                for i in range(size):
                    result[c, i] += weight * new[i + 1]
        back = 2 * ratio if k == 1 else ratio
        for i in range(size):
            moved = system[0, i] * new[i] + system[1, i] * new[i + 1] + system[2, i] * new[i + 2]
            old[i + 1] = moved - back * old[i + 1]
        new, old = old, new
    return result


MARKOV = Method(_fill, lambda levels, calls, bins: 16.0 * levels * (bins + 1) * (2 + calls))
