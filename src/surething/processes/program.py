"""From a traced function to a program: stretches of arithmetic for the machine, with kernel calls between them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from surething.core.threads import blocks, thread_map
from surething.core.types import Floats, Number
from surething.processes.machine import LANES, execute
from surething.processes.symbols import Symbol, term
from surething.processes.tape import Call, Kernel, Node, Op, Tape, Term

_BLOCK_VALUES = 2**17
"""Values of memory that one block of the batch may fill: about the size of a core's own cache."""
_BLOCK_NANOSECONDS = 4e6
"""A slow model gets smaller blocks, of about this much work, so that even a short batch fills the cores."""
_NANOSECONDS = {Op.DIVIDE: 0.5, Op.SQRT: 0.8, Op.EXP: 4, Op.LOG: 4, Op.SIN: 8, Op.COS: 8, Op.TANH: 12, Op.POWER: 14}
_PLAIN_NANOSECONDS = 0.15
_KERNEL_NANOSECONDS = 40.0
"""Rough costs per parameter set: of the slow operations, of any other, and of a kernel call that states none."""


@dataclass(frozen=True, eq=False)
class _Arithmetic:
    code: NDArray[np.uint32]
    factors: Floats
    registers: int

    @property
    def cost(self) -> float:
        return sum(_NANOSECONDS.get(op, _PLAIN_NANOSECONDS) for op in self.code[:, 0].tolist())

    def run(self, memory: Floats) -> None:
        execute(self.code, self.factors, self.registers, memory)


@dataclass(frozen=True, eq=False)
class _Calls:
    kernel: Kernel
    count: int
    shared: slice
    own: slice
    results: slice

    @property
    def cost(self) -> float:
        stated = getattr(self.kernel, "cost", None)
        return float(stated(self.count)) if stated else _KERNEL_NANOSECONDS * self.count

    def run(self, memory: Floats) -> None:
        batch = memory.shape[1]
        own = memory[self.own].reshape(self.count, (self.own.stop - self.own.start) // self.count, batch)
        memory[self.results] = self.kernel(memory[self.shared], own).reshape(-1, batch)


@dataclass(frozen=True, eq=False)
class Program:
    """A pure, batched function from values (inputs, batch) to values (outputs, batch)."""

    stages: tuple[_Arithmetic | _Calls, ...]
    inputs: int
    outputs: slice
    rows: int

    @cached_property
    def cost(self) -> float:
        """About how many nanoseconds one parameter set takes on one core. It is counted, not timed, so never varies."""
        return 1.0 + sum(stage.cost for stage in self.stages)

    def __call__(self, values: Floats) -> Floats:
        size = max(1, _BLOCK_VALUES // (self.rows * LANES)) * LANES
        size = min(size, 2 ** max(3, round(np.log2(_BLOCK_NANOSECONDS / self.cost))))
        if values.shape[1] <= size:
            return self._run(values)
        result = np.empty((self.outputs.stop - self.outputs.start, values.shape[1]))

        def fill(share: list[slice]) -> None:
            for span in share:
                result[:, span] = self._run(values[:, span])

        spans = blocks(values.shape[1], size)
        thread_map(fill, [spans[share] for share in blocks(len(spans), 1 + len(spans) // 16)])
        return result

    def _run(self, values: Floats) -> Floats:
        memory = np.empty((self.rows, values.shape[1]))
        memory[: self.inputs] = values
        if values.shape[1]:
            for stage in self.stages:
                stage.run(memory)
        return memory[self.outputs]


def trace(function: Callable[[list[Symbol]], Sequence[Number]], inputs: int) -> Program:
    """Run a function of real values once, on stand-ins, and return the program that repeats it for a batch."""
    tape = Tape()
    outputs = function([Symbol(tape, tape.add(Node(Op.LOAD, i))) for i in range(inputs)])
    return _Builder(tape, inputs).build([term(value) for value in outputs])


class _Builder:
    """Drops what no output needs, merges kernel calls, and assigns rows of memory and registers."""

    def __init__(self, tape: Tape, inputs: int) -> None:
        self.nodes, self.calls = list(tape.nodes), list(tape.calls)
        self.inputs = self.rows = inputs
        self.row_of: dict[int, int] = {}
        self.stores: dict[int, list[tuple[int, Term]]] = defaultdict(list)  # By stage: a row and what it gets.
        self.stage_of: dict[int, int] = {}

    def build(self, outputs: list[Term]) -> Program:
        live = self._live(outputs)
        merged: dict[tuple[int, Kernel, tuple[Term, ...], int, int], dict[int, Call]] = defaultdict(dict)
        call_stage: dict[int, int] = {}
        for number in live:
            node = self.nodes[number]
            if node.op is not Op.RESULT:
                self.stage_of[number] = max((self.stage_of[operand] for operand in _operands(node)), default=0)
                continue
            if node.left not in call_stage:
                call = self.calls[node.left]
                stage = call_stage[node.left] = max(self.stage_of[source] for source, _ in call.shared + call.own)
                merged[stage, call.kernel, call.shared, len(call.own), call.outputs][node.left] = call
            self.stage_of[number] = call_stage[node.left] + 1
        steps: dict[int, list[_Calls]] = defaultdict(list)
        first_result: dict[int, int] = {}
        for (stage, kernel, shared, _, width), calls in merged.items():
            inputs = self._store(shared), self._store([part for call in calls.values() for part in call.own])
            results = self._reserve(width * len(calls))
            first_result |= {number: results.start + i * width for i, number in enumerate(calls)}
            steps[stage].append(_Calls(kernel, len(calls), *inputs, results))
        result_rows = self._store(outputs)
        work = self._place(live, first_result)
        stages: list[_Arithmetic | _Calls] = []
        for stage in range(max(self.stage_of.values(), default=0) + 1):
            stages += [self._assemble(work[stage], self.stores[stage]), *steps[stage]]
        return Program(tuple(stages), self.inputs, result_rows, self.rows)

    def _live(self, outputs: list[Term]) -> list[int]:
        live, seen_calls = {number for number, _ in outputs}, set()
        for number in reversed(range(len(self.nodes))):
            node = self.nodes[number]
            if number in live and node.op is Op.RESULT and node.left not in seen_calls:
                seen_calls.add(node.left)
                live.update(source for source, _ in self.calls[node.left].shared + self.calls[node.left].own)
            elif number in live:
                live.update(_operands(node))
        return sorted(live)

    def _reserve(self, rows: int) -> slice:
        self.rows += rows
        return slice(self.rows - rows, self.rows)

    def _store(self, terms: Sequence[Term]) -> slice:
        span = self._reserve(len(terms))
        for row, value in enumerate(terms, span.start):
            self.stores[self.stage_of[value[0]]].append((row, value))
        return span

    def _place(self, live: Iterable[int], first_result: dict[int, int]) -> dict[int, list[int]]:
        """The arithmetic of each stage. What a later stage needs from an earlier one gets a row of memory."""
        work: dict[int, list[int]] = defaultdict(list)
        for number in live:
            node = self.nodes[number]
            if node.op in (Op.LOAD, Op.RESULT):
                self.row_of[number] = node.left if node.op is Op.LOAD else first_result[node.left] + node.right
            elif node.op is not Op.ONE:
                work[self.stage_of[number]].append(number)
            for operand in _operands(node):
                if operand and operand not in self.row_of and self.stage_of[operand] < self.stage_of[number]:
                    self.row_of[operand] = self._store([(operand, 1.0)]).start
        return work

    def _assemble(self, work: list[int], stores: list[tuple[int, Term]]) -> _Arithmetic:
        stores_of: dict[int, list[Node]] = defaultdict(list)
        for row, (number, factor) in stores:
            stores_of[number].append(Node(Op.STORE, number, row, factor))
        sequence: list[tuple[int, Node]] = []
        for number in work:
            sequence += [(number, self.nodes[number]), *((-1, store) for store in stores_of.pop(number, ()))]
        sequence += [(-1, store) for rest in stores_of.values() for store in rest]
        last_use = {operand: i for i, (_, node) in enumerate(sequence) for operand in _operands(node)}
        register: dict[int, int] = {}
        free: list[int] = []
        code: list[tuple[float, ...]] = []

        def claim(number: int) -> int:
            register[number] = free.pop() if free else len(register)
            return register[number]

        for i, (number, node) in enumerate(sequence):
            for operand in _operands(node):
                if operand not in register:
                    code.append((Op.LOAD if operand else Op.ONE, claim(operand), self.row_of.get(operand, 0), 0, 1, 1))
            # The target is claimed before the operands are released: a loop whose rows overlap is not vectorised.
            sources = [register[operand] for operand in _operands(node)]
            target = node.right if node.op is Op.STORE else claim(number)
            code.append((node.op, target, sources[0], sources[-1], node.a, node.b))
            free += [register.pop(operand) for operand in set(_operands(node)) if last_use[operand] == i]
        table = np.array(code, dtype=np.float64).reshape(-1, 6)
        return _Arithmetic(table[:, :4].astype(np.uint32), table[:, 4:].copy(), len(register) + len(free))


def _operands(node: Node) -> tuple[int, ...]:
    if node.op is Op.STORE:
        return (node.left,)
    return () if node.op in (Op.ONE, Op.LOAD, Op.RESULT) else (node.left, node.right)
