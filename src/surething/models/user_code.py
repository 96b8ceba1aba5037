"""Running a user's Python: loading a model from a file, and reporting what goes wrong in it by line."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from surething.core.errors import InputError


@contextmanager
def reported_by_line(file: str) -> Iterator[None]:
    """Turn an exception in a user's code into an InputError that names the last line of this file to run."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        name, what = Path(file).name, f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            name, line, text, what = Path(error.filename or file).name, error.lineno, error.text, error.msg
        elif frames:
            line, text = frames[-1].lineno, frames[-1].line
        else:
            line, text = None, None
        # NumPy wraps the stand-ins' own explanation in an error about arrays.
        own = next((cause for cause in (error, error.__cause__) if isinstance(cause, InputError)), None)
        place = name + (f", line {line}" if line else "") + (f" (`{text.strip()}`)" if text else "")
        raise InputError(f"{place}: {own or what}") from None


def names_in(file: str) -> dict[str, Any]:
    """Run a Python file, once for each version of it, and return what it defines."""
    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"--model: there is no file {file!r}. Give its path from the current folder.")
    return _run(path, path.read_bytes())


@cache
def _run(path: Path, version: bytes) -> dict[str, Any]:
    sys.path.insert(0, str(path.parent))  # As for a script, so that it can import its neighbours.
    try:
        with reported_by_line(str(path)):
            return runpy.run_path(str(path), run_name="surething_user_model")
    finally:
        sys.path.remove(str(path.parent))
