"""The verdict for each group, in its three parts."""

from typing import TYPE_CHECKING

from surething.report.blocks import Block, Section, Text
from surething.report.formats import group_label

if TYPE_CHECKING:
    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """The headline of each verdict, then each question with its answer and the reason."""
    blocks: list[Block] = []
    for verdict in results.get("verdicts"):
        label = group_label(verdict["group"])
        blocks.append(Text(verdict["headline"], "lead", label=f"{label}:" if label else ""))
        for at, part in enumerate(verdict["parts"], 1):
            blocks.append(Text(part["text"], label=f"{at}. {part['question']} {_answer(part['answer'])}".strip()))
    return Section("Verdict", blocks)


def _answer(answer: str | None) -> str:
    return f"{answer[0].upper()}{answer[1:].rstrip('.')}." if answer else ""
