"""CSV and its relatives. Python's reader takes any file; Arrow's, ten times as fast, takes large regular ones."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from surething.core.errors import InputError
from surething.data.columns import Table
from surething.data.readers.encoding import examine
from surething.data.readers.grid import HEAD, Row, find_header, from_rows
from surething.data.readers.request import Request

_WORTH_ARROW = 1_000_000
_LONGEST_CELL = 50_000_000


def read_delimited(path: Path, request: Request) -> Table:
    """Read a text table, whatever its separator and encoding."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    text, source = examine(path, request.encoding), str(path)
    with text.open() as stream:
        first = list(islice(stream, 5 * HEAD))
        separator = _separator(first[:HEAD], request)
        decimal = "." if separator == "," else ""
        table = None
        if text.size > _WORTH_ARROW and separator != " " and f'{separator} "' not in "".join(first):
            from surething.data.readers.arrow import read_regular

            head = list(_rows(first, separator, source, strict=False))
            skipped = find_header(head[:HEAD], source, request).rows
            if skipped < len(head):
                sample = from_rows(head[:-1], source, request, "line", decimal)
                table = read_regular(text, separator, head[skipped][0], sample, request)
        if table is None:
            stream.seek(0)
            table = from_rows(_rows(stream, separator, source, strict=True), source, request, "line", decimal)
    return replace(table, notes=text.notes)


def _rows(lines: Iterable[str], separator: str, source: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source}, line {line}: a quotation mark is not closed at the end of its cell ({error}). Close it, and "
            "double any quotation mark inside a quoted cell."
        ) from None


def _separator(lines: list[str], request: Request) -> str:
    """The separator that shows the most expected names, splits the most rows, and splits them most evenly."""

    def merit(separator: str) -> tuple[int, int, int]:
        rows = [cells for _, cells in _rows(lines, separator, "", strict=False)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        names = max(map(request.matches, rows), default=0)
        if separator == " ":  # Spaces also stand inside labels and titles, so only a header can vouch for them.
            return names if names > 1 else -1, 0, 0
        return names, 100 * widths.total() // len(rows), max(widths.values(), default=0)

    sample = "".join(lines)
    candidates = [separator for separator in "\t;|," if separator in sample]
    if len(candidates) == 1 and (candidates == [","] or not request.expect):
        return candidates[0]
    return max([*(candidates or ","), " "], key=merit) if sample.strip() else ","
