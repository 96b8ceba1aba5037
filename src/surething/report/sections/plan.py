"""What a planning study assumed: its design and its people."""

from typing import TYPE_CHECKING

from surething.core.types import Record
from surething.report.blocks import Block, Section, Text
from surething.report.formats import by_group, count

if TYPE_CHECKING:
    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """For each group, the trials and each model's parameters."""
    blocks: list[Block] = []
    people = by_group(results.get("people"))
    for label, (plan,) in by_group(results.get("plans")).items():
        unit = "Trials each" if plan["identified"] else "Each does one trial"
        studies = f" {count(plan['studies'])} studies were simulated from each model." if "studies" in plan else ""
        blocks.append(
            Text(
                f"{count(plan['participants'])} participants. {unit}: {trials(plan)}.{studies}",
                label=label and f"{label}:",
            )
        )
        blocks += [Text(_assumed(record), label=f"{record['model']}:") for record in people[label]]
    return Section("What was assumed", blocks) if blocks else None


def trials(record: Record) -> str:
    """Such as `category then action 17, action 17`."""
    return ", ".join(f"{condition} {count(number)}" for condition, number in record["trials"].items() if number)


def _assumed(record: Record) -> str:
    spreads = {name: f" (spread {share:g})" for name, share in record["spreads"].items()}
    means = [f"{name} = {value:.3g}{spreads.get(name, '')}" for name, value in record["means"].items()]
    return "; ".join([*means, *(f"{name} ~ {prior}" for name, prior in record["priors"].items())]) + "."
