"""JSON Lines, and the list of objects that jsPsych saves as JSON."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from surething.core.errors import InputError
from surething.data.columns import Column, Table, stack_tables
from surething.data.labels import as_text
from surething.data.readers.encoding import examine
from surething.data.readers.grid import column_names
from surething.data.readers.request import Request

_decode = json.JSONDecoder(parse_int=str, parse_constant=lambda name: None).decode


def read_json(path: Path, request: Request) -> Table:
    """Read an object a row. An object inside an object gives columns such as `response.Q0`."""
    with examine(path, request.encoding).open() as stream:
        whole = path.name.lower().endswith((".json", ".json.gz")) and stream.read(4096).lstrip().startswith("[")
        stream.seek(0)
        records = _records([stream.read()] if whole else stream, whole, path)

        def part(chunk: list[tuple[int, dict[str, Any]]]) -> Table:
            keys = list({key: None for _, record in chunk for key in record})
            lines = np.array([line for line, _ in chunk], dtype=np.int32)
            table = Table(str(path), column_names(keys, str(path)), {}, lines, "record" if whole else "line")
            return request.fill(
                table, lambda at: (Column.from_cells([as_text(record.get(keys[i])) for _, record in chunk]) for i in at)
            )

        parts = list(map(part, iter(lambda: list(islice(records, 50_000)), [])))
    if not parts:
        raise InputError(f"{path}: it is empty. Save or export the data again.")
    return stack_tables(parts, str(path))


def _records(lines: Iterable[str], whole: bool, path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, content in enumerate(lines, 1):
        try:
            value = _decode(content) if content.strip() else []
        except json.JSONDecodeError as error:
            place = f"{path}, line {error.lineno if whole else line}"
            raise InputError(f"{place}: this is not JSON ({error.msg}). Give one object a line.") from None
        for number, record in enumerate(value if isinstance(value, list) else [value], 1):
            if not isinstance(record, dict):
                raise InputError(f"{path}, line {line}: found {str(record)[:40]!r}. Give an object for each row.")
            yield number if whole else line, _flat(record) if dict in map(type, record.values()) else record


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
