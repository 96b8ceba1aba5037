"""Long simulation studies as numbered tasks: on all cores or on a Dask cluster, and resumable.

A task is a pure function of its number and seeds itself from it. Results come back in order, so neither the number of
cores, nor a lost worker, nor an interruption can change them.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from surething.core.cluster import Cluster, connect
from surething.core.journal import Journal, digest, open_journal
from surething.core.progress import task
from surething.core.threads import blocks, thread_count, thread_map
from surething.core.types import Floats

Work: TypeAlias = "partial[Floats]"
"""A module-level function with all its arguments but the last, the task's number. They identify the study."""

_WAVE = 32
"""Tasks in hand for each thread: enough to keep it busy, few enough to bound memory."""


@dataclass(frozen=True)
class _Venue:
    cluster: Cluster | None = None
    journal: Journal | None = None


_venue: ContextVar[_Venue | None] = ContextVar("venue", default=None)


@contextmanager
def running(scheduler: str | None = None, resume: str | PathLike[str] | None = None) -> Iterator[None]:
    """Send the studies in this block to a Dask scheduler, and keep finished tasks in the file `resume`."""
    with ExitStack() as stack:
        cluster = stack.enter_context(connect(scheduler)) if scheduler else None
        journal = stack.enter_context(open_journal(Path(resume))) if resume else None
        stack.callback(_venue.reset, _venue.set(_Venue(cluster, journal)))
        yield


def run_tasks(description: str, work: Work, count: int, take: Callable[[Floats], object]) -> None:
    """Pass `work(0)`, `work(1)`, … to `take`, in that order. Only one wave of results is held at a time."""
    venue = _venue.get() or _Venue()
    journal, study = venue.journal, digest(work) if venue.journal else ""
    with ExitStack() as stack:
        advance = stack.enter_context(task(description, count))
        stack.callback(_venue.reset, _venue.set(None))  # A study inside a task belongs to that task.
        remote = stack.enter_context(venue.cluster.shipped(work)) if venue.cluster else None
        threads = venue.cluster.threads() if venue.cluster else thread_count()
        done: dict[int, Floats] = {}

        def finish(number: int, result: Floats) -> None:
            done[number] = result
            if journal:
                journal.save(study, number, result)
            advance(1)

        for wave in blocks(count, _WAVE * threads):
            done.update(journal.load(study, wave) if journal else {})
            advance(len(done))
            numbers = range(wave.start, wave.stop)
            (remote or partial(_locally, work))([number for number in numbers if number not in done], finish)
            for number in numbers:
                take(done.pop(number))


def gather_tasks(description: str, work: Work, count: int) -> list[Floats]:
    """The results of all tasks, for studies whose results are small."""
    results: list[Floats] = []
    run_tasks(description, work, count, results.append)
    return results


def _locally(work: Work, numbers: Iterable[int], finish: Callable[[int, Floats], None]) -> None:
    thread_map(lambda number: finish(number, work(number)), numbers)
