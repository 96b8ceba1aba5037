"""How the work on many cases is shared out: one plan for all, or one for each pattern of blanks."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from surething.core.threads import blocks, thread_count, thread_map
from surething.core.types import Ints
from surething.networks.engine.contraction import TooLarge
from surething.networks.evidence import BLANK, Cases
from surething.networks.query import Query

T = TypeVar("T")

_WORTH_THREADS, _WORTH_LOOKING = 3e6, 2e7
_SAMPLE = 6
_WAVE = 64
"""Tasks whose results are held at once."""


def map_cases(function: Callable[[slice], T], query: Query, entries: int, limit: float) -> Iterator[T]:
    """Apply a function to runs of a query's cases, on the cores that memory allows. A case has `entries` outputs."""
    contraction, size = query.contraction, len(query.codes)
    worthwhile = max(2e7 * size / max(contraction.cost, 1), min(8 * contraction.lanes, size / 8))
    runs = min(2**18 // entries, worthwhile) // contraction.lanes
    pieces = blocks(size, contraction.lanes * max(int(runs), 1))
    crowded = contraction.bytes * contraction.lanes * thread_count() > limit
    mapped = map if crowded or contraction.cost < _WORTH_THREADS else thread_map
    for wave in blocks(len(pieces), _WAVE):
        yield from mapped(function, pieces[wave])


def cheaper_apart(cases: Cases, together: float, effort: Callable[[Cases], float]) -> list[Ints]:
    """The cases by their pattern of blanks, if a plan for each pattern takes less than `together`; otherwise nothing.

    A variable that any case leaves blank stays in the one plan for all, which can be far wider than any case needs.
    """
    if together < _WORTH_LOOKING or not (cases.codes == BLANK).any():
        return []
    groups = cases.patterns()
    ends = np.cumsum([len(rows) for rows in groups])
    sample = [groups[group] for group in ends.searchsorted((np.arange(_SAMPLE) + 0.5) * ends[-1] / _SAMPLE)]
    apart = 0.0
    for rows in sample:
        apart += effort(cases.rows(rows)) / len(rows) * ends[-1] / _SAMPLE
        if apart >= together:
            return []
    return groups


def map_patterns(function: Callable[[Ints, float], T], groups: Sequence[Ints], limit: float) -> Iterator[T]:
    """Apply a function to each group and a memory limit. Groups that need more than a core's share then run alone."""

    def attempt(rows: Ints) -> T | None:
        try:
            return function(rows, limit / thread_count())
        except TooLarge:
            return None

    for wave in blocks(len(groups), _WAVE):
        for rows, result in zip(groups[wave], thread_map(attempt, groups[wave]), strict=True):
            yield function(rows, limit) if result is None else result
