"""How large one participant's prior-free statistic can be by chance, wherever their true probabilities lie.

The law allows a whole region, and a null simulated from each participant's fitted values rejects too often: noise
moves those values off the region's edge, where the statistic is largest. So the null is taken on the edge, at the
least favourable place. The candidates have the action alone equal to one conditional probability, at each of a grid
of levels, with the other conditional probabilities out of reach, equal to it too, or nearby.
"""

from functools import lru_cache, reduce
from itertools import product

import numpy as np

from surething.core.types import Floats, Ints
from surething.laws.trials import log_choose, two_sample_g2

_STEP, _BINS = 0.1, 300  # Statistics are compared in tenths, up to 30.
_LEVELS = np.sin(np.linspace(0, np.pi / 2, 27)[1:-1]) ** 2  # Symmetric about ½, and dense near 0 and 1.
_NEARBY = (1, 3)  # Steps along those levels.
_MOST_TRIALS, _FEW_TRIALS = 100, 10


def binned(statistic: Floats) -> Ints:
    """Statistics on the scale of the distributions here."""
    return np.minimum(np.rint(statistic / _STEP), _BINS).astype(np.int64)


def kinds(trials: Floats) -> tuple[list[tuple[int, ...]], Ints]:
    """The distinct numbers of trials (alone, then after each belief), and which of them each participant has.

    Large numbers are scaled down together: by then the distribution depends only on their ratios.
    """
    scale = np.minimum(_MOST_TRIALS / trials.max(axis=1, keepdims=True), 1)
    whole = np.maximum(np.rint(np.maximum(trials * scale, np.minimum(trials, _FEW_TRIALS))), 1).astype(np.int64)
    whole[:, 1:].sort(axis=1)
    distinct, which = np.unique(whole, axis=0, return_inverse=True)
    return [tuple(row) for row in distinct.tolist()], which.ravel()


@lru_cache(maxsize=256)
def tails(trials: tuple[int, ...]) -> Floats:
    """P(binned statistic ≥ bin), exactly, by candidate and bin."""
    alone, *others = trials
    above = {n: _exceeds(alone, n) for n in set(others)}
    # Falling below another proportion is rising above it, with hits and misses swapped.
    below = {n: table[::-1, ::-1] for n, table in above.items()}
    chances = list(above.values())
    for equal, steps in [(0, 0), *product(map(others.index, above), _NEARBY)]:
        lower = np.maximum(np.arange(len(_LEVELS)) - steps, 0)
        rest = others[:equal] + others[equal + 1 :]
        sides = (reduce(np.multiply, (side[n][lower] for n in rest), side[others[equal]]) for side in (above, below))
        chances.append(np.add(*sides))
    mass = _binomial(alone)[:, None]
    candidates = np.concatenate([(mass @ chance)[:, 0] for chance in chances])
    return np.concatenate([np.ones((len(candidates), 1)), candidates], axis=1)


@lru_cache(maxsize=256)
def sum_distribution(trials: tuple[int, ...], people: int, participants: int) -> Floats:
    """The distribution function of the binned statistic, summed over so many `people` with these trials.

    They all take the candidate that gives the sum over all `participants` its heaviest upper tail.
    """
    masses = -np.diff(tails(trials), axis=1, append=0)
    tilt = min(1.4 / np.sqrt(participants), 0.3)  # Centres the sum near its 95th percentile.
    bins = np.arange(_BINS + 1)
    mass = masses[np.argmax(masses @ np.exp(tilt * _STEP * bins))]
    reach = people * (mass @ bins) + 10 * np.sqrt(people * (mass @ bins**2)) + 2 * _BINS
    size = 2 ** int(np.ceil(np.log2(reach)))
    return np.cumsum(np.maximum(np.fft.irfft(np.fft.rfft(mass, size) ** people), 0))


def _binomial(trials: int) -> Floats:
    """The probability of each number of hits, by level."""
    hits, level = np.arange(trials + 1.0), _LEVELS[:, None]
    return np.asarray(np.exp(log_choose(trials, hits) + hits * np.log(level) + (trials - hits) * np.log1p(-level)))


def _exceeds(alone: int, other: int) -> Floats:
    """By level, hits alone and bin from 1 up: the chance that the other proportion is lower by that G² or more."""
    x, y = np.arange(alone + 1.0)[:, None], np.arange(other + 1.0)
    bins = binned(two_sample_g2(x, np.array(alone), y, np.array(other))) * (x * other > y * alone)
    reaching = (bins[:, :, None] >= np.arange(1, _BINS + 1)).sum(axis=1)  # G² falls as y rises, so these come first.
    fewer_than = np.pad(_binomial(other).cumsum(axis=1), ((0, 0), (1, 0)))
    return np.asarray(fewer_than[:, reaching])
