"""Progress of long work. Numerics report it here; whoever owns the terminal decides whether to show it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeAlias

Advance: TypeAlias = Callable[[int], None]
Display: TypeAlias = Callable[[str, int], AbstractContextManager[Advance]]


def _silent(description: str, total: int) -> AbstractContextManager[Advance]:
    return nullcontext(lambda steps: None)


_display: ContextVar[Display] = ContextVar("display", default=_silent)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Send the progress of tasks started in this block to a display."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


@contextmanager
def task(description: str, total: int) -> Iterator[Advance]:
    """Announce work of `total` steps; call what this yields with the steps done. Tasks inside it stay silent."""
    with _display.get()(description, total) as advance, shown_by(_silent):
        yield advance
