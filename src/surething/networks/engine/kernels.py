"""The loops that run a plan's steps: for one case, for many side by side, and with an exponent for every entry.

Indices are unsigned, which spares the test for a negative index and lets the loops over cases vectorise.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from surething.core.compiled import compiled
from surething.core.types import Ints
from surething.networks.engine.factors import Numbers
from surething.networks.engine.plan import BATCHED, LENGTH, PLACE, SCOPE, SIZE

Offsets: TypeAlias = NDArray[np.uint64]

RADIX_BITS = 128
"""A wide number is its mantissa times 2 to the power of this times its exponent."""

_RADIX = 2.0**RADIX_BITS
_SHIFTS = np.array([1.0, _RADIX**-1, _RADIX**-2, _RADIX**-3, 0.0])
_TABLE = 48
"""Loops over variables are unrolled into tables of offsets until a table is this long."""


@compiled
def _scratch(cards: Ints, tensors: Ints) -> tuple[Offsets, Offsets]:
    widest = 1
    for card in cards:
        widest = max(widest, card)
    return np.empty((2, _TABLE * widest, 3), np.uint64), np.empty((tensors.shape[1], 4), np.uint64)


@compiled
def _nest(
    cards: Ints, tensors: Ints, result: int, left: int, right: int, inner: Offsets, outer: Offsets
) -> tuple[int, int, int, int]:
    """Lay out one step's loops, as offsets into its three tensors.

    `inner[0]` lists entries of the result and `inner[1]` terms of their sums; `outer` has the size and strides of the
    other variables. Returns the lengths of these three, and the number of outer rounds.
    """
    entries, terms, depth, rounds = 1, 1, 0, 1
    for side in range(3):
        inner[0, 0, side] = inner[1, 0, side] = 0
    at_result, at_left, at_right = tensors[result, LENGTH], tensors[left, LENGTH], tensors[right, LENGTH]
    by_result, by_left, by_right = 1, 1, 1
    while at_result or at_left or at_right:
        in_result = tensors[result, SCOPE + at_result - 1] if at_result else -1
        in_left = tensors[left, SCOPE + at_left - 1] if at_left else -1
        in_right = tensors[right, SCOPE + at_right - 1] if at_right else -1
        rank = max(in_result, in_left, in_right)
        card = cards[rank]
        outer[depth, 0] = outer[depth, 1] = outer[depth, 2] = 0
        if in_result == rank:
            outer[depth, 0], by_result, at_result = by_result, by_result * card, at_result - 1
        if in_left == rank:
            outer[depth, 1], by_left, at_left = by_left, by_left * card, at_left - 1
        if in_right == rank:
            outer[depth, 2], by_right, at_right = by_right, by_right * card, at_right - 1
        summed = int(in_result != rank)
        length = terms if summed else entries
        if length >= _TABLE:
            outer[depth, 3], depth, rounds = card, depth + 1, rounds * card
            continue
        for place in range(length, length * card):
            for side in range(3):
                inner[summed, place, side] = inner[summed, place - length, side] + outer[depth, side]
        entries, terms = (entries, terms * card) if summed else (entries * card, terms)
    return entries, terms, depth, rounds


@compiled
def _origins(tensors: Ints, steps: Ints, step: int, outer: Offsets, depth: int, turn: int) -> tuple[int, int, int]:
    """Where an outer round starts in the step's three tensors."""
    rest, result = np.uint64(turn), np.uint64(tensors[steps[step, 0], PLACE])
    left, right = np.uint64(tensors[steps[step, 1], PLACE]), np.uint64(tensors[steps[step, 2], PLACE])
    for level in range(depth):
        rest, state = rest // outer[level, 3], rest % outer[level, 3]
        result += state * outer[level, 0]
        left += state * outer[level, 1]
        right += state * outer[level, 2]
    return result, left, right  # type: ignore[return-value]


@compiled
def run_one(cards: Ints, tensors: Ints, steps: Ints, arena: Numbers) -> None:
    """Run steps for a single case."""
    inner, outer = _scratch(cards, tensors)
    for step in range(len(steps)):
        entries, terms, depth, rounds = _nest(
            cards, tensors, steps[step, 0], steps[step, 1], steps[step, 2], inner, outer
        )
        start = np.uint64(tensors[steps[step, 0], PLACE])
        for entry in range(np.uint64(tensors[steps[step, 0], SIZE])):
            arena[start + entry] = 0
        for turn in range(rounds):
            result, left, right = _origins(tensors, steps, step, outer, depth, turn)
            if terms > entries:
                for entry in range(entries):
                    one, other, total = left + inner[0, entry, 1], right + inner[0, entry, 2], arena[0] * 0
                    for term in range(terms):
                        total += arena[one + inner[1, term, 1]] * arena[other + inner[1, term, 2]]
                    arena[result + inner[0, entry, 0]] += total
                continue
            for term in range(0, terms - 1, 2):
                one, other = left + inner[1, term, 1], right + inner[1, term, 2]
                next_one, next_other = left + inner[1, term + 1, 1], right + inner[1, term + 1, 2]
                for entry in range(entries):
                    here, there = inner[0, entry, 1], inner[0, entry, 2]
                    arena[result + inner[0, entry, 0]] += (
                        arena[one + here] * arena[other + there] + arena[next_one + here] * arena[next_other + there]
                    )
            if terms % 2:
                one, other = left + inner[1, terms - 1, 1], right + inner[1, terms - 1, 2]
                for entry in range(entries):
                    arena[result + inner[0, entry, 0]] += (
                        arena[one + inner[0, entry, 1]] * arena[other + inner[0, entry, 2]]
                    )


@compiled
def run_many(cards: Ints, tensors: Ints, steps: Ints, shared: Numbers, arena: Numbers, cases: int) -> None:
    """Run batched steps, whose left tensor is batched. In the arena, the cases of one entry lie side by side."""
    inner, outer = _scratch(cards, tensors)
    lanes, base, listed = np.uint64(cases), np.uint64(len(shared)), np.empty((inner.shape[1], 2), np.uint64)
    for step in range(len(steps)):
        entries, terms, depth, rounds = _nest(
            cards, tensors, steps[step, 0], steps[step, 1], steps[step, 2], inner, outer
        )
        start = (np.uint64(tensors[steps[step, 0], PLACE]) - base) * lanes
        for lane in range(np.uint64(tensors[steps[step, 0], SIZE]) * lanes):
            arena[start + lane] = 0
        both = tensors[steps[step, 2], BATCHED]
        for turn in range(rounds):
            result, left, right = _origins(tensors, steps, step, outer, depth, turn)
            for entry in range(entries):
                target, count = (result + inner[0, entry, 0] - base) * lanes, 0
                for term in range(terms):  # List the terms, but for those whose shared factor is 0.
                    other = right + inner[0, entry, 2] + inner[1, term, 2]
                    listed[count, 0] = (left + inner[0, entry, 1] + inner[1, term, 1] - base) * lanes
                    listed[count, 1] = (other - base) * lanes if both else other
                    count += 1 if both else shared[other] != 0
                for term in range(0, count, 2):
                    a, b = listed[term, 0], listed[term, 1]
                    c, d = listed[min(term + 1, count - 1), 0], listed[min(term + 1, count - 1), 1]
                    if not both:
                        first, second = shared[b], shared[d] * (term + 1 < count)
                        for lane in range(lanes):
                            arena[target + lane] += arena[a + lane] * first + arena[c + lane] * second
                    elif term + 1 < count:
                        for lane in range(lanes):
                            arena[target + lane] += (
                                arena[a + lane] * arena[b + lane] + arena[c + lane] * arena[d + lane]
                            )
                    else:
                        for lane in range(lanes):
                            arena[target + lane] += arena[a + lane] * arena[b + lane]


@compiled
def run_wide(cards: Ints, tensors: Ints, steps: Ints, arena: Numbers, exponents: NDArray[np.int32]) -> None:
    """Run steps for a single case, in numbers that cannot underflow. The exponents of the inputs start at 0."""
    inner, outer = _scratch(cards, tensors)
    for step in range(len(steps)):
        for side in range(1, 3):
            start = tensors[steps[step, side], PLACE]
            for place in range(start, start + tensors[steps[step, side], SIZE]):
                while 0 < abs(arena[place].real) + abs(arena[place].imag) < 1 / _RADIX:
                    arena[place] *= _RADIX
                    exponents[place] -= 1
                while abs(arena[place].real) + abs(arena[place].imag) > 2:
                    arena[place] /= _RADIX
                    exponents[place] += 1
        entries, terms, depth, rounds = _nest(
            cards, tensors, steps[step, 0], steps[step, 1], steps[step, 2], inner, outer
        )
        start = tensors[steps[step, 0], PLACE]
        for place in range(start, start + tensors[steps[step, 0], SIZE]):
            arena[place], exponents[place] = 0, 0
        for turn in range(rounds):
            result, left, right = _origins(tensors, steps, step, outer, depth, turn)
            for entry in range(entries):
                target = result + inner[0, entry, 0]
                total, exponent = arena[target], exponents[target] + 0
                for term in range(terms):
                    one = left + inner[0, entry, 1] + inner[1, term, 1]
                    other = right + inner[0, entry, 2] + inner[1, term, 2]
                    product, power = arena[one] * arena[other], exponents[one] + exponents[other]
                    if product == 0:
                        continue
                    if total == 0 or power > exponent:
                        total, exponent = total * _SHIFTS[min(abs(power - exponent), 4)] + product, power
                    else:
                        total += product * _SHIFTS[min(exponent - power, 4)]
                arena[target], exponents[target] = total, exponent
