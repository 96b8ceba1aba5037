"""Progress bars and notices, on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import click

from surething.core.console import printable
from surething.core.progress import Advance, shown_by


class _Notices(logging.Handler):
    """Prints each of the package's log messages once."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            click.echo(printable(message), file=sys.stderr)


@contextmanager
def displayed() -> Iterator[None]:
    """Show notices during this block, and progress bars if standard error is a terminal."""
    log, notices = logging.getLogger("surething"), _Notices()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(notices)
    try:
        with shown_by(_bar) if sys.stderr.isatty() else nullcontext():
            yield
    finally:
        log.removeHandler(notices)
        log.setLevel(level)


@contextmanager
def _bar(description: str, total: int) -> Iterator[Advance]:
    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("{task.description}", markup=False)
    columns = (label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn())
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bars:
        bar = bars.add_task(printable(description), total=total)
        yield lambda steps: bars.advance(bar, steps)
