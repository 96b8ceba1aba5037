"""The table `cases`: a row of posteriors for each row of a user's table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from surething.core.errors import InputError, listing
from surething.networks.engine.factors import Flat
from surething.networks.evidence import row_place
from surething.networks.inference import CANCELLED, IMPOSSIBLE
from surething.networks.query import CLASSICAL, Mode
from surething.networks.solving import solve
from surething.verbs.network_input import read_cases

_BYTES_PER_NUMBER = 120
"""What one probability takes on its way through arrays, a record and a file."""


def case_tables(
    flat: Flat,
    mode: Mode,
    data: object,
    given: Mapping[str, object] | None,
    targets: list[int],
    joint: bool,
    labels: Mapping[str, tuple[str, ...]],
    blank_impossible: bool,
    limit: float,
) -> tuple[dict[str, Any], list[str]]:
    """The records, in the table's order and after its columns that name no variable, and notes on the reading."""
    table, cases, others = read_cases(flat, data, given)
    names = [f"{name}={state}" for name, states in labels.items() for state in states]
    if mode != CLASSICAL:
        names += [f"{kind} {name}" for kind in ("classical", "interference") for name in names]
    if _BYTES_PER_NUMBER * len(names) * len(table) > limit:
        raise InputError(
            f"{len(names):,} probabilities for each of {len(table):,} cases pass the memory limit of {limit / 1e9:g} "
            "GB. Ask for fewer targets, split the cases, or raise the limit with --memory."
        )

    notes = [f"These columns name no variable, and are only copied: {listing(others)}."] if others else []
    if len(empty := cases.empty()):
        notes.append(f"{row_place(table, empty)}: nothing is observed, so the answer is that with no evidence.")
    values, undefined = solve(flat, CLASSICAL, cases, targets, joint, limit)
    faults = [(undefined, f"the evidence is {IMPOSSIBLE}")]
    if mode != CLASSICAL and (blank_impossible or not undefined.any()):
        quantum, cancelled = solve(flat, mode, cases, targets, joint, limit)
        faults.append((cancelled & ~undefined, CANCELLED))
        values, undefined = np.concatenate([quantum, values, quantum - values]), undefined | cancelled
    for rows, fault in faults:
        if rows.any():
            message = f"{row_place(table, np.flatnonzero(rows))}: {fault}"
            if not blank_impossible:
                raise InputError(f"{message} With --blank-impossible such rows are left blank.")
            notes.append(f"Left blank: {message}")

    copied = [name for name in others if name not in names]
    columns = [table[name].astype(object).where(table[name].notna(), None).tolist() for name in copied]
    columns += np.where(undefined, None, values).tolist() if undefined.any() else values.tolist()  # type: ignore[call-overload]
    names = copied + names
    return {"cases": [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]}, notes
