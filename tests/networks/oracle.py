"""Random small networks, and their posteriors by enumeration of the definitions."""

import itertools

import numpy as np

from surething.networks.network import Network, Node


def random_network(rng, size=None, phases=True, zeros=0.0, cards=(1, 2, 2, 2, 3, 3)):
    nodes = []
    for number in range(size or rng.integers(1, 7)):
        parents = [nodes[at] for at in rng.permutation(number)[: rng.integers(0, 4)]]
        card = int(rng.choice(cards))
        table = rng.dirichlet(np.ones(card), [len(parent.states) for parent in parents])
        table = np.where((rng.random(table.shape) < zeros) & (table < table.max(axis=-1, keepdims=True)), 0, table)
        table /= table.sum(axis=-1, keepdims=True)
        angles = rng.uniform(0, 2 * np.pi, table.shape) if phases else None
        states = tuple(f"s{state}" for state in range(card))
        nodes.append(Node(f"v{number}", states, tuple(parent.name for parent in parents), table, angles))
    return Network(nodes)


def joint_amplitudes(network):
    """Every assignment of states, as rows, and its amplitude."""
    names = list(network.nodes)
    rows = np.array(list(itertools.product(*(range(len(node.states)) for node in network.nodes.values()))))
    waves = np.ones(len(rows), complex)
    for node in network.nodes.values():
        entry = tuple(rows[:, names.index(name)] for name in (*node.parents, node.name))
        waves *= np.sqrt(node.table[entry]) * (1 if node.phases is None else np.exp(1j * node.phases[entry]))
    return rows, waves


def scores(network, targets, given, quantum=False, interfere=None):
    """Unnormalised scores with an axis for each target: a double sum over all pairs of paths."""
    names = list(network.nodes)
    rows, waves = joint_amplitudes(network)
    for name, state in given.items():
        waves = waves * (rows[:, names.index(name)] == network.nodes[name].states.index(state))
    result = np.zeros([len(network.nodes[name].states) for name in targets])
    for states in np.ndindex(result.shape):
        paths = (rows[:, [names.index(name) for name in targets]] == states).all(axis=1)
        coupling = np.ones((paths.sum(), paths.sum()))
        for column, name in enumerate(names):
            across = 1.0 if quantum else np.cos(interfere[name]) if name in (interfere or {}) else 0.0
            coupling *= np.where(rows[paths, column][:, None] == rows[paths, column], 1.0, across)
        result[states] = (waves[paths] @ coupling @ waves[paths].conj()).real
    return result


def posterior(network, targets, given, **mode):
    result = scores(network, targets, given, **mode)
    return result / result.sum()


def sample(network, size, rng):
    """Complete cases drawn from a network, as state numbers by variable."""
    drawn = {}
    for name, node in network.nodes.items():
        rows = np.broadcast_to(node.table[tuple(drawn[parent] for parent in node.parents)], (size, len(node.states)))
        drawn[name] = (rng.random(size)[:, None] >= rows.cumsum(axis=1)[:, :-1]).sum(axis=1)
    return drawn
