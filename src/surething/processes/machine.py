"""The compiled loop that runs every model's arithmetic, with the batch as its innermost, vectorised axis."""

import numpy as np
from numpy.typing import NDArray

from surething.core.compiled import compiled
from surething.core.types import Floats
from surething.processes.tape import Op

LANES = 128
"""Parameter sets that pass through the instructions together, so that the registers stay in the fastest cache."""


@compiled
def execute(code: NDArray[np.uint32], factors: Floats, registers: int, memory: Floats) -> None:
    """Run instructions (op, target, left, right) with their factors (a, b) on each column of memory."""
    r = np.empty((registers, LANES))
    for start in range(0, memory.shape[1], LANES):
        lanes = min(LANES, memory.shape[1] - start)
        first = np.uint64(start)
        for i in range(len(code)):
            op, t, x, y = code[i, 0], code[i, 1], code[i, 2], code[i, 3]
            a, b = factors[i, 0], factors[i, 1]
            if op == Op.MULTIPLY:
                for j in range(lanes):
                    r[t, j] = r[x, j] * r[y, j]
            elif op == Op.ADD:
                for j in range(lanes):
                    r[t, j] = r[x, j] + b * r[y, j]
            elif op == Op.LOAD:
                for j in range(lanes):
                    r[t, j] = memory[x, first + np.uint64(j)]
            elif op == Op.STORE:
                for j in range(lanes):
                    memory[t, first + np.uint64(j)] = a * r[x, j]
            elif op == Op.ONE:
                for j in range(lanes):
                    r[t, j] = 1.0
            elif op == Op.DIVIDE:
                for j in range(lanes):
                    r[t, j] = r[x, j] / r[y, j]
            elif op == Op.SQRT:
                for j in range(lanes):
                    r[t, j] = np.sqrt(a * r[x, j])
            elif op == Op.MAXIMUM:
                for j in range(lanes):
                    r[t, j] = b * r[y, j] if b * r[y, j] > a * r[x, j] else a * r[x, j]
            else:
                for j in range(lanes):
                    r[t, j] = _rare(op, a * r[x, j], b * r[y, j])


@compiled
def _rare(op: int, x: float, y: float) -> float:
    """The operations that do not vectorise, or that few models use."""
    if op == Op.EXP:
        return float(np.exp(x))
    if op == Op.LOG:
        return float(np.log(x))
    if op == Op.SIN:
        return float(np.sin(x))
    if op == Op.COS:
        return float(np.cos(x))
    if op == Op.TANH:
        return float(np.tanh(x))
    if op == Op.POWER:
        return float(x**y)
    if op == Op.GREATER:
        return 1.0 if x > y else 0.0
    return y if x != 0 else 0.0
