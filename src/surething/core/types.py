"""Type names that every layer uses."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

Number: TypeAlias = Any
"""A Python or NumPy number, or the stand-in for one that a model's function is traced with."""

Record: TypeAlias = dict[str, Any]
"""One row of a result: plain values that JSON can hold. What is undefined is None, never NaN."""

Tables: TypeAlias = dict[str, list[Record]]
"""Records by their JSON key, such as `tests` or `fits`."""
