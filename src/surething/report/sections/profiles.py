"""The profile likelihood along the parameters that carry the interference."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Plot, Section, Text
from surething.report.formats import group_label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_SYMBOLS = {"gamma": "γ", "theta": "θ"}
_LIMIT = -1.9207  # Half the 95th percentile of χ² with one degree of freedom.
_LINEAR_DEPTH, _MOST_NAMED = 15, 6


def section(results: "Results") -> Section | None:
    """A plot for each model and parameter, with a curve for each group."""
    plots = []
    for model, records in by_field(results.get("profiles"), "model").items():
        parameters = by_field(records, "parameter")
        for name in [name for name in parameters if name in _SYMBOLS] or parameters:
            caption = f"Profile likelihood of {model} along {_SYMBOLS.get(name, name)}, for the pooled counts."
            draw = partial(_draw, parameters[name])
            plots.append(Plot(f"profile {model} {name}", draw, caption, size=(style.HALF, 2.5)))
    reading = Text(
        "At each value the other parameters are fitted again. Values above the dashed line lie within the 95% limit. "
        "Several peaks above it mean that the data do not single out one value. Deep valleys are compressed."
    )
    return Section("Likelihood profiles", [reading, *plots], terminal=False) if plots else None


def _draw(records: Sequence[Record], figure: "Figure") -> None:
    labels = [style.short(group_label(record["group"]), 22) for record in records]
    named = any(labels) and len(records) <= _MOST_NAMED
    (axes,) = style.panels(figure, left=0.66, top=0.3 + (0.17 * ((len(records) + 1) // 2) if named else 0))
    curves, depth = [], 3.0
    for at, record in enumerate(records):
        heights = np.array(record["log_likelihood"], dtype=float)
        heights -= np.nanmax(heights)
        depth = max(depth, -np.nanmin(heights))
        curves += axes.plot(record["values"], heights, color=style.group_colour(at))
    axes.axhline(_LIMIT, color=style.MUTED, linewidth=0.8, linestyle="--")
    if depth > _LINEAR_DEPTH:
        axes.set_yscale("asinh", linear_width=2)
        ticks = [tick for tick in (0, 2, 10, 100, 1000, 10_000, 100_000) if tick <= depth]
        axes.set_yticks([-tick for tick in ticks], [f"−{tick}" if tick else "0" for tick in ticks])
        axes.minorticks_off()
    values = records[0]["values"]
    if 0 < 1000 * min(values) < max(values):
        axes.set_xscale("log")
        axes.minorticks_off()
    name = records[0]["parameter"]
    axes.set(ylim=(-1.1 * depth, 0.3), xlabel=_SYMBOLS.get(name, name), ylabel="Log-likelihood − best")
    style.heading(axes, records[0]["model"], dict(zip(curves, labels, strict=True)) if named else {}, columns=2)
