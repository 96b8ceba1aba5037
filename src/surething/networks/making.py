"""Networks written by hand in Python, with every number placed by its labels."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from surething.core.errors import InputError, listing, unknown
from surething.core.types import Floats
from surething.networks.network import Network, Node, row_name

_Rows = dict[tuple[str, ...], dict[str, Any]]


def make_network(
    tables: Mapping[str | tuple[str, ...], Mapping[Any, Any]],
    *,
    phases: Mapping[str, Mapping[Any, Any]] | None = None,
    name: str = "network",
) -> Network:
    """Make a network from its tables.

        make_network(
            {
                "opponent": {"defect": 0.5, "cooperate": 0.5},
                "action | opponent": {
                    "defect": {"defect": 0.97, "cooperate": 0.03},
                    "cooperate": {"defect": 0.84, "cooperate": 0.16},
                },
            },
            phases={"opponent": {"cooperate": 2.8151}},
        )

    A key is "variable | parent, parent", or the tuple (variable, parent, parent). With several parents, a row's key
    is a tuple of their states. Phases are in radians and 0 unless given: by state, or by row and state as the table is.
    """
    families = [_family(key) for key in tables]
    rows = [_rows(family, table) for family, table in zip(families, tables.values(), strict=True)]
    states = {family[0]: tuple(next(iter(given.values()))) for family, given in zip(families, rows, strict=True)}
    phases = phases or {}
    for variable in [*phases, *(parent for family in families for parent in family[1:])]:
        if variable not in states:
            raise unknown("table for the variable", variable, states, f"Network {name!r}")
    nodes = []
    for family, given in zip(families, rows, strict=True):
        _require_every_entry(family, given, states)
        angles = None
        if chosen := phases.get(family[0]):
            per_entry = isinstance(chosen, Mapping) and any(isinstance(row, Mapping) for row in chosen.values())
            scope = family if per_entry else family[:1]
            angles = _array(scope, _rows(scope, chosen), states)
        nodes.append(Node(family[0], states[family[0]], family[1:], _array(family, given, states), angles))
    return Network(nodes, name)


def _family(key: str | tuple[str, ...]) -> tuple[str, ...]:
    if isinstance(key, tuple):
        return key
    variable, _, parents = str(key).partition("|")
    return (variable.strip(), *(parent.strip() for parent in parents.split(",") if parent.strip()))


def _rows(family: Sequence[str], table: Mapping[Any, Any]) -> _Rows:
    """The rows by their parents' states, with labels such as True and 1 turned into text."""
    rows = table if family[1:] else {(): table}
    if not (isinstance(rows, Mapping) and rows and all(isinstance(row, Mapping) for row in rows.values())):
        example = "{parent's state: {state: number, ...}, ...}" if family[1:] else "{state: number, ...}"
        raise InputError(f"Variable {family[0]!r}: found {table!r:.60}. Write it as {example}.")
    return {
        tuple(map(str, key if isinstance(key, tuple) else (key,))): {str(state): value for state, value in row.items()}
        for key, row in rows.items()
    }


def _array(family: Sequence[str], rows: _Rows, states: Mapping[str, tuple[str, ...]]) -> Floats:
    place, axes = f"Variable {family[0]!r}", (*family[1:], family[0])
    array = np.zeros([len(states[axis]) for axis in axes])
    for key, row in rows.items():
        _check_key(family, key, states)
        for state, value in row.items():
            if state not in states[family[0]]:
                raise unknown("state", state, states[family[0]], place)
            try:
                array[tuple(states[axis].index(label) for axis, label in zip(axes, (*key, state), strict=True))] = value
            except (TypeError, ValueError):
                raise InputError(f"{place}: found {value!r:.60} for the state {state!r}. Give a real number.") from None
    return array


def _check_key(family: Sequence[str], key: tuple[str, ...], states: Mapping[str, tuple[str, ...]]) -> None:
    if len(key) != len(family) - 1:
        raise InputError(
            f"Variable {family[0]!r}: found the row {key!r}. Give a state of each of {listing(family[1:])}."
        )
    for parent, label in zip(family[1:], key, strict=True):
        if label not in states[parent]:
            raise unknown(f"state of {parent!r} called", label, states[parent], f"Variable {family[0]!r}")


def _require_every_entry(family: Sequence[str], rows: _Rows, states: Mapping[str, tuple[str, ...]]) -> None:
    for key in rows:
        _check_key(family, key, states)
    for key in product(*(states[parent] for parent in family[1:])):
        if len(rows.get(key, ())) < len(states[family[0]]):
            missing = [state for state in states[family[0]] if state not in rows.get(key, ())]
            row = row_name(family[1:], key)
            raise InputError(f"Variable {family[0]!r}: {row} has no probability for {listing(missing)}. Add it.")
