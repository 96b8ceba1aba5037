"""The Newton step of a quadratic, kept inside a box."""

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Bools, Floats


@compiled
def bounded_step(hessian: Floats, gradient: Floats, room: Floats, step: Floats, held: Bools, factor: Floats) -> bool:
    """Fill `step` with one that climbs gradient·s − ½·s·hessian·s, with room[0] ≤ s ≤ room[1].

    It solves for the free parameters, holds the one that leaves the box first, and solves again. False means that the
    Hessian is not positive definite. `held` and `factor` are work space.
    """
    size = len(step)
    for i in range(size):
        step[i], held[i] = 0.0, room[int(gradient[i] >= 0), i] == 0
    while True:
        # Cholesky's factor, with reciprocals on its diagonal, and the forward substitution.
        for i in range(size):
            if held[i]:
                continue
            right, pivot = gradient[i], hessian[i, i]
            for j in range(size):
                if held[j]:
                    right, factor[i, j] = right - hessian[i, j] * step[j], 0.0
                elif j < i:
                    entry = hessian[i, j]
                    for m in range(j):
                        entry -= factor[i, m] * factor[j, m]
                    factor[i, j] = entry * factor[j, j]
                    right, pivot = right - factor[i, j] * step[j], pivot - factor[i, j] ** 2
            if not pivot > 0:
                return False
            factor[i, i] = 1 / np.sqrt(pivot)
            step[i] = right * factor[i, i]
        first_out, excess = -1, 1.0
        for i in range(size - 1, -1, -1):
            if held[i]:
                continue
            for j in range(i + 1, size):
                step[i] -= 0.0 if held[j] else factor[j, i] * step[j]
            step[i] *= factor[i, i]
            limit = abs(room[int(step[i] > 0), i])
            if abs(step[i]) > excess * limit:
                first_out, excess = i, abs(step[i]) / max(limit, 1e-300)
        if first_out < 0:
            return True
        held[first_out], step[first_out] = True, room[int(step[first_out] > 0), first_out]
