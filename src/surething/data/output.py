"""Writing results: whole or not at all, never over someone else's files, and safe to open in a spreadsheet."""

import csv
import hashlib
import io
import json
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from surething.core.errors import InputError, listing
from surething.core.types import Record

if TYPE_CHECKING:
    import pandas as pd

MANIFEST = ".surething.json"
"""The file in an output folder that lists what surething wrote there, with checksums."""

_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".sav", ".dta", ".parquet", ".json", ".jsonl", ".tsv", ".gz")
_FORMULA = re.compile(r"(?![+-](?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)?\Z)(?:\s*[=+\-@]|[\t\r])")


def check_file(path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Raise the error that writing this file would, so that long work need not be done first."""
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if os.path.lexists(path) and not overwrite:
        raise InputError(f"{path} already exists. Choose another name, or replace it with --overwrite.")


def check_csv(path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """The same for a table, whose name must not promise a format other than CSV."""
    if Path(path).suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path}: tables are written as CSV, which spreadsheets open too. End the name in .csv.")
    check_file(path, overwrite=overwrite)


@contextmanager
def writing(path: str | os.PathLike[str], *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a temporary path with the same name, which becomes `path` if the block ends without an error."""
    check_file(path, overwrite=overwrite)
    with _staging(Path(path).parent, Path(path)) as stage:
        yield stage / Path(path).name
        check_file(path, overwrite=overwrite)
        (stage / Path(path).name).replace(path)


def write_file(path: str | os.PathLike[str], content: str | bytes, *, overwrite: bool = False) -> None:
    """Write one file; text is UTF-8. An existing file is replaced only with `overwrite`."""
    with writing(path, overwrite=overwrite) as temporary:
        temporary.write_bytes(_encoded(content))


def check_folder(folder: str | os.PathLike[str], names: Iterable[str] = ()) -> None:
    """Raise the error that writing these files into a folder would, so that long work need not be done first."""
    folder = Path(folder)
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give the name of a folder.")
    names, ours = list(names), _written(folder)
    if outside := [name for name in names if not _inside(folder, name)]:
        raise InputError(f"{folder}: {listing(outside)} would lie outside this folder. Choose another folder.")
    if theirs := [name for name in names if os.path.lexists(folder / name) and name not in ours]:
        raise InputError(
            f"{folder} holds {listing(theirs)}, which surething did not write or which changed since. "
            "Choose another folder, or move that away."
        )


def write_folder(folder: str | os.PathLike[str], files: Mapping[str, str | bytes]) -> None:
    """Write files such as `figures/fit.svg` into a folder, in place of an earlier run's. Other files there stay."""
    folder = Path(folder)
    check_folder(folder, files)
    contents = {name: _encoded(content) for name, content in files.items()}
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    contents[MANIFEST] = json.dumps({"format_version": 1, "files": sums}, indent=1).encode()
    with _staging(folder if folder.exists() else folder.parent, folder) as stage:
        for name, content in contents.items():
            (stage / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / "new" / name).write_bytes(content)
        if not folder.exists():
            (stage / "new").rename(folder)
            return
        earlier = [name for name in [*_written(folder), MANIFEST] if (folder / name).exists()]
        moves = [(folder / name, stage / "old" / name) for name in earlier]
        _move_all(moves + [(stage / "new" / name, folder / name) for name in contents])


def safe_cell(value: object) -> object:
    """A value for a CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def csv_text(table: "Sequence[Record] | pd.DataFrame") -> str:
    """Records or a frame as spreadsheet-safe CSV. Text beyond ASCII starts with the mark by which Excel knows UTF-8."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    if isinstance(table, Sequence):
        names = list({name: None for record in table for name in record})
        writer.writerow(map(safe_cell, names))
        writer.writerows([safe_cell(record.get(name)) for name in names] for record in table)
    else:
        writer.writerow(map(safe_cell, table.columns))
        for start in range(0, len(table), 100_000):
            columns = (column for _, column in table.iloc[start : start + 100_000].items())
            safe = (column if column.dtype.kind in "biuf" else column.map(safe_cell) for column in columns)
            writer.writerows(
                zip(*(column.astype(object).where(column.notna(), None).tolist() for column in safe), strict=True)
            )
    text = buffer.getvalue()
    return text if text.isascii() else "\ufeff" + text


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


@contextmanager
def _staging(parent: Path, target: Path) -> Iterator[Path]:
    """A temporary folder on the target's own disk, from which moves are atomic."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".surething-", dir=parent) as stage:
            yield Path(stage)
    except OSError as error:
        raise InputError(
            f"{target} cannot be written ({error.strerror or error}). Close any program that has it open, or choose "
            "another place."
        ) from error


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    done = []
    try:
        for origin, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            origin.replace(target)
            done.append((origin, target))
    except BaseException:
        for origin, target in reversed(done):
            target.replace(origin)
        raise


def _inside(folder: Path, name: str) -> bool:
    return (folder / name).resolve().is_relative_to(folder.resolve())


def _written(folder: Path) -> list[str]:
    """The files in a folder that are still as surething wrote them."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        sums = json.loads((folder / MANIFEST).read_bytes())["files"]
        present = [name for name in sums if _inside(folder, name) and (folder / name).is_file()]
        return [name for name in present if hashlib.sha256((folder / name).read_bytes()).hexdigest() == sums[name]]
    return []
