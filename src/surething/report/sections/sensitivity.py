"""How the Bayes factors move as a prior narrows and widens."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, titled, with_error

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_MOST_GROUPS = 4


def section(results: "Results") -> Section | None:
    """For each model and parameter: a table, a plot, and a warning wherever the prior picks the winner."""
    blocks: list[Block] = []
    plots: list[Block] = []
    for model, records in by_field(results.get("sensitivity"), "model").items():
        for name, rows in by_field(records, "parameter").items():
            blocks += [_table(model, name, rows), *_warnings(model, name, rows)]
            caption = f"Log Bayes factor of {model} as the prior on {name} widens. Above 0 favours {model}."
            plots.append(Plot(f"sensitivity {model} {name}", partial(_draw, rows), caption, size=(style.HALF, 2.7)))
    reading = "A rival that shares the parameter gets the same prior. An angle's prior can only narrow."
    terminal = results.about.get("verb") != "analyze"
    return Section("Prior sensitivity", [*blocks, Text(reading, "note"), *plots], terminal=terminal) if blocks else None


def _table(model: str, name: str, rows: Sequence[Record]) -> Table:
    rivals, groups = list(by_field(rows, "rival")), by_group(rows)
    cells: list[list[str]] = []
    own = []
    for label, records in groups.items():
        for prior, same in by_field(records, "prior").items():
            own += [len(cells)] if same[0]["width"] == 1 else []
            factors = {row["rival"]: with_error(row["log_bayes_factor"], row["error"], 1) for row in same}
            cells.append([*[label] * any(groups), prior, *(factors.get(rival, "") for rival in rivals)])
    columns = [*["Group"] * any(groups), f"Prior on {name}", *(f"Against {rival}" for rival in rivals)]
    return Table(columns, cells, f"Log Bayes factor of {model}; its own prior is in bold", strong=own)


def _warnings(model: str, name: str, rows: Sequence[Record]) -> list[Text]:
    """Where the sign changes by more than the Monte Carlo error can explain."""
    warnings = []
    for label, records in by_group(rows).items():
        for rival, curve in by_field(records, "rival").items():
            signs = {row["log_bayes_factor"] > 0 for row in curve if abs(row["log_bayes_factor"]) > 2 * row["error"]}
            if len(signs) > 1:
                text = titled(f"The prior on {name} decides between {model} and {rival}", label)
                warnings.append(Text(f"{text}.", "warning"))
    return warnings


def _draw(rows: Sequence[Record], figure: "Figure") -> None:
    groups = dict(list(by_group(rows).items())[:_MOST_GROUPS])
    (axes,) = style.panels(figure, top=0.34 + 0.17 * len(groups))
    key = {}
    for at, (label, records) in enumerate(groups.items()):
        for dashes, (rival, curve) in zip(("o-", "s--"), by_field(records, "rival").items(), strict=False):
            widths, factors = ([row[field] for row in curve] for field in ("width", "log_bayes_factor"))
            (line,) = axes.plot(widths, factors, dashes, color=style.group_colour(at), markersize=3)
            low, high = ([row["log_bayes_factor"] + side * row["error"] for row in curve] for side in (-1, 1))
            axes.vlines(widths, low, high, color=style.group_colour(at), linewidth=0.7)
            values = ", ".join(map(str, curve[0]["group"].values())) if label else ""
            key[line] = style.short(f"{values} vs {rival.removeprefix(curve[0]['model'] + '-')}".strip(), 24)
    widths = sorted({row["width"] for row in rows})
    axes.axhline(0, color=style.MUTED, linewidth=0.8)
    axes.set_xscale("log")
    axes.set_xticks(widths, [f"×{width:g}" for width in widths])
    axes.minorticks_off()
    axes.set(xlabel=f"Width of the prior on {style.short(rows[0]['parameter'], 24)}", ylabel="Log Bayes factor")
    style.heading(axes, rows[0]["model"], key, columns=2)
