"""A copy of a user's function that can be traced although it uses np.zeros, math.exp, max or SciPy's expm.

Those need plain floats. In the copy, and in the functions of the same file that it calls, their names lead to versions
that accept stand-ins. The user's own function and module are left as they are.
"""

import sys
from collections.abc import Callable
from functools import partial, reduce
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from surething.processes.markov import flow
from surething.processes.process import Matrix, entries
from surething.processes.protocols import elementwise
from surething.processes.symbols import ComplexSymbol, Symbol, is_zero, join, squared

_LIBRARIES = ("math", "cmath", "numpy", "scipy")
_MAKERS = (np.zeros, np.ones, np.empty, np.eye, np.identity, np.full, np.zeros_like, np.ones_like, np.empty_like)


def adapted(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, looking its global names up among the substitutes."""
    names: dict[str, Any] = {"max": partial(_extreme, max, np.maximum), "min": partial(_extreme, min, np.minimum)}

    def copy(original: Any) -> Any:
        if not isinstance(original, FunctionType) or original.__globals__ is not function.__globals__:
            return _substitute(original)
        result = FunctionType(original.__code__, names, None, original.__defaults__, original.__closure__)
        result.__kwdefaults__ = original.__kwdefaults__
        return result

    names |= {name: copy(value) for name, value in list(function.__globals__.items())}
    copied: Callable[..., Any] = copy(function)
    return copied


class _Library:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return _substitute(getattr(self._module, name))


def _substitute(original: Any) -> Any:
    if isinstance(original, ModuleType):
        return _Library(original) if original.__name__.partition(".")[0] in _LIBRARIES else original
    if any(original is maker for maker in _MAKERS):
        return partial(_make, original)
    if isinstance(original, np.ufunc):
        return _Traceable(original, lambda *inputs: elementwise(original, inputs))
    name = getattr(original, "__name__", "") if callable(original) else ""
    if any(original is getattr(sys.modules.get(module), name, 0) for module in ("math", "cmath")):
        from scipy import special

        return _Traceable(original, getattr(np, name, None) or getattr(special, name, original))
    if original is getattr(sys.modules.get("scipy.linalg"), "expm", _expm):
        return _Traceable(original, _expm)
    return next((_Traceable(original, other) for known, other in _OTHERS if original is known), original)


class _Traceable:
    """Calls the original on plain numbers, and the other version where an argument holds stand-ins."""

    def __init__(self, original: Any, other: Callable[..., Any]) -> None:
        self._original, self._other = original, other

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if any(map(_traced, arguments)):
            return self._other(*arguments, **options)
        return self._original(*map(_plain, arguments), **options)


def _traced(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_traced, value))
    if isinstance(value, np.ndarray):
        return value.dtype == object and any(map(_traced, value.flat))
    return isinstance(value, Symbol | ComplexSymbol)


def _plain(value: Any) -> Any:
    return np.array(value.tolist()) if isinstance(value, np.ndarray) and value.dtype == object else value


def _make(maker: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """An array that stand-ins can be stored in. One of whole numbers or truth values stays as it is."""
    array = (np.zeros if maker is np.empty else maker)(*arguments, **options)
    return array.astype(object) if array.dtype.kind in "fc" else array


def _extreme(plain: Callable[..., Any], pairwise: np.ufunc, *arguments: Any, **options: Any) -> Any:
    values = list(arguments if len(arguments) > 1 else arguments[0])
    return reduce(pairwise, values) if _traced(values) and not options else plain(values, **options)


def _expm(matrix: Matrix) -> Matrix:
    """A complex A + iB is exponentiated as the real [[A, −B], [B, A]]."""
    size, cells = len(matrix), entries(matrix)
    generator = {at: value.real for at, value in cells.items()}
    if doubled := any(not is_zero(value.imag) for value in cells.values()):
        for (i, j), value in cells.items():
            generator |= {(i + size, j + size): value.real, (i + size, j): value.imag, (i, j + size): -value.imag}
    columns = [flow(generator, unit, 1.0) for unit in np.eye(size, size * (1 + doubled)).tolist()]
    return np.array([[join(x[i], x[size + i] if doubled else 0.0) for x in columns] for i in range(size)], dtype=object)


def _objects(values: Any, dtype: Any = None) -> Any:
    return np.array(values, dtype=object)


_OTHERS: tuple[tuple[Any, Callable[..., Any]], ...] = (
    (np.array, _objects),
    (np.asarray, _objects),
    (np.real, lambda values: elementwise(lambda value: value.real, [values])),
    (np.imag, lambda values: elementwise(lambda value: value.imag, [values])),
    (np.linalg.norm, lambda values: np.sqrt(sum(map(squared, _objects(values).flat)))),
)
