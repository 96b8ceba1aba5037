"""Stand-ins for parameter values. A model's function runs once on them, and its arithmetic lands on a tape.

They behave like numbers, also inside NumPy arrays, so a model is written as on paper, for one parameter set.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Complex
from typing import Any

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Floats, Number
from surething.processes.protocols import StandIn
from surething.processes.tape import Call, Kernel, Node, Op, Tape, Term


class _Arithmetic(StandIn):
    """What real and complex stand-ins share."""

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

    @staticmethod
    def _single(ufunc: np.ufunc) -> Callable[..., Number]:
        return _UFUNCS.get(ufunc.__name__) or batched(ufunc)

    @staticmethod
    def _where(test: Number, yes: Number, no: Number) -> Number:
        return _gate(test, yes) + _gate(1 - test, no)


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
