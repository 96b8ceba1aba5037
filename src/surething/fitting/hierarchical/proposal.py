"""Learning where the posterior of the group lies, in all its modes.

A tempered population, started from the prior, finds the bulk. It can miss a narrow mode, in which all participants
sit on one peak of a parameter, so scouts sweep each parameter's range at small scales. Wherever importance weights
then show that the proposal is thin, it grows a component.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import special

from surething.core.progress import task
from surething.core.types import Floats, Ints
from surething.fitting.hierarchical.integral import SMALLEST_CLOUD, Integral
from surething.fitting.hierarchical.mixture import Mixture, enclosing, fit_mixture
from surething.fitting.hierarchical.population import log_prior

BEARABLE = 3e6
"""The most nanoseconds that one group's likelihood may take while exploring."""
_TOLERANCE = 0.55
"""The error of the log-likelihood, in nats, that exploring can do with."""
_PARTICLES = 1024
_MOST_MOVES = 6
_MOST_COMPONENTS = 32
_ROUNDS = (1024, 2048, 4096, 4096, 4096, 4096, 4096, 4096)
_FEWEST_ROUNDS = 5
_SCOUTS = 1024
"""For each parameter."""
_FITTED_POINTS = 8192
_HEAVY = 15.0
"""A point this many times as heavy as the average is short of neighbours."""
_NEW_COMPONENTS = 6


@dataclass(eq=False)
class Learner:
    """A mixture, and the weighted samples that it has learnt from. `efficiency` is that of its last sample."""

    core: Mixture
    wide: Mixture
    efficiency: float = 0.0
    _samples: list[tuple[Mixture, Floats, Floats]] = field(default_factory=list)

    @property
    def proposal(self) -> Mixture:
        """The mixture, with wide components for what it misses: above all the long tails toward a scale of 0."""
        return self.core.blend(_loosened(self.wide, locations=False), 0.06).blend(self.wide, 0.04)

    def add(self, source: Mixture, groups: Floats, log_likelihood: Floats) -> None:
        """Keep groups (2 · parameters, size) that were drawn from the source."""
        self._samples.append((source, groups, log_likelihood + log_prior(groups)))

    def improve(self, rng: np.random.Generator) -> bool:
        """Refit to all samples, as if one mixture had drawn them. True if the fit leaves no heavy point."""
        groups = np.hstack([drawn for _, drawn, _ in self._samples])
        targets = np.concatenate([target for _, _, target in self._samples])
        kept = targets > targets.max() - 20 - 2 * len(groups)
        groups, targets = groups[:, kept], targets[kept]
        densities = [np.log(len(target)) + source.log_density(groups) for source, _, target in self._samples]
        log_weights = targets - special.logsumexp(densities, axis=0)
        log_total = special.logsumexp(log_weights)
        # No single point may take a component for itself.
        capped = np.minimum(log_weights, log_total - np.log(len(targets)) / 2 - 1)
        chosen, copies = np.unique(_resample(capped, _FITTED_POINTS, rng), return_counts=True)
        self.core = self.core.refitted(groups[:, chosen], copies / _FITTED_POINTS)
        self.wide = enclosing(groups[:, chosen], copies / _FITTED_POINTS, 1.3)
        ratios = targets - self.proposal.log_density(groups) - log_total
        heavy = np.flatnonzero((ratios > np.log(_HEAVY)) & (log_weights > log_total - np.log(len(targets))))
        if np.exp(log_weights[heavy] - log_total).sum() < 0.004:
            return True
        worst = heavy[np.argsort(-(log_weights + ratios / 2)[heavy])[:_NEW_COMPONENTS]]
        grown = self.core.around(groups[:, worst], 0.7)
        self.core = self.core.largest(_MOST_COMPONENTS - len(worst)).blend(grown, 0.03 * len(worst))
        return False


def learn(smallest: Integral, rng: np.random.Generator, title: str) -> tuple[Learner, Integral] | None:
    """Explore the posterior, then sample and refit until the proposal covers it.

    Also gives the cloud that it took. None if no affordable cloud is accurate enough.
    """
    if (explored := _explore(smallest, rng, title)) is None:
        return None
    coarse, particles, core = explored
    learner = Learner(core, enclosing(particles, np.ones(_PARTICLES), 1.3))
    with task(f"{title}: warming up", len(_ROUNDS)) as advance:
        scouts = _loosened(enclosing(particles, np.ones(_PARTICLES)), locations=True)
        groups = scouts.sample(_SCOUTS * len(scouts.shares), rng)
        learner.add(scouts, groups, coarse.total(groups))
        for done, size in enumerate(_ROUNDS, 1):
            proposal = learner.proposal
            groups = proposal.sample(size, rng)
            fits = coarse.total(groups)
            learner.efficiency = _efficiency(fits + log_prior(groups) - proposal.log_density(groups))
            learner.add(proposal, groups, fits)
            advance(1)
            if learner.improve(rng) and (learner.efficiency > 0.5 or done >= _FEWEST_ROUNDS):
                break
    return learner, coarse


def _loosened(whole: Mixture, *, locations: bool) -> Mixture:
    """For each parameter, the one component of `whole` with that scale smaller, and perhaps that location anywhere."""
    count = whole.centres.shape[1] // 2
    centres, scales = np.tile(whole.centres, (count, 1)), np.tile(whole.factors[0] @ whole.factors[0].T, (count, 1, 1))
    for i in range(count):
        freed = [i, count + i] if locations else [count + i]
        scales[i, freed, :] = scales[i, :, freed] = 0
        centres[i, freed], scales[i, freed, freed] = ((0, -1.5), (0.8, 0.3)) if locations else (-1, 0.7)
    return Mixture(np.full(count, 1 / count), centres, np.linalg.cholesky(scales))


def _efficiency(log_weights: Floats) -> float:
    """The effective share of an importance sample."""
    return float(1 / (np.square(special.softmax(log_weights)).sum() * log_weights.size))


def _resample(log_weights: Floats, size: int, rng: np.random.Generator) -> Ints:
    edges = np.cumsum(special.softmax(log_weights))
    return np.searchsorted(edges[:-1], (np.arange(size) + rng.random()) / size)


def _explore(integral: Integral, rng: np.random.Generator, title: str) -> tuple[Integral, Floats, Mixture] | None:
    """Carry a sample of the prior to the posterior by tempering, and describe it."""
    particles = rng.standard_normal((2 * len(integral.model.parameters), _PARTICLES))
    heat, components, shown, fits = 0.0, 1, 0, integral.total(particles)
    with task(f"{title}: finding the modes", 100) as advance:
        while heat < 1:
            step = 1 - heat
            while _efficiency(step * fits) < 0.4:
                step *= 0.85
            heat = min(heat + step, 1) if step < 1 - heat else 1
            weights = special.softmax(step * fits)
            proposal = fit_mixture(particles, weights, components, rng).blend(enclosing(particles, weights, 1.5), 0.04)
            kept = _resample(step * fits, _PARTICLES, rng)
            particles, fits = particles[:, kept], fits[kept]
            # An error in the likelihood counts only as much as the likelihood does, so small clouds do at first.
            probes = particles[:, :: _PARTICLES // 8]
            halved = replace(integral, size=max(integral.size // 2, SMALLEST_CLOUD))
            if (needed := halved.refined(probes, _TOLERANCE / heat, BEARABLE * heat)).size != integral.size:
                integral, fits = needed, needed.total(particles)
            if 2 * integral.cost > BEARABLE * heat > BEARABLE / 4 and heat * integral.error(probes) > 2 * _TOLERANCE:
                return None
            unmoved, moves = np.ones(_PARTICLES, dtype=bool), 0
            while unmoved.mean() > 0.35 and moves < _MOST_MOVES:
                fresh = proposal.sample(_PARTICLES, rng)
                fresh_fits = integral.total(fresh)
                gain = heat * (fresh_fits - fits) + log_prior(fresh) - log_prior(particles)
                gain += proposal.log_density(particles) - proposal.log_density(fresh)
                moved = gain > -rng.standard_exponential(_PARTICLES)
                particles, fits = np.where(moved, fresh, particles), np.where(moved, fresh_fits, fits)
                unmoved, moves = unmoved & ~moved, moves + 1
            components = min(components + max(moves - 2, 0), max(_PARTICLES // (12 * len(particles)), 1))
            advance((done := int(100 * heat**0.3)) - shown)
            shown = done
    return integral, particles, fit_mixture(particles, np.full(_PARTICLES, 1 / _PARTICLES), components, rng)
