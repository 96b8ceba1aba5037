"""One planned sum of products, run on any data and any number of cases within a memory limit."""

import math
from functools import cached_property

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Floats, Ints
from surething.networks.engine.entries import load, locate, positions
from surething.networks.engine.factors import Factors, Numbers
from surething.networks.engine.kernels import RADIX_BITS, run_many, run_one, run_wide
from surething.networks.engine.ordering import find_order
from surething.networks.engine.plan import BATCHED, SIZE, make_plan

_FLOOR = 1e-270
"""Factors are scaled so that no derivative of the sum passes 1. Underflow then costs it under 1e-308 a step, and a
sum above this floor is right to the last digit. Any other is computed again in wide numbers."""

_LANES, _FEWEST_LANES, _FEWEST_CASES = 256, 32, 6
_CACHE, _ROOMY = 2**20, 2**24
"""Numbers in an arena that fits the cache, and in the largest one in which cases still run side by side."""

_SPEED_UP = 4
"""How much faster a multiplication is when cases run side by side."""


class TooLarge(InputError):
    """A plan needs more memory than is allowed."""


class Contraction:
    """The sum of the chosen factors' product, by the states of the kept variables, and the wanted factors' beliefs.

    `columns` gives each observed variable's column in the codes, and -1 for the others. Making one only plans:
    `cost` is about the multiplications for all `cases`, and `bytes` the memory that a run needs at least.
    """

    def __init__(
        self, factors: Factors, chosen: Ints, columns: Ints, kept: Ints, wanted: Ints, cases: int = 1, itemsize: int = 8
    ) -> None:
        self._problem = factors, chosen, columns
        batch = min(cases, _FEWEST_CASES + (cases - _FEWEST_CASES) / _SPEED_UP) * 1.0
        order, self.cost, width = find_order(factors, chosen, columns, kept, batch)
        self.bytes, self.lanes = self.cost / batch * itemsize, 1
        if self.cost / batch < 2.0**50:
            self.plan = plan = make_plan(factors, chosen, columns, order, width, len(kept), wanted, batch)
            self.cost, self.bytes = plan.cost, plan.size * itemsize
            if own := (plan.size - plan.shared_size) * itemsize // 8:
                if own * _FEWEST_LANES <= _ROOMY:
                    self.lanes = min(max(_CACHE // own // _FEWEST_LANES, 1) * _FEWEST_LANES, _LANES)
                # Running side by side gains less and less as the arena outgrows the cache.
                self.cost *= min(1 + own * _FEWEST_LANES / (4 * _CACHE), cases / batch)
                inputs = plan.tensors[1 : len(chosen) + 1]
                self.cost += cases * float(inputs[:, SIZE] @ inputs[:, BATCHED])

    def check(self, limit: float, factor: float = 1) -> None:
        """Refuse a plan that needs more than `limit` bytes, before anything is allocated."""
        if (need := self.bytes * factor) > limit:
            amount = (
                f"about {need / 1e9:.3g} GB of memory" if math.isfinite(need) else "more memory than any computer has"
            )
            raise TooLarge(
                f"This query needs {amount}, and the limit is {limit / 1e9:g} GB. Ask for fewer targets, let fewer "
                "variables interfere, observe variables that join many others, or raise the limit with --memory."
            )

    @cached_property
    def located(self) -> tuple[Ints, Ints, Ints]:
        """Where the input tensors lie in the data."""
        return locate(*self._problem, self.plan.ranks, self.plan.tensors)

    def prepare(self, data: Numbers, codes: Ints) -> Numbers:
        """Do the work that is the same for every case. With a single case, that is all of it."""
        plan = self.plan
        shared = np.empty(plan.shared_size, data.dtype)
        load(plan.tensors, self.located, data, codes[:1], 0, shared, 0)
        run_one(plan.cards, plan.tensors, plan.steps[: plan.shared_steps], shared)
        return shared

    def run(self, data: Numbers, codes: Ints, limit: float, shared: Numbers | None = None) -> tuple[Numbers, Floats]:
        """The outputs, (entries, cases), and the logarithm of the scale by which each case's are to be multiplied."""
        plan, cases = self.plan, len(codes)
        places = positions(plan.tensors, plan.outputs)
        shared = self.prepare(data, codes) if shared is None else shared
        if plan.size == plan.shared_size:
            values = shared[places, None] if cases == 1 else np.repeat(shared[places, None], cases, axis=1)
        else:
            values = self._run_batched(data, codes, shared, places, limit)
        del shared
        scales = np.zeros(cases)
        sums = np.abs(values[0] if len(plan.outputs) > 1 else np.abs(values).sum(axis=0))
        if sums.min() < _FLOOR:
            self.check(limit, 1 + 4 / data.itemsize)
            for case in np.flatnonzero(sums < _FLOOR):
                values[:, case], scales[case] = self._run_wide(data, codes[case : case + 1], places)
        return values, scales

    def _run_batched(self, data: Numbers, codes: Ints, shared: Numbers, places: Ints, limit: float) -> Numbers:
        plan, steps = self.plan, self.plan.steps[self.plan.shared_steps :]
        values = np.empty((len(places), len(codes)), data.dtype)
        lanes = min(self.lanes, len(codes))
        if lanes < _FEWEST_CASES or self.bytes * lanes > limit:
            arena = np.empty(plan.size, data.dtype)
            arena[: len(shared)] = shared
            for case in range(len(codes)):
                load(plan.tensors, self.located, data, codes[case : case + 1], 1, arena, 0)
                run_one(plan.cards, plan.tensors, steps, arena)
                values[:, case] = arena[places]
            return values
        own = plan.size - len(shared)
        arena = _aligned(own * lanes, data.dtype)
        for start in range(0, len(codes), lanes):
            some = codes[start : start + lanes]
            load(plan.tensors, self.located, data, some, 1, arena, len(shared))
            run_many(plan.cards, plan.tensors, steps, shared, arena, len(some))
            values[:, start : start + lanes] = arena[: own * len(some)].reshape(own, -1)[places - len(shared)]
        return values

    def _run_wide(self, data: Numbers, codes: Ints, places: Ints) -> tuple[Numbers, float]:
        plan = self.plan
        arena, exponents = np.empty(plan.size, data.dtype), np.zeros(plan.size, np.int32)
        for batched in (0, 1):
            load(plan.tensors, self.located, data, codes, batched, arena, 0)
        run_wide(plan.cards, plan.tensors, plan.steps, arena, exponents)
        values, powers = arena[places], exponents[places]
        if not values.any():
            return values, 0.0
        top = int(powers[values != 0].max())
        return values * np.exp2(np.clip(powers - top, -9, 0) * float(RADIX_BITS)), top * RADIX_BITS * math.log(2)


def _aligned(size: int, dtype: np.dtype[np.generic]) -> Numbers:
    """An array that starts on a cache line, so that no vector load straddles two."""
    spare = np.empty(size + 8, dtype)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + size]
