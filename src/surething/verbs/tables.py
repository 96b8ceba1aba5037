"""Putting together the tables that several steps of a verb produce."""

from collections.abc import Iterable

from surething.core.types import Tables


def merged(parts: Iterable[Tables]) -> Tables:
    """The records of all parts, by table."""
    tables: Tables = {}
    for part in parts:
        for key, records in part.items():
            tables.setdefault(key, []).extend(records)
    return tables
