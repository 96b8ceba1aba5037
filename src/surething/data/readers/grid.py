"""From rows of cells to a table: finding the header under titles and notes, and passing over empty rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice
from statistics import median
from typing import TypeAlias

import numpy as np

from surething.core.errors import InputError
from surething.data.columns import Column, Table, stack_tables
from surething.data.labels import tidy
from surething.data.limits import check_limit
from surething.data.readers.request import Request

Row: TypeAlias = tuple[int, Sequence[str]]
"""A row's number in its file, and its cells."""

HEAD = 60
"""The header is looked for in this many rows."""

_CELLS_AT_ONCE = 8_000
"""So few that they stay in the processor's cache while each column is picked out."""


@dataclass(frozen=True)
class Header:
    """The column names, and how many of the file's rows come before the data."""

    names: tuple[str, ...]
    rows: int


def column_names(cells: Sequence[str], source: str) -> tuple[str, ...]:
    """Distinct names: a repeated one is numbered, `loc (1)` and `loc (2)`, and a missing one is `column 3`."""
    check_limit("columns", len(cells), source)
    names = [tidy(cell) or f"column {i}" for i, cell in enumerate(cells, 1)]
    times, taken = Counter(names), set(names)
    last: Counter[str] = Counter()
    for i, name in enumerate(names):
        while times[name] > 1 and names[i] in taken:
            last[name] += 1
            names[i] = f"{name} ({last[name]})"
    return tuple(names)


def find_header(head: Sequence[Row], source: str, request: Request) -> Header:
    """The header among the first rows. Repeated names take the heading above them: `Narrow faces / Attack`."""
    rows = [cells for _, cells in head]
    if not any(map(_filled, rows)):
        raise InputError(f"{source}: it is empty. Save or export the data again.")
    if request.header is None:
        at = _header_position(rows, request)
    elif (at := next((i for i, (line, _) in enumerate(head) if line == request.header), -1)) < 0:
        raise InputError(f"{source}: there is no row {request.header} to be the header. Correct `header`.")
    cells = [tidy(cell) for cell in rows[at]]
    repeats = Counter(filter(None, cells))
    if at and max(repeats.values(), default=0) > 1 and _filled(rows[at - 1]) > 1:
        above: Iterator[str] = accumulate(
            chain(map(tidy, rows[at - 1]), [""] * len(cells)), lambda left, cell: cell or left
        )
        cells = [
            f"{top} / {cell}" if top and repeats[cell] > 1 else cell for top, cell in zip(above, cells, strict=False)
        ]
    # Qualtrics puts the wording of each question, and then its import id, under the names.
    extra = next((i for i, row in enumerate(rows[at + 1 : at + 4], 1) if '{"ImportId"' in "".join(row)), 0)
    return Header(column_names(cells, source), at + 1 + extra)


def from_rows(rows: Iterable[Row], source: str, request: Request, unit: str, decimal: str) -> Table:
    """The table that these rows hold."""
    rows = iter(rows)
    head = list(islice(rows, max(HEAD, (request.header or 0) + 3)))
    header = find_header(head, source, request)
    body = _regular(chain(head[header.rows :], rows), len(header.names), f"{source}, {unit}", request.keep_blank)

    def part(chunk: list[Row]) -> Table:
        lines = np.array([line for line, _ in chunk], dtype=np.int32)
        table = Table(source, header.names, {}, lines, unit, decimal)
        return request.fill(table, lambda at: (Column.from_cells([cells[i] for _, cells in chunk]) for i in at))

    size = max(_CELLS_AT_ONCE // len(header.names), 200)
    return stack_tables([*map(part, iter(lambda: list(islice(body, size)), []))] or [part([])], source)


def _regular(rows: Iterable[Row], width: int, place: str, keep_blank: bool) -> Iterator[Row]:
    for line, cells in rows:
        if not "".join(cells).strip() and not (keep_blank and max(len(cells), 1) >= width):
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise InputError(
                    f"{place} {line}: found {len(cells)} cells, but the header has {width}. Name every column, and "
                    "put quotes around a cell that holds the separator."
                )
            cells = [*cells, *[""] * (width - len(cells))]
        yield line, tuple(cells)  # The garbage collector soon stops scanning a tuple of text, but never a list.


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell and not cell.isspace())


def _header_position(rows: Sequence[Sequence[str]], request: Request) -> int:
    """The first row with the most expected names, or failing that the first as full as the rows under it."""
    matches = [request.matches(row) for row in rows]
    filled = [_filled(row) for row in rows]
    if max(matches) > 1 or (max(matches) == 1 and 2 * filled[matches.index(1)] > max(filled)):
        return max(range(len(rows)), key=lambda i: (matches[i], 2 * filled[i] > max(filled), -i))
    for i, row in enumerate(rows):
        # R and pandas leave their column of row numbers unnamed.
        named = filled[i] + (0 < filled[i] == len(row) - 1 and not row[0])
        below = [count for count in filled[i + 1 :] if count]
        if 2 * named > max(filled) and named >= median(below or [0]):
            return i
    return filled.index(max(filled))
