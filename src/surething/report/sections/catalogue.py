"""The list of built-in models."""

from typing import TYPE_CHECKING

from surething.report.blocks import Section, Table, Text

if TYPE_CHECKING:
    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """Each model's name, kind and description. The report adds their sources."""
    if not (models := results.get("catalogue")):
        return None
    rows = [[row["model"], "quantum" if row["quantum"] else "classical", row["description"]] for row in models]
    sources = [Text(row["citation"], "note", label=row["model"], terminal=False) for row in models if row["citation"]]
    return Section("Models", [Table(["Model", "Kind", "Description"], rows), *sources])
