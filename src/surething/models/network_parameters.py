"""The parameters of a network that is fitted (angles, phases and table entries), and the arrays that they fill."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from surething.models.contract import Values
from surething.models.network_sums import Array
from surething.models.parameters import Parameter, probability
from surething.networks.inference import least_cosine
from surething.networks.network import Network, Node


@dataclass(frozen=True)
class Slots:
    """The parameters that one node can have. Whichever are missing from some values keep the network's own numbers."""

    network: Network
    node: Node

    def angle(self) -> Parameter:
        """Past this range, the paths through more than two states could get a negative score."""
        return Parameter(0, math.acos(least_cosine(len(self.node.states))), name=f"theta_{self.node.name}")

    def state_phases(self) -> Iterator[tuple[int, Parameter]]:
        """A phase for each state but the first: a phase that all share cancels."""
        for state in range(1, len(self.node.states)):
            yield state, Parameter(-math.pi, math.pi, name=f"phase_{self._label((), state)}")

    def entry_phases(self) -> Iterator[tuple[tuple[int, ...], Parameter]]:
        """A phase for each entry that is not 0, but the first."""
        for *row, state in np.argwhere(self.node.table).tolist()[1:]:
            yield (*row, state), Parameter(-math.pi, math.pi, name=f"phase_{self._label(tuple(row), state)}")

    def shares(self) -> Iterator[tuple[tuple[int, ...], list[int], list[Parameter]]]:
        """Each row, its states that are not 0, and for all but the last its share of what the earlier ones left.

        The priors of the shares make that of the row flat.
        """
        for row in np.ndindex(self.node.table.shape[:-1]):
            states = np.flatnonzero(self.node.table[row]).tolist()
            names = [self._label(row, state) for state in states]
            if len(states) == 2:
                yield row, states, [probability(names[0], names[1])]
            else:
                shares = [probability(f"{name}_of_rest" if place else name) for place, name in enumerate(names[:-1])]
                yield row, states, [replace(share, beta=(1, len(shares) - place)) for place, share in enumerate(shares)]

    def table(self, values: Values) -> Array:
        """The table at these values of its shares."""
        table = self.node.table.astype(object)
        for row, states, shares in self.shares():
            if shares and all(share.name in values for share in shares):
                rest = 1.0
                for state, share in zip(states, shares, strict=False):
                    table[(*row, state)], rest = rest * values[share.name], rest * (1 - values[share.name])
                table[(*row, states[-1])] = rest
        return table

    def phases(self, values: Values) -> Array:
        """The phases at these values. Fitted phases take the place of all of the node's own."""
        by_state = [((..., state), parameter) for state, parameter in self.state_phases()]
        given = [(index, values[p.name]) for index, p in (*by_state, *self.entry_phases()) if p.name in values]
        phases = np.zeros(self.node.table.shape) if given or self.node.phases is None else self.node.phases
        phases = phases.astype(object)
        for index, value in given:
            phases[index] = value
        return phases

    def _label(self, row: tuple[int, ...], state: int) -> str:
        given = [self.network.nodes[parent].states[at] for parent, at in zip(self.node.parents, row, strict=False)]
        return "_".join([self.node.name, self.node.states[state], *(["given", *given] if given else [])])


def fitted_network(network: Network, parameters: Mapping[str, float]) -> Network:
    """The network with the tables and phases of a fit's `parameters`. Angles are not stored: give them to `infer`."""
    slots = [Slots(network, node) for node in network.nodes.values()]
    nodes = [
        replace(each.node, table=each.table(parameters).astype(float), phases=each.phases(parameters).astype(float))
        for each in slots
    ]
    return Network(nodes, network.name)
