"""Bootstrap tests: each statistic beside the ones that were simulated under its null."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, count, number, p_value, titled, with_error

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_COLUMNS = ("Test", "G²", "Simulated mean ± sd", "5% limit", "p", "Replicates")
_EDGE = 7.0
"""The plot's half width, in standard deviations."""


def section(results: "Results") -> Section | None:
    """A table and a plot for each group."""
    tables: list[Block] = []
    plots: list[Block] = []
    for label, rows in by_group(row for row in results.get("bootstrap") if row["p"] is not None).items():
        tables.append(Table(_COLUMNS, [_cells(row) for row in rows], titled("Bootstrap tests", label)))
        name = f"bootstrap {' '.join(map(str, rows[0]['group'].values()))}"
        caption = titled("Simulated statistics (grey) and the observed one, an arrow if it is off the scale", label)
        plots.append(Plot(name, partial(_draw, label, rows), f"{caption}.", size=(style.HALF, 0.9 + 0.26 * len(rows))))
    reading = (
        "For a fit, G² is summed over participants and simulated from the model: a small p means misfit. Against a "
        "twin, it is the twin's G² minus the model's, simulated from the twin: a small p means that the twin does not "
        "explain the model's advantage, which is no proof that the model fits. --bootstrap sets the replicates."
    )
    blocks = [*tables, Text(reading, "note"), *plots]
    if any(row["replicates"] < 200 and 0.005 < (row["p"] or 1) < 0.2 for row in results.get("bootstrap")):
        close = "With so few replicates, a p from 0.005 to 0.2 may cross 0.05 under another seed. Use --bootstrap 1000."
        blocks.insert(len(tables), Text(close, "warning"))
    return Section("Bootstrap tests", blocks, terminal=results.about.get("verb") != "analyze") if tables else None


def _name(row: Record) -> str:
    return f"{row['model']} {'against its twin' if row['test'] == 'twin' else 'fit'}"


def _cells(row: Record) -> list[str]:
    simulated = with_error(row["null_mean"], row["null_sd"], 1)
    limit = number(row["critical"], 1)
    return [_name(row), number(row["statistic"], 1), simulated, limit, p_value(row["p"]), count(row["replicates"])]


def _draw(label: str, rows: Sequence[Record], figure: "Figure") -> None:
    names = [style.short(_name(row), 28) for row in rows]
    (axes,) = style.panels(figure, left=style.room(names))
    for at, row in enumerate(rows):
        bars, scale = row["histogram"], max(row["null_sd"], 0.01)
        heights = np.array(bars["counts"]) / max(bars["counts"])
        edges = (np.linspace(bars["low"], bars["high"], len(heights) + 1) - row["null_mean"]) / scale
        axes.stairs(at + 0.35 - 0.75 * heights, edges, baseline=at + 0.35, fill=True, color=style.MUTED, alpha=0.45)
        distance = (row["statistic"] - row["null_mean"]) / scale
        marker = "o" if abs(distance) <= _EDGE else ">" if distance > 0 else "<"
        axes.plot(np.clip(distance, -_EDGE, _EDGE), at, marker, color=style.INK, clip_on=False)
    axes.set_yticks(range(len(rows)), names)
    axes.tick_params(axis="y", length=0)
    axes.set(ylim=(len(rows) - 0.5, -0.6), xlabel="Sd from the simulated mean")
    axes.set_xlim(right=_EDGE + 0.3)
    axes.set_title(style.short(label), weight="bold")
