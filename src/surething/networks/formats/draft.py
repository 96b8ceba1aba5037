"""What every reader gathers before it is a network: variables, then tables."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from surething.core.errors import InputError, listing, unknown
from surething.core.types import Floats
from surething.data.limits import check_limit
from surething.networks.formats import extension
from surething.networks.network import Network, Node


class Draft:
    """Variables and tables by name, each given once."""

    def __init__(self) -> None:
        self.states: dict[str, tuple[str, ...]] = {}
        self._properties: dict[str, Mapping[str, str]] = {}
        self._nodes: dict[str, Node] = {}
        self._entries = 0

    def declare(self, name: str, states: Sequence[str], properties: Mapping[str, str] | None = None) -> None:
        """Add a variable."""
        if name in self.states:
            raise InputError(f"The variable {name!r} is declared twice. Remove or rename one.")
        if not states:
            raise InputError(f"Variable {name!r} has no states. List them.")
        self.states[name] = tuple(states)
        self._properties[name] = properties or {}

    def shape(self, name: str, parents: Sequence[str]) -> tuple[int, ...]:
        """The shape of a variable's table, checked against the limits before anything is allocated."""
        place, fix = f"The table of {name!r}", "Give it fewer parents, with variables in between."
        check_limit("parents", len(parents), place, fix)
        for variable in (*parents, name):
            if variable not in self.states:
                raise unknown("variable", variable, self.states, place)
        shape = tuple(len(self.states[variable]) for variable in (*parents, name))
        check_limit("table entries in a network", self._entries + math.prod(shape), place, fix)
        return shape

    def define(self, name: str, parents: Sequence[str], values: Floats, phases: Floats | None = None) -> None:
        """Add a table whose values run through the variable's own states fastest, and its first parent's slowest."""
        shape = self.shape(name, parents)
        if name in self._nodes:
            raise InputError(f"Variable {name!r} has two tables. Remove one.")
        check_count(name, "table", values.size, math.prod(shape))
        self._entries += values.size
        phases = None if phases is None else phases.reshape(shape)
        self._nodes[name] = Node(name, self.states[name], tuple(parents), values.reshape(shape), phases)

    def network(self, name: str, properties: Mapping[str, str] | None = None) -> Network:
        """The checked network, with the phases and labels that the properties hold."""
        if missing := [variable for variable in self.states if variable not in self._nodes]:
            raise InputError(f"There is no table for {listing(missing)}. Give one for each variable.")
        nodes = [self._nodes[variable] for variable in self.states]
        return extension.restore(nodes, self._properties, name, properties or {})


def numbers(name: str, text: str) -> Floats:
    """The numbers in a text, between spaces or commas."""
    try:
        return np.array(text.replace(",", " ").split(), dtype=np.float64)
    except ValueError as error:
        raise InputError(f"Variable {name!r}: {error!s:.90}. Give numbers only.") from None


def check_count(name: str, what: str, found: int, needed: int) -> None:
    """Refuse a list of the wrong length."""
    if found != needed:
        raise InputError(
            f"Variable {name!r}: found {found:,} values for its {what}, which needs {needed:,}. "
            "Check its states and parents, and write decimals with a point."
        )


def not_chance(name: str, kind: str) -> InputError:
    """The error for a node that no discrete Bayesian network has."""
    if kind.lower() in ("decision", "utility", "mau"):
        return InputError(
            f"{name!r} is a {kind} node, so this is an influence diagram and not a Bayesian network. "
            "Remove its decisions and utilities, or turn them into chance nodes."
        )
    return InputError(f"{name!r} is of the kind {kind!r}, which is not read. Save it as a discrete node with a table.")
