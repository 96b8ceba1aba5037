"""The order in which variables are summed out: greedy heuristics, tried for as long as a better order could pay."""

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Floats, Ints
from surething.networks.engine.factors import Factors

_START, _DEGREE, _ROOM, _WAITING, _BATCHED, _MARK, _VISIT = range(7)
"""The columns of the graph: where a variable's neighbours are in the pool, and its flags."""

_HUB = 48
"""A variable with more neighbours than this cannot be next in any plan that fits in memory."""

_PATIENCE = 8.0
"""Search until the steps spent on it, times this, pass the multiplications that the best order needs."""

_MOST_EFFORT, _HOPELESS = 5e7, 1e17
"""Search stops after this many steps, or once all three heuristics need this many multiplications for one case."""


def find_order(factors: Factors, chosen: Ints, columns: Ints, kept: Ints, batch: float) -> tuple[Ints, float, int]:
    """The variables to sum out and then the kept ones, the multiplications this takes, and the most variables at once.

    A variable with a column is fixed by the evidence. Work that depends on the evidence counts `batch` times.
    """
    order, cost, width, spent = _eliminate(factors, chosen, columns, kept, batch, 0, np.inf)
    attempt = 1
    while (
        spent * _PATIENCE * attempt**0.5 < cost and spent < _MOST_EFFORT and (attempt < 3 or cost < _HOPELESS * batch)
    ):
        other, other_cost, other_width, effort = _eliminate(factors, chosen, columns, kept, batch, attempt, cost)
        if other_cost < cost:
            order, cost, width = other, other_cost, other_width
        spent += effort
        attempt += 1
    return order, cost, width


@compiled
def _eliminate(
    factors: Factors, chosen: Ints, columns: Ints, kept: Ints, batch: float, attempt: int, bound: float
) -> tuple[Ints, float, int, float]:
    """One greedy pass, given up at cost `bound`. Attempts go round three heuristics, later ones with noise."""
    cards = factors.cards
    graph, pool, used = _connect(factors, chosen, columns)
    for variable in kept:
        graph[variable, _WAITING] = 0
    count = len(cards)
    scores = np.empty(count + 1)
    winners = np.empty(2 * count, np.int64)
    order = np.empty(count, np.int64)
    stale = np.empty(count, np.int64)
    scores[count] = np.inf
    for place in range(2 * count):
        winners[place] = count
    pending = 0
    for variable in range(count):
        if graph[variable, _WAITING]:
            stale[pending] = variable
            pending += 1

    done, width, stamp, cost, effort = 0, len(kept), 0, 0.0, 2000.0 + 4.0 * count
    while True:
        for place in range(pending):
            variable = stale[place]
            if graph[variable, _WAITING]:
                stamp += 1
                scores[variable], steps = _score(graph, pool, cards, variable, batch, attempt, stamp)
                effort += steps
                _promote(winners, scores, variable, variable)
        variable = winners[1]
        if variable == count:
            break
        graph[variable, _WAITING] = 0
        _promote(winners, scores, variable, count)
        order[done] = variable
        done += 1

        pending = degree = graph[variable, _DEGREE]
        size = cards[variable] * (batch if graph[variable, _BATCHED] else 1.0)
        for place in range(degree):
            stale[place] = pool[graph[variable, _START] + place]
            graph[stale[place], _VISIT] = done
            size *= cards[stale[place]]
        cost += size
        width = max(width, degree + 1)
        if cost >= bound or degree > _HUB:
            return order[:0], np.inf, width, effort

        for place in range(degree):
            neighbour = stale[place]
            graph[neighbour, _BATCHED] |= graph[variable, _BATCHED]
            if graph[neighbour, _DEGREE] + degree > graph[neighbour, _ROOM]:
                pool, used = _move(graph, pool, used, neighbour, 2 * (graph[neighbour, _DEGREE] + degree))
            stamp += 1
            start = end = graph[neighbour, _START]
            for slot in range(start, start + graph[neighbour, _DEGREE]):
                if pool[slot] != variable:
                    graph[pool[slot], _MARK] = stamp
                    pool[end] = pool[slot]
                    end += 1
            earlier = end
            for slot in range(degree):
                if slot != place and graph[stale[slot], _MARK] != stamp:
                    pool[end] = stale[slot]
                    end += 1
            graph[neighbour, _DEGREE] = end - start
            effort += end - start + degree
            if attempt % 3 and end > earlier:  # New edges also change the fill of the variables next to them.
                for slot in range(start, earlier):
                    if graph[pool[slot], _VISIT] != done:
                        graph[pool[slot], _VISIT] = done
                        stale[pending] = pool[slot]
                        pending += 1

    size = batch
    for variable in kept:
        order[done] = variable
        done += 1
        size *= cards[variable]
    return order[:done], cost + size, width, effort


@compiled
def _connect(factors: Factors, chosen: Ints, columns: Ints) -> tuple[Ints, Ints, int]:
    """Join the free variables that share a factor. Each has its neighbours in a stretch of the pool."""
    starts, variables = factors.starts, factors.variables
    graph = np.zeros((len(columns), 7), np.int64)
    for factor in chosen:
        for slot in range(starts[factor], starts[factor + 1]):
            graph[variables[slot], _ROOM] += starts[factor + 1] - starts[factor] + 1
    used = 0
    for variable in range(len(columns)):
        graph[variable, _START] = used
        used += graph[variable, _ROOM]
    pool = np.empty(3 * used + 64, np.int64)
    for factor in chosen:
        for slot in range(starts[factor], starts[factor + 1]):
            variable = variables[slot]
            if columns[variable] < 0:
                graph[variable, _WAITING] = 1
                for other in range(starts[factor], starts[factor + 1]):
                    if columns[variables[other]] >= 0:
                        graph[variable, _BATCHED] = 1
                    elif other != slot:
                        pool[graph[variable, _START] + graph[variable, _DEGREE]] = variables[other]
                        graph[variable, _DEGREE] += 1
    for variable in range(len(columns)):
        start = end = graph[variable, _START]
        for slot in range(start, start + graph[variable, _DEGREE]):
            if graph[pool[slot], _MARK] != -1 - variable:
                graph[pool[slot], _MARK] = -1 - variable
                pool[end] = pool[slot]
                end += 1
        graph[variable, _DEGREE] = end - start
    return graph, pool, used


@compiled
def _move(graph: Ints, pool: Ints, used: int, variable: int, room: int) -> tuple[Ints, int]:
    """Give a variable's neighbours more room, at the end of the pool."""
    larger = pool
    if used + room > len(pool):
        larger = np.empty(2 * (used + room), np.int64)
        for slot in range(used):
            larger[slot] = pool[slot]
    for slot in range(graph[variable, _DEGREE]):
        larger[used + slot] = pool[graph[variable, _START] + slot]
    graph[variable, _START], graph[variable, _ROOM] = used, room
    return larger, used + room


@compiled
def _score(
    graph: Ints, pool: Ints, cards: Ints, variable: int, batch: float, attempt: int, stamp: int
) -> tuple[float, int]:
    """How bad it is to sum a variable out next (table size, edges added, or their weight), and the steps this took."""
    start, degree = graph[variable, _START], graph[variable, _DEGREE]
    if degree > _HUB:
        return 1e200 * degree, 20
    heuristic, weighted = attempt % 3, attempt % 3 == 1
    size, total, fill, steps = 1.0 * cards[variable], 0, 0.0, 20 + degree
    for slot in range(start, start + degree):
        size *= cards[pool[slot]]
        total += cards[pool[slot]] if weighted else 1
        graph[pool[slot], _MARK] = stamp
    if heuristic:
        for slot in range(start, start + degree):
            neighbour = pool[slot]
            weight = cards[neighbour] if weighted else 1
            missing = total - weight
            for other in range(graph[neighbour, _START], graph[neighbour, _START] + graph[neighbour, _DEGREE]):
                missing -= (graph[pool[other], _MARK] == stamp) * (cards[pool[other]] if weighted else 1)
            fill += weight * missing
            steps += graph[neighbour, _DEGREE]
    score = fill + size / (size + 1e4) if heuristic else size
    if graph[variable, _BATCHED] and attempt % 2 == 0 and batch > 1:
        score = (score + 1) * batch
    if attempt > 2:
        noise = (variable * 7919 + attempt * 104729) % 65521
        score *= 1 + (noise * noise * 31 + noise * attempt) % 1009 / 1009
    return score, steps


@compiled
def _promote(winners: Ints, scores: Floats, leaf: int, entrant: int) -> None:
    """Replay one leaf's matches in a tournament whose overall winner, `winners[1]`, has the lowest score."""
    place = len(winners) // 2 + leaf
    winners[place] = entrant
    while place > 1:
        place //= 2
        left, right = winners[2 * place], winners[2 * place + 1]
        winners[place] = left if scores[left] < scores[right] else right
