"""Who the participants probably are, if a model is true: empirical Bayes on a cloud of parameter values.

With few trials, fits are more extreme than the people behind them. Here each person is instead a draw from their
posterior, under a population that is estimated from the other participants.
"""

import numpy as np
from numpy.typing import NDArray

from surething.core.threads import generator
from surething.core.types import Floats
from surething.fitting.likelihood import logs
from surething.fitting.sobol import sobol
from surething.models.bound import BoundModel

_POINTS = 1024
_ROUNDS = 10
"""Rounds of EM. Stopping early keeps the population smooth."""
_TOGETHER = 1024
"""The most participants who inform one another, which bounds memory."""
_DRAWS = 64


def plausible_people(model: BoundModel, counts: Floats, seed: int) -> tuple[Floats, NDArray[np.int16]]:
    """Probabilities (points, cells), and for each row of counts some equally likely choices among them."""
    points = sobol(len(model.parameters), 2 * _POINTS, seed)
    # The search scale adds points near the ends of a probability, where the prior has few.
    cloud = np.concatenate([model.on_prior(points[:, :_POINTS]), model.on_search(points[:, _POINTS:])], axis=1).T
    rng = generator(seed, "population")
    picks = np.empty((len(counts), _DRAWS), dtype=np.int16)
    for rows in np.array_split(np.arange(len(counts)), -(-len(counts) // _TOGETHER)):
        for row, running in zip(rows, np.cumsum(_posteriors(counts[rows] @ logs(cloud).T), axis=1), strict=True):
            picks[row] = np.searchsorted(running[:-1], running[-1] * (np.arange(_DRAWS) + rng.random()) / _DRAWS)
    return cloud, picks


def _posteriors(log_likelihoods: Floats) -> NDArray[np.float32]:
    """Each row's weights on the points. Nobody is part of their own prior, or it would bend to their noise."""
    likelihoods = np.exp(np.maximum(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True), -50), dtype="f4")
    posteriors: NDArray[np.float32] = likelihoods / likelihoods.sum(axis=1, keepdims=True)
    for _ in range(_ROUNDS):
        np.subtract(posteriors.sum(axis=0), posteriors, out=posteriors)
        posteriors += 1 / posteriors.shape[1]  # One imaginary participant, spread over all points.
        posteriors *= likelihoods
        posteriors /= posteriors.sum(axis=1, keepdims=True)
    return posteriors
