"""Moving numbers between a network's tables and a plan's tensors, with the evidence of each case fixed."""

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Floats, Ints
from surething.networks.engine.factors import Factors, Numbers
from surething.networks.engine.plan import BATCHED, LENGTH, PLACE, SCOPE, SIZE


@compiled
def locate(factors: Factors, chosen: Ints, columns: Ints, ranks: Ints, tensors: Ints) -> tuple[Ints, Ints, Ints]:
    """Where the entries of the input tensors lie in the data, with every observed variable at its first state.

    Factor i has `index[bounds[i, 0]:bounds[i + 1, 0]]`, and its (column, stride) pairs of evidence are
    `moves[bounds[i, 1]:bounds[i + 1, 1]]`.
    """
    size, slots = 0, 0
    for place in range(len(chosen)):
        size += tensors[place + 1, SIZE]
        slots += factors.starts[chosen[place] + 1] - factors.starts[chosen[place]]
    index, moves = np.empty(size, np.int64), np.empty((slots, 2), np.int64)
    bounds, strides = np.zeros((len(chosen) + 1, 2), np.int64), np.empty((len(columns), 2), np.int64)
    for place in range(len(chosen)):
        start, moved = bounds[place, 0], bounds[place, 1]
        for slot in range(factors.starts[chosen[place]], factors.starts[chosen[place] + 1]):
            variable = factors.variables[slot]
            if columns[variable] >= 0:
                moves[moved, 0], moves[moved, 1] = columns[variable], factors.strides[slot]
                moved += 1
            else:
                strides[ranks[variable], 0], strides[ranks[variable], 1] = (
                    factors.strides[slot],
                    factors.cards[variable],
                )
        index[start], length = factors.offsets[chosen[place]], 1
        for slot in range(tensors[place + 1, LENGTH] - 1, -1, -1):
            rank = tensors[place + 1, SCOPE + slot]
            for entry in range(start + length, start + length * strides[rank, 1]):
                index[entry] = index[entry - length] + strides[rank, 0]
            length *= strides[rank, 1]
        bounds[place + 1, 0], bounds[place + 1, 1] = start + length, moved
    return index, moves, bounds


@compiled
def _shift(moves: Ints, bounds: Ints, place: int, codes: Ints, shifts: Ints) -> None:
    """How far each case's evidence moves the entries of one factor."""
    for case in range(len(codes)):
        shifts[case] = 0
    for move in range(bounds[place, 1], bounds[place + 1, 1]):
        for case in range(len(codes)):
            shifts[case] += codes[case, moves[move, 0]] * moves[move, 1]


@compiled
def load(
    tensors: Ints, located: tuple[Ints, Ints, Ints], data: Numbers, codes: Ints, batched: int, arena: Numbers, base: int
) -> None:
    """Fill the batched input tensors, or the shared ones, in an arena whose first place is `base`."""
    index, moves, bounds = located
    lanes, shifts = np.uint64(len(codes)), np.empty(len(codes), np.int64)
    if not batched:
        arena[0] = 1
    for place in range(len(bounds) - 1):
        if tensors[place + 1, BATCHED] == batched:
            _shift(moves, bounds, place, codes, shifts)
            target = np.uint64(tensors[place + 1, PLACE] - base) * lanes
            for entry in range(bounds[place, 0], bounds[place + 1, 0]):
                if lanes == 1:
                    arena[target] = data[np.uint64(index[entry] + shifts[0])]
                else:
                    for lane in range(lanes):
                        arena[target + lane] = data[np.uint64(index[entry] + shifts[lane])]
                target += lanes


@compiled
def positions(tensors: Ints, outputs: Ints) -> Ints:
    """The places of all entries of the outputs, one output after another."""
    size = 0
    for tensor in outputs:
        size += tensors[tensor, SIZE]
    places, size = np.empty(size, np.int64), 0
    for tensor in outputs:
        for entry in range(tensors[tensor, SIZE]):
            places[size + entry] = tensors[tensor, PLACE] + entry
        size += tensors[tensor, SIZE]
    return places


@compiled
def add_counts(located: tuple[Ints, Ints, Ints], codes: Ints, beliefs: Floats, weights: Floats, counts: Floats) -> None:
    """Add the weighted beliefs of the first factors, (entries, cases), to the counts of their table entries."""
    index, moves, bounds = located
    shifts = np.empty(len(codes), np.int64)
    for place in range(len(bounds) - 1):
        if bounds[place + 1, 0] > len(beliefs):
            break
        _shift(moves, bounds, place, codes, shifts)
        for entry in range(bounds[place, 0], bounds[place + 1, 0]):
            if bounds[place, 1] == bounds[place + 1, 1]:
                total = 0.0
                for case in range(len(codes)):
                    total += beliefs[entry, case] * weights[case]
                counts[index[entry]] += total
            else:
                for case in range(len(codes)):
                    counts[index[entry] + shifts[case]] += beliefs[entry, case] * weights[case]
