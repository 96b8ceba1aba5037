"""Tables whose columns are typed: pandas frames, and SPSS and Stata files with their value labels."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from surething.data.columns import Column, Table
from surething.data.labels import as_text, tidy
from surething.data.limits import check_limit
from surething.data.readers.grid import column_names
from surething.data.readers.request import Request

if TYPE_CHECKING:
    import pandas as pd


def from_columns(
    source: str, names: Sequence[str], rows: int, column: Callable[[int], Column], request: Request
) -> Table:
    """A table from a source that gives each column by its position. Rows are numbered from 1."""
    check_limit("rows", rows, source)
    table = Table(source, column_names(names, source), {}, np.arange(1, rows + 1, dtype=np.int32))
    return request.fill(table, lambda positions: map(column, positions))


def read_pandas(
    frame: "pd.DataFrame", request: Request, source: str = "the data frame", labels: Mapping[str, Any] | None = None
) -> Table:
    """Read a frame. A named index counts as columns. `labels` holds each column's value labels."""
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(levels)
    names = [" / ".join(filter(None, map(as_text, n))) if isinstance(n, tuple) else as_text(n) for n in frame.columns]

    def column(position: int) -> Column:
        series = frame.iloc[:, position]
        try:
            codes, found = series.factorize()
        except TypeError:  # Lists and dictionaries in cells cannot be hashed.
            codes, found = series.map(as_text).factorize()
        values = [float(str(value)) for value in np.asarray(found)] if found.dtype == np.float32 else found.tolist()
        values = _labelled(values, (labels or {}).get(names[position], {}))
        return Column.of(codes, [*(tidy(as_text(value)) for value in values), ""])

    return from_columns(source, names, len(frame), column, request)


def read_statistics(path: Path, request: Request) -> Table:
    """Read an SPSS or Stata file. Values that it declares missing are blank."""
    import pyreadstat

    read = {".dta": pyreadstat.read_dta, ".por": pyreadstat.read_por}.get(path.suffix.lower(), pyreadstat.read_sav)
    frame, about = read(str(path), **({"encoding": request.encoding} if request.encoding else {}))
    return read_pandas(frame, request, str(path), about.variable_value_labels)


def _labelled(values: list[Any], labels: Mapping[Any, str]) -> list[Any]:
    """The values' labels. A scale that is labelled only at some points keeps its numbers, and so its order."""
    points = [code for code in labels if not isinstance(code, str)]
    if points and any(min(points) < v < max(points) for v in values if v not in labels and isinstance(v, int | float)):
        return values
    return [labels.get(value, value) for value in values] if labels else values
