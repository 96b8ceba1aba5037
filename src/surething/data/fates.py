"""What became of each row. Fates are a column whose labels hold a status and a reason; the blank means used."""

from collections.abc import Mapping

import numpy as np

from surething.core.errors import listing
from surething.core.types import Bools, Record
from surething.data.columns import Column, Table
from surething.data.labels import fold
from surething.data.recipe import Recipe

STATUSES = ("used", "missed", "excluded")


def mark(fates: Column, rows: Bools, status: str, reason: str) -> Column:
    """Give a fate to those of the rows that have none yet."""
    rows = rows & (fates.codes == 0)
    if not rows.any():
        return fates
    return Column.of(np.where(rows, np.int32(len(fates.labels)), fates.codes), [*fates.labels, f"{status} {reason}"])


def filtered(table: Table, recipe: Recipe, notes: list[str]) -> Column:
    """The fates that `keep` and `exclude` deal out."""
    fates = Column.constant("", len(table))
    for key, rules in (("keep", recipe.keep), ("exclude", recipe.exclude)):
        for name, values in rules.items():
            column, codes = table.require(name), recipe.recoding(name)
            spelled = [(fold(label), fold(codes.get(fold(label), label))) for label in column.labels]
            meant = [
                {code, label} - ({label} & codes.keys() - {code}) | {"*" if code else ""} for code, label in spelled
            ]
            wanted = set(map(fold, values))
            if absent := [value for value in values if not any(fold(value) in names for names in meant)]:
                notes.append(f"No row has {name} {listing(absent)}, which the study file lists under [{key}].")
            rows = np.array([bool(names & wanted) for names in meant])[column.codes]
            if key == "keep":
                reason = f"{name} is blank" if wanted == {"*"} else f"{name} is not {_any_of(values)}"
                fates = mark(fates, ~rows, "excluded", reason)
            else:
                fates = mark(fates, rows, "excluded", f"{name} is {_any_of(values)}")
    return fates


def best_of(fates: Column, rows: int) -> Column:
    """The fate of each row of a file whose rows hold several trials: used if any was, or else missed if any was."""
    order = sorted(fates.labels, key=_rank)
    places = np.array([order.index(label) for label in fates.labels], np.int32)[fates.codes]
    return Column(places.reshape(-1, rows).min(axis=0), tuple(order))


def account(rows: Mapping[str, float], trials: Mapping[str, float] | None) -> tuple[Record, ...]:
    """A record for each fate, from the file's rows and the trials that met it. `trials` is None where unknown."""
    records = []
    for label in sorted({*rows, *(trials or ())}, key=_rank):
        status, _, reason = (label or "used answered in full").partition(" ")
        count = None if trials is None else round(trials.get(label, 0))
        records.append({"status": status, "reason": reason, "rows": round(rows.get(label, 0)), "trials": count})
    return tuple(records)


def _rank(label: str) -> tuple[int, str]:
    return STATUSES.index(label.partition(" ")[0] or "used"), label


def _any_of(values: list[str]) -> str:
    return (
        {"": "blank", "*": "filled"}.get(values[0], listing(values))
        if len(values) == 1
        else f"one of {listing(values)}"
    )
