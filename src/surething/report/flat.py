"""Records with nested fields as flat rows, for DataFrames and CSV files."""

from collections.abc import Mapping
from typing import Any

from surething.core.types import Record

_BARE = ("group", "responses", "parameters")


def flat_rows(table: Any) -> list[Record]:
    """A table's rows, with a column for each entry of a nested field.

    Groups, responses and parameters keep their own names (`face`, `gamma`) unless another column has that name.
    Intervals become `gamma_low` and `gamma_high`. Other entries follow their field's name (`predicted_quantum4`).
    """
    records = _as_records(table)
    plain: set[str] = set()
    nested: dict[str, dict[str, Any]] = {}
    for record in records:
        for field, value in record.items():
            if isinstance(value, dict):
                nested.setdefault(field, {}).update(value)
            else:
                plain.add(field)
    taken = plain - set(nested)
    columns: dict[str, dict[str, str]] = {field: {} for field in nested}
    for field, keys in nested.items():
        for key in keys:
            name = key if field in _BARE and key not in taken else f"{field}_{key}"
            while name in taken:
                name += "_"
            taken.add(name)
            columns[field][key] = name
    return [_flat(record, columns) for record in records]


def _flat(record: Record, columns: Mapping[str, Mapping[str, str]]) -> Record:
    row, last = {}, {}  # Parameters differ between models, so they follow the columns that all rows have.
    for field, value in record.items():
        if field not in columns:
            row[field] = value
        elif field == "intervals":
            for key, ends in (value or {}).items():
                last[f"{key}_low"], last[f"{key}_high"] = ends or (None, None)
        elif isinstance(value, dict):
            names = columns[field]
            (last if field == "parameters" else row).update({names[key]: entry for key, entry in value.items()})
        elif value is not None:
            row[field] = value
    return row | last


def _as_records(table: Any) -> list[Record]:
    """A table that is an object, as variable → state → probability, has a row for each innermost value."""
    if isinstance(table, Mapping):
        if all(isinstance(inner, Mapping) for inner in table.values()):
            return [{"variable": v, "state": s, "value": x} for v, inner in table.items() for s, x in inner.items()]
        return [dict(table)]
    if isinstance(table, list | tuple):
        return [row if isinstance(row, dict) else {"value": row} for row in table]
    return [{"value": table}]
