"""A plan: which two tensors to multiply at each step, what to sum out there, and where each tensor lives.

Forward steps give the sum of the product over all but the kept variables. Backward steps give beliefs: a factor times
the derivative of that sum with respect to it, which is the factor's unnormalised marginal. No step divides, so one
plan serves probabilities and amplitudes, zeros included.
"""

from typing import NamedTuple

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Ints
from surething.networks.engine.factors import Factors

SIZE, BATCHED, PLACE, LENGTH, SCOPE = range(5)
"""The columns of a tensor's row. Its scope is ranks in the order, ascending; the last varies fastest in memory."""

_CHOICE = 6
"""The next pair is the cheapest among this many tensors, which keeps a variable with thousands of children linear."""


class Plan(NamedTuple):
    """Tensor 0 is the number 1, and tensor i + 1 is chosen factor i. A step is (result, left, right).

    A batched tensor differs between cases. The first `shared_steps` steps and `shared_size` places do not.
    """

    cards: Ints
    ranks: Ints
    tensors: Ints
    steps: Ints
    outputs: Ints
    shared_steps: int
    shared_size: int
    size: int
    cost: float


def make_plan(
    factors: Factors, chosen: Ints, columns: Ints, order: Ints, width: int, kept: int, wanted: Ints, batch: float
) -> Plan:
    """Plan the sum over all but the last `kept` variables of the order, then the beliefs of `chosen[wanted]`."""
    cards, ranks, tensors = _inputs(factors, chosen, columns, order, width, len(wanted) > 0, batch > 1)
    steps = np.empty((len(tensors), 3), np.int64)
    count = _forward(cards, tensors, steps, len(chosen), kept)
    outputs = steps[count - 1, :1].copy()
    if len(wanted):
        count, outputs = _backward(tensors, steps, count, wanted)
    steps, shared_steps, shared_size, size, cost = _arrange(cards, tensors, steps[:count], outputs, len(chosen), batch)
    return Plan(cards, ranks, tensors, steps, outputs, shared_steps, shared_size, size, cost)


@compiled
def _inputs(
    factors: Factors, chosen: Ints, columns: Ints, order: Ints, width: int, backward: bool, batched: bool
) -> tuple[Ints, Ints, Ints]:
    cards, ranks = np.empty(len(order), np.int64), np.empty(len(columns), np.int64)
    for rank in range(len(order)):
        cards[rank], ranks[order[rank]] = factors.cards[order[rank]], rank
    forward = len(chosen) + len(order) + 1
    tensors = np.empty(
        (1 + len(chosen) + (3 * forward + len(chosen) if backward else forward), SCOPE + width), np.int64
    )
    for tensor in range(len(chosen) + 1):
        tensors[tensor, SIZE], tensors[tensor, BATCHED], tensors[tensor, LENGTH] = 1, 0, 0
    for tensor in range(1, len(chosen) + 1):
        for slot in range(factors.starts[chosen[tensor - 1]], factors.starts[chosen[tensor - 1] + 1]):
            variable = factors.variables[slot]
            if columns[variable] >= 0:
                tensors[tensor, BATCHED] = batched
                continue
            place = SCOPE + tensors[tensor, LENGTH]
            while place > SCOPE and tensors[tensor, place - 1] > ranks[variable]:
                tensors[tensor, place] = tensors[tensor, place - 1]
                place -= 1
            tensors[tensor, place] = ranks[variable]
            tensors[tensor, LENGTH] += 1
            tensors[tensor, SIZE] *= factors.cards[variable]
    return cards, ranks, tensors


@compiled
def _union(cards: Ints, tensors: Ints, left: int, right: int, scope: Ints) -> tuple[int, float]:
    """Write the variables of two tensors to `scope`. Return how many they are, and the size of their product."""
    one, other, length, size = 0, 0, 0, 1.0
    while one < tensors[left, LENGTH] or other < tensors[right, LENGTH]:
        first = tensors[left, SCOPE + one] if one < tensors[left, LENGTH] else len(cards)
        second = tensors[right, SCOPE + other] if other < tensors[right, LENGTH] else len(cards)
        scope[length] = min(first, second)
        size *= cards[scope[length]]
        one, other, length = one + (first <= second), other + (second <= first), length + 1
    return length, size


@compiled
def _forward(cards: Ints, tensors: Ints, steps: Ints, inputs: int, kept: int) -> int:
    """Bucket elimination in pairs. A variable is summed out in the step that takes the last tensors that hold it."""
    last = len(cards) - kept
    holders = np.zeros(len(cards), np.int64)
    heads, links = np.zeros(last + 1, np.int64), np.empty(len(tensors), np.int64)
    bucket, scope = np.empty(inputs + 2, np.int64), np.empty(len(cards), np.int64)
    for tensor in range(1, inputs + 1):
        for slot in range(tensors[tensor, LENGTH]):
            holders[tensors[tensor, SCOPE + slot]] += 1
        home = min(tensors[tensor, SCOPE], last) if tensors[tensor, LENGTH] else last
        links[tensor], heads[home] = heads[home], tensor

    count = 0
    for rank in range(last + 1):
        held, tensor = 0, heads[rank]
        while tensor:
            bucket[held] = tensor
            held, tensor = held + 1, links[tensor]
        while held == 1 or (held == 0 and rank == last):  # A tensor with no partner is multiplied by 1.
            bucket[held] = 0
            held += 1
        while held > 1:
            one, other, cheapest = held - 2, held - 1, np.inf
            for first in range(max(held - _CHOICE, 0), held if held > 2 else 0):
                for second in range(first + 1, held):
                    size = _union(cards, tensors, bucket[first], bucket[second], scope)[1]
                    if tensors[bucket[first], BATCHED] | tensors[bucket[second], BATCHED]:
                        size *= 64
                    if size < cheapest:
                        one, other, cheapest = first, second, size
            left, right, result = bucket[one], bucket[other], inputs + 1 + count
            steps[count, 0], steps[count, 1], steps[count, 2] = result, left, right
            count += 1
            for tensor in (left, right):
                for slot in range(tensors[tensor, LENGTH]):
                    holders[tensors[tensor, SCOPE + slot]] -= 1
            tensors[result, SIZE], tensors[result, LENGTH] = 1, 0
            tensors[result, BATCHED] = tensors[left, BATCHED] | tensors[right, BATCHED]
            for slot in range(_union(cards, tensors, left, right, scope)[0]):
                if holders[scope[slot]] or scope[slot] >= last:
                    holders[scope[slot]] += 1
                    tensors[result, SCOPE + tensors[result, LENGTH]] = scope[slot]
                    tensors[result, LENGTH] += 1
                    tensors[result, SIZE] *= cards[scope[slot]]
            held -= 1
            bucket[other] = bucket[held]
            bucket[one] = bucket[held - 1]
            bucket[held - 1] = result
        if held and rank < last:
            tensor = bucket[0]
            home = min(tensors[tensor, SCOPE], last) if tensors[tensor, LENGTH] else last
            links[tensor], heads[home] = heads[home], tensor
    return count


@compiled
def _backward(tensors: Ints, steps: Ints, forward: int, wanted: Ints) -> tuple[int, Ints]:
    """Append the steps of reverse-mode differentiation, along the branches that lead to wanted factors."""
    root = steps[forward - 1, 0]
    needed, adjoints = np.zeros(root + 1, np.int64), np.zeros(root + 1, np.int64)
    outputs = np.empty(len(wanted) + 1, np.int64)
    outputs[0] = root
    for place in range(len(wanted)):
        needed[wanted[place] + 1] = place + 1
    for step in range(forward):
        needed[steps[step, 0]] = -1 if needed[steps[step, 1]] or needed[steps[step, 2]] else 0
    count = forward
    for step in range(forward - 1, -1, -1):
        for side in range(1, 3):
            tensor = steps[step, side]
            left, right = adjoints[steps[step, 0]], steps[step, 3 - side]
            for stage in range((needed[tensor] != 0) + (needed[tensor] > 0)):
                result = root + 1 + count - forward
                for column in range(SCOPE + tensors[tensor, LENGTH]):
                    tensors[result, column] = tensors[tensor, column]
                tensors[result, BATCHED] = tensors[left, BATCHED] | tensors[right, BATCHED]
                steps[count, 0], steps[count, 1], steps[count, 2] = result, left, right
                count += 1
                if stage:
                    outputs[needed[tensor]] = result
                else:
                    adjoints[tensor], left, right = result, result, tensor
    return count, outputs


@compiled
def _arrange(
    cards: Ints, tensors: Ints, given: Ints, outputs: Ints, inputs: int, batch: float
) -> tuple[Ints, int, int, int, float]:
    """Put shared steps first, and give each tensor a place that an earlier one of its size class has left."""
    steps, scope = np.empty_like(given), np.empty(len(cards), np.int64)
    last_use = np.zeros(len(tensors), np.int64)
    count, shared_steps, cost = 0, 0, 0.0
    for batched in range(2):
        shared_steps = count
        for step in range(len(given)):
            result, left, right = given[step, 0], given[step, 1], given[step, 2]
            if tensors[result, BATCHED] == batched:
                if tensors[right, BATCHED]:
                    left, right = right, left
                steps[count, 0], steps[count, 1], steps[count, 2] = result, left, right
                last_use[left] = last_use[right] = count
                cost += _union(cards, tensors, left, right, scope)[1] * (batch if batched else 1.0)
                count += 1
    for tensor in outputs:
        last_use[tensor] = count

    free, links = np.zeros((2, 64), np.int64), np.empty(len(tensors), np.int64)
    classes, ends = np.empty(len(tensors), np.int64), np.zeros(2, np.int64)
    for step in range(-inputs - 1, count):
        tensor = steps[step, 0] if step >= 0 else step + inputs + 1
        batched, power = tensors[tensor, BATCHED], 0
        while 1 << power < tensors[tensor, SIZE]:
            power += 1
        classes[tensor] = power
        vacated = free[batched, power]
        if vacated:
            tensors[tensor, PLACE], free[batched, power] = tensors[vacated, PLACE], links[vacated]
        else:
            tensors[tensor, PLACE] = ends[batched]
            ends[batched] += 1 << power
        for side in range(1, 3 if step >= 0 else 0):
            used = steps[step, side]
            if used and last_use[used] == step and tensors[used, BATCHED] == batched:
                links[used], free[batched, classes[used]] = free[batched, classes[used]], used
    for tensor in range(inputs + 1 + count):
        tensors[tensor, PLACE] += ends[0] * tensors[tensor, BATCHED]
    return steps, shared_steps, ends[0], ends[0] + ends[1], cost
