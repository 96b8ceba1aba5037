"""What a posterior says about the group and about each participant, on the parameters' own scales."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from surething.core.defaults import ALPHA
from surething.core.errors import InputError
from surething.core.records import plain
from surething.core.threads import blocks
from surething.core.types import Floats, Record, Tables
from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles
from surething.fitting.hierarchical import diagnostics
from surething.fitting.hierarchical.population import Draws, members, predictions_at, values_at
from surething.fitting.sobol import sobol
from surething.models.bound import BoundModel

_NODES = np.linspace(-5, 5, 41)
_MEMBERS = 256
_ROUNDING = 1e-12
_BARS = 40


@dataclass(frozen=True, eq=False)
class Posterior:
    """A model's hierarchical fit to the participants of one group."""

    model: BoundModel
    counts: Counts
    draws: Draws

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the sd of each parameter in the population: both (parameters, chains, draws)."""
        values, weights = values_at(self.model, members(self.draws.groups, _NODES)), special.softmax(-(_NODES**2) / 2)
        mean = values @ weights
        return mean, np.sqrt(np.square(values - mean[..., None]) @ weights)

    @cached_property
    def values(self) -> Floats:
        """Each participant's parameters: (parameters, chains, draws, participants)."""
        return values_at(self.model, self.draws.scores)

    @cached_property
    def interference(self) -> dict[Condition, Floats]:
        """For each condition with the action alone, the population's mean interference (chains, draws).

        That is the probability of the first action, minus what it would be had the belief been asked first.
        """
        found = {condition: self._interference(condition) for condition in self.model.design.conditions}
        return {condition: draws for condition, draws in found.items() if draws is not None}

    @cached_property
    def status(self) -> Record:
        """The worst diagnostics of all group quantities, and whether they pass."""
        varying = [draws[None] for draws in self.interference.values() if draws.any()]
        watched = np.concatenate([self.draws.groups, *self.moments, *varying])
        rhat, size = diagnostics.rhat(watched), diagnostics.effective_size(watched)
        return {
            "method": self.draws.method,
            "participants": len(self.counts.values),
            "chains": watched.shape[1],
            "draws": watched.shape[2],
            "rhat": plain(rhat.max()),
            "ess": plain(size.min()),
            "integration_error": self.draws.integration_error,
            "converged": diagnostics.passing(rhat, size),
        }

    def tables(self) -> Tables:
        """The tables `population`, `group_interference` and `shrunken`."""
        population = [
            {"parameter": name, "quantity": quantity, **_described(draws[i])}
            for i, name in enumerate(self.model.parameters)
            for quantity, draws in zip(("mean", "sd"), self.moments, strict=True)
        ]
        interference = [self._interference_record(*pair) for pair in self.interference.items()]
        return {"population": population, "group_interference": interference, "shrunken": self._shrunken()}

    def _interference(self, alone: Condition) -> Floats | None:
        model, roles = self.model, self.model.roles
        if roles is None or alone.steps != (Step(roles.action),):
            return None
        after, contrast = interference_contrast(model.design, roles, alone)
        if model.model.saturated and after not in model.design.conditions:
            return None
        probe = replace(model, design=Design(model.design.states, (alone, after)), cache={})
        groups = self.draws.groups.reshape(len(self.draws.groups), -1)
        deviations = special.ndtri(sobol(len(model.parameters), _MEMBERS, 0))[:, None]
        try:
            parts = [
                contrast @ predictions_at(probe, members(groups[:, span], deviations)).mean(axis=2)
                for span in blocks(groups.shape[1], 512)
            ]
        except (InputError, KeyError):  # The model says nothing about a condition that was not run.
            return None
        draws = np.concatenate(parts).reshape(self.draws.groups.shape[1:])
        return draws if np.abs(draws).max() > _ROUNDING else np.zeros_like(draws)

    def _interference_record(self, condition: Condition, draws: Floats) -> Record:
        assert self.model.roles
        record = {"condition": str(condition), "response": self.model.roles.actions[0], **_described(draws)}
        possible = bool(draws.any())
        decided = possible and self.status["converged"]
        return record | {
            "possible": possible,
            "positive": float(np.mean(draws > 0)) if decided else None,
            "excludes_zero": (record["low"] > 0 or record["high"] < 0) if decided else None,
        }

    def _shrunken(self) -> list[Record]:
        names, values = list(self.model.parameters), self.values
        means = values.mean(axis=(1, 2)).T.tolist()
        ends = np.quantile(values, [ALPHA / 2, 1 - ALPHA / 2], axis=(1, 2)).T.tolist()
        rhats = diagnostics.rhat(np.moveaxis(values, -1, 0), ranked=False).max(axis=1)
        return [
            {
                "participant": participant,
                "parameters": dict(zip(names, mean, strict=True)),
                "intervals": dict(zip(names, interval, strict=True)),
                "rhat": plain(rhat),
            }
            for participant, mean, interval, rhat in zip(self.counts.names, means, ends, rhats, strict=True)
        ]


def interference_contrast(design: Design, roles: Roles, alone: Condition) -> tuple[Condition, Floats]:
    """The condition that asks the belief first, and the weights on both conditions' cells that give interference."""
    first = np.array([state == roles.actions[0] for state in design.states[roles.action]], dtype=np.float64)
    after = replace(alone, steps=(Step(roles.belief), *alone.steps))
    return after, np.concatenate([first, -np.tile(first, len(design.states[roles.belief]))])


def _described(draws: Floats) -> Record:
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2])
    varies = bool(np.ptp(draws) > _ROUNDING)
    return {
        "estimate": float(draws.mean()),
        "posterior_sd": float(draws.std(ddof=1)),
        "low": float(low),
        "high": float(high),
        "rhat": plain(diagnostics.rhat(draws)) if varies else None,
        "ess": plain(diagnostics.effective_size(draws)) if varies else None,
        "ess_tail": plain(diagnostics.effective_size(draws, tail=True)) if varies else None,
        "histogram": _histogram(draws) if varies else None,
    }


def _histogram(draws: Floats) -> Record:
    low, high = np.quantile(draws, [0.001, 0.999])
    heights, edges = np.histogram(draws, _BARS, (low, high))
    return {"low": edges[0].item(), "high": edges[-1].item(), "counts": heights.tolist()}
