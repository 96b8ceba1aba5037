"""Observed proportions with their intervals, beside what each model predicts."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, count, figure_name, interval, number, titled
from surething.report.sections.comparison import ranked

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from surething.report.results import Results

_MOST_CELLS, _MOST_MODELS = 24, 3
_MARKERS = ("D", "s", "^")


def section(results: "Results") -> Section | None:
    """A plot and a table for each group."""
    plots: list[Block] = []
    tables: list[Block] = []
    for label, cells in by_group(results.get("cells")).items():
        models = _featured(results, label, cells)
        plots += _plots(label, cells, models)
        rows = [
            [
                *(cell["condition"], _answers(cell), count(cell["count"]), count(cell["trials"])),
                *(number(cell["observed"]), interval(cell["low"], cell["high"])),
                *(number(cell["predicted"].get(model)) for model in models),
            ]
            for cell in cells
        ]
        columns = ["Condition", "Responses", "Count", "Trials", "Observed", "95% interval", *models]
        tables.append(Table(columns, rows, titled("Every cell", label), folded=True))
    reading = Text(
        "Proportions are joint over what a condition asks, given what it tells. cells.csv has every model.", "note"
    )
    return Section("Observed and predicted", [*plots, reading, *tables], terminal=False) if plots else None


def _answers(cell: Record) -> str:
    """The answers in the order that they were asked. What was told stands in the condition's name."""
    return ", ".join(state for name, state in cell["responses"].items() if f"told {name}=" not in cell["condition"])


def _featured(results: "Results", label: str, cells: Sequence[Record]) -> dict[str, str]:
    """The colours of the few models that fit in a figure: the verdict's, its classical rival, and the best other."""
    models = list(dict.fromkeys(name for cell in cells for name in cell["predicted"]))
    compared = by_group(results.get("models")).get(label, [])
    best = [row["model"] for row in ranked(compared)]
    judged = [row["model"] for row in by_group(results.get("verdicts")).get(label, [])]
    wanted = [name for name in dict.fromkeys([*judged, "markov2", *best, *models]) if name in models]
    described = results.about.get("models") or {}
    quantum, saturated = ({name for name in described if described[name].get(key)} for key in ("quantum", "saturated"))
    chosen: dict[str, list[float]] = {}
    for name in [name for name in wanted if name not in saturated] or wanted:
        predicted = [cell["predicted"].get(name) or 0 for cell in cells]
        if len(chosen) < 2 or not any(np.allclose(predicted, other, atol=1e-3) for other in chosen.values()):
            chosen[name] = predicted
    spare = iter(style.PALETTE[2:])
    colours: dict[str, str] = {}
    for name in list(chosen)[:_MOST_MODELS]:
        usual = style.QUANTUM if name in quantum else style.CLASSICAL
        colours[name] = next(spare) if usual in colours.values() else usual
    return colours


def _plots(label: str, cells: Sequence[Record], colours: dict[str, str]) -> Iterator[Plot]:
    intervals = " with 95% intervals" if any(cell["low"] is not None for cell in cells) else ""
    caption = titled(f"Observed proportions{intervals}, and the predictions of {', '.join(colours)}", label) + "."
    name = figure_name("observed", cells[0]["group"])
    if len(cells) > _MOST_CELLS:
        yield Plot(name, partial(_scatter, label, cells, colours), caption, size=(style.HALF, 3.5))
        return
    size = (style.HALF, 1.15 + 0.24 * (len(cells) + 0.9 * len(by_field(cells, "condition"))))
    yield Plot(name, partial(_rows, label, cells, colours, False), caption, size=size)
    caption = titled("Each prediction's distance from the observed proportion", label)
    caption += ". A prediction outside the grey band lies outside the 95% interval." if intervals else "."
    yield Plot(
        figure_name("residuals", cells[0]["group"]), partial(_rows, label, cells, colours, True), caption, size=size
    )


def _rows(label: str, cells: Sequence[Record], colours: dict[str, str], centred: bool, figure: "Figure") -> None:
    """A row for each cell, under its condition. `centred` measures from the observed proportion, not from zero."""
    from matplotlib.transforms import blended_transform_factory

    conditions = by_field(cells, "condition")
    cells = [cell for rows in conditions.values() for cell in rows]
    names = [style.short(_answers(cell), 24) for cell in cells]
    (axes,) = style.panels(figure, left=style.room(names), top=0.62)
    axes.spines["left"].set_visible(False)
    margin = blended_transform_factory(figure.transFigure, axes.transData)
    places: list[float] = []
    for at, (condition, rows) in enumerate(conditions.items()):
        top = len(places) + 0.9 * at
        places += [top + row for row in range(len(rows))]
        axes.text(0.02, top - 0.65, style.short(condition, 56), transform=margin, color=style.MUTED, style="italic")
    heights = np.array(places)
    columns = [[cell["observed"], cell["low"], cell["high"], *map(cell["predicted"].get, colours)] for cell in cells]
    values = np.array(columns, dtype=float).T
    observed, low, high, *predicted = values - values[0] * centred
    if not centred:
        axes.hlines(heights, 0, observed, color="#eef1f4", linewidth=13)
    axes.hlines(heights, low, high, color=style.FAINT if centred else "#c3cad3", linewidth=13)
    axes.plot(observed, heights, "|", color=style.INK, markersize=13, markeredgewidth=1.2, label="observed")
    for at, (model, colour) in enumerate(colours.items()):
        lane = heights + 0.25 * (at - (len(colours) - 1) / 2)
        axes.plot(predicted[at], lane, _MARKERS[at], color=colour, markersize=3, label=style.short(model, 20))
    axes.set_yticks(heights, names)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=4 if centred else 5)
    reach = 1.1 * max(float(np.nanmax(np.abs([observed, low, high, *predicted]))), 0.01)
    axes.set(xlim=(-reach * centred, reach), ylim=(heights[-1] + 0.6, -1.2))
    axes.set_xlabel("Predicted − observed" if centred else "Proportion of the condition's trials")
    _heading(axes, label or ("Residuals" if centred else ""))


def _scatter(label: str, cells: Sequence[Record], colours: dict[str, str], figure: "Figure") -> None:
    (axes,) = style.panels(figure, top=0.62)
    for at, (model, colour) in enumerate(colours.items()):
        predicted = [cell["predicted"].get(model) for cell in cells]
        if at == 0:
            spans = [(x, cell["low"], cell["high"]) for x, cell in zip(predicted, cells, strict=True)]
            if known := [span for span in spans if None not in span]:
                axes.vlines(*zip(*known, strict=True), color=style.FAINT, linewidth=1)
        observed = [cell["observed"] for cell in cells]
        axes.plot(predicted, observed, _MARKERS[at], color=colour, markersize=2.6, label=style.short(model, 16))
    axes.axline((0, 0), slope=1, color=style.MUTED, linewidth=0.7)
    axes.set(xlabel="Predicted probability", ylabel="Observed proportion")
    _heading(axes, label)


def _heading(axes: "Axes", label: str) -> None:
    key = {line: str(line.get_label()) for line in axes.lines if line.get_marker() != "None"}
    style.heading(axes, label or "Observed and predicted", key, columns=2)
