"""Which parameters and which models come back from simulated data."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, number, titled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_CRITERIA = {"log_evidence": "evidence", "aic": "AIC", "bic": "BIC"}
_LEVELS = {"study": "whole studies", "participant": "single participants"}
_COLUMNS = ("Model", "Parameter", "Correlation", "Bias", "RMSE", "Median error", "Not identified")
_ACROSS, _MOST_PANELS = 4, 12


def section(results: "Results") -> Section | None:
    """The confusion matrices, then each parameter's estimates against the truth."""
    blocks: list[Block] = []
    for label, rows in by_group(results.get("confusion")).items():
        for level, records in by_field(rows, "level").items():
            caption = titled(f"Share of {_LEVELS[level]} in which each model is chosen", label)
            size = (style.FULL, 1.5 + 0.3 * len(by_field(records, "model")))
            blocks += [
                _matrix(records, caption),
                Plot(f"confusion {level} {label}", partial(_draw_matrix, records), f"{caption}.", size=size),
            ]
    for label, rows in by_group(results.get("recovery")).items():
        blocks.append(Table(_COLUMNS, [_cells(row) for row in rows], titled("Estimates against the truth", label)))
        for model, records in by_field(rows, "model").items():
            shown = records[:_MOST_PANELS]
            caption = titled(f"Fitted against true parameters of {model}, for some of the simulated people", label)
            size = (style.FULL, 0.15 + 1.85 * -(-len(shown) // _ACROSS))
            blocks.append(Plot(f"recovery {model} {label}", partial(_draw_pairs, shown), f"{caption}.", size=size))
    note = "Models that score alike share a choice. An estimate that the data do not identify is arbitrary."
    return Section("Recovery", [*blocks, Text(note, "note")]) if blocks else None


def _matrix(records: Sequence[Record], caption: str) -> Table:
    cells = [
        [model, _CRITERIA[criterion], *(number(row["share"], 2) for row in rows)]
        for criterion, same in by_field(records, "criterion").items()
        for model, rows in by_field(same, "model").items()
    ]
    error = max(row["error"] for row in records)
    columns = ["True model", "Chosen by", *by_field(records, "chosen")]
    return Table(columns, cells, f"{caption}; {records[0]['cases']:,} each, errors up to {number(error, 2)}")


def _cells(row: Record) -> list[str]:
    name = f"ln {row['parameter']}" if row["log"] else row["parameter"]
    errors = [number(row["bias"], signed=True), number(row["rmse"]), number(row["median_error"])]
    return [row["model"], name, number(row["correlation"], 2), *errors, f"{row['unidentified']:.0%}"]


def _draw_matrix(records: Sequence[Record], figure: "Figure") -> None:
    names = [style.short(name, 18) for name in by_field(records, "model")]
    room = style.room(names)
    grid = style.panels(figure, 1, len(_CRITERIA), left=room + 0.2, bottom=0.3 + 0.55 * room, gap=(0.2, 0), sharey=True)
    for axes, (criterion, rows) in zip(grid, by_field(records, "criterion").items(), strict=True):
        shares = np.reshape([row["share"] for row in rows], (len(names), -1))
        edges = np.arange(len(names) + 1) - 0.5
        axes.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=1)
        for (y, x), share in np.ndenumerate(shares):
            colour = "white" if share > 0.55 else style.INK
            axes.text(x, y, number(share, 2), ha="center", va="center", color=colour, size=min(8, 44 / len(names)))
        axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
        axes.set_yticks(range(len(names)), names)
        axes.set(title=f"Chosen by {_CRITERIA[criterion]}", ylim=edges[[-1, 0]])
    grid[0].set_ylabel("True model")


def _draw_pairs(records: Sequence[Record], figure: "Figure") -> None:
    grid = style.panels(figure, -(-len(records) // _ACROSS), _ACROSS, gap=(0.5, 0.7))
    for axes, row in zip(grid, records, strict=False):
        ends = [extreme(row["true"] + row["fitted"]) for extreme in (min, max)]
        axes.plot(ends, ends, color=style.MUTED, linewidth=0.8)
        axes.plot(row["true"], row["fitted"], "o", color=style.QUANTUM, markersize=2.5, alpha=0.5, markeredgewidth=0)
        axes.set(title=style.short(row["parameter"], 24), xlabel="True")
        axes.locator_params(nbins=3)
        if row["log"]:
            axes.set(xscale="log", yscale="log")
            axes.minorticks_off()
    for axes in grid[::_ACROSS]:
        axes.set_ylabel("Fitted")
    for axes in grid[len(records) :]:
        axes.remove()
