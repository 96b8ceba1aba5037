"""A study's power, the size that reaches the target, and the best split of its trials."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, count, number, titled, with_error
from surething.report.sections.plan import trials

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from surething.report.results import Results

_SIZE = (style.HALF, 2.7)


def section(results: "Results") -> Section | None:
    """For each group: the answer in words, the sizes that suffice, and the splits."""
    blocks: list[Block] = []
    sizes, curves, splits = (by_group(results.get(key)) for key in ("sample_sizes", "power_curves", "splits"))
    for label, (summary,) in by_group(results.get("power")).items():
        rows = sorted(sizes[label], key=lambda row: row["trials_each"])
        blocks.append(Text(_answer(summary, sizes[label][0]), "lead", label=label and f"{label}:"))
        if len(rows) > 1:
            cells = [[count(row["trials_each"]), _needed(row), _total(row)] for row in rows]
            caption = titled(
                f"Participants for a power of {summary['target']:g}; the planned trials are in bold", label
            )
            planned = [at for at, row in enumerate(rows) if row["multiple"] == 1]
            blocks.append(Table(("Trials per person", "Participants", "Trials in all"), cells, caption, strong=planned))
        if label in splits:
            blocks.append(Text(_best_split(splits[label])))
        draw = partial(_draw_curves, label, summary["target"], curves[label])
        blocks.append(Plot(f"power {label}", draw, titled("Power by participants", label) + ".", size=_SIZE))
        if label in splits:
            caption = titled("Power by the share of trials in which the action is asked alone", label)
            blocks.append(
                Plot(f"split {label}", partial(_draw_splits, label, splits[label]), f"{caption}.", size=_SIZE)
            )
    return Section("Power", [*blocks, Text(_method(results["power"][0]), "note")]) if blocks else None


def _answer(summary: Record, size: Record) -> str:
    aim = f"detect the interference of {summary['model']}"
    if summary["rival"]:
        aim = f"tell {summary['model']} from {summary['rival']}"
    elif summary["interference"] is not None:
        aim = f"detect an interference of {summary['interference']:+g} in {summary['response']}"
    planned = count(summary["participants"])
    text = f"With {planned} participants, the power to {aim} is {with_error(summary['power'], summary['error'])}. "
    text += f"A power of {summary['target']:g} takes {_needed(size)} participants"
    if summary["trials_needed"]:
        return f"{text}, or {count(summary['trials_needed'])} trials from each of {planned}, over all conditions."
    return text + (f". With {planned}, more trials did not reach it." if summary["identified"] else ".")


def _needed(row: Record) -> str:
    if row["needed"] is None:
        return f"more than {count(row['largest_tried'])}"
    return count(row["needed"]) + ("" if row["error"] is None else f" ± {count(max(round(row['error']), 1))}")


def _total(row: Record) -> str:
    return count(row["needed"] and round(row["needed"] * row["trials_each"]))


def _best_split(rows: Sequence[Record]) -> str:
    planned, best = rows[0], next(row for row in rows if row["best"])
    powers = f"With {count(best['participants'])} participants its power is {number(best['smoothed'], 2)}"
    if best is planned or best["smoothed"] - planned["power"] < 2 * planned["error"]:
        return "No other split of the trials is clearly better than the planned one."
    text = f"The best split of the same trials: {trials(best)}. {powers}, against {number(planned['power'], 2)}."
    dropped = sum(map(bool, best["trials"].values())) < sum(map(bool, planned["trials"].values()))
    return text + (" It drops conditions that other laws need." if dropped else "")


def _method(summary: Record) -> str:
    test = "the test of total probability that decides the verdict rejects it at the 5% level"
    if summary["rival"]:
        test = (
            f"its likelihood ratio exceeds that of 95% of studies in which {summary['rival']} imitates the same people"
        )
    return f"A simulated study succeeds if {test}. ± is the simulation's standard error; --studies narrows it."


def _axes(figure: "Figure", entries: int, xlabel: str) -> "Axes":
    (axes,) = style.panels(figure, top=0.34 + 0.17 * entries)
    axes.set(xlabel=xlabel, ylabel="Power", ylim=(0, 1.03))
    return axes


def _draw_curves(label: str, target: float, rows: Sequence[Record], figure: "Figure") -> None:
    curves = by_field(sorted(rows, key=lambda row: row["trials_each"]), "trials_each")
    axes, key = _axes(figure, (len(curves) + 1) // 2, "Participants"), {}
    for at, points in enumerate(curves.values()):
        x, y, errors = ([row[field] for row in points] for field in ("participants", "power", "error"))
        drawn = axes.errorbar(x, y, errors, fmt="o-", color=style.group_colour(at), markersize=3, elinewidth=0.7)
        each = points[0]["trials_each"]
        key[drawn.lines[0]] = f"{count(each)} trial{'' if each == 1 else 's'} each"
    axes.axhline(target, color=style.MUTED, linewidth=0.8, linestyle="--")
    low, high = (extreme(row["participants"] for row in rows) for extreme in (min, max))
    ticks = [step * 10**power for power in range(7) for step in ((1, 2, 5) if high < 100 * low else (1,))]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [count(tick) for tick in ticks])
    axes.minorticks_off()
    axes.set_xlim(low / 1.3, high * 1.3)
    style.heading(axes, label or "Power", key, columns=2)


def _draw_splits(label: str, rows: Sequence[Record], figure: "Figure") -> None:
    families = by_field(rows, "family")
    axes, key = _axes(figure, len(families), "Share of trials with the action alone"), {}
    for at, (family, points) in enumerate(families.items()):
        x, y, smooth = ([row[field] for row in points] for field in ("share_alone", "power", "smoothed"))
        (dots,) = axes.plot(x, y, "o" if at else "D", color=style.group_colour(at), markersize=3 if at else 4.5)
        axes.plot(x, smooth, color=style.group_colour(at), linewidth=1)
        key[dots] = family
    style.heading(axes, label or f"{count(rows[0]['participants'])} participants", key, columns=1)
