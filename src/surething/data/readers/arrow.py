"""What Arrow reads: large text tables, Parquet, and Polars frames."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pyarrow as pa
from pyarrow import csv

from surething.core.threads import thread_count
from surething.data.columns import Codes, Column, Table
from surething.data.labels import as_text, tidy
from surething.data.limits import check_limit
from surething.data.readers.encoding import Text
from surething.data.readers.frames import from_columns
from surething.data.readers.request import Request


def read_regular(text: Text, separator: str, first_line: int, sample: Table, request: Request) -> Table | None:
    """Read a text table with one whole row on each line, or return None: then lines must be read one by one."""
    rows = text.lines - first_line + 1
    check_limit("rows", rows, sample.source)
    keys = [str(i) for i in range(len(sample.names))]

    def fetch(positions: list[int]) -> Iterator[Column]:
        wanted = [keys[i] for i in positions]
        with pa.input_stream(text.path, compression="gzip" if text.zipped else None) as stream:
            read = csv.read_csv(
                stream,
                csv.ReadOptions(
                    column_names=keys, skip_rows=first_line - 1, encoding=text.encoding, use_threads=thread_count() > 1
                ),
                csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
                csv.ConvertOptions(
                    include_columns=wanted, column_types=dict.fromkeys(wanted, pa.dictionary(pa.int32(), pa.string()))
                ),
            )
        if read.num_rows != rows:
            raise pa.ArrowInvalid("a cell spans lines")
        return map(_column, read.columns)

    try:
        columns = dict(zip(sample.columns, fetch([sample.names.index(name) for name in sample.columns]), strict=True))
        lines = np.arange(first_line, first_line + rows, dtype=np.int32)
        table = request.fill(replace(sample, columns=columns, lines=lines), fetch)
    except (pa.ArrowInvalid, ValueError):
        return None
    finally:
        pa.default_memory_pool().release_unused()
    blank = np.ones(rows, dtype=bool)
    for column in table.columns.values():
        blank &= column.codes == 0
    if blank.any():
        with text.open() as stream:
            for row, line in enumerate(stream, 1 - first_line):
                if row >= 0 and blank[row]:
                    kept = request.keep_blank and line.count(separator) == len(keys) - 1
                    blank[row] = not kept and not line.strip(f'{separator}" \t\r\n')
        table = table.take(~blank)
    return table


def read_parquet(path: Path, request: Request) -> Table:
    """Read a Parquet file, column by column."""
    from pyarrow import parquet

    with parquet.ParquetFile(path) as file:
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        return from_columns(
            str(path), names, file.metadata.num_rows, lambda i: _column(file.read([names[i]]).column(0)), request
        )


def read_arrow(frame: Any, request: Request) -> Table:
    """Read a Polars frame, or any other that Arrow can take."""
    frame = frame.collect() if hasattr(frame, "collect") else frame
    table = frame.to_arrow() if hasattr(frame, "to_arrow") else pa.table(frame)
    return from_columns("the data frame", table.column_names, table.num_rows, lambda i: _column(table[i]), request)


def _column(values: Any) -> Column:
    if pa.types.is_nested(values.type) or pa.types.is_null(values.type) or not len(values):
        return Column.from_cells([as_text(value) for value in values.to_pylist()])
    if pa.types.is_float32(values.type):  # Through text, so that 0.1 does not become 0.10000000149.
        values = values.cast(pa.string())
    if not pa.types.is_dictionary(values.type):
        values = values.dictionary_encode()
    whole = values.unify_dictionaries().combine_chunks()
    labels = [tidy(as_text(value)) for value in whole.dictionary.to_pylist()]
    codes = whole.indices.cast(pa.int32()).fill_null(len(labels)) if whole.null_count else whole.indices
    return Column.of(cast("Codes", np.from_dlpack(codes)), [*labels, ""])  # `to_numpy` would import pandas.
