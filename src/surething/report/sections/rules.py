"""What the no-fit rules predict."""

from typing import TYPE_CHECKING

from surething.report.blocks import Section, Table, Text
from surething.report.formats import number

if TYPE_CHECKING:
    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """A row for each rule, and the reason for each that does not apply."""
    if not (records := results.get("rules")):
        return None
    names = [record["rule"].replace("_", " ").capitalize() for record in records]
    rows = [
        [name, number(record["probability"], 4), number(record["theta"], 4), number(record["error"], 4, signed=True)]
        for name, record in zip(names, records, strict=True)
    ]
    width = 3 if records[0]["error"] is None else 4
    table = Table(["Rule", "Probability", "θ", "Error"][:width], [row[:width] for row in rows])
    reasons = [(name, record["reason"]) for name, record in zip(names, records, strict=True) if record["reason"]]
    notes = [Text(f"{name} does not apply: {reason}.", "note") for name, reason in reasons]
    return Section("Predictions with nothing fitted", [table, *notes])
