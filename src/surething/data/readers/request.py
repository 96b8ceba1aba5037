"""What a caller knows about a table before it is read."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from surething.data.columns import Column, Table
from surething.data.labels import fold

_folded = lru_cache(maxsize=4096)(fold)


@dataclass(frozen=True)
class Request:
    """`expect` holds folded column names, by which the header row, the separator and the sheet are recognised.

    `needed` picks the columns worth reading, given those read so far. `keep_blank` keeps rows of empty cells.
    """

    expect: Collection[str] = frozenset()
    needed: Callable[[Table], Iterable[str]] = lambda table: table.names
    sheet: str | None = None
    header: int | None = None
    encoding: str | None = None
    keep_blank: bool = False

    def matches(self, row: Sequence[str]) -> int:
        """How many of the expected names stand in a row."""
        return len({name for name in map(_folded, filter(None, row)) if name in self.expect}) if self.expect else 0

    def fill(self, table: Table, fetch: Callable[[list[int]], Iterable[Column]]) -> Table:
        """Fetch columns by position until the table has all that are needed: one column may name others."""
        position = {name: i for i, name in enumerate(table.names)}
        while names := [name for name in self.needed(table) if name not in table.columns]:
            fetched = dict(zip(names, fetch([position[name] for name in names]), strict=True))
            table = replace(table, columns={**table.columns, **fetched})
        return table
