"""A discrete Bayesian network whose table entries may carry phases: ψ = √P·e^{iφ}."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from surething.core.errors import InputError, listing, unknown
from surething.core.types import Floats

ROUNDING = 0.01 + 1e-9
"""How far from 1 a row may sum and still count as rounded, as 0.33, 0.33, 0.33 does."""


@dataclass(frozen=True, eq=False)
class Node:
    """A variable and its table, which has an axis for each parent and then one for the variable's own states.

    `phases`, in radians, has the shape of the table. A network also takes one phase per state, and spreads it.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Floats
    phases: Floats | None = None


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Network:
    """Checked, read-only nodes by name, parents before children and otherwise in the order given."""

    nodes: Mapping[str, Node]
    name: str

    def __init__(self, nodes: Mapping[str, Node] | Iterable[Node], name: str = "network") -> None:
        given = list(nodes.values() if isinstance(nodes, Mapping) else nodes)
        if not given:
            raise InputError("The network has no variables. Give it at least one.")
        _check_labels([node.name for node in given], "The network", "variable")
        states = {node.name: tuple(node.states) for node in given}
        for variable, labels in states.items():
            _check_labels(labels, f"Variable {variable!r}", "state")
        checked = {node.name: _checked(node, states) for node in given}
        object.__setattr__(self, "nodes", MappingProxyType({key: checked[key] for key in _parents_first(checked)}))
        object.__setattr__(self, "name", name)

    def node(self, name: str) -> Node:
        """The node of this name, or an error that suggests the nearest."""
        if name not in self.nodes:
            raise unknown("variable", str(name), self.nodes, f"Network {self.name!r}")
        return self.nodes[name]

    def with_tables(self, tables: Mapping[str, ArrayLike]) -> "Network":
        """The same graph and phases, with these tables replaced."""
        return self._with("table", tables)

    def with_phases(self, phases: Mapping[str, ArrayLike | None]) -> "Network":
        """The same graph and tables, with these phases replaced: one per state, one per entry, or None."""
        return self._with("phases", phases)

    def _with(self, field: str, values: Mapping[str, Any]) -> "Network":
        changed = {name: replace(self.node(name), **{field: value}) for name, value in values.items()}
        return Network({**self.nodes, **changed}, self.name)

    def __reduce__(self) -> tuple[type["Network"], tuple[list[Node], str]]:
        return Network, (list(self.nodes.values()), self.name)

    def __repr__(self) -> str:
        arcs = sum(len(node.parents) for node in self.nodes.values())
        return f"<Network {self.name!r}: {len(self.nodes)} variables, {arcs} arcs>"


def row_name(parents: Sequence[str], labels: Iterable[object]) -> str:
    """How messages name one row of a table."""
    given = ", ".join(f"{parent}={label}" for parent, label in zip(parents, labels, strict=True))
    return f"the row for {given!r}" if given else "the table"


def _check_labels(labels: Sequence[str], place: str, kind: str) -> None:
    if not labels:
        raise InputError(f"{place} has no {kind}s. Give it at least one.")
    for label in labels:
        if not isinstance(label, str) or not label.strip():
            raise InputError(f"{place} has the {kind} {label!r}. Name each {kind} with some text.")
    if len(set(labels)) < len(labels):
        repeated = [label for label, times in Counter(labels).items() if times > 1]
        raise InputError(f"{place} has the {kind} {listing(repeated)} more than once. Give each its own name.")


def _checked(node: Node, states: Mapping[str, tuple[str, ...]]) -> Node:
    place, parents = f"Variable {node.name!r}", tuple(node.parents)
    if parents:
        _check_labels(parents, place, "parent")
    for parent in parents:
        if parent not in states:
            raise unknown("variable", parent, states, f"The parents of {node.name!r}")
    shape = tuple(len(states[name]) for name in (*parents, node.name))
    table = _numbers(node.table, place, "table", [shape])
    totals = table.sum(axis=-1, keepdims=True)
    gaps = np.abs(totals - 1)
    if table.min() < 0 or gaps.max() > ROUNDING:
        index = tuple(np.argwhere((table < 0) | (gaps > ROUNDING))[0][:-1])
        row = row_name(parents, (states[parent][state] for parent, state in zip(parents, index, strict=True)))
        fault = f"holds {table[index].min():g}" if table[index].min() < 0 else f"sums to {table[index].sum():.6g}"
        raise InputError(f"{place}: {row} {fault}. Give probabilities, none below 0, that sum to 1 over its states.")
    # Rows that are right to the last bits stay untouched, so that saving and loading changes nothing.
    np.divide(table, totals, out=table, where=gaps > 4e-16 * shape[-1])
    table.flags.writeable = False
    phases = None
    if node.phases is not None:
        spread = np.broadcast_to(_numbers(node.phases, place, "phases", [shape, shape[-1:]]), shape).copy()
        spread.flags.writeable = False
        phases = spread if spread.any() else None
    return Node(node.name, states[node.name], parents, table, phases)


def _numbers(values: ArrayLike, place: str, what: str, shapes: Sequence[tuple[int, ...]]) -> Floats:
    try:
        array = np.asarray(values).astype(np.float64, order="C", casting="same_kind")
    except (TypeError, ValueError):
        raise InputError(f"{place}: give its {what} as real numbers, in an array of shape {shapes[0]}.") from None
    if array.shape not in shapes:
        raise InputError(
            f"{place}: the shape of its {what} is {array.shape}, not {shapes[0]}. "
            "Give an axis for each parent, then one for its own states."
        )
    if not np.isfinite(array).all():
        raise InputError(f"{place}: found {array[~np.isfinite(array)][0]} in its {what}. Give finite numbers.")
    return array


def _parents_first(nodes: Mapping[str, Node]) -> list[str]:
    sorter = TopologicalSorter({name: node.parents for name, node in nodes.items()})
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = [repr(name) for name in error.args[1]]
        path = " -> ".join(cycle if len(cycle) <= 12 else [*cycle[:10], "...", cycle[-1]])
        raise InputError(f"The network has a cycle: {path}. Remove one of these arcs.") from None
    position = {name: index for index, name in enumerate(nodes)}
    ready: list[tuple[int, str]] = []
    order = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, (position[name], name))
        order.append(heapq.heappop(ready)[1])
        sorter.done(order[-1])
    return order
