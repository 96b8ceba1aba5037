"""A model's probabilities for a design."""

from typing import TYPE_CHECKING

from surething.report.blocks import Section, Table, Text
from surething.report.formats import group_label, number, titled

if TYPE_CHECKING:
    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """A row for each cell, at each time that was asked for."""
    if not (records := results.get("predictions")):
        return None
    columns = {
        "Time": [number(record["time"]) if "time" in record else "" for record in records],
        "Condition": [titled(record["condition"], group_label(record.get("covariates"))) for record in records],
        "Responses": [group_label(record["responses"]) for record in records],
        "Probability": [number(record["probability"], 4) for record in records],
    }
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    caption = titled(", ".join(results.about.get("models", ())), group_label(results.about.get("values")))
    table = Table(list(columns), list(zip(*columns.values(), strict=True)), caption)
    reading = Text("Probabilities are joint over what is asked, given what is told.", "note")
    return Section("Predictions", [table, reading])
