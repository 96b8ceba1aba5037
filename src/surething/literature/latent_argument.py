"""The argument of Moreira & Wichert (2018) that hidden variables cannot save total probability, run on any counts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Floats, Record, Tables
from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles, belief_action_table
from surething.fitting.fits import fit_counts
from surething.fitting.likelihood import deviance, log_likelihood
from surething.literature.latent_networks import CONTEXTS, figure_2, figure_3, figure_4
from surething.models.belief_action import two_by_two
from surething.models.bound import BoundModel, bind
from surething.models.network import network_model
from surething.models.network_parameters import fitted_network
from surething.networks.network import Network

_ALONE = Condition((Step("P2"),))
_PRIORITY = 1e5
"""A fit to some conditions leaves the others open. They get this much less weight, which picks, of all best fits, the
one that comes closest to them."""


def latent_argument(counts: Counts, roles: Roles | None) -> Tables:
    """Fit the paper's networks to one group's pooled counts. The table `latent_argument` starts with the data.

    A record has the `network`, what it was `fitted_to`, and the probability of the commoner `response` `given` each
    belief and `alone`, with `g2` over all conditions. For Figure 4, `context` is "hidden" or "known", and `phi` is the
    probability of the observed context.
    """
    case = _Case.of(counts, roles)
    data = case.record("data", None, case.counts.design.proportions(case.counts.values[0]), g2=None)
    return {"latent_argument": [data, *_one_context(case), *_two_contexts(case), _interference(case)]}


@dataclass(frozen=True)
class _Case:
    """The pooled counts of the conditions that the argument is about, under the paper's names."""

    counts: Counts
    roles: Roles
    names: Roles

    @classmethod
    def of(cls, counts: Counts, roles: Roles | None) -> "_Case":
        try:
            known = two_by_two(counts.design, roles)
        except InputError as error:
            raise InputError(f"The latent-variable argument does not suit this design: {error}.") from None
        pooled, paper = counts.keeping(()).pooled(), {known.belief: "P1", known.action: "P2"}
        used = pooled.select(
            condition
            for condition, trials in zip(pooled.design.conditions, pooled.trials[0], strict=True)
            if trials and condition.variables in ((known.belief, known.action), (known.action,))
        )
        conditions = [
            Condition(tuple(replace(step, variable=paper[step.variable]) for step in condition.steps))
            for condition in used.design.conditions
        ]
        if _ALONE not in conditions or not belief_action_table(used, known.belief, known.action)[0].sum(axis=1).all():
            raise InputError(
                f"The latent-variable argument needs {known.action!r} asked alone, and asked after each state of "
                f"{known.belief!r} was told or answered. Add the missing conditions' rows."
            )
        design = Design({paper[name]: states for name, states in used.design.states.items()}, tuple(conditions))
        return cls(replace(used, design=design), replace(known, belief="P1", action="P2"), known)

    @property
    def figures(self) -> tuple[Network, Network]:
        """Figures 2 and 3."""
        states = self.counts.design.states
        return figure_2(states["P1"], states["P2"]), figure_3(states["P1"], states["P2"])

    @property
    def parts(self) -> dict[str, list[Condition]]:
        """The conditions of each context."""
        observed = [condition for condition in self.counts.design.conditions if condition != _ALONE]
        return dict(zip(CONTEXTS, (observed, [_ALONE]), strict=True))

    def open_prior(self, network: Network) -> BoundModel:
        """Without roles, the prior of a told belief is fitted too: the network gets every chance."""
        return bind(network_model(network, tables=True), self.counts.design, None)

    def record(self, network: str, fitted_to: str | None, probabilities: Floats, **more: object) -> Record:
        """A row of the table, from the probabilities of all cells."""
        design, counts = self.counts.design, self.counts.values
        response = int(belief_action_table(self.counts, "P1", "P2")[0].sum(axis=0).argmax())
        expected = replace(self.counts, values=probabilities * design.per_cell(self.counts.trials))
        table = belief_action_table(expected, "P1", "P2")[0]
        g2 = float(deviance(design, counts, log_likelihood(counts, probabilities[None]))[0])
        return {
            "group": dict(self.counts.group),
            "network": network,
            "fitted_to": fitted_to,
            "context": None,
            "phi": None,
            "belief": self.names.belief,
            "action": self.names.action,
            "response": design.states["P2"][response],
            "given": dict(zip(design.states["P1"], (table[:, response] / table.sum(axis=1)).tolist(), strict=True)),
            "alone": float(probabilities[design.slices[_ALONE]][response]),
            "g2": g2 if self.counts.sized and np.isfinite(g2) else None,
            "variables": None,
            "parameters": None,
            **more,
        }


def _one_context(case: _Case) -> Iterator[Record]:
    design = case.counts.design
    for network in case.figures:
        model = case.open_prior(network)
        for part, conditions in (case.parts | {"both": list(design.conditions)}).items():
            weights = np.array([_PRIORITY if c in conditions and part != "both" else 1 for c in design.conditions])
            fit = fit_counts(model, replace(case.counts, values=case.counts.values * design.per_cell(weights)))
            yield case.record(network.name, part, fit.probabilities[0], **_size(network, model))


def _two_contexts(case: _Case) -> Iterator[Record]:
    """Each half of Figure 4 is fitted to its own conditions; then the context is hidden, or known."""
    design = case.counts.design
    halves = [_fitted(case, half, case.parts[part]) for part, half in zip(CONTEXTS, case.figures[::-1], strict=True)]
    joined, even = figure_4(*halves), figure_4(*case.figures[::-1])
    everything = case.open_prior(even)
    size = _size(even, everything)
    knowing = Design(
        {**design.states, "context": CONTEXTS},
        tuple(Condition((Step("context", CONTEXTS[c == _ALONE]), *c.steps)) for c in design.conditions),
    )
    share = 1 - 1 / len(design.conditions)
    for context, phi, layout in (("hidden", 1.0, design), ("hidden", share, design), ("known", share, knowing)):
        cells = bind(network_model(joined, tables="context"), layout, None).predict({"context_observed": phi})
        yield case.record(joined.name, "each half", cells, context=context, phi=phi, **size)
    yield case.record(even.name, "both", fit_counts(everything, case.counts).probabilities[0], context="hidden", **size)


def _interference(case: _Case) -> Record:
    """The paper's own answer, its Figure 5: no hidden variable, and one angle."""
    nodes = case.figures[1].nodes
    network = Network([nodes["P1"], replace(nodes["P2"], parents=("P1",), table=nodes["P2"].table[0])], "Figure 5")
    model = bind(network_model(network, angles="P1", tables=True), case.counts.design, case.roles)
    return case.record(network.name, "both", fit_counts(model, case.counts).probabilities[0], **_size(network, model))


def _fitted(case: _Case, network: Network, conditions: list[Condition]) -> Network:
    counts = case.counts.select(conditions)
    fit = fit_counts(bind(network_model(network, tables=True), counts.design, case.roles), counts)
    return fitted_network(network, fit.model.complete(fit.values[:, 0].tolist()))


def _size(network: Network, model: BoundModel) -> dict[str, int]:
    return {"variables": len(network.nodes), "parameters": len(model.parameters)}
