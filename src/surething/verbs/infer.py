"""`infer`: posteriors from a network, classical or quantum-like."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress, islice, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from surething.core.defaults import NETWORK_MEMORY
from surething.core.errors import InputError
from surething.core.types import Floats, Record
from surething.networks.engine.factors import Flat, flatten
from surething.networks.evidence import given_case
from surething.networks.inference import Targets, answer, byte_limit, find_mode, find_targets, named_case
from surething.networks.network import Network
from surething.networks.paths import Paths, enumerate_paths
from surething.networks.query import CLASSICAL
from surething.report.network_drawing import Drawing, draw_network
from surething.report.results import Results
from surething.verbs.infer_angles import angle_records
from surething.verbs.infer_cases import case_tables
from surething.verbs.network_input import PathLike, as_network

MOST_JOINT_STATES = 1_000_000
_MOST_PATHS_LISTED = 1024
_FULL_TURN = 6.3


@dataclass(frozen=True, eq=False, repr=False)
class Inference(Results):
    """Results that can draw their network, and do so in a notebook."""

    network: Network | None = field(default=None, kw_only=True)

    def drawing(self) -> Drawing:
        """The network as SVG, with the targets' classical posteriors and any quantum ones beside them."""
        if self.network is None or "joint" in self or "posteriors" not in self:
            raise InputError("A drawing shows single variables in one case. Leave out --joint and --cases.")
        quantum = self["posteriors"] if "classical" in self else None
        return draw_network(self.network, self.get("classical") or self["posteriors"], quantum, self.about["given"])

    def _repr_html_(self) -> str:
        drawn = self.network is not None and "posteriors" in self and "joint" not in self
        return (f'<div style="overflow:auto">{self.drawing()}</div>' if drawn else "") + super()._repr_html_()


def infer(
    network: Network | PathLike,
    targets: Targets = None,
    given: Mapping[str, object] | None = None,
    *,
    joint: bool = False,
    quantum: bool = False,
    interfere: Mapping[str, float] | None = None,
    path_phases: ArrayLike | None = None,
    pair_angles: ArrayLike | None = None,
    vary: Targets = None,
    observed: Mapping[str, float] | None = None,
    cases: object = None,
    blank_impossible: bool = False,
    memory: float = NETWORK_MEMORY,
) -> Inference:
    """The exact posterior of each target (of every variable, with none), or with `joint` of all targets together.

    It is classical unless `quantum` sums amplitudes over every unobserved variable, `interfere` gives some variables
    an angle, or `path_phases` or `pair_angles` set the paths' own. `posteriors` is variable → state → probability;
    a quantum result also has `classical` and `interference`, their difference.

    `vary` names variables whose angle is to run through its range, and `observed={state: probability}` asks which
    angle gives the one target that probability; alone, it tries every variable. The answers are in `angles`.

    `cases` is a file or frame with a column for each observed variable and blanks where it is not. The table `cases`
    then has a row for each, with columns `X=state`. `memory` is the limit in gigabytes.
    """
    network = as_network(network)
    flat = flatten(network)
    numbers, mode, limit = find_targets(flat, targets), find_mode(flat, quantum, interfere), byte_limit(memory)
    asked = (quantum, bool(interfere), path_phases is not None, pair_angles is not None)
    kind, *others = list(compress(("quantum", "interfere", "path_phases", "pair_angles"), asked)) or ["classical"]
    by_paths, by_angles = any(asked[2:]), bool(vary or observed)
    if others:
        raise InputError("--quantum, --interfere, --path-phases and --pair-angles exclude each other. Give one.")
    if cases is not None and (by_paths or by_angles):
        raise InputError("Paths and angles belong to one case. Give its evidence with --given, and leave out --cases.")
    if by_angles and (len(numbers) != 1 or quantum or by_paths):
        raise InputError("--vary and --observed need one --target, and go with --interfere or with no mode at all.")
    if by_paths and not (joint or len(numbers) == 1):
        raise InputError("Each target has paths of its own. Give one --target, or several with --joint.")

    case, joint = given_case(flat, given), joint and len(numbers) > 1
    labels = _labels(flat, numbers, joint)
    about: Record = {"verb": "infer", "title": network.name, "mode": kind, "given": named_case(flat, case)}
    if interfere:
        about["interfere"] = {name: float(angle) for name, angle in interfere.items()}
        about["notes"] = [
            f"The angle of {name!r} is {angle:g} radians, more than a full turn. For {angle:g} degrees, give "
            f"{math.radians(angle):.4f}."
            for name, angle in about["interfere"].items()
            if abs(angle) > _FULL_TURN
        ]
    if cases is not None:
        found, notes = case_tables(flat, mode, cases, given, numbers, joint, labels, blank_impossible, limit)
        return Inference(found, about | {"notes": [*about.get("notes", ()), *notes]}, network=network)

    values = classical = answer(flat, CLASSICAL, case, numbers, joint, limit)
    tables: dict[str, Any] = {}
    if by_paths:
        paths = enumerate_paths(flat, case, numbers)
        values = paths.with_phases(path_phases) if pair_angles is None else paths.with_pair_angles(pair_angles)  # type: ignore[arg-type]
        tables["paths"] = _path_records(network, paths)
    elif kind != "classical":
        values = answer(flat, mode, case, numbers, joint, limit)
    columns = {"posteriors": values}
    if kind != "classical":
        columns |= {"classical": classical, "interference": values - classical}
    tables = {key: _by_label(labels, column) for key, column in columns.items()} | tables
    if joint:
        tables["joint"] = _joint_records(flat, numbers, columns)
    if by_angles:
        tables["angles"] = angle_records(flat, mode, case, numbers[0], vary, observed or {}, limit)
    return Inference(tables, about, network=network)


def _labels(flat: Flat, targets: list[int], joint: bool) -> dict[str, tuple[str, ...]]:
    """The states of each target. Joint targets are one variable such as `smoke, lung`, with states like `yes, no`."""
    if not joint:
        return {flat.names[target]: flat.nodes[target].states for target in targets}
    if (size := math.prod(flat.cards[target] for target in targets)) > MOST_JOINT_STATES:
        raise InputError(
            f"These {len(targets)} targets have about 10^{math.log10(size):.0f} joint states, and the limit is "
            f"{MOST_JOINT_STATES:,}. Name fewer with --target, or leave out --joint."
        )
    states = product(*([_quoted(state) for state in flat.nodes[target].states] for target in targets))
    return {", ".join(flat.names[target] for target in targets): tuple(map(", ".join, states))}


def _quoted(state: str) -> str:
    return repr(state) if "," in state else state


def _by_label(labels: Mapping[str, tuple[str, ...]], values: Floats) -> dict[str, dict[str, float]]:
    numbers = iter(values.tolist())
    return {name: dict(zip(states, numbers, strict=False)) for name, states in labels.items()}


def _joint_records(flat: Flat, targets: list[int], columns: Mapping[str, Floats]) -> list[Record]:
    names, keys = [flat.names[target] for target in targets], ["probability", *list(columns)[1:]]
    rows = zip(
        product(*(flat.nodes[target].states for target in targets)),
        *(c.tolist() for c in columns.values()),
        strict=True,
    )
    return [
        {"states": dict(zip(names, states, strict=True)), **dict(zip(keys, values, strict=True))}
        for states, *values in rows
    ]


def _path_records(network: Network, paths: Paths) -> list[Record]:
    """The first paths in their order, each with its classical probability given the evidence."""
    shares = (np.abs(paths.amplitudes) ** 2).sum(axis=0)
    states = islice(product(*(network.nodes[name].states for name in paths.variables)), _MOST_PATHS_LISTED)
    return [
        {"path": number, "of": len(shares), "states": dict(zip(paths.variables, path, strict=True)), "classical": share}
        for number, (path, share) in enumerate(zip(states, (shares / shares.sum()).tolist(), strict=False), 1)
    ]
