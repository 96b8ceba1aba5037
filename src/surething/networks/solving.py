"""Posteriors for numbered targets and cases, by the cheapest route, with a status for each case that has none."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from surething.core.progress import task
from surething.core.threads import blocks, thread_count, thread_map
from surething.core.types import Bools, Floats
from surething.networks.engine.factors import Flat, Numbers
from surething.networks.engine.pruning import lineages
from surething.networks.evidence import Cases
from surething.networks.query import Mode, Query

T = TypeVar("T")

_NUDGE, _MOVED = 1e-13, 1e-5
"""Scores are rounding noise if changing every amplitude by the first fraction changes them by the second. A result
that passes has about eight right digits or more."""

_WORTH_SPLITTING, _WORTH_SORTING, _WORTH_THREADS = 1e6, 2e3, 3e6
_PLANNING = 1500
"""What planning for one factor takes, in multiplications."""


class Answer(NamedTuple):
    """Probabilities as (states of one target after another, cases), and the cases whose scores vanish."""

    probabilities: Floats
    undefined: Bools


def solve(flat: Flat, mode: Mode, cases: Cases, targets: Sequence[int], joint: bool, limit: float) -> Answer:
    """The posterior of each target, or their joint posterior, for every case, within `limit` bytes."""
    queries = _queries(flat, mode, cases, targets, joint, limit)
    if len(cases.codes) == 1:
        return _combine(queries, targets, limit)
    size = len(cases.codes)
    cost = _cost(queries, limit) / size
    if cost > _WORTH_SORTING:
        distinct, which = cases.distinct()
        if len(distinct.codes) < 0.8 * size:
            answer = solve(flat, mode, distinct, targets, joint, limit)
            return Answer(answer.probabilities[:, which], answer.undefined[which])
    if cost > _PLANNING * sum(len(query.chosen) for query in queries):
        # Blanks widen the one plan for all cases; a plan for each case can prune more.
        sample = [
            _queries(flat, mode, cases.one(case), targets, joint, limit) for case in range(0, size, size // 4 + 1)
        ]
        if np.mean([_cost(own, limit) for own in sample]) < cost or not np.isfinite(cost):
            return _case_by_case(flat, mode, cases, targets, joint, limit)
    return _combine(queries, targets, limit)


def _cost(queries: Sequence[Query], limit: float) -> float:
    if any(query.contraction.bytes > limit for query in queries):
        return np.inf
    return sum(query.contraction.cost + _PLANNING * (len(query.chosen) + 50) for query in queries)


def _queries(flat: Flat, mode: Mode, cases: Cases, targets: Sequence[int], joint: bool, limit: float) -> list[Query]:
    """One query for all targets or, where it is cheaper, one for each last target and its ancestors."""
    if joint or len(targets) == 1:
        return [Query(flat, mode, cases, kept=targets)]
    whole = [Query(flat, mode, cases, marginals=targets)]
    budget = _cost(whole, limit)
    if budget < _WORTH_SPLITTING * len(cases.codes):
        return whole
    if mode.quantum:  # Nothing can be pruned, but a forward pass alone needs less memory.
        if np.isfinite(budget) or np.isinf(_cost([Query(flat, mode, cases, kept=targets[:1])], limit)):
            return whole
        return [Query(flat, mode, cases, kept=[target]) for target in targets]
    groups, parts, spent = lineages(flat, targets), [], 0.0
    for group in groups:
        parts.append(Query(flat, mode, cases, marginals=group))
        spent += _cost(parts[-1:], limit)
        if spent >= budget * min(1, (len(parts) + 2) / len(groups)):
            return whole
    return parts


def _combine(queries: Sequence[Query], targets: Sequence[int], limit: float) -> Answer:
    if len(queries) == 1:
        return _answer(queries[0], limit)
    for query in queries:
        query.contraction.check(limit)
    answers = [_answer(query, limit) for query in queries]
    rows = {}
    for position, (query, answer) in enumerate(zip(queries, answers, strict=True)):
        pieces = np.split(answer.probabilities, np.cumsum(query.sizes[:-1], dtype=np.int64))
        rows.update(zip(query.marginals or [targets[position]], pieces, strict=True))
    return Answer(np.concatenate([rows[target] for target in targets]), np.any([a.undefined for a in answers], axis=0))


def _case_by_case(flat: Flat, mode: Mode, cases: Cases, targets: Sequence[int], joint: bool, limit: float) -> Answer:
    def answer(case: int) -> Answer | None:
        queries = _queries(flat, mode, cases.one(case), targets, joint, limit)
        if any(query.contraction.bytes * thread_count() > limit for query in queries):
            for query in queries:
                query.contraction.check(limit)
            return None
        advance(1)
        return _combine(queries, targets, limit)

    with task("Cases", len(cases.codes)) as advance:
        answers = thread_map(answer, range(len(cases.codes)))
        done = [
            found or solve(flat, mode, cases.one(case), targets, joint, limit) for case, found in enumerate(answers)
        ]
    return _joined(done)


def _joined(answers: Sequence[Answer]) -> Answer:
    return Answer(*(np.concatenate(parts, axis=-1) for parts in zip(*answers, strict=True)))


def map_cases(function: Callable[[slice], T], query: Query, entries: int, limit: float) -> Iterator[T]:
    """Apply a function to runs of cases, on all cores that the memory allows. Each case has `entries` outputs."""
    contraction, size = query.contraction, len(query.codes)
    runs = min(2**18 // entries, 2e7 * size / max(contraction.cost, 1)) // contraction.lanes
    pieces = blocks(size, contraction.lanes * max(int(runs), 1))
    crowded = contraction.bytes * contraction.lanes * thread_count() > limit
    mapped = map if crowded or contraction.cost < _WORTH_THREADS else thread_map
    for wave in blocks(len(pieces), 64):  # Results are used up wave by wave, so their memory stays bounded.
        yield from mapped(function, pieces[wave])


def _answer(query: Query, limit: float) -> Answer:
    contraction = query.contraction
    contraction.check(limit)
    versions = [query.data, _nudged(query.data)] if query.can_cancel else [query.data]
    if len(query.codes) == 1:
        return _normalised(query.sizes, [query.scores(data, query.codes, limit) for data in versions])
    prepared = [(data, contraction.prepare(data, query.codes)) for data in versions]

    def answer(block: slice) -> Answer:
        scores = [query.scores(data, query.codes[block], limit, shared) for data, shared in prepared]
        advance(block.stop - block.start)
        return _normalised(query.sizes, scores)

    with task("Cases", len(query.codes)) as advance:
        return _joined(list(map_cases(answer, query, sum(query.sizes), limit)))


def _nudged(data: Numbers) -> Numbers:
    noise = np.random.default_rng(0).uniform(-_NUDGE, _NUDGE, data.view(np.float64).shape).view(data.dtype)
    nudged: Numbers = data * (1 + noise)
    return nudged


def _normalised(sizes: Sequence[int], versions: Sequence[tuple[Floats, Floats]]) -> Answer:
    scores, scales = versions[0]
    if len(sizes) == 1 == len(versions):
        totals = scores.sum(axis=0)
        undefined = totals == 0
        return Answer(scores / (totals + undefined), undefined)
    starts = np.cumsum([0, *sizes[:-1]])
    noise: Floats | float = 0.0
    if len(versions) > 1:
        nudged, nudged_scales = versions[1]
        moved = np.abs(nudged * np.exp(np.minimum(nudged_scales - scales, 500)) - scores)
        noise = np.add.reduceat(moved, starts) / _MOVED
        scores = np.maximum(scores, 0)  # Only rounding makes one negative: the allowed couplings are semidefinite.
    totals = np.add.reduceat(scores, starts)
    undefined = totals <= noise
    return Answer(scores / np.repeat(totals + undefined, sizes, axis=0), undefined.any(axis=0))
