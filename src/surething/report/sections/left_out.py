"""The laws and models that were not run, and why."""

from typing import TYPE_CHECKING

from surething.report.blocks import Section, Text
from surething.report.formats import group_label, titled

if TYPE_CHECKING:
    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """One line for each reason. A group is named only where the reason does not hold for all groups."""
    records = results.get("left_out")
    everyone = {group_label(row.get("group")) for key in ("left_out", "tests", "models") for row in results.get(key)}
    groups: dict[tuple[str, str], list[str]] = {}
    for record in records:
        groups.setdefault((record["name"], record["reason"]), []).append(group_label(record.get("group")))
    names: dict[str, list[str]] = {}
    for (name, reason), labels in groups.items():
        where = "" if set(labels) >= everyone - {""} else "; ".join(dict.fromkeys(labels))
        names.setdefault(reason, []).append(titled(name, where))
    lines = []
    for reason, left in names.items():
        why = reason.replace("it ", "each ", 1) if len(left) > 1 and reason.startswith("it ") else reason
        lines.append(Text(f"{why.rstrip('.')}.", "note", label=f"{', '.join(left)}:"))
    return Section("Left out", lines)
