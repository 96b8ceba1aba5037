"""The latent-variable argument: what one context can reach, and what a second one buys and costs."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, count, number, titled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_NETWORKS = (
    "The figures are those of Moreira & Wichert (2018). 2: one hidden cause of belief and action. 3: the belief and a "
    "hidden trait cause the action. 4, reconstructed from the text: both side by side, and a context, observed with "
    "probability φ, selects which one answers. 5: no hidden variable, and an angle. Counts are pooled over "
    "participants, and only conditions with the action alone or after the belief are used. A fit to some conditions is "
    "shown as close to the others as it can come; G² covers them all."
)


def section(results: "Results") -> Section | None:
    """For each group: the conclusion, the fits and their plot."""
    groups = by_group(results.get("latent_argument"))
    blocks = [block for label, records in groups.items() for block in _group(label, records)]
    return Section("Can hidden variables explain it?", [*blocks, Text(_NETWORKS, "note")]) if blocks else None


def _group(label: str, records: list[Record]) -> Iterator[Block]:
    data, known, quantum = records[0], next(row for row in records if row["context"] == "known"), records[-1]
    best = next(row for row in records if row["fitted_to"] == "both")
    nearest = next(row for row in records if row["fitted_to"] == "observed")
    if label:
        yield Text(label, "heading")
    if abs(nearest["alone"] - data["alone"]) < 5e-4:
        lead = "One context is enough: a classical network that fits the observed conditions also gives"
        yield Text(f"{lead} {number(data['alone'])} for {data['response']} asked alone.", "lead")
    else:
        yield Text(
            f"With one context, a network that fits the observed conditions comes no nearer than "
            f"{number(nearest['alone'])} to the {number(data['alone'])} found for {data['response']} asked alone. The "
            f"best compromise {_misfit(best, data)}, however many hidden variables it has. Whether that gap exceeds "
            "chance is for `surething test` to say.",
            "lead",
        )
        yield Text(
            "It meets the data only when inference is told the context, which is then no longer hidden. That takes "
            f"{known['variables']} variables and {known['parameters']} parameters, and would fit any data at all. The "
            f"quantum-like network {_misfit(quantum, data)} with {quantum['variables']} variables and "
            f"{quantum['parameters']} parameters, which is also one for each number that it has to meet.",
            label="A second context.",
        )
    rows = [[_name(row), *map(number, _values(row)), number(row["g2"], 2), count(row["parameters"])] for row in records]
    columns = ["Network, fitted to", *data["given"], "unknown", "G²", "Parameters"]
    caption = titled(f"P({data['action']} = {data['response']}) by {data['belief']}", label)
    yield Table(columns, rows, caption, strong=[0])
    yield Plot(
        f"latent-argument-{label}",
        partial(_draw, records),
        f"{caption}: each network's fit (dots) against the data (lines).",
        size=(style.FULL, 3.2),
    )


def _values(record: Record) -> list[float]:
    return [*record["given"].values(), record["alone"]]


def _misfit(record: Record, data: Record) -> str:
    error = max(abs(ours - theirs) for ours, theirs in zip(_values(record), _values(data), strict=True))
    if error < 5e-4:
        return "meets the data"
    return f"misses by up to {number(error)}" + ("" if record["g2"] is None else f" (G² = {number(record['g2'], 2)})")


def _name(record: Record) -> str:
    if record["fitted_to"] is None:
        return "Data"
    how = record["fitted_to"] if record["phi"] is None else f"φ = {record['phi']:.2g}"
    return f"{record['network']}, {how}" + (f", context {record['context']}" if record["context"] else "")


def _draw(records: list[Record], figure: "Figure") -> None:
    data, *fits = records
    names = [_name(row) for row in fits]
    colours = [style.CLASSICAL] * (len(fits) - 1) + [style.QUANTUM]
    axes = style.panels(figure, 1, 3, left=style.room(names), gap=(0.25, 0), sharex=True, sharey=True)
    for place, (panel, belief) in enumerate(zip(axes, [*data["given"], "unknown"], strict=True)):
        found, values = _values(data)[place], [_values(row)[place] for row in fits]
        panel.axvline(found, color=style.INK, linewidth=1)
        panel.hlines(range(len(fits)), found, values, colors=colours, linewidth=1)
        panel.scatter(values, range(len(fits)), c=colours, s=18, zorder=3)
        panel.set_title(style.short(f"{data['belief']}: {belief}", 26))
        panel.tick_params(axis="y", length=0)
    axes[0].set_yticks(range(len(fits)), names)
    axes[0].invert_yaxis()
    axes[1].set_xlabel(style.short(f"P({data['action']} = {data['response']})", 60))
