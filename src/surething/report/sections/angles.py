"""What a variable's interference can reach, and the angle behind an observed probability."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_MOST_CURVES, _MOST_ROWS = 6, 30


def section(results: "Results") -> Section | None:
    """A finding if a probability was observed, the ranges, and a plot for each state."""
    if not (records := results.get("angles")):
        return None
    solved = records[0]["observed"] is not None
    columns = ["Variable", "State", "At θ = π/2", "Lowest", "Highest", "Largest θ", *(["θ that fits"] * solved)]
    rows = [
        [
            record["variable"],
            record["state"],
            *(number(record[key], 4) for key in ("without", "low", "high", "largest_angle", *(["angle"] * solved))),
        ]
        for record in records
    ]
    blocks: list[Block] = [Text(_finding(records), "lead")] if solved else []
    blocks.append(
        Table(columns, rows[:_MOST_ROWS], f"What each angle can do to {records[0]['target']}", total=len(rows))
    )
    for state, curves in by_field(records, "state").items():
        caption = f"P({curves[0]['target']} = {state}) against the angle of one variable. At π/2 it does not interfere."
        blocks.append(Plot(f"angle {state}", partial(_draw, curves[:_MOST_CURVES]), caption, size=(style.HALF, 2.8)))
    return Section("Angles", blocks)


def _finding(records: Sequence[Record]) -> str:
    first, fitting = records[0], sum(record["angle"] is not None for record in records)
    judgement = f"P({first['target']} = {first['state']}) = {first['observed']:g}"
    if abs(first["without"] - first["observed"]) < 1e-9:
        return f"{judgement} needs no further interference."
    if not fitting:
        reach = f"{first['variable']} reaches {first['low']:.4f} to {first['high']:.4f}"
        return f"No angle gives {judgement}: {reach}" + (
            ", and no other variable comes nearer." if records[1:] else "."
        )
    text = f"Interference through {first['variable']} gives {judgement} at θ = {first['angle']:.4f}."
    if fitting > 1:
        return f"{text} In all, {fitting} of {len(records)} variables can, and one judgement cannot tell them apart."
    return text + (" No other variable can." if records[1:] else "")


def _draw(records: Sequence[Record], figure: "Figure") -> None:
    first = records[0]
    (axes,) = style.panels(figure, top=0.36 + 0.16 * ((len(records) + 1) // 2))
    axes.axhline(first["without"], color=style.FAINT, linewidth=1)
    key = {}
    for place, record in enumerate(records):
        angles = np.linspace(0, record["largest_angle"], 361)
        totals = 1 + record["total_slope"] * np.cos(angles)
        scores = record["without"] + record["slope"] * np.cos(angles)
        heights = np.divide(scores, totals, out=np.full_like(totals, np.nan), where=totals > 1e-9)
        (line,) = axes.plot(angles, heights, color=style.colour(place))
        key[line] = style.short(record["variable"], 20)
        if record["angle"] is not None:
            axes.plot(record["angle"], record["observed"], "o", color=style.colour(place), zorder=3)
    if first["observed"] is not None:
        axes.axhline(first["observed"], color=style.INK, linewidth=0.8, linestyle="--")
        place_text = {"xycoords": axes.get_yaxis_transform(), "textcoords": "offset points"}
        axes.annotate("observed", (0, first["observed"]), (4, 3), size=7, **place_text)  # type: ignore[arg-type]
    low, high = axes.get_ylim()
    margin = max(0.05 * (high - low), 0.005)
    axes.set_xticks(np.linspace(0, np.pi, 5), ["0", "π/4", "π/2", "3π/4", "π"])
    axes.set(xlim=(0, np.pi * 1.01), ylim=(max(low - margin, -0.01), min(high + margin, 1.01)))
    axes.set(xlabel="θ", ylabel="Probability")
    style.heading(axes, f"{first['target']} = {first['state']}", key, columns=2)
