"""Stand-ins for parameter values. A model's function runs once on them, and its arithmetic lands on a tape.

They behave like numbers, also inside NumPy arrays, so a model is written as on paper, for one parameter set.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Complex
from typing import Any, NoReturn, TypeAlias

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Floats
from surething.processes.tape import Call, Kernel, Node, Op, Tape, Term

Number: TypeAlias = Any
"""A Python or NumPy number, or a stand-in for one."""


class _Arithmetic:
    """What real and complex stand-ins share. Object arrays look up `sqrt`, `exp` and so on by name."""

    __slots__ = ()
    real: Number
    imag: Number

    def __add__(self, other: Number) -> Number:
        raise TypeError

    def __mul__(self, other: Number) -> Number:
        raise TypeError

    def __radd__(self, other: Number) -> Number:
        return self + other

    def __rmul__(self, other: Number) -> Number:
        return self * other

    def __neg__(self) -> Number:
        return self * -1.0

    def __pos__(self) -> Number:
        return self

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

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
        return elementwise(_UFUNCS.get(ufunc.__name__) or batched(ufunc), inputs)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.where:
            return elementwise(lambda test, yes, no: _gate(test, yes) + _gate(1 - test, no), arguments)
        if function is np.clip:
            return np.minimum(np.maximum(arguments[0], arguments[1]), arguments[2])
        return function._implementation(*arguments, **options)

    def __getattr__(self, name: str) -> Callable[..., Number]:
        ufunc = getattr(np, name, None) if not name.startswith("_") else None
        if not isinstance(ufunc, np.ufunc):
            raise AttributeError(name)
        return lambda *others: ufunc(self, *others)


class Symbol(_Arithmetic):
    """A real value: a node of the tape times a constant. Constant factors therefore cost nothing."""

    __slots__ = ("node", "scale", "tape")
    imag = 0.0

    def __init__(self, tape: Tape, node: int, scale: float = 1.0) -> None:
        self.tape, self.node, self.scale = tape, node, scale

    @property
    def real(self) -> "Symbol":
        return self

    def __add__(self, other: Number) -> Number:
        if _is_complex(other):
            return join(self + other.real, other.imag)
        if not isinstance(other, Symbol | Complex):
            return NotImplemented
        (left, a), (right, b) = sorted([term(self), term(other)], reverse=True)
        if b == 0 or left == right:
            return Symbol(self.tape, left) * (a + b)
        return Symbol(self.tape, self.tape.add(Node(Op.ADD, left, right, 1.0, b / a)), a)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Symbol):
            node = Node(Op.MULTIPLY, min(self.node, other.node), max(self.node, other.node))
            return Symbol(self.tape, self.tape.add(node), self.scale * other.scale)
        if _is_complex(other):
            return join(self * other.real, self * other.imag)
        if not isinstance(other, Complex):
            return NotImplemented
        scale = self.scale * float(other.real)
        return Symbol(self.tape, self.node, scale) if scale else 0.0

    def __truediv__(self, other: Number) -> Number:
        return self * (1 / other)

    def __rtruediv__(self, other: Number) -> Number:
        return Symbol(self.tape, self.tape.add(Node(Op.DIVIDE, 0, self.node)), 1 / self.scale) * other

    def __pow__(self, power: Number) -> Number:
        if isinstance(power, Complex) and power in (0.5, 1, 2, 3):
            return _apply(Op.SQRT, self) if power == 0.5 else self if power == 1 else self * self ** (power - 1)
        return _apply(Op.POWER, self, power)

    def __rpow__(self, base: Number) -> Number:
        return _apply(Op.POWER, base, self)

    def __abs__(self) -> Number:
        return _apply(Op.MAXIMUM, self, -self)

    def __gt__(self, other: Number) -> Number:
        return _apply(Op.GREATER, self, other)

    def __lt__(self, other: Number) -> Number:
        return _apply(Op.GREATER, other, self)

    def __ge__(self, other: Number) -> Number:
        return 1 - (self < other)

    def __le__(self, other: Number) -> Number:
        return 1 - (self > other)

    def __eq__(self, other: Number) -> Number:
        return (self >= other) * (self <= other)

    def __ne__(self, other: Number) -> Number:
        return (self > other) + (self < other)


class ComplexSymbol(_Arithmetic):
    """A complex value, as two real ones."""

    __slots__ = ("imag", "real")

    def __init__(self, real: Number, imag: Number) -> None:
        self.real, self.imag = real, imag

    def __add__(self, other: Number) -> Number:
        if isinstance(other, np.ndarray):
            return NotImplemented
        return join(self.real + other.real, self.imag + other.imag)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, np.ndarray):
            return NotImplemented
        return join(self.real * other.real - self.imag * other.imag, self.real * other.imag + self.imag * other.real)

    def __truediv__(self, other: Number) -> Number:
        return self * (1 / other)

    def __rtruediv__(self, other: Number) -> Number:
        return join(self.real, -self.imag) * (1 / squared(self)) * other

    def __pow__(self, power: int) -> Number:
        if not isinstance(power, int) or power < 1:
            raise InputError("a complex value is raised to a power that is not 1, 2, 3 and so on")
        return self if power == 1 else self * self ** (power - 1)

    def __abs__(self) -> Number:
        return squared(self) ** 0.5


def is_zero(value: Number) -> bool:
    """Whether a value is 0 for all parameters."""
    return not isinstance(value, _Arithmetic) and bool(value == 0)


def join(real: Number, imag: Number) -> Number:
    """The value real + i·imag."""
    if is_zero(imag):
        return real
    return ComplexSymbol(real, imag) if isinstance(real, Symbol) or isinstance(imag, Symbol) else complex(real, imag)


def squared(value: Number) -> Number:
    """The squared magnitude."""
    return value.real * value.real + value.imag * value.imag


def term(value: Number) -> Term:
    """A real value as a node and a factor; a constant is a multiple of node 0."""
    if isinstance(value, Symbol):
        return value.node, value.scale
    if _is_complex(value):
        raise InputError("a complex value stands where a real one is needed. Take abs(value) ** 2 of an amplitude")
    return 0, float(value)


def call(kernel: Kernel, shared: Sequence[Number], own: Sequence[Number], outputs: int) -> list[Number]:
    """Apply a batched kernel to real values: at once if all are constants, else when the tape is run."""
    tape = next((value.tape for value in (*shared, *own) if isinstance(value, Symbol)), None)
    if tape is None:
        result = kernel(np.array(shared, dtype=float).reshape(-1, 1), np.array(own, dtype=float).reshape(1, -1, 1))
        return list(result.ravel().tolist())
    nodes = tape.call(Call(kernel, tuple(map(term, shared)), tuple(map(term, own)), outputs))
    return [Symbol(tape, node) for node in nodes]


def batched(function: Callable[..., Any], outputs: int | None = None) -> Callable[..., Number]:
    """Let a model call a function that needs real NumPy arrays, such as `scipy.stats.norm.cdf`.

    The function gets one array per argument, with an entry per parameter set, and returns one such array, or
    `outputs` of them.
    """

    def apply(*arguments: Number) -> Number:
        results = call(_Batched(function), arguments, (), outputs or 1)
        return results if outputs else results[0]

    return apply


@dataclass(frozen=True)
class _Batched:
    function: Callable[..., Any]

    def __call__(self, shared: Floats, own: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self.function(*shared), dtype=np.float64).reshape(1, -1, shared.shape[1])


def _is_complex(value: Number) -> bool:
    return isinstance(value, ComplexSymbol | complex)


def _apply(op: Op, x: Number, y: Number = 1.0) -> Number:
    if not all(isinstance(value, _Arithmetic | Complex) for value in (x, y)):
        return NotImplemented
    (left, a), (right, b) = term(x), term(y)
    tape = x.tape if isinstance(x, Symbol) else y.tape
    return Symbol(tape, tape.add(Node(op, left, right, a, b)))


def _gate(test: Number, value: Number) -> Number:
    if not isinstance(test, Symbol):
        return value if test else 0.0
    return 0.0 if is_zero(value) else _apply(Op.GATE, test, value)


def _exp(x: Number) -> Number:
    if isinstance(x, ComplexSymbol):
        return np.exp(x.real) * join(np.cos(x.imag), np.sin(x.imag))
    return _apply(Op.EXP, x)


def _maximum(x: Number, y: Number) -> Number:
    return _apply(Op.MAXIMUM, x, y)


def elementwise(function: Callable[..., Number], inputs: Sequence[Any]) -> Any:
    """Apply a function of single values to arrays, which broadcast and may hold stand-ins."""

    def apply(*values: Number) -> Number:  # A NumPy scalar would hand the operation straight back to the ufunc.
        return function(*(value.item() if isinstance(value, np.generic) else value for value in values))

    return np.frompyfunc(apply, len(inputs), 1)(*(np.asarray(value, dtype=object) for value in inputs))


_UFUNCS: dict[str, Callable[..., Number]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "power": operator.pow,
    "negative": operator.neg,
    "absolute": operator.abs,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "less": operator.lt,
    "less_equal": operator.le,
    "conjugate": lambda x: join(x.real, -x.imag),
    "square": lambda x: x * x,
    "sqrt": lambda x: _apply(Op.SQRT, x),
    "exp": _exp,
    "log": lambda x: _apply(Op.LOG, x),
    "sin": lambda x: _apply(Op.SIN, x),
    "cos": lambda x: _apply(Op.COS, x),
    "tanh": lambda x: _apply(Op.TANH, x),
    "maximum": _maximum,
    "minimum": lambda x, y: -_maximum(-x, -y),
}
