"""Sums of products of tables that hold parameters, along the inference engine's plan.

To the planner a parameter is like evidence that differs between cases, so it puts off the work that depends on one.
Everything before that is plain arithmetic, done once; only the rest is traced.
"""

import math
from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from surething.core.errors import InputError
from surething.networks.engine.contraction import Contraction
from surething.networks.engine.factors import Factors
from surething.networks.engine.plan import BATCHED, LENGTH, SCOPE, Plan

Array: TypeAlias = NDArray[Any]
"""Numbers, or objects where an entry may be a parameter's stand-in."""

Factor: TypeAlias = tuple[Sequence[Hashable], Array]

MOST_TRACED = 200_000
"""Multiplications that depend on a parameter, in one condition."""
_MOST_BYTES = 1e9
_WEIGHT = 4000
"""How many cases a parameter counts as: tracing a multiplication costs about a thousand plain ones."""


def contract(factors: Sequence[Factor], kept: Sequence[Hashable]) -> Array:
    """The factors' product summed over all but the kept variables, up to a constant positive factor."""
    sizes = {variable: size for scope, array in factors for variable, size in zip(scope, array.shape, strict=True)}
    numbers = {variable: number for number, variable in enumerate(sizes)}
    scopes = [[numbers[variable] for variable in scope] for scope, _ in factors]
    plan = _plan(
        list(sizes.values()), scopes, [array.dtype == object for _, array in factors], [*map(numbers.get, kept)]
    )
    tensors: dict[int, tuple[list[int], Array]] = {0: ([], np.ones(()))}
    tensors |= {
        place: (plan.ranks[scope].tolist(), array)
        for place, (scope, (_, array)) in enumerate(zip(scopes, factors, strict=True), 1)
    }
    for result, *pair in plan.steps.tolist():
        scope = _scope(plan, result)
        operands = [tensors.pop(tensor) if tensor else tensors[0] for tensor in pair]
        local = {rank: axis for axis, rank in enumerate({rank: None for ranks, _ in operands for rank in ranks})}
        parts: list[Any] = [part for ranks, array in operands for part in (array, [local[rank] for rank in ranks])]
        traced = plan.tensors[result, BATCHED]
        array = np.asarray(np.einsum(*parts, [local[rank] for rank in scope]), dtype=object if traced else None)
        tensors[result] = scope, array if traced else np.asarray(array / (np.abs(array).max() or 1.0))
    return tensors[int(plan.outputs[0])][1]


def _plan(cards: list[int], scopes: list[list[int]], traced: list[bool], kept: list[Any]) -> Plan:
    marked = [[*scope, len(cards)] if mark else scope for scope, mark in zip(scopes, traced, strict=True)]
    variables = [variable for scope in marked for variable in scope]
    parts = [*cards, 1], np.cumsum([0, *map(len, marked)]), variables, [0] * len(variables), [0] * len(scopes)
    lists: Any = range(len(scopes)), [*[-1] * len(cards), 0], kept, []
    chosen, columns, last, wanted = (np.array(part, dtype=np.int64) for part in lists)
    factors = Factors(*(np.array(part, dtype=np.int64) for part in parts))
    contraction = Contraction(factors, chosen, columns, last, wanted, _WEIGHT, 16)
    if contraction.bytes > _MOST_BYTES:
        raise InputError(f"a condition needs over {_MOST_BYTES / 1e9:g} GB of memory. Let fewer variables interfere")
    plan = contraction.plan
    work = sum(
        math.prod(plan.cards[list({*_scope(plan, left), *_scope(plan, right)})].tolist())
        for result, left, right in plan.steps.tolist()
        if plan.tensors[result, BATCHED]
    )
    if work > MOST_TRACED:
        raise InputError(
            f"a condition needs {work:,} multiplications for each set of parameters, and the limit is "
            f"{MOST_TRACED:,}. Free the angles, phases or tables of fewer variables"
        )
    return plan


def _scope(plan: Plan, tensor: int) -> list[int]:
    scope: list[int] = plan.tensors[tensor, SCOPE : SCOPE + plan.tensors[tensor, LENGTH]].tolist()
    return scope
