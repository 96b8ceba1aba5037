"""Exact posteriors by name: classical, quantum, or with chosen variables interfering."""

import math
from collections.abc import Iterable, Mapping
from itertools import accumulate
from numbers import Real
from typing import TypeAlias

from surething.core.defaults import NETWORK_MEMORY
from surething.core.errors import InputError, listing
from surething.core.types import Floats
from surething.data.labels import several
from surething.networks.engine.factors import Flat, flatten
from surething.networks.evidence import Cases, find_variable, given_case
from surething.networks.network import Network
from surething.networks.query import CLASSICAL, Mode
from surething.networks.solving import solve

Targets: TypeAlias = str | Iterable[str] | None

CANCELLED = (
    "the amplitudes cancel, completely or so nearly that only rounding noise is left, and no probability follows. "
    "Change a phase or an angle."
)
IMPOSSIBLE = "impossible: the network gives it probability 0. Check the states, or the zeros in the tables."


def posteriors(
    network: Network,
    targets: Targets = None,
    given: Mapping[str, object] | None = None,
    *,
    quantum: bool = False,
    interfere: Mapping[str, float] | None = None,
    memory: float = NETWORK_MEMORY,
) -> dict[str, Floats]:
    """Each target's probabilities, in the order of its states. With no targets, every variable's."""
    flat = flatten(network)
    numbers, mode = find_targets(flat, targets), find_mode(flat, quantum, interfere)
    values = answer(flat, mode, given_case(flat, given), numbers, False, byte_limit(memory))
    ends = accumulate(flat.cards[number] for number in numbers)
    return {
        flat.names[number]: values[end - flat.cards[number] : end] for number, end in zip(numbers, ends, strict=True)
    }


def answer(flat: Flat, mode: Mode, case: Cases, targets: list[int], joint: bool, limit: float) -> Floats:
    """One case's probabilities, one target after another or jointly, or the error that says why it has none."""
    probabilities, undefined = solve(flat, mode, case, targets, joint, limit)
    if undefined[0]:
        if mode == CLASSICAL or solve(flat, CLASSICAL, case, [], True, limit).undefined[0]:
            states = (f"{name}={state}" for name, state in named_case(flat, case).items())
            raise InputError(f"The evidence {listing(states)} is {IMPOSSIBLE}")
        raise InputError(f"In this query {CANCELLED}")
    return probabilities[:, 0]


def named_case(flat: Flat, case: Cases) -> dict[str, str]:
    """A case's states by variable, as the network spells them."""
    pairs = zip(case.variables, case.codes[0].tolist(), strict=True)
    return {flat.names[variable]: flat.nodes[variable].states[code] for variable, code in pairs}


def find_targets(flat: Flat, targets: Targets) -> list[int]:
    """The targets' numbers, each once. With none, all variables."""
    names = several(targets)
    return list({find_variable(flat, name, "Among the targets"): None for name in names} or range(flat.count))


def find_mode(flat: Flat, quantum: bool, interfere: Mapping[str, float] | None) -> Mode:
    """The mode that these options ask for, with each angle checked against its variable's number of states."""
    if not interfere:
        return Mode(True) if quantum else CLASSICAL
    if quantum:
        raise InputError("--quantum lets every variable interfere, and --interfere only those named. Give one of them.")
    cosines: dict[int, float] = {}
    for name, angle in interfere.items():
        variable = find_variable(flat, name, "Among the interfering variables")
        if not isinstance(angle, Real) or not math.isfinite(angle):
            raise InputError(f"The angle of {name!r} is {angle!r}. Give a finite number of radians.")
        card, least = flat.cards[variable], least_cosine(flat.cards[variable])
        if math.cos(angle) < least - 1e-12:
            raise InputError(
                f"The angle {angle:g} of {name!r} can give a negative score: with {card} states, cos θ must be at "
                f"least -1/{card - 1}. Give an angle from 0 to {math.floor(math.acos(least) * 1e4) / 1e4} radians."
            )
        cosines[variable] = max(math.cos(angle), least)
    return Mode(False, cosines)


def least_cosine(card: int) -> float:
    """The lowest cosine that all pairs of this many paths can share."""
    return -1 / max(card - 1, 1)


def byte_limit(memory: float) -> float:
    """A limit in gigabytes, checked, as bytes."""
    if not 0 < memory < math.inf:
        raise InputError(f"The memory limit is {memory} GB. Give a number above 0.")
    return memory * 1e9
