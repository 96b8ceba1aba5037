"""What a network with parameters predicts for a condition: told variables are evidence, asked ones joint targets."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Number
from surething.models.contract import Values
from surething.models.network_parameters import Slots
from surething.models.network_sums import Array, Factor, contract
from surething.networks.network import Network
from surething.processes.symbols import is_zero, squared

_COHERENCE = 1 - 1e-12
"""Where paths cancel completely, this leaves their classical scores to decide, and not rounding noise."""


@dataclass(frozen=True)
class Freedom:
    """The variables whose angles, phases and tables are parameters, and whether every hidden variable interferes."""

    angles: Collection[str] = ()
    phases: Collection[str] = ()
    tables: Collection[str] = ()
    quantum: bool = False


def posterior(
    network: Network, free: Freedom, values: Values, targets: Sequence[str], given: Mapping[str, int]
) -> Array:
    """The joint probabilities of the targets, with an axis for each, given these positions among variables' states."""
    doubled = [name for name in free.angles if name not in given and name not in targets]
    # Amplitudes do not sum to 1, so only what no interfering variable touches can be pruned.
    touched = {
        name for name, node in network.nodes.items() if free.quantum or not {name, *node.parents}.isdisjoint(doubled)
    }
    relevant = ancestry(network, [*targets, *given, *touched])
    factors: list[Factor] = []
    for name, node in network.nodes.items():
        if name not in relevant:
            continue
        slots, family = Slots(network, node), (*node.parents, name)
        index = (*(given.get(variable, slice(None)) for variable in family), ...)
        scope = [variable for variable in family if variable not in given]
        table = (slots.table(values) if name in free.tables else node.table)[index]
        if name not in touched:
            factors.append((scope, table))
            continue
        phases = slots.phases(values) if name in free.phases else node.phases
        factors.append((scope, _amplitudes(table, None if phases is None else phases[index], 1j)))
        if doubled:
            twins: list[Hashable] = [(variable,) if variable in doubled else variable for variable in scope]
            factors.append((twins, _amplitudes(table, None if phases is None else phases[index], -1j)))
        if name in doubled:
            coupling = np.full((len(node.states),) * 2, None)
            coupling.fill(_COHERENCE * np.cos(values[slots.angle().name]))
            np.fill_diagonal(coupling, 1.0)
            factors.append(([name, (name,)], coupling))
    sums = contract(factors, targets)
    scores = [squared(value) if free.quantum else np.maximum(value.real, 0.0) for value in sums.ravel().tolist()]
    if is_zero(total := sum(scores)):
        told = ", ".join(f"{name}={network.nodes[name].states[state]}" for name, state in given.items())
        what = f"{told!r} is impossible in the network, or its" if given else "the network's"
        raise InputError(f"{what} paths cancel completely. Change the tables, or leave that condition out")
    return np.array([score / total for score in scores], dtype=object).reshape(sums.shape)


def ancestry(network: Network, names: Iterable[str]) -> set[str]:
    """These variables and their ancestors."""
    found = set(names)
    for node in reversed(list(network.nodes.values())):
        if node.name in found:
            found.update(node.parents)
    return found


def _amplitudes(table: Array, phases: Array | None, turn: complex) -> Array:
    if table.dtype != object and (phases is None or phases.dtype != object):
        return np.asarray(np.sqrt(table) * (1 if phases is None else np.exp(turn * phases)))

    def amplitude(chance: Number, phase: Number) -> Number:
        return chance**0.5 if is_zero(phase) else chance**0.5 * np.exp(turn * phase)

    return np.asarray(np.frompyfunc(amplitude, 2, 1)(table, 0.0 if phases is None else phases), dtype=object)
