"""Sampling the participants along with the group: for likelihoods too sharp, or too costly, for a shared cloud."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from scipy import special

from surething.core.progress import task
from surething.core.types import Floats
from surething.fitting.hierarchical.population import Draws, group_points, location_and_scale, predictions_at
from surething.fitting.likelihood import logs
from surething.models.bound import BoundModel

_ARCHIVE = 64
_STRIDES = np.outer([1, -1], [1, 0.8, 0.7, 0.6, 0.25, 0.06]).ravel()
"""Multiples of the difference between two earlier states. A whole difference leads from one peak to another."""
_KEPT_SHARES = np.array([0, 0, 0.7, 0.95, 1])
_HELPERS = 12


class Gibbs:
    """Chains in lockstep, from starts drawn from the prior. Scores are (parameters, chains, participants)."""

    def __init__(self, model: BoundModel, counts: Floats, chains: int, rng: np.random.Generator) -> None:
        self._model, self._cells, self._rng = model, np.ascontiguousarray(counts.T), rng
        shape = (len(model.parameters), chains, 1)
        self._location, self._scale = rng.standard_normal(shape), 0.5 + np.abs(rng.standard_normal(shape))
        self._scores = self._location + self._scale * rng.standard_normal((*shape[:2], len(counts)))
        self._fits = self._log_likelihood(self._scores)
        self._archive = np.repeat(self._scores[None], _ARCHIVE, axis=0)
        self._steps = np.full(shape[0], 0.1)
        self._sweeps = 0

    @property
    def cost(self) -> float:
        """About how many nanoseconds one sweep takes."""
        return 4 * self._fits.size * (self._model.on_prior.cost + 40 * len(self._scores))

    @property
    def groups(self) -> Floats:
        """Where the chains are: (2 · parameters, chains)."""
        return group_points(self._location, self._scale)[..., 0]

    def warm_up(self, sweeps: int, *, anneal: bool = False) -> None:
        """Sweep while learning step sizes. Annealing lets the likelihood in slowly, so that peaks can be compared."""
        faintest = min(3 / self._cells.sum(axis=0).max(), 1)
        for sweep in range(sweeps):
            heat = faintest ** max(1 - 2 * sweep / sweeps, 0) if anneal else 1
            self._sweep(heat, learn=True)
            if sweep % max(sweeps // (3 * _ARCHIVE), 1) == 0:
                self._archive[self._rng.integers(_ARCHIVE)] = self._scores

    def runs(self, draws: int, title: str) -> Iterator[Draws]:
        """Ever longer runs, each going on from the last."""
        for attempt in count():
            thinning, groups, scores = 4 * 3**attempt, [], []
            with task(f"{title}: sampling", draws + draws // 4) as advance:
                self.warm_up(max(draws // 4, 250) * thinning, anneal=attempt == 0)
                advance(draws // 4)
                for _ in range(draws):
                    for _ in range(thinning):
                        self._sweep(1, learn=False)
                    groups.append(self.groups)
                    scores.append(self._scores)
                    advance(1)
            both = np.stack(groups, axis=2), np.stack(scores, axis=2)
            yield Draws("gibbs", *both, self._integrated(*both))

    def _log_likelihood(self, scores: Floats) -> Floats:
        return np.asarray(np.einsum("c...n,cn->...n", logs(predictions_at(self._model, scores)), self._cells))

    def _sweep(self, heat: float, *, learn: bool) -> None:
        rng, (parameters, chains, _) = self._rng, self._scores.shape
        self._sweeps += 1
        # A move that leaves the population as it is, from a fresh draw to a small step in some parameters.
        kept = _KEPT_SHARES[rng.integers(len(_KEPT_SHARES), size=(parameters, chains, 1))]
        noise = np.sqrt(1 - kept**2) * self._scale * rng.standard_normal(self._scores.shape)
        self._move(self._location + kept * (self._scores - self._location) + noise, 0, heat)
        for same_chain in (True, self._sweeps % 2 == 0):
            first, second = rng.integers(_ARCHIVE, size=(2, chains))
            owners = np.tile(np.arange(chains), (2, 1)) if same_chain else rng.integers(chains, size=(2, chains))
            difference = (self._archive[first, :, owners[0]] - self._archive[second, :, owners[1]]).swapaxes(0, 1)
            # Each participant draws a sign: with a shared one, their separate acceptances would not be reversible.
            stride = _STRIDES[rng.integers(len(_STRIDES), size=self._fits.shape)]
            moved = self._scores + stride * difference
            gain = np.square(self._scores - self._location) - np.square(moved - self._location)
            self._move(moved, (gain / (2 * self._scale**2)).sum(axis=0), heat)
        self._update_group()
        self._carry(self._sweeps % parameters, heat, learn)

    def _move(self, moved: Floats, prior_gain: Floats | float, heat: float) -> None:
        fits = self._log_likelihood(moved)
        taken = heat * (fits - self._fits) + prior_gain > -self._rng.standard_exponential(fits.shape)
        self._scores, self._fits = np.where(taken, moved, self._scores), np.where(taken, fits, self._fits)

    def _update_group(self) -> None:
        """The group given the scores, which mixes well where each participant's data say much."""
        rng, people, shape = self._rng, self._scores.shape[2], self._scale.shape
        precision = people / self._scale**2 + 1
        mean = self._scores.sum(axis=2, keepdims=True) / self._scale**2 / precision
        self._location = mean + rng.standard_normal(shape) / np.sqrt(precision)
        squares = np.square(self._scores - self._location).sum(axis=2, keepdims=True)
        scale = np.sqrt(squares / rng.chisquare(people - 1, shape))
        self._scale = np.where((self._scale**2 - scale**2) / 2 > -rng.standard_exponential(shape), scale, self._scale)

    def _carry(self, parameter: int, heat: float, learn: bool) -> None:
        """Move one location and scale with the scores attached, which mixes well where the data say little."""
        rng, chains = self._rng, len(self._fits)
        location, scale = self._location.copy(), self._scale.copy()
        shifts = self._steps[parameter] * np.exp(rng.standard_normal((chains, 1))) * rng.standard_normal((2, chains, 1))
        location[parameter] += shifts[0]
        scale[parameter] = np.abs(scale[parameter] + shifts[1])
        moved = location + (self._scores - self._location) * (scale / self._scale)
        fits = self._log_likelihood(moved)
        prior_gain = (self._location**2 + self._scale**2 - location**2 - scale**2).sum(axis=0) / 2
        gain = heat * (fits - self._fits).sum(axis=1, keepdims=True) + prior_gain
        taken = gain > -rng.standard_exponential(gain.shape)
        self._location, self._scale = np.where(taken, location, self._location), np.where(taken, scale, self._scale)
        self._scores, self._fits = np.where(taken, moved, self._scores), np.where(taken, fits, self._fits)
        if learn:
            self._steps[parameter] *= np.exp(0.2 * (taken.mean() - 0.35))

    def _integrated(self, groups: Floats, scores: Floats) -> Floats:
        """Each draw's log-likelihoods with the scores integrated out, by importance sampling.

        Helper points come in equal parts from the population and from a normal fitted to the participant's draws.
        The draw's own scores take the place of one, so that the reciprocal, which cross-validation averages, is
        unbiased.
        """
        rng, (parameters, chains, draws, people) = self._rng, scores.shape
        flat = scores.reshape(parameters, -1, people)
        centre = flat.mean(axis=1, keepdims=True)
        covariance = np.einsum("isn,jsn->nij", flat - centre, flat - centre) / flat.shape[1]
        factor = np.linalg.cholesky(covariance + 1e-12 * np.eye(parameters))
        inverse, log_width = np.linalg.inv(factor), np.log(np.diagonal(factor, axis1=1, axis2=2)).sum(axis=1)
        locations, scales = location_and_scale(groups.reshape(2 * parameters, -1, 1, 1))
        result = np.empty(flat.shape[1:])
        for draw in range(len(result)):
            location, scale = locations[:, draw], scales[:, draw]
            noise = rng.standard_normal((parameters, _HELPERS, people))
            near = centre + (factor @ noise.transpose(2, 0, 1)).transpose(1, 2, 0)
            points = np.where(rng.random((_HELPERS, people)) < 0.5, near, location + scale * noise)
            points[:, 0] = flat[:, draw]
            population = -(np.square((points - location) / scale) / 2 + np.log(scale)).sum(axis=0)
            own = -np.square(inverse @ (points - centre).transpose(2, 0, 1)).sum(axis=1).T / 2 - log_width
            log_weights = self._log_likelihood(points) + population - np.logaddexp(population, own)
            result[draw] = special.logsumexp(log_weights, axis=0) - np.log(_HELPERS / 2)
        return result.reshape(chains, draws, people)
