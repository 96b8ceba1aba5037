"""How kernels are compiled: on first use, cached on disk, and without the GIL so that threads can share the work."""

import logging
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba
from numba.core import event

P = ParamSpec("P")
R = TypeVar("R")

# Enough freedom to vectorise sums and fuse multiplications, while infinities and NaN keep their meaning.
_FAST_MATH = {"contract", "reassoc", "nsz", "arcp"}


class _Notice(event.Listener):  # type: ignore[misc]
    """Says why a first run is slow. Numba raises this event only when its cache misses."""

    def on_start(self, event: object) -> None:
        logging.getLogger("surething").info(
            "Compiling for this computer. Later runs reuse the result and start faster."
        )

    def on_end(self, event: object) -> None:
        pass


event.register("numba:compile", _Notice())


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a kernel with Numba. Division by zero gives inf or NaN, as in NumPy."""
    options = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        kernel = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Numba found no writable cache, beside the package or in the user's home.
        kernel = numba.njit(**options)(function)
    return cast("Callable[P, R]", kernel)
