"""A model's probabilities for a design."""

from typing import TYPE_CHECKING

from surething.report.blocks import Section, Table
from surething.report.formats import by_group, group_label, number, titled

if TYPE_CHECKING:
    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """A table for each group."""
    tables = []
    for label, records in by_group(results.get("predictions")).items():
        timed = any(record.get("time") is not None for record in records)
        rows = [
            [
                *([number(record.get("time"))] if timed else []),
                *(record["condition"], group_label(record["responses"]), number(record["probability"], 4)),
            ]
            for record in records
        ]
        columns = [*(["Time"] if timed else []), "Condition", "Responses", "Probability"]
        tables.append(Table(columns, rows, titled("Joint over what is asked, given what is told", label)))
    return Section("Predictions", tables)
