"""Stated numbers beside computed ones, the errata, and what cannot be checked."""

from typing import TYPE_CHECKING

from surething.core.records import by_field
from surething.core.types import Record
from surething.report.blocks import Block, Section, Table, Text
from surething.report.formats import number

if TYPE_CHECKING:
    from surething.report.results import Results

_KINDS = {"published": "Published", "reference": "Reference"}
_MEANING = (
    "Two numbers agree if the computed one rounds to the stated one, or lies within the distance shown. "
    "A reference value comes from an independent computation, not from a paper."
)


def section(results: "Results") -> Section | None:
    """A table for each source."""
    if not (checks := results.get("checks")):
        return None
    wrong = sum(not check["agrees"] for check in checks)
    outcome = f"{wrong} of {len(checks)} numbers DISAGREE." if wrong else f"All {len(checks)} numbers agree."
    blocks: list[Block] = [Text(outcome, "warning" if wrong else "lead"), Text(_MEANING)]
    for source, part in by_field(checks, "source").items():
        for kind, records in by_field(part, "kind").items():
            blocks += _table(source, _KINDS[kind], records)
    blocks.append(Text("Errata", "heading"))
    blocks += [
        Text(erratum["text"], label=f"{erratum['number']}. {erratum['place']}:") for erratum in results["errata"]
    ]
    blocks.append(Text("What cannot be checked", "heading"))
    blocks += [Text(record["reason"], label=f"{record['item']}.") for record in results["unchecked"]]
    return Section("Recomputed", blocks)


def _table(source: str, kind: str, checks: list[Record]) -> list[Block]:
    notes = list(dict.fromkeys(check["note"] for check in checks if check["note"]))
    rows = []
    for item, part in by_field(checks, "item").items():
        for position, check in enumerate(part):
            digits = len(check["stated"].partition(".")[2])
            rounds = abs(check["computed"] - float(check["stated"])) <= 0.5 * 10**-digits + 1e-12
            verdict = "NO" if not check["agrees"] else "yes" if rounds else f"within {check['tolerance']:g}"
            mark = f" ({notes.index(check['note']) + 1})" if check["note"] else ""
            stated, computed = number(float(check["stated"]), digits), number(check["computed"], digits + 2)
            rows.append(["" if position else item + mark, check["quantity"], stated, computed, verdict])
    table = Table(("Where", "Quantity", kind, "Computed", "Agrees"), rows, source)
    return [table, *(Text(f"({mark}) {note}", "note") for mark, note in enumerate(notes, start=1))]
