"""The evolving distribution of each fitted walk."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Plot, Section, Text
from surething.report.formats import by_group, figure_name, titled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """For each participant that has records, the walks side by side."""
    plots = []
    for label, records in by_group(results.get("evolutions")).items():
        for participant, own in by_field(records, "participant").items():
            who = ", ".join(filter(None, [label, participant and f"participant {participant}"]))
            for model, moments in by_field(own, "model").items():
                name = figure_name(f"walk {model} {participant or ''}", moments[0]["group"])
                caption = titled(f"The distribution over levels of evidence through time under {model}", who) + "."
                plots.append(Plot(name, partial(_draw, titled(model, who), moments), caption, size=(style.HALF, 2.7)))
    reading = Text(
        "Darker is more probable, on a square-root scale. A Markov walk spreads and settles; a quantum walk travels as "
        "a wave and rebounds from the ends. Dotted lines mark the times of the ratings, and the walk is drawn as if "
        "none were asked. Only the first few participants are drawn."
    )
    return Section("Evolving distributions", [reading, *plots], terminal=False) if plots else None


def _draw(title: str, moments: Sequence[Record], figure: "Figure") -> None:
    from matplotlib.colors import PowerNorm

    (axes,) = style.panels(figure, right=0.72)
    chances, end = np.array([moment["probabilities"] for moment in moments]).T, moments[-1]["time"]
    scale = PowerNorm(0.5, 0, min(15 / len(chances), 1))
    extent = (0, end, 0.5, len(chances) + 0.5)
    image = axes.imshow(chances, "Blues", scale, aspect="auto", origin="lower", extent=extent, interpolation="none")
    for time in moments[0]["rating_times"]:
        axes.axvline(time, color=style.INK, linewidth=0.9, linestyle=":", clip_on=False)
    axes.set(xlabel="Time", ylabel="Level")
    figure.colorbar(image, cax=axes.inset_axes((1.04, 0, 0.035, 1)), extend="max", label="Probability")
    style.heading(axes, title, {}, columns=1)
