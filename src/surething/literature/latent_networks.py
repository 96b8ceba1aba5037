"""The classical networks of Moreira & Wichert (2018), Figures 2 to 4. P1 is the belief and P2 the action."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surething.networks.network import Network, Node

CONTEXTS = ("observed", "unobserved")
_RISK = ("risk_averse", "risk_seeking")


def figure_2(beliefs: Sequence[str], actions: Sequence[str]) -> Network:
    """A hidden H is the only parent of P1 and of P2."""
    return Network([_even("H", _RISK), _even("P1", beliefs, "H"), _even("P2", actions, "H")], "Figure 2")


def figure_3(beliefs: Sequence[str], actions: Sequence[str]) -> Network:
    """P1 and a hidden H2 are the parents of P2."""
    return Network([_even("P1", beliefs), _even("H2", _RISK), _even("P2", actions, "P1", "H2")], "Figure 3")


def figure_4(observed: Network, unobserved: Network) -> Network:
    """Figures 3 and 2 side by side. A hidden context selects whose action, P2O or P2U, is the answer P2.

    This is a reconstruction from the paper's text, which leaves the selecting node implicit.
    """
    actions, same = observed.nodes["P2"].states, np.eye(2)
    selector = np.stack(np.broadcast_arrays(same[:, None], same[None]))
    nodes = [
        _even("context", CONTEXTS),
        *_renamed(observed, P2="P2O"),
        *_renamed(unobserved, H="H1", P1="P1U", P2="P2U"),
        Node("P2", actions, ("context", "P2O", "P2U"), selector),
    ]
    return Network(nodes, "Figure 4")


def _even(name: str, states: Sequence[str], *parents: str) -> Node:
    return Node(name, tuple(states), parents, np.full((2,) * (len(parents) + 1), 0.5))


def _renamed(network: Network, **names: str) -> list[Node]:
    return [
        replace(node, name=names.get(name, name), parents=tuple(names.get(parent, parent) for parent in node.parents))
        for name, node in network.nodes.items()
    ]
