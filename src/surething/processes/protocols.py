"""How Python and NumPy see a stand-in: what it refuses to become, and how NumPy's functions reach its arithmetic."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Number


class StandIn:
    """A value that is not known yet. Object arrays look up `sqrt`, `exp` and so on by name."""

    __slots__ = ()

    @staticmethod
    @abstractmethod
    def _single(ufunc: np.ufunc) -> Callable[..., Number]:
        """What a ufunc does to single values."""

    @staticmethod
    @abstractmethod
    def _where(test: Number, yes: Number, no: Number) -> Number:
        """What `np.where` does to single values."""

    def __bool__(self) -> NoReturn:
        raise InputError("a parameter decides an `if` or a comparison. Use np.where(test, yes, no) or np.maximum")

    def __float__(self) -> NoReturn:
        raise InputError(
            "a parameter is turned into a plain float. Leave out float(), give an array that holds it dtype=object, "
            "or wrap the function that needs numbers in surething.batched"
        )

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options or ufunc.nout != 1 or ufunc.signature:
            return NotImplemented
        return elementwise(self._single(ufunc), inputs)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.where:
            return elementwise(self._where, arguments)
        if function is np.clip:
            return np.minimum(np.maximum(arguments[0], arguments[1]), arguments[2])
        return function._implementation(*arguments, **options)

    def __getattr__(self, name: str) -> Callable[..., Number]:
        ufunc = getattr(np, name, None) if not name.startswith("_") else None
        if not isinstance(ufunc, np.ufunc):
            raise AttributeError(name)
        return lambda *others: ufunc(self, *others)


def elementwise(function: Callable[..., Number], inputs: Sequence[Any]) -> Any:
    """Apply a function of single values to arrays, which broadcast and may hold stand-ins."""

    def apply(*values: Number) -> Number:  # A NumPy scalar would hand the operation straight back to the ufunc.
        return function(*(value.item() if isinstance(value, np.generic) else value for value in values))

    return np.frompyfunc(apply, len(inputs), 1)(*(np.asarray(value, dtype=object) for value in inputs))
