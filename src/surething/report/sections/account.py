"""An account of the data: what became of each row, and the trials per participant and condition."""

from typing import TYPE_CHECKING

from surething.core.types import Record
from surething.report.blocks import Block, Section, Table, Text
from surething.report.formats import MISSING, count, group_label, number

if TYPE_CHECKING:
    from surething.report.results import Results

_BRIEF = 8
"""With more conditions than this, the terminal lists them only where the data are all that was asked for."""


def section(results: "Results") -> Section | None:
    """The rows read, used, missed and excluded, and the size of each condition."""
    if not (fates := results.get("account")):
        return None
    rows = {status: sum(f["rows"] for f in fates if f["status"] == status) for status in ("used", "missed", "excluded")}
    parts = ", ".join(f"{count(n)} {status}" for status, n in rows.items())
    blocks: list[Block] = [Text(f"{count(sum(rows.values()))} rows read: {parts}.")]
    if len(fates) > 1:
        cells = [[f["status"], f["reason"], count(f["rows"]), count(f["trials"])] for f in fates]
        blocks.append(Table(["Status", "Reason", "Rows", "Trials"], cells))
    if any(not fate["rows"] for fate in fates):
        blocks.append(Text("A row that holds several trials counts as used if any of them was.", "note"))
    conditions, responses = results.get("trial_counts"), results.get("response_counts")
    shown = bool(responses) or len(conditions) <= _BRIEF
    sizes = [[c["condition"], count(c["trials"]), count(c["participants"]), _each(c)] for c in conditions]
    blocks.append(_table(["Condition", "Trials", "Participants", "Trials each"], sizes, conditions, shown))
    if responses:
        answers = [
            [r["condition"], group_label(r["answers"]), count(r["count"]), number(r["proportion"])] for r in responses
        ]
        blocks.append(_table(["Condition", "Answers", "Count", "Proportion"], answers, responses, shown))
    return Section("Data", blocks)


def _each(condition: Record) -> str:
    if condition["fewest"] == condition["most"]:
        return count(condition["most"])
    return f"{count(condition['fewest'])} to {count(condition['most'])}, median {count(condition['median'])}"


def _table(columns: list[str], rows: list[list[str]], records: list[Record], terminal: bool) -> Table:
    """A table that starts with the group, without the columns that have nothing to say."""
    rows = [[group_label(record["group"]) or MISSING, *row] for record, row in zip(records, rows, strict=True)]
    columns = ["Group", *columns]
    kept = [at for at in range(len(columns)) if any(row[at] != MISSING for row in rows)]
    return Table([columns[at] for at in kept], [[row[at] for at in kept] for row in rows], terminal=terminal)
