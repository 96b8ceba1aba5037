"""The figures of a hierarchical fit."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from surething.core.types import Record
from surething.report import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def cell_name(row: Record) -> str:
    """A predictive check's responses and condition."""
    answers = (state for variable, state in row["responses"].items() if f"told {variable}=" not in row["condition"])
    return f"{', '.join(answers)} in {row['condition']}"


def population(names: Sequence[str], rows: Sequence[Record], interference: Sequence[Record], figure: "Figure") -> None:
    """Posteriors of the means above those of the spreads, then of the interference."""
    columns = len(names) + len(interference)
    grid = style.panels(figure, 2, columns, left=0.2, right=0.2, gap=(0.25, 0.55))
    for row in rows:
        if row["parameter"] in names:
            axes = grid[names.index(row["parameter"]) + columns * (row["quantity"] == "sd")]
            _posterior(axes, row, style.INK)
            axes.set_xlabel(row["quantity"])
    for axes, name in zip(grid, names, strict=False):
        axes.set_title(style.short(name, 100 // columns), weight="bold")
    for row in interference:
        axes = grid[columns - 1]
        _posterior(axes, row, style.QUANTUM)
        axes.axvline(0, color=style.MUTED, linestyle="--", linewidth=0.8)
        axes.set_xlabel("mean")
        axes.set_title("interference", weight="bold")
        grid[-1].set_axis_off()


def _posterior(axes: "Axes", row: Record, colour: str) -> None:
    if bars := row["histogram"]:
        heights = np.array(bars["counts"])
        edges = np.linspace(bars["low"], bars["high"], len(heights) + 1)
        axes.stairs(heights, edges, fill=True, color=colour, alpha=0.2)
        axes.stairs(heights, np.clip(edges, row["low"], row["high"]), fill=True, color=colour, alpha=0.5)
    axes.locator_params(axis="x", nbins=3)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)


def shrunken(names: Sequence[str], rows: Sequence[Record], people: Sequence[Record], figure: "Figure") -> None:
    """A caterpillar of participants for each parameter."""
    means = {row["parameter"]: row["estimate"] for row in rows if row["quantity"] == "mean"}
    ranks = np.arange(len(people) + 1) + 0.5
    for axes, name in zip(style.panels(figure, 1, len(names), left=0.45, gap=(0.42, 0)), names, strict=True):
        estimate, low, high = np.array(sorted((row["parameters"][name], *row["intervals"][name]) for row in people)).T
        axes.stairs(high, ranks, baseline=low, fill=True, color=style.FAINT)
        axes.stairs(estimate, ranks, baseline=None, color=style.INK, linewidth=1.2)
        axes.axhline(means[name], color=style.CLASSICAL, linestyle="--", linewidth=0.8)
        axes.set(xticks=[1, len(people)], xlabel="Participant")
        axes.set_title(style.short(name, 80 // len(names)), weight="bold")


def checks(shown: Sequence[Record], rows: Sequence[Record], figure: "Figure") -> None:
    """Observed means and spreads on the intervals of their replicates."""
    places = {cell_name(row): at for at, row in enumerate(shown)}
    names = [style.short(name, 44) for name in places]
    pair = style.panels(figure, 1, 2, left=style.room(names), gap=(0.3, 0), sharey=True)
    for row in rows:
        if row["statistic"] != "interference" and (at := places.get(cell_name(row))) is not None:
            axes, inside = pair[row["statistic"] == "sd"], row["low"] <= row["observed"] <= row["high"]
            axes.hlines(at, row["low"], row["high"], color=style.MUTED, alpha=0.45, linewidth=6)
            axes.plot(row["observed"], at, "o" if inside else "X", color=style.INK if inside else style.CLASSICAL)
    pair[0].set_yticks(range(len(names)), names)
    for axes, label in zip(pair, ("Mean proportion", "Sd between participants"), strict=True):
        axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=label)
        axes.tick_params(axis="y", length=0)
