"""Any supported file, folder, pattern or frame as one table of text."""

import glob
import hashlib
import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from surething.core.errors import InputError, listing
from surething.data.columns import Column, Table, stack_tables
from surething.data.labels import fold, natural_order, tidy
from surething.data.limits import check_limit
from surething.data.patterns import PLACEHOLDER, expression, placeholders
from surething.data.readers.request import Request

if TYPE_CHECKING:
    from collections.abc import Iterable

    import pandas as pd

_TEXT, _JSON = ("delimited", "read_delimited"), ("json_lines", "read_json")
_READERS = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], _TEXT),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], ("workbooks", "read_workbook")),
    **dict.fromkeys([".sav", ".zsav", ".por", ".dta"], ("frames", "read_statistics")),
    **dict.fromkeys([".parquet", ".pq"], ("arrow", "read_parquet")),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], _JSON),
    **dict.fromkeys([".txt", ".dat"], _TEXT),
}
_ALSO_RANS = (".json", ".txt", ".dat")
"""In a folder, these are data only if nothing else is: they are as often notes and settings."""


def read_table(data: object, *, expect: "Iterable[str]" = (), keep_blank: bool = False) -> "pd.DataFrame":
    """Read a file, folder, pattern or frame as categorical columns of text, in which a blank cell is missing.

    The index is each row's line in its file (its row in a sheet or frame), and `attrs["source"]` names the file.
    `expect` holds likely column names, which help to find the header and the sheet. Empty lines are dropped, and so
    are a file's rows of empty cells unless `keep_blank` is set.
    """
    import pandas as pd

    table = read(data, Request(frozenset(map(fold, expect)), keep_blank=keep_blank))
    columns = {}
    for position, name in enumerate(table.names, 1):
        column = table.columns[name]
        row_numbers = position == 1 and len(column.labels) > len(table) and "".join(column.labels).isdecimal()
        if name != f"column {position}" or (column.codes.any() and not row_numbers):
            columns[name] = pd.Categorical.from_codes(column.codes.astype(np.int32) - 1, pd.Index(column.labels[1:]))
    frame = pd.DataFrame(columns, index=pd.Index(table.lines.astype(np.int64), name=table.unit))
    frame.attrs["source"] = table.source
    return frame


def read(data: object, request: Request, folder: Path = Path()) -> Table:
    """Read a frame, or the files that a path, a pattern or a list of them names, starting from `folder`."""
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        from surething.data.readers.frames import read_pandas

        return read_pandas(cast("pd.DataFrame", data), request)
    if hasattr(data, "__arrow_c_stream__") or hasattr(data, "collect_schema"):
        from surething.data.readers.arrow import read_arrow

        return read_arrow(data, request)
    names: list[Any] = list(data) if isinstance(data, list | tuple) else [data]
    if not names or not all(isinstance(name, str | os.PathLike) for name in names):
        raise InputError(f"The data are of type {type(data).__name__}. Give a path, or a pandas or Polars frame.")
    files: dict[Path, dict[str, str]] = {}
    notes: list[str] = []
    for name in names:
        files |= _files(folder, Path(name).expanduser(), notes)
    source = ", ".join(str(folder / name) for name in names[:3])
    check_limit("files", len(files), source)
    notes += _copies(files)
    tables, rows = [], 0
    for path, named in files.items():
        table = _read_file(path, request)
        tables.append(table.with_columns({key: Column.constant(tidy(part), len(table)) for key, part in named.items()}))
        check_limit("rows", rows := rows + len(tables[-1]), source)
    table = stack_tables(tables, source)
    return replace(table, notes=(*notes, *table.notes))


def is_pattern(name: str) -> bool:
    """Whether a name stands for several files."""
    return "*" in name or "?" in name or bool(placeholders(name))


def suffix(path: str | os.PathLike[str]) -> str:
    """How a file's name ends, in lower case and before any `.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def _files(folder: Path, name: Path, notes: list[str]) -> dict[Path, dict[str, str]]:
    """The files that a name stands for, each with what the name's placeholders stand for in it."""
    path = folder / name
    if os.path.isdir(path):  # noqa: PTH112 (unlike Path.is_dir, it accepts names that no file can have)
        present = _visible(path.iterdir())
        known = [file for file in present if suffix(file) in _READERS]
        tables = [file for file in known if suffix(file) not in _ALSO_RANS] or known
        if not tables:
            raise InputError(f"{path}: this folder holds no tables. For its subfolders, give '{path}/**/*.csv'.")
        if others := sorted(set(known) - set(tables)):
            notes.append(f"These files in the folder were not read: {listing(file.name for file in others)}.")
        return {file: {} for file in tables}
    if os.path.isfile(path):  # noqa: PTH113
        return {path: {}}
    if not is_pattern(str(name)):
        raise InputError(f"{path}: there is no such file or folder. Check the name and the current folder.")
    wild = PLACEHOLDER.sub("*", str(name)).replace("[", "[[]")
    found = _visible(Path(file) for file in glob.glob(str(Path(glob.escape(str(folder))) / wild), recursive=True))  # noqa: PTH207
    shape = expression(path.as_posix(), wildcards=True)
    fitting = {file: match.groupdict() for file in found if (match := shape.fullmatch(file.as_posix()))}
    if not fitting:
        raise InputError(f"{path}: no file fits this pattern. Check it and the current folder.")
    return fitting


def _copies(files: "Iterable[Path]") -> list[str]:
    """A note on files that repeat another byte for byte, as `p1 - Copy.csv` does."""
    sizes = {file: file.stat().st_size for file in files}
    uses = Counter(sizes.values())
    alike: dict[bytes, list[str]] = {}
    for file in (file for file, size in sizes.items() if uses[size] > 1):
        with suppress(OSError), file.open("rb") as stream:  # Reading it as a table will name the fault.
            alike.setdefault(hashlib.file_digest(stream, "sha256").digest(), []).append(file.name)
    same = [names for names in alike.values() if len(names) > 1]
    return [f"The files {listing(names)} are identical, and each was counted. Remove any copy." for names in same[:5]]


def _visible(paths: "Iterable[Path]") -> list[Path]:
    files = (path for path in paths if path.is_file() and not path.name.startswith((".", "~$")))
    return sorted(files, key=lambda path: natural_order(str(path)))


def _read_file(path: Path, request: Request) -> Table:
    module, function = _READERS.get(suffix(path), _TEXT)
    reader: Any = getattr(import_module(f"surething.data.readers.{module}"), function)
    try:
        if not path.stat().st_size:
            raise InputError(f"{path}: it is empty. Save or export the data again, or remove the file.")
        if (module, function) not in (_TEXT, _JSON):
            check_limit("bytes of a workbook or statistics file", path.stat().st_size, str(path), "Save it as CSV.")
        return cast("Table", reader(path, request))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each format's library has errors of its own for a damaged file.
        raise InputError(
            f"{path}: it cannot be read as a {suffix(path) or 'text'} file ({tidy(str(error))[:200]}). Check that it "
            "is whole and that its name ends as its format does, or save it again as CSV in UTF-8."
        ) from error
