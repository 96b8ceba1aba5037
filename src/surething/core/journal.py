"""The file that lets a study resume: each finished task, under a digest of everything that its result depends on."""

import hashlib
import io
import logging
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, fields, is_dataclass
from functools import partial
from pathlib import Path

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Floats
from surething.version import __version__

_APPLICATION_ID = int.from_bytes(b"sure")


@dataclass(frozen=True)
class Journal:
    """An SQLite file, so that a task is saved whole or not at all. It holds arrays only: reading it runs no code."""

    database: sqlite3.Connection
    lock: threading.Lock = field(default_factory=threading.Lock)

    def save(self, study: str, number: int, result: Floats) -> None:
        """Keep one task's result."""
        buffer = io.BytesIO()
        np.save(buffer, result, allow_pickle=False)
        try:
            with self.lock:
                self.database.execute("REPLACE INTO tasks VALUES (?, ?, ?)", (study, number, buffer.getvalue()))
        except sqlite3.OperationalError as error:
            logging.getLogger("surething").warning("Progress is not being saved (%s). The work goes on.", error)

    def load(self, study: str, span: slice) -> dict[int, Floats]:
        """The results that are kept, among the tasks in this span."""
        query = "SELECT number, result FROM tasks WHERE study = ? AND number >= ? AND number < ?"
        with self.lock:
            rows = self.database.execute(query, (study, span.start, span.stop)).fetchall()
        return {number: np.load(io.BytesIO(result), allow_pickle=False) for number, result in rows}


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    """Open or start a journal. Any other file is refused and left as it is."""
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)) as database:
            if database.execute("PRAGMA page_count").fetchone() == (0,):
                database.executescript(
                    f"BEGIN IMMEDIATE; PRAGMA application_id = {_APPLICATION_ID}; "
                    "CREATE TABLE IF NOT EXISTS tasks (study, number, result, PRIMARY KEY (study, number)); COMMIT"
                )
            if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
                raise sqlite3.DatabaseError("surething did not write it")
            yield Journal(database)
    except sqlite3.Error as error:
        raise InputError(f"--resume: cannot use {path} ({error}). Name a new file in a writable folder.") from None


def digest(work: object) -> str:
    """A name for a study that changes with its function, its arguments and the version of surething."""
    return hashlib.sha256(repr((__version__, _plain(work))).encode()).hexdigest()


def _plain(value: object) -> object:
    """The value as nested plain data. An object that holds functions describes itself by its `fingerprint`."""
    if hasattr(value, "fingerprint"):
        return _plain(value.fingerprint)
    if isinstance(value, partial):
        return value.func.__module__, value.func.__qualname__, _plain(value.args), _plain(value.keywords)
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if is_dataclass(value):
        return [_plain(getattr(value, part.name)) for part in fields(value)]
    if isinstance(value, Mapping):
        return _plain(list(value.items()))
    return [_plain(part) for part in value] if isinstance(value, list | tuple) else value
