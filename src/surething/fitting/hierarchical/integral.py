"""The likelihood of a group, with its participants integrated out on one cloud of points that they all share."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import special

from surething.core.compiled import compiled
from surething.core.threads import blocks, thread_map
from surething.core.types import Floats, Ints
from surething.fitting.hierarchical.population import members, predictions_at
from surething.fitting.sobol import sobol
from surething.models.bound import BoundModel

SMALLEST_CLOUD = 64
_WIDENING = 1.15
"""The cloud is wider than the population, so that it also serves the participants in the tails."""
_BLOCK_POINTS = 2**14
_TINY = np.float32(1e-37)


@dataclass(frozen=True, eq=False)
class Integral:
    """Quasi-Monte Carlo integration over a group's members, on `size` points (a power of two) that move with it."""

    model: BoundModel
    counts: Floats
    size: int
    seed: int

    @property
    def cost(self) -> float:
        """About how many nanoseconds one group takes."""
        people, cells = self.counts.shape
        return self.size * (self.model.on_prior.cost + 15 * len(self.model.parameters) + people * (cells + 4) / 20)

    @cached_property
    def _cloud(self) -> tuple[Floats, NDArray[np.float32]]:
        deviations = _WIDENING * special.ndtri(sobol(len(self.model.parameters), self.size, self.seed))
        log_weights = special.log_softmax((deviations**2).sum(axis=0) * (_WIDENING**-2 - 1) / 2)
        return deviations, log_weights.astype(np.float32)

    def total(self, groups: Floats) -> Floats:
        """The log-likelihood of each group (2 · parameters, groups)."""
        return np.asarray(self._run(groups, np.empty((groups.shape[1], 0)))[0].sum(axis=1))

    def draw(self, groups: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Log-likelihoods (groups, participants), and a posterior draw of scores (parameters, groups, participants)."""
        log_likelihood, chosen = self._run(groups, rng.random((groups.shape[1], len(self.counts))))
        return log_likelihood, members(groups, self._cloud[0][:, chosen])

    def error(self, groups: Floats) -> float:
        """The standard error of `total` near these groups, from independent clouds."""
        totals = [replace(self, seed=self.seed + i).total(groups) for i in range(1, 9)]
        return float(np.sqrt(np.median(np.var(totals, axis=0, ddof=1))))

    def refined(self, groups: Floats, tolerance: float, most_cost: float) -> "Integral":
        """The cloud doubled until its error near these groups is tolerable, or until it would cost too much."""
        integral = self
        while 2 * integral.cost <= most_cost and integral.error(groups) > tolerance:
            integral = replace(integral, size=2 * integral.size)
        return integral

    def _run(self, groups: Floats, uniforms: Floats) -> tuple[Floats, Ints]:
        (deviations, log_weights), counts = self._cloud, self.counts.astype(np.float32)

        def block(span: slice) -> tuple[Floats, Ints]:
            table = predictions_at(self.model, members(groups[:, span], deviations[:, None])).astype(np.float32)
            np.log(np.fmax(table, _TINY, out=table), out=table)
            return _integrate(table, log_weights, counts, uniforms[span])

        parts = thread_map(block, blocks(groups.shape[1], _BLOCK_POINTS // self.size))
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


@compiled
def _integrate(
    table: NDArray[np.float32], log_weights: NDArray[np.float32], counts: NDArray[np.float32], uniforms: Floats
) -> tuple[Floats, Ints]:
    """Log-sum-exp over the points of a table of logs (cells, groups, points); with uniforms, a point drawn too."""
    (cells, groups, size), people = table.shape, len(counts)
    result, chosen = np.empty((groups, people)), np.empty(uniforms.shape, dtype=np.int64)
    terms, powers = np.empty(size, dtype=np.float32), np.empty(size, dtype=np.float32)
    term_bits, power_bits = terms.view(np.int32), powers.view(np.int32)
    single, last = np.float32, cells - 1
    for group in range(groups):
        for person in range(people):
            for j in range(size):
                terms[j] = -log_weights[j]
            for c in range(0, cells, 4):
                c1, c2, c3 = min(c + 1, last), min(c + 2, last), min(c + 3, last)
                n0, n1 = counts[person, c], counts[person, c1] * single(c1 > c)
                n2, n3 = counts[person, c2] * single(c2 > c1), counts[person, c3] * single(c3 > c2)
                t0, t1, t2, t3 = table[c, group], table[c1, group], table[c2, group], table[c3, group]
                for j in range(size):
                    terms[j] -= n0 * t0[j] + n1 * t1[j] + n2 * t2[j] + n3 * t3[j]
            # Positive floats sort as their bits do, and a minimum of integers vectorises.
            least = term_bits[0]
            for j in range(size):
                least = min(least, term_bits[j])
            power_bits[0] = least
            best = powers[0]
            # exp as a power of two times a polynomial: the library's does not vectorise.
            for j in range(size):
                x = (best - terms[j]) * single(1.4426950409)
                x = x if x > single(-60) else single(-60)
                whole = np.rint(x)
                f = x - whole
                high = single(0.0555041087) + f * (single(0.0096716) + f * single(0.00134))
                terms[j] = single(1) + f * (single(0.6931471806) + f * (single(0.2402235) + f * high))
                power_bits[j] = np.int32((np.int32(whole) + np.int32(127)) << np.int32(23))
            total = single(0)
            for j in range(size):
                total += terms[j] * powers[j]
            result[group, person] = np.log(total) - best
            if uniforms.shape[1]:
                chosen[group, person] = _reach(terms, powers, uniforms[group, person] * total)
    return result, chosen


@compiled
def _reach(terms: NDArray[np.float32], powers: NDArray[np.float32], left: float) -> int:
    """Where the running sum of the products passes `left`: first in strides, then point by point."""
    first = 0
    while first < len(terms) - SMALLEST_CLOUD:
        stride = np.float32(0)
        for j in range(SMALLEST_CLOUD):
            stride += terms[np.uint64(first + j)] * powers[np.uint64(first + j)]
        if stride > left:
            break
        left, first = left - stride, first + SMALLEST_CLOUD
    for j in range(first, len(terms)):
        left -= terms[j] * powers[j]
        if left < 0:
            return j
    return int(np.argmax(powers))  # Rounding used up the sum.
