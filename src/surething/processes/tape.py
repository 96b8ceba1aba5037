"""A record of arithmetic: each distinct operation once, in the order in which it can be computed."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from surething.core.types import Floats

Kernel: TypeAlias = Callable[[Floats, Floats], Floats]
"""A batched routine that the tape can call.

It takes shared inputs (rows, batch) and the own inputs of several calls (calls, rows, batch), and returns
(calls, outputs, batch). Calls to equal kernels with the same shared inputs are merged, so a kernel is hashable.
It may have a method `cost(calls)`: the nanoseconds that so many merged calls take for one parameter set.
"""


class Op(IntEnum):
    """What a node computes from x = a · left and y = b · right."""

    ADD = 0
    MULTIPLY = 1
    DIVIDE = 2
    SQRT = 3
    EXP = 4
    LOG = 5
    SIN = 6
    COS = 7
    TANH = 8
    POWER = 9
    MAXIMUM = 10
    GREATER = 11
    GATE = 12  # y where x is not 0, else 0, even if y is NaN
    ONE = 13
    LOAD = 14  # On the tape: input number `left`. In a program: a row of memory.
    STORE = 15
    RESULT = 16  # Output number `right` of call number `left`.


class Node(NamedTuple):
    """One operation on earlier nodes."""

    op: Op
    left: int = 0
    right: int = 0
    a: float = 1.0
    b: float = 1.0


Term: TypeAlias = tuple[int, float]
"""A node and a constant factor."""


class Call(NamedTuple):
    """One use of a kernel."""

    kernel: Kernel
    shared: tuple[Term, ...]
    own: tuple[Term, ...]
    outputs: int


class Tape:
    """Nodes and calls by number. Node 0 is the constant 1."""

    def __init__(self) -> None:
        self.nodes: dict[Node, int] = {Node(Op.ONE): 0}
        self.calls: dict[Call, int] = {}

    def add(self, node: Node) -> int:
        """The number of this node, which is recorded if it is new."""
        return self.nodes.setdefault(node, len(self.nodes))

    def call(self, call: Call) -> list[int]:
        """The nodes that hold a call's outputs."""
        number = self.calls.setdefault(call, len(self.calls))
        return [self.add(Node(Op.RESULT, number, output)) for output in range(call.outputs)]
