"""The list of bundled studies."""

from typing import TYPE_CHECKING

from surething.core.records import by_field
from surething.report.blocks import Section, Table, Text
from surething.report.formats import count

if TYPE_CHECKING:
    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """Each study's name, subject and size, and then the sources."""
    if not (studies := results.get("datasets")):
        return None
    rows = [
        [
            study["name"],
            study["title"],
            count(study["trials"]),
            "reconstructed" if study["reconstructed"] else "published" if study["trials"] else "unknown",
        ]
        for study in studies
    ]
    sources = [
        Text(f"{credit}.", "note", label=", ".join(study["name"] for study in credited))
        for credit, credited in by_field(studies, "credit").items()
    ]
    meaning = Text("Reconstructed counts are rounded proportions times the sample size.", "note")
    return Section("Bundled studies", [Table(["Name", "Study", "Trials", "Counts"], rows), meaning, *sources])
