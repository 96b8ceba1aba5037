"""Posteriors for numbered targets and cases, by the cheapest route, with a status for each case that has none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from surething.core.progress import task
from surething.core.types import Bools, Floats, Ints
from surething.networks.engine.factors import Flat, Numbers
from surething.networks.engine.pruning import lineages
from surething.networks.engine.witness import witnessed
from surething.networks.evidence import Cases
from surething.networks.query import CLASSICAL, Mode, Query
from surething.networks.sharing import cheaper_apart, map_cases, map_patterns

_NUDGE, _MOVED = 1e-13, 1e-5
"""Scores are rounding noise if changing every amplitude by the first fraction changes them by the second. A result
that passes has about eight right digits or more."""

_WORTH_SPLITTING, _WORTH_SORTING = 1e6, 2e3
"""Multiplications for one case, from which it pays to try a plan for each lineage, and to look for repeated cases."""


class Answer(NamedTuple):
    """Probabilities as (states of one target after another, cases), and the cases whose scores vanish."""

    probabilities: Floats
    undefined: Bools


def solve(flat: Flat, mode: Mode, cases: Cases, targets: Sequence[int], joint: bool, limit: float) -> Answer:
    """The posterior of each target, or their joint posterior, for every case, within `limit` bytes."""
    queries, size = _queries(flat, mode, cases, targets, joint, limit), len(cases.codes)
    if size == 1 or (effort := _effort(queries, limit)) < _WORTH_SORTING * size + 1e6:
        return _combine(queries, targets, limit)
    distinct, which = cases.distinct()
    if len(distinct.codes) < 0.8 * size:
        return _picked(solve(flat, mode, distinct, targets, joint, limit), which)
    groups = cheaper_apart(cases, effort, lambda own: _effort(_queries(flat, mode, own, targets, joint, limit), limit))
    if not groups:
        return _combine(queries, targets, limit)

    def answer(rows: Ints, share: float) -> Answer:
        found = _combine(_queries(flat, mode, cases.rows(rows), targets, joint, limit), targets, share)
        advance(len(rows))
        return found

    with task("Cases", size) as advance:
        return _picked(_joined(list(map_patterns(answer, groups, limit))), np.argsort(np.concatenate(groups)))


def _effort(queries: Sequence[Query], limit: float) -> float:
    return sum(query.effort(limit) for query in queries)


def _queries(flat: Flat, mode: Mode, cases: Cases, targets: Sequence[int], joint: bool, limit: float) -> list[Query]:
    """One query for all targets or, where it is cheaper, one for each last target and its ancestors."""
    if joint or len(targets) == 1:
        return [Query(flat, mode, cases, kept=targets, cut=True)]
    whole = Query(flat, mode, cases, marginals=targets, cut=True)
    budget = whole.effort(limit)
    if budget < _WORTH_SPLITTING * len(cases.codes):
        return [whole]
    if mode.quantum:  # Nothing can be pruned, but a forward pass alone needs less memory.
        if np.isfinite(budget) or np.isinf(Query(flat, mode, cases, kept=targets[:1]).effort(limit)):
            return [whole]
        return [Query(flat, mode, cases, kept=[target]) for target in targets]
    groups, parts, spent = lineages(flat, targets), [], 0.0
    for group in groups:
        parts.append(Query(flat, mode, cases, marginals=group, cut=True))
        spent += parts[-1].effort(limit)
        if spent >= budget * min(1, (len(parts) + 2) / len(groups)):
            return [whole]
    return parts


def _combine(queries: Sequence[Query], targets: Sequence[int], limit: float) -> Answer:
    for query in queries:
        query.contraction.check(limit)
    answers = [_answer(query, limit) for query in queries]
    _check_cut_off(queries[0], answers[0].undefined, limit)
    if len(queries) == 1:
        return answers[0]
    rows: dict[int, Floats] = {}
    for position, (query, answer) in enumerate(zip(queries, answers, strict=True)):
        pieces = np.split(answer.probabilities, np.cumsum(query.sizes[:-1], dtype=np.int64))
        rows.update(zip(query.marginals or [targets[position]], pieces, strict=True))
    return Answer(np.concatenate([rows[target] for target in targets]), np.any([a.undefined for a in answers], axis=0))


def _check_cut_off(query: Query, undefined: Bools, limit: float) -> None:
    """Mark the cases that the tables left out make impossible. Only those with no witness need their sum."""
    flat, cases = query.flat, query.cases
    if len(query.cut_off) and flat.has_zeros:
        found = witnessed(flat.factors, flat.probabilities, query.cut_off, np.array(cases.variables), cases.codes)
        if not found.all():
            rows = np.flatnonzero(~found)
            whole = Query(flat, CLASSICAL, cases.rows(rows))
            whole.contraction.check(limit)
            undefined[rows] |= _answer(whole, limit).undefined


def _joined(answers: Sequence[Answer]) -> Answer:
    return Answer(*(np.concatenate(parts, axis=-1) for parts in zip(*answers, strict=True)))


def _picked(answer: Answer, cases: Ints) -> Answer:
    return Answer(answer.probabilities[:, cases], answer.undefined[cases])


def _answer(query: Query, limit: float) -> Answer:
    contraction = query.contraction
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
    return Answer(scores / np.repeat(totals + undefined, sizes, axis=0), np.logical_or.reduce(undefined))
