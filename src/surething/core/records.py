"""Making and arranging the plain records that results consist of."""

import math
from collections.abc import Iterable
from typing import SupportsFloat

from surething.core.types import Record, Tables


def plain(value: SupportsFloat) -> float | None:
    """A number that JSON can hold: None where it is undefined, and no sign on a zero."""
    return float(value) + 0.0 if math.isfinite(value) else None


def by_field(records: Iterable[Record], field: str) -> dict[str, list[Record]]:
    """Records under their value of one field, such as `model`, in their order."""
    found: dict[str, list[Record]] = {}
    for record in records:
        found.setdefault(record[field], []).append(record)
    return found


def merged(parts: Iterable[Tables]) -> Tables:
    """The records of all parts, by table."""
    tables: Tables = {}
    for part in parts:
        for key, records in part.items():
            tables.setdefault(key, []).extend(records)
    return tables
