"""What is observed: states named by a user, or a table of cases with blanks, as numbered states."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from surething.core.errors import InputError, listing, unknown
from surething.core.types import Ints
from surething.data.labels import NOT_AVAILABLE, fold
from surething.networks.engine.factors import Flat

if TYPE_CHECKING:
    import pandas as pd

BLANK = -1
_BLANKS = NOT_AVAILABLE | {"", "*", "?"}
"""What stands for an unobserved cell, unless the variable has a state of that name. Hugin and Netica write `*`."""


class Cases(NamedTuple):
    """`codes[case, column]` is the state of `variables[column]`, or BLANK."""

    variables: list[int]
    codes: Ints

    def rows(self, rows: Ints) -> "Cases":
        """Some of the cases, without the columns that they all leave blank."""
        codes = self.codes[rows]
        seen = np.flatnonzero(codes.max(axis=0) != BLANK)
        return Cases([self.variables[column] for column in seen.tolist()], codes.take(seen, axis=1))

    def empty(self) -> Ints:
        """The cases that observe nothing."""
        return np.flatnonzero((self.codes == BLANK).all(axis=1))

    def patterns(self) -> list[Ints]:
        """The cases, in groups that have their blanks in the same columns."""
        which = Cases(self.variables, np.minimum(self.codes, 0)).distinct()[1]
        return np.split(np.argsort(which, kind="stable"), np.cumsum(np.bincount(which))[:-1])

    def distinct(self) -> tuple["Cases", Ints]:
        """The different cases, and which of them each case is."""
        if not self.variables:
            return Cases([], self.codes[:1]), np.zeros(len(self.codes), np.int64)
        small = np.ascontiguousarray(self.codes, np.min_scalar_type(-1 - self.codes.max()))
        _, first, which = np.unique(small.view(f"V{small[0].nbytes}").ravel(), return_index=True, return_inverse=True)
        return Cases(self.variables, self.codes[first]), which


def find_variable(flat: Flat, name: object, place: str = "") -> int:
    """A variable's number. Case and stray spaces are forgiven where that leaves no doubt."""
    number = flat.numbers.get(str(name))
    if number is None and (number := _match(str(name), flat.names)) is None:
        raise unknown("variable", str(name), flat.names, place)
    return number


def find_state(flat: Flat, variable: int, state: object, place: str = "") -> int:
    """A state's number. `True` and `1` mean the states of those names, never a position."""
    node = flat.nodes[variable]
    if state in node.states:
        return node.states.index(state)
    if (number := _match(str(state), node.states)) is None:
        raise unknown("state", str(state), node.states, f"{place}{', v' if place else 'V'}ariable {node.name!r}")
    return number


def given_case(flat: Flat, given: Mapping[str, object] | None) -> Cases:
    """One case from states by variable. None is unobserved."""
    states: dict[int, int] = {}
    for name, state in (given or {}).items():
        variable = find_variable(flat, name, "In the evidence")
        if state is not None and states.setdefault(variable, code := find_state(flat, variable, state)) != code:
            raise InputError(f"The evidence gives {flat.names[variable]!r} two states. Give it one.")
    return Cases(list(states), np.array([list(states.values())], dtype=np.int64))


def table_cases(
    flat: Flat, table: "pd.DataFrame", given: Mapping[str, object] | None = None
) -> tuple[Cases, list[str]]:
    """The cases in a table from `read_table`, each with the `given` states too, and its other columns' names."""
    source, constant = table.attrs["source"], given_case(flat, given)
    columns: dict[int, str] = {}
    others = []
    for name in table.columns:
        variable = flat.numbers[name] if name in flat.numbers else _match(name, flat.names)
        if variable is None:
            others.append(name)
        elif variable in constant.variables or columns.setdefault(variable, name) != name:
            raise InputError(
                f"{source}: the column {name!r} gives {flat.names[variable]!r} a second time. Give it once."
            )
    for name in others:
        _refuse_misspelling(flat, table, name, {*columns, *constant.variables})
    if not columns:
        raise InputError(
            f"{source}: none of its columns ({listing(others)}) is a variable of the network. "
            f"Name the columns after {listing(flat.names)}."
        )
    if not len(table):
        raise InputError(f"{source}: it has a header but no cases. Add a row for each case.")
    ordered = sorted(columns)
    codes = np.empty((len(table), len(columns) + len(constant.variables)), np.int64)
    for column, variable in enumerate(ordered):
        codes[:, column] = _column(flat, variable, table, columns[variable])
    codes[:, len(columns) :] = constant.codes
    return Cases([*ordered, *constant.variables], codes).rows(np.arange(len(codes))), others


def row_place(table: "pd.DataFrame", rows: Sequence[int] | Ints) -> str:
    """How messages name rows of a table."""
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    numbers = ", ".join(str(table.index[row]) for row in rows[:5])
    return f"{table.attrs['source']}, {table.index.name}{'s' if len(rows) > 1 else ''} {numbers}{more}"


def _refuse_misspelling(flat: Flat, table: "pd.DataFrame", name: str, taken: set[int]) -> None:
    """A column that looks like a variable in its name and its cells would otherwise leave that variable unobserved."""
    absent = {fold(other): number for number, other in enumerate(flat.names) if number not in taken}
    for near in get_close_matches(fold(name), absent, n=1, cutoff=0.8):
        node, labels = flat.nodes[absent[near]], table[name].cat.categories
        if len(labels) and all(_match(label, node.states) is not None for label in labels):
            raise InputError(
                f"{table.attrs['source']}: there is no variable {name!r}, but this column holds states of "
                f"{node.name!r}. Rename it to that, or remove it."
            )


def _column(flat: Flat, variable: int, table: "pd.DataFrame", name: str) -> Ints:
    cells: pd.Categorical = table[name].array
    states, codes = flat.nodes[variable].states, cells.codes
    lookup = np.full(len(cells.categories) + 1, BLANK)
    for code, label in enumerate(cells.categories.tolist()):
        if (state := _match(label, states)) is not None:
            lookup[code] = state
        elif fold(label) not in _BLANKS and len(rows := np.flatnonzero(codes == code)):
            find_state(flat, variable, label, row_place(table, rows))
    numbered: Ints = lookup[codes]
    return numbered


def _match(label: str, known: Sequence[str]) -> int | None:
    with suppress(ValueError):
        return known.index(label)
    folded = fold(label)
    alike = [number for number, option in enumerate(known) if fold(option) == folded]
    return alike[0] if len(alike) == 1 else None
