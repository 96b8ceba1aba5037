"""The distinct kinds of row. Millions of trials come in a few dozen kinds, so each is checked once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Bools, Ints
from surething.data.columns import Codes, Column, Table, distinct


@dataclass(frozen=True, eq=False)
class Kinds:
    """The kind of each row of a table, and for each kind one of its rows and how many there are."""

    table: Table
    of_row: Codes
    examples: Ints
    rows: Ints

    @classmethod
    def by(cls, table: Table, columns: Sequence[Column]) -> "Kinds":
        """Rows are of one kind if they agree in these columns."""
        of_row, examples = distinct([column.codes for column in columns])
        return cls(table, of_row, examples, np.bincount(of_row))

    def __len__(self) -> int:
        return len(self.examples)

    def uses(self, column: Column, kinds: Bools) -> dict[str, int]:
        """In how many rows of these kinds each label stands, leaving out the blank."""
        return column.uses(self.rows * kinds)

    def error(self, kinds: Bools, problem: str) -> InputError:
        """The error that names the rows of these kinds."""
        return self.table.error(kinds[self.of_row], problem)
