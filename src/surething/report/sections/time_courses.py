"""How the choice evolves over deliberation time: Markov models settle, quantum models oscillate."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Plot, Section, Text
from surething.report.formats import by_group, figure_name, group_label, titled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_MOST_NAMED = 6


def section(results: "Results") -> Section | None:
    """For each group, each Markov model beside a quantum one, on the same scale."""
    plots = []
    for label, records in by_group(results.get("time_courses")).items():
        kinds = [by_field((r for r in records if r["quantum"] == kind), "model").items() for kind in (False, True)]
        for model, curves in filter(None, chain.from_iterable(zip_longest(*kinds))):
            name = figure_name(f"time {model}", curves[0]["group"])
            caption = (
                titled(
                    f"Choice probability over deliberation time under {model}, at its fit to the pooled counts", label
                )
                + "."
            )
            plots.append(Plot(name, partial(_draw, titled(model, label), curves), caption, size=(style.HALF, 2.9)))
    reading = Text(
        "A Markov process settles toward an equilibrium, and a quantum process oscillates. "
        "The dotted line marks the time at which the model is read. The data say nothing about other times."
    )
    return Section("Time courses", [reading, *plots], terminal=False) if plots else None


def _draw(title: str, records: Sequence[Record], figure: "Figure") -> None:
    responses = [group_label(r["response"]) if isinstance(r["response"], dict) else r["response"] for r in records]
    alike, named = len(set(responses)) == 1, len(records) <= _MOST_NAMED
    (axes,) = style.panels(figure, top=0.32 + (0.16 * len(records) if named else 0))
    curves = {}
    for at, (record, response) in enumerate(zip(records, responses, strict=True)):
        (curve,) = axes.plot(record["times"], record["probabilities"], color=style.group_colour(at))
        curves[curve] = style.short(record["condition"] if alike else f"{record['condition']}: {response}", 50)
    if records[0].get("fitted_time") is not None:
        axes.axvline(records[0]["fitted_time"], color=style.MUTED, linewidth=0.9, linestyle=":")
    axes.margins(x=0)
    measure = f"P({style.short(str(responses[0]), 24)})" if alike else "Probability"
    axes.set(ylim=(-0.02, 1.02), xlabel="Deliberation time", ylabel=measure)
    style.heading(axes, title, curves if named else {}, columns=1)
