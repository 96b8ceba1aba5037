"""Sampling the group alone, with the participants integrated out.

Candidates do not depend on where a chain is, so any step can change the mode.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
from scipy import special

from surething.core.progress import task
from surething.core.threads import blocks
from surething.core.types import Floats
from surething.fitting.hierarchical.integral import Integral
from surething.fitting.hierarchical.mixture import Mixture
from surething.fitting.hierarchical.population import Draws, log_prior
from surething.fitting.hierarchical.proposal import BEARABLE, learn

_MOST_TRIES = 6
_BURN_IN = 25
_BLOCK_STEPS = 128
_TOLERANCE = 0.2
"""The error of the log-likelihood, in nats, that the final cloud aims at."""


def marginal_runs(smallest: Integral, chains: int, draws: int, rng: np.random.Generator, title: str) -> Iterator[Draws]:
    """Ever longer runs, each with a proposal that has learnt from the last. None if the cloud cannot cope."""
    if (learnt := learn(smallest, rng, title)) is None:
        return
    learner, coarse = learnt
    probes = learner.core.sample(12, rng)
    fine = coarse.refined(probes, _TOLERANCE, 8 * BEARABLE)
    if (error := fine.error(probes)) > 2 * _TOLERANCE:
        return
    tries = int(np.clip(np.rint(2 / learner.efficiency - 2), 1, _MOST_TRIES))
    for thinning in count(1):
        sampler = _Sampler(coarse, fine, learner.proposal, tries, rng)
        yield replace(sampler.run(chains, draws, thinning, title), integration_error=error)
        groups, fits = zip(*sampler.seen, strict=True)
        learner.add(sampler.proposal, np.hstack(groups), np.concatenate(fits))
        learner.improve(rng)
        tries = min(2 * tries, _MOST_TRIES)


@dataclass(frozen=True, eq=False)
class _Sampler:
    """Independence chains whose candidates each won among several tries. `seen` keeps the tries and their fits.

    A candidate's weight is the mean weight of its tries on the coarse cloud, corrected to the fine one. That keeps
    the chains exact for the fine cloud, as in particle independent Metropolis–Hastings.
    """

    coarse: Integral
    fine: Integral
    proposal: Mixture
    tries: int
    rng: np.random.Generator
    seen: list[tuple[Floats, Floats]] = field(default_factory=list)

    def run(self, chains: int, draws: int, thinning: int, title: str) -> Draws:
        """Start each chain at a draw from the prior, and keep every `thinning`-th state."""
        starts = self.rng.standard_normal((self.proposal.centres.shape[1], chains))
        state, kept = self._states(starts, log_prior(starts) - self.proposal.log_density(starts)), []
        with task(f"{title}: sampling", _BURN_IN + draws) as advance:
            for span in blocks(_BURN_IN + draws, max(_BLOCK_STEPS // thinning, 1)):
                steps = (span.stop - span.start) * thinning
                pool = [np.concatenate(pair) for pair in zip(state, self._candidates(steps * chains), strict=True)]
                log_weights, path = pool[0], np.arange((steps + 1) * chains).reshape(-1, chains)
                for step, slack in enumerate(self.rng.standard_exponential((steps, chains)), 1):
                    stays = log_weights[path[step]] + slack < log_weights[path[step - 1]]
                    path[step, stays] = path[step - 1, stays]
                state = [part[path[-1]] for part in pool]
                kept.append([part[path[thinning::thinning].T] for part in pool[1:]])
                advance(span.stop - span.start)
        groups, scores, fits = (np.concatenate(parts, axis=1)[:, _BURN_IN:] for parts in zip(*kept, strict=True))
        return Draws("marginal", np.moveaxis(groups, 2, 0), np.moveaxis(scores, 2, 0), fits)

    def _candidates(self, size: int) -> list[Floats]:
        tried = self.proposal.sample(size * self.tries, self.rng)
        rest = log_prior(tried) - self.proposal.log_density(tried)
        if self.tries == 1:
            states = self._states(tried, rest)
            self.seen.append((tried, states[0] - rest))
            return states
        rough = self.coarse.total(tried)
        self.seen.append((tried, rough))
        weights = (rough + rest).reshape(size, self.tries)
        winners = np.argmax(weights + self.rng.gumbel(size=weights.shape), axis=1) + self.tries * np.arange(size)
        return self._states(tried[:, winners], special.logsumexp(weights, axis=1) - rough[winners])

    def _states(self, groups: Floats, rest: Floats) -> list[Floats]:
        """Log weights, groups, scores and log-likelihoods, each with a row per group."""
        fits, scores = self.fine.draw(groups, self.rng)
        return [fits.sum(axis=1) + rest, groups.T, scores.swapaxes(0, 1), fits]
