"""Sampling the group alone, with the participants integrated out.

Candidates do not depend on where a chain is, so any step can change the mode, and all can be evaluated in batches.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from surething.core.progress import task
from surething.core.threads import blocks
from surething.core.types import Floats
from surething.fitting.hierarchical.integral import Integral
from surething.fitting.hierarchical.mixture import Mixture
from surething.fitting.hierarchical.population import Draws, log_prior
from surething.fitting.hierarchical.proposal import BEARABLE, learn

_FEWEST_STEPS, _MOST_STEPS = 2, 8
"""Steps between the draws that a first run keeps."""
_BURN_IN = 10
_BLOCK_SCORES = 2**20
_TOLERANCE, _LARGEST_ERROR = 0.45, 0.65
"""The noise in the log-likelihood, in nats, that sampling aims at and that it can do with."""


def marginal_runs(smallest: Integral, chains: int, draws: int, rng: np.random.Generator, title: str) -> Iterator[Draws]:
    """Ever longer runs, each with a proposal that has learnt from the last. None if the cloud cannot cope."""
    if (learnt := learn(smallest, rng, title)) is None:
        return
    learner, coarse = learnt
    probes = learner.core.sample(16, rng)
    fine = coarse.refined(probes, _TOLERANCE, 2 * BEARABLE)
    if (error := fine.error(probes)) > _LARGEST_ERROR:
        return
    steps = int(np.clip(np.rint(1.8 / learner.efficiency), _FEWEST_STEPS, _MOST_STEPS))
    for thinning in count(steps, steps):
        sampler = _Sampler(fine, learner.proposal, rng)
        yield replace(sampler.run(chains, draws, thinning, title), integration_error=error)
        groups, fits = zip(*sampler.seen[1:], strict=True)
        learner.add(sampler.proposal, np.hstack(groups), np.concatenate(fits))
        learner.improve(rng)


@dataclass(frozen=True, eq=False)
class _Sampler:
    """Independence Metropolis–Hastings. `seen` keeps the starts, then the candidates, with their log-likelihoods."""

    integral: Integral
    proposal: Mixture
    rng: np.random.Generator
    seen: list[tuple[Floats, Floats]] = field(default_factory=list)

    def run(self, chains: int, draws: int, thinning: int, title: str) -> Draws:
        """Start each chain at a draw from the prior, and keep every `thinning`-th state."""
        dimensions = self.proposal.centres.shape[1]
        state, kept = self._states(self.rng.standard_normal((dimensions, chains))), []
        size = min(_BLOCK_SCORES // (thinning * chains * len(self.integral.counts)), 64)
        with task(f"{title}: sampling", _BURN_IN + draws) as advance:
            for span in blocks(_BURN_IN + draws, size):
                steps = (span.stop - span.start) * thinning
                candidates = self._states(self.proposal.sample(steps * chains, self.rng))
                pool = [np.concatenate(pair) for pair in zip(state, candidates, strict=True)]
                log_weights, path = pool[0], np.arange((steps + 1) * chains).reshape(-1, chains)
                for step, slack in enumerate(self.rng.standard_exponential((steps, chains)), 1):
                    stays = log_weights[path[step]] + slack < log_weights[path[step - 1]]
                    path[step, stays] = path[step - 1, stays]
                state = [part[path[-1]] for part in pool]
                kept.append([part[path[thinning::thinning].T] for part in pool[1:]])
                advance(span.stop - span.start)
        groups, scores, fits = (np.concatenate(parts, axis=1)[:, _BURN_IN:] for parts in zip(*kept, strict=True))
        return Draws("marginal", np.moveaxis(groups, 2, 0), np.moveaxis(scores, 2, 0), fits)

    def _states(self, groups: Floats) -> list[Floats]:
        """Log weights, groups, scores and log-likelihoods, each with a row per group."""
        fits, scores = self.integral.draw(groups, self.rng)
        self.seen.append((groups, total := fits.sum(axis=1)))
        return [total + log_prior(groups) - self.proposal.log_density(groups), groups.T, scores.swapaxes(0, 1), fits]
