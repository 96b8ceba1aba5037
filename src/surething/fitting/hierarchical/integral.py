"""The likelihood of a group, with its participants integrated out on one cloud of points that they all share."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import special

from surething.core.compiled import compiled
from surething.core.threads import blocks, generator, thread_map
from surething.core.types import Floats, Ints
from surething.fitting.hierarchical.population import location_and_scale, members
from surething.fitting.sobol import sobol
from surething.models.bound import BoundModel

SMALLEST_CLOUD = 64
_WIDENING = 1.15
"""The cloud is wider than the population, so that it also serves the participants in the tails."""
_CLOUDS, _REPEATS = 32, 12
"""Groups use different clouds, so that the error is noise that averages out, and not a bias."""
_GRID = 2**30
_BLOCK_POINTS = 2**15
_REACH = 7.5
_NORMAL = special.ndtr(np.linspace(-_REACH, _REACH, 4097))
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
        point = self.model.on_prior.cost + 3 * (len(self.model.parameters) + cells) + people * (cells + 4) / 25
        return float(self.size * point)

    @cached_property
    def _clouds(self) -> tuple[Floats, NDArray[np.float32]]:
        """Deviations (parameters, clouds, points) and their log weights. Flipping bits keeps Sobol points balanced."""
        count = len(self.model.parameters)
        flips = generator(self.seed, "clouds").integers(_GRID, size=(count, _CLOUDS, 1))
        cube = (((sobol(count, self.size, self.seed)[:, None] * _GRID).astype(np.int64) ^ flips) + 0.5) / _GRID
        deviations = _WIDENING * special.ndtri(cube)
        log_weights = special.log_softmax((deviations**2).sum(axis=0) * (_WIDENING**-2 - 1) / 2, axis=1)
        return deviations, log_weights.astype(np.float32)

    def total(self, groups: Floats) -> Floats:
        """The log-likelihood of each group (2 · parameters, groups). They take the clouds in turn."""
        clouds = np.arange(groups.shape[1]) % _CLOUDS
        return np.asarray(self._run(groups, clouds, np.empty((len(clouds), 0)))[0].sum(axis=1))

    def draw(self, groups: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Log-likelihoods (groups, participants), and a posterior draw of scores (parameters, groups, participants)."""
        clouds = rng.integers(_CLOUDS, size=(groups.shape[1],))
        log_likelihood, chosen = self._run(groups, clouds, rng.random((len(clouds), len(self.counts))))
        return log_likelihood, members(groups, self._clouds[0][:, clouds[:, None], chosen])

    def error(self, groups: Floats) -> float:
        """The typical standard error of `total` at these groups."""
        totals = self.total(np.repeat(groups, _REPEATS, axis=1)).reshape(-1, _REPEATS)
        return float(np.sqrt(np.median(totals.var(axis=1, ddof=1))))

    def refined(self, groups: Floats, tolerance: float, most_cost: float) -> "Integral":
        """The cloud doubled until its error near these groups is tolerable, or until it would cost too much."""
        integral = self
        while 2 * integral.cost <= most_cost and integral.error(groups) > tolerance:
            integral = replace(integral, size=2 * integral.size)
        return integral

    def _run(self, groups: Floats, clouds: Ints, uniforms: Floats) -> tuple[Floats, Ints]:
        (deviations, log_weights), counts = self._clouds, self.counts.astype(np.float32)
        location, scale = location_and_scale(groups)

        def block(span: slice) -> tuple[Floats, Ints]:
            cube = _quantiles(location[:, span].copy(), scale[:, span].copy(), deviations, clouds[span], _NORMAL)
            table = self.model.on_prior(cube).astype(np.float32).reshape(counts.shape[1], -1, self.size)
            np.log(np.fmax(table, _TINY, out=table), out=table)
            return _integrate(table, log_weights[clouds[span]], counts, uniforms[span])

        parts = thread_map(block, blocks(groups.shape[1], _BLOCK_POINTS // self.size))
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


@compiled
def _quantiles(location: Floats, scale: Floats, deviations: Floats, clouds: Ints, table: Floats) -> Floats:
    """Φ of the members' scores (parameters, groups · points), interpolated in a table: many times as fast as erf."""
    size, density = deviations.shape[2], (len(table) - 1) / (2 * _REACH)
    result = np.empty((len(location), len(clouds) * size))
    for parameter in range(len(location)):
        for group in range(len(clouds)):
            row, out = deviations[parameter, clouds[group]], result[parameter, group * size :]
            centre, width = (location[parameter, group] + _REACH) * density, scale[parameter, group] * density
            for j in range(size):
                place = min(max(centre + width * row[j], 0.0), len(table) - 1.5)
                knot = np.uint32(place)
                out[j] = table[knot] + (place - knot) * (table[knot + np.uint32(1)] - table[knot])
    return result


@compiled
def _integrate(
    table: NDArray[np.float32], log_weights: NDArray[np.float32], counts: NDArray[np.float32], uniforms: Floats
) -> tuple[Floats, Ints]:
    """Log-sum-exp over the points of a table of logs (cells, groups, points); with uniforms, a point drawn too."""
    (cells, groups, size), people = table.shape, len(counts)
    result, chosen = np.empty((groups, people)), np.empty(uniforms.shape, dtype=np.int64)
    # A group's logs are copied close together. Eight cells, padded with zeros, go in one pass.
    padded = max(cells, 8)
    logs, n = np.zeros((padded, size), dtype=np.float32), np.zeros(padded, dtype=np.float32)
    terms, first = np.empty(size, dtype=np.float32), np.empty(size, dtype=np.float32)
    for group in range(groups):
        for j in range(size):
            first[j] = -log_weights[group, j]
        for c in range(cells):
            for j in range(size):
                logs[c, j] = table[c, group, j]
        for person in range(people):
            for c in range(cells):
                n[c] = counts[person, c]
            n0, n1, n2, n3, n4, n5, n6, n7 = n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7]
            for j in range(size):
                low = n0 * logs[0, j] + n1 * logs[1, j] + n2 * logs[2, j] + n3 * logs[3, j]
                terms[j] = first[j] - low - (n4 * logs[4, j] + n5 * logs[5, j] + n6 * logs[6, j] + n7 * logs[7, j])
            for c in range(8, cells):
                count = n[c]
                if count > 0:
                    for j in range(size):
                        terms[j] -= count * logs[c, j]
            least, total = _exponentiate(terms)
            result[group, person] = np.log(total) - least
            if uniforms.shape[1]:
                chosen[group, person] = _reach(terms, uniforms[group, person] * total)
    return result, chosen


@compiled
def _exponentiate(terms: NDArray[np.float32]) -> tuple[float, float]:
    """Replace each positive term by exp(least − term). Gives the least, and the new sum."""
    single = np.float32
    # Positive floats sort as their bits do, and a minimum of integers vectorises.
    bits = np.int32(2**31 - 1)
    for j in range(len(terms)):
        bits = min(bits, single(terms[j]).view(np.int32))
    least, total = np.int32(bits).view(np.float32), single(0)
    # A power of two times a polynomial, right to 1 part in 100,000: the library's exp does not vectorise.
    for j in range(len(terms)):
        x = (least - terms[j]) * single(1.4426950409)
        x = x if x > single(-60) else single(-60)
        whole = np.rint(x)
        f = x - whole
        high = single(0.2402235) + f * (single(0.055922) + f * single(0.0096716))
        power = np.int32(single(whole + single(2**23 + 127)).view(np.int32) << np.int32(23)).view(np.float32)
        terms[j] = value = (single(1) + f * (single(0.693121) + f * high)) * power
        total += value
    return float(least), float(total)


@compiled
def _reach(terms: NDArray[np.float32], left: float) -> int:
    """Where the running sum passes `left`: first in strides, then point by point."""
    first = 0
    while first < len(terms) - SMALLEST_CLOUD:
        stride = np.float32(0)
        for j in range(SMALLEST_CLOUD):
            stride += terms[np.uint64(first + j)]
        if stride > left:
            break
        left, first = left - float(stride), first + SMALLEST_CLOUD
    for j in range(first, len(terms)):
        left -= terms[j]
        if left < 0:
            return j
    return int(np.argmax(terms))  # Rounding used up the sum.
