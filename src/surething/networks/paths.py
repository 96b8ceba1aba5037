"""A phase for each path, or an angle for each pair of paths (equation 27 of Moreira & Wichert, 2018), by enumeration.

A path gives a state to every variable that is neither observed nor a target. Paths are ordered like the rows of a
table: variables in the network's order, the last changing fastest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from surething.core.errors import InputError, listing
from surething.core.types import Floats
from surething.networks.engine.factors import Flat, Numbers
from surething.networks.evidence import Cases
from surething.networks.inference import CANCELLED

MOST_PATHS = 2**20
_MOST_AMPLITUDES = 2**24
_NOISE = 1e-8
"""A sum under this fraction of its terms' moduli has too few right digits."""


@dataclass(frozen=True)
class Paths:
    """The names of the variables that paths run over, and the amplitudes (target states, paths) up to one factor."""

    variables: list[str]
    amplitudes: Numbers

    def with_phases(self, phases: ArrayLike) -> Floats:
        """The posterior with a phase added to each path: the same for all target states, or a row for each."""
        states, count = self.amplitudes.shape
        given = self._angles(phases, [(count,), (states, count)], f"{count:,} phases, one for each")
        sums = np.abs((self.amplitudes * np.exp(1j * given)).sum(axis=1))
        return _normalised(sums**2, (_NOISE * np.abs(self.amplitudes).sum()) ** 2)

    def with_pair_angles(self, angles: ArrayLike) -> Floats:
        """The posterior with one angle for all pairs, one for each pair (1-2, 1-3, …, 2-3, …), or a matrix of them."""
        waves, count = self.amplitudes, self.amplitudes.shape[1]
        pairs = count * (count - 1) // 2
        wanted = f"one angle for all pairs, or {pairs:,}, one for each pair"
        cosines = np.cos(self._angles(angles, [(), (1,), (pairs,), (count, count)], wanted))
        scores = (np.abs(waves) ** 2).sum(axis=1)
        if cosines.ndim == 2:
            if not np.allclose(cosines, cosines.T):
                raise InputError("The matrix of pair angles gives a pair two angles. Make it symmetric.")
            cosines = cosines[np.triu_indices(count, 1)]
        if cosines.size == 1:
            scores += cosines.item() * (np.abs(waves.sum(axis=1)) ** 2 - scores)
        else:
            upper = np.zeros((count, count))
            upper[np.triu_indices(count, 1)] = cosines
            scores += 2 * ((waves @ upper) * waves.conj()).real.sum(axis=1)
        bounds = np.abs(waves).sum(axis=1) ** 2
        if (scores < -1e-14 * bounds).any():
            raise InputError(
                f"These pair angles give a negative score, which is no probability: {count:,} paths cannot all be so "
                "far apart. Give smaller angles, or a phase for each path."
            )
        return _normalised(np.maximum(scores, 0), _NOISE * bounds.sum())

    def _angles(self, angles: ArrayLike, shapes: Sequence[tuple[int, ...]], wanted: str) -> Floats:
        try:
            array = np.asarray(angles, dtype=float)
        except (TypeError, ValueError):
            array = np.array(np.nan)
        if not np.isfinite(array).all():
            raise InputError(f"Found {angles!r:.60} for the paths. Give finite numbers of radians.")
        if array.shape not in shapes:
            over = (
                f"the states of {listing(self.variables)}, the last changing fastest" if self.variables else "nothing"
            )
            raise InputError(f"Found {array.size:,} angles. Give {wanted} of the paths, which run over {over}.")
        return array


def enumerate_paths(flat: Flat, case: Cases, targets: Sequence[int]) -> Paths:
    """The amplitude of every path, for evidence that is possible."""
    seen = dict(zip(case.variables, case.codes[0].tolist(), strict=True))
    summed = [v for v in range(flat.count) if flat.cards[v] > 1 and v not in seen and v not in targets]
    axes = [target for target in targets if flat.cards[target] > 1] + summed
    count, shape = math.prod(flat.cards[v] for v in summed), [flat.cards[v] for v in axes]
    if count > MOST_PATHS or math.prod(shape) > _MOST_AMPLITUDES:
        raise InputError(
            f"This query has about 10^{math.log10(count):.0f} paths. Phases and angles for single paths work up to "
            f"{MOST_PATHS:,} paths and {_MOST_AMPLITUDES:,} amplitudes. Use --quantum or --interfere, which do not "
            "enumerate."
        )
    states = dict.fromkeys(range(flat.count), 0) | seen | dict(zip(axes, np.indices(shape, sparse=True), strict=True))
    logs, phases = np.zeros(shape), np.zeros(shape)
    with np.errstate(divide="ignore"):
        for node, family in zip(flat.nodes, flat.families, strict=True):
            entry = tuple(states[variable] for variable in family)
            logs += np.log(node.table[entry])
            if node.phases is not None:
                phases += node.phases[entry]
        for target in seen.keys() & targets:
            logs += np.log(1.0 * (states[target] == seen[target]))
    amplitudes = np.exp((logs - logs.max()) / 2 + 1j * phases).reshape(-1, count)
    return Paths([flat.names[variable] for variable in summed], amplitudes)


def _normalised(scores: Floats, noise: float) -> Floats:
    if scores.sum() <= noise:
        raise InputError(f"In this query {CANCELLED}")
    probabilities: Floats = scores / scores.sum()
    return probabilities
