"""A table of text, held as codes and distinct labels, so that text is handled once a label and never once a row."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from surething.core.errors import InputError, unknown
from surething.core.types import Bools, Ints
from surething.data.labels import fold, tidy

Codes: TypeAlias = NDArray[np.integer[Any]]

_REPEAT = re.compile(r" \(\d+\)$")


@dataclass(frozen=True, eq=False)
class Column:
    """Row `i` holds `labels[codes[i]]`. Labels are distinct, and the first is always the blank."""

    codes: Codes
    labels: tuple[str, ...]

    @classmethod
    def of(cls, codes: Codes, labels: Iterable[str]) -> "Column":
        """A column from labels that may repeat, or lack the blank."""
        known = {"": 0}
        lookup = [known.setdefault(label, len(known)) for label in labels]
        return cls(np.array(lookup, dtype=np.min_scalar_type(len(known)))[codes], tuple(known))

    @classmethod
    def from_cells(cls, cells: Sequence[str]) -> "Column":
        """A column from each row's text."""
        known = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
        return cls.of(np.fromiter(map(known.__getitem__, cells), np.int32, len(cells)), map(tidy, known))

    @classmethod
    def constant(cls, label: str, rows: int) -> "Column":
        """The same label in every row."""
        return cls.of(np.zeros(rows, np.uint8), [label])

    @classmethod
    def stack(cls, parts: Sequence["Column"]) -> "Column":
        """Columns end to end."""
        if len(parts) == 1:
            return parts[0]
        known = {"": 0}
        lookups = [[known.setdefault(label, len(known)) for label in part.labels] for part in parts]
        kind = np.min_scalar_type(len(known))
        codes = [np.array(lookup, kind)[part.codes] for lookup, part in zip(lookups, parts, strict=True)]
        return cls(np.concatenate(codes), tuple(known))

    def __getitem__(self, row: int | np.integer[Any]) -> str:
        return self.labels[int(self.codes[row])]

    def take(self, rows: Codes | Bools) -> "Column":
        """Some of the rows."""
        return Column(self.codes[rows], self.labels)

    def mapped(self, change: Callable[[str], str]) -> "Column":
        """The column with each label changed."""
        labels = tuple(map(change, self.labels))
        return self if labels == self.labels else Column.of(self.codes, labels)

    def where(self, test: Callable[[str], bool]) -> Bools:
        """The rows whose label passes a test."""
        return np.array([test(label) for label in self.labels], dtype=bool)[self.codes]

    def totals(self, weights: NDArray[Any] | None = None) -> dict[str, float]:
        """Each label's number of rows, or their summed weights, leaving out labels where that is 0."""
        sums = np.bincount(self.codes, weights, len(self.labels)).tolist()
        return {label: total for label, total in zip(self.labels, sums, strict=True) if total}

    def uses(self, weights: NDArray[Any] | None = None) -> dict[str, int]:
        """In how many rows each label but the blank stands. A mask as `weights` counts only some rows."""
        return {label: int(total) for label, total in self.totals(weights).items() if label}

    def filled_from(self, other: "Column") -> tuple["Column", Bools]:
        """This column with its blanks filled from another, and the rows in which the two disagree."""
        both = Column.stack([self, other])
        mine, theirs = np.split(both.codes, 2)
        first, second = np.split(both.mapped(fold).codes, 2)
        return Column(np.where(mine > 0, mine, theirs), both.labels), (first > 0) & (second > 0) & (first != second)


def distinct(columns: Sequence[Codes]) -> tuple[Codes, Ints]:
    """Number the distinct rows of some columns of codes: each row's number, and one row that has each number."""
    rows = len(columns[0])
    key: Codes = np.zeros(rows, np.int64)
    size = 1
    for codes in columns:
        width = int(codes.max(initial=0)) + 1
        if size * width >= 2**62:
            key = np.unique(key, return_inverse=True)[1]
            size = rows
        key *= width
        key += codes
        size *= width
    if size > 4 * rows:
        _, examples, numbers = np.unique(key, return_index=True, return_inverse=True)
        return numbers, examples
    example = np.full(size, -1, np.int32)
    example[key] = np.arange(rows, dtype=np.int32)
    numbers = (np.cumsum(example >= 0) - 1).astype(np.min_scalar_type(size))
    return numbers[key], example[example >= 0].astype(np.int64)


def base_name(name: str) -> str:
    """A column's folded name, without the number that tells repeats of it apart."""
    return fold(_REPEAT.sub("", name))


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of text that know where they came from.

    `names` is the whole header, of which `columns` may hold only what was asked for. `lines` numbers the rows as their
    file does, in `unit`s. `files` gives each row's file where there are several. `decimal` is the decimal mark, where
    the format settles it.
    """

    source: str
    names: tuple[str, ...]
    columns: Mapping[str, Column]
    lines: Codes
    unit: str = "row"
    decimal: str = "."
    files: Column | None = None
    notes: tuple[str, ...] = field(default=())

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.columns:
            for key in {fold(name), base_name(name)}:
                found.setdefault(key, []).append(name)
        return found

    def named(self, name: str) -> list[str]:
        """The columns that a name stands for: itself and its repeats, or else those that have it in any case."""
        names = self._by_name.get(fold(name), [])
        return [name] if name in names and f"{name} (2)" not in names else names

    def find(self, name: str) -> Column | None:
        """The column of this name. Columns that share the name must agree."""
        return self.merged(self.named(name))

    def require(self, name: str) -> Column:
        """The column of this name, or an error that lists the columns."""
        if column := self.find(name):
            return column
        raise unknown("column", name, self.names, self.source)

    def with_columns(self, new: Mapping[str, Column]) -> "Table":
        """The table with these columns, in place of any of the same names."""
        taken = set(map(fold, new))
        kept = {name: column for name, column in self.columns.items() if not {fold(name), base_name(name)} & taken}
        names = (*(name for name in self.names if fold(name) not in taken), *new)
        return replace(self, names=names, columns={**kept, **new})

    def merged(self, names: Sequence[str]) -> Column | None:
        """One column from several, of which each row fills one."""
        column = self.columns[names[0]] if names else None
        for name in names[1:]:
            assert column is not None
            column, clash = column.filled_from(self.columns[name])
            if clash.any():
                raise self.error(
                    clash,
                    f"the columns {names[0]!r} and {name!r} disagree. Say which is meant, with --rename or under "
                    "[columns] in a study file.",
                )
        return column

    def take(self, rows: Codes | Bools) -> "Table":
        """Some of the rows."""
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows], files=self.files and self.files.take(rows))

    def error(self, rows: Bools, problem: str) -> InputError:
        """The error that names these rows."""
        files = self.files or Column.constant(self.source, len(self))
        found = np.flatnonzero(rows)
        found = found[distinct([files.codes[found], self.lines[found]])[1]]  # A file's row may hold several trials.
        shown: dict[str, list[str]] = {}
        for row in found[:10]:
            shown.setdefault(files[row], []).append(str(self.lines[row]))
        places = [f"{file}, {self.unit}{'s' * (len(lines) > 1)} {', '.join(lines)}" for file, lines in shown.items()]
        return InputError("; ".join(places) + (f" and {len(found) - 10:,} more" * (len(found) > 10)) + f": {problem}")


def stack_tables(tables: Sequence[Table], source: str) -> Table:
    """Tables end to end, matched by column name. A column that a table lacks is blank there."""
    if len(tables) == 1:
        return tables[0]
    spelling: dict[str, str] = {}
    renamed = []
    for header in dict.fromkeys(table.names for table in tables):
        keys = [fold(name) for name in header]
        clash = len(set(keys)) < len(keys)
        renamed.append(
            (header, {n: n if clash else spelling.setdefault(k, n) for n, k in zip(header, keys, strict=True)})
        )
    common = dict(renamed)
    parts = [{common[table.names][name]: column for name, column in table.columns.items()} for table in tables]
    columns = {
        name: Column.stack(
            [part.get(name) or Column.constant("", len(t)) for part, t in zip(parts, tables, strict=True)]
        )
        for name in dict.fromkeys(name for part in parts for name in part)
    }
    several = any(table.source != source for table in tables)
    return Table(
        source,
        tuple(dict.fromkeys(name for names in common.values() for name in names.values())),
        columns,
        np.concatenate([table.lines for table in tables]),
        tables[0].unit,
        tables[0].decimal if len({table.decimal for table in tables}) == 1 else "",
        Column.stack([Column.constant(table.source, len(table)) for table in tables]) if several else None,
        tuple(dict.fromkeys(note for table in tables for note in table.notes)),
    )
