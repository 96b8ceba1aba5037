"""What each model can predict at all, with the data on it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, number, titled, yes_no

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_ACROSS, _MOST_NAMED = 3, 6
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
_PITCH = np.array([3.1, -1.72])
"""From one model's pair of unit squares to the next. All share one axes, which draws far faster than one each."""


def section(results: "Results") -> Section | None:
    """One picture of all models, and for each group the u that each model allows."""
    if not (records := results.get("reach")):
        return None
    action, (first, second) = records[0]["action"], records[0]["beliefs"]
    terms = (
        f"a and b are the probabilities of {action} after {first} and after {second}, u is its probability when asked "
        "alone, and TP is the total probability. A model that reaches little, and still reaches the data, has passed "
        "a test. One that reaches everything has not been tested."
    )
    caption = "Two views of every (a, b, u) that each model can reach, with the pooled data. All axes run from 0 to 1."
    size = (style.FULL, 0.3 + 1.36 * -(-len(by_field(records, "model")) // _ACROSS))
    blocks: list[Block] = [Text(terms), Plot("reach", partial(_draw, records), caption, size=size)]
    for label, rows in by_group(records).items():
        observed = ", ".join(f"{name} = {number(rows[0][name], 2)}" for name in "pabu")
        cells = [[row["model"], _ranges(row), yes_no(row["reached"]), number(row["distance"])] for row in rows]
        columns = ("Model", "u allowed at this p, a, b", "Reaches the data", "Misses by")
        blocks.append(Table(columns, cells, titled(f"Pooled data: {observed}", label)))
    note = "This ignores sampling error, and the pooled data of people who differ can lie where none of them does."
    return Section("Flexibility", [*blocks, Text(note, "note")], terminal=results.about.get("verb") != "analyze")


def _ranges(row: Record) -> str:
    stretches = (number(low, 2) + (f" to {number(high, 2)}" if high > low else "") for low, high in row["u_ranges"])
    return ", ".join(stretches) or "none"


def _draw(records: Sequence[Record], figure: "Figure") -> None:
    from matplotlib.collections import PolyCollection

    (axes,) = style.panels(figure, left=0.05, right=0.05, top=0.25, bottom=0.02)
    models = by_field(records, "model")
    corners = {name: _PITCH * divmod(at, _ACROSS)[::-1] for at, name in enumerate(models)}
    beside = np.array([1.35, 0])
    frames = [corner + side * beside + _SQUARE for corner in corners.values() for side in (0, 1)]
    axes.add_collection(PolyCollection(frames, facecolors="none", edgecolors=style.MUTED, linewidths=0.6))
    for name, (row, *_) in models.items():
        (x, y), colour = corners[name], style.QUANTUM if row["quantum"] else style.CLASSICAL
        views = [corners[name] + side * beside + row[view] for side, view in enumerate(("b_by_a", "u_by_total"))]
        axes.add_collection(PolyCollection(views, facecolors=(colour, 0.25), edgecolors=colour, linewidths=1))
        axes.text(x, y + 1.1, style.short(name, 28), weight="bold", size=8.5)
        for left, across, up in ((x, "a", "b"), (x + beside[0], "TP", "u")):
            axes.text(left + 0.5, y - 0.07, across, ha="center", va="top")
            axes.text(left - 0.07, y + 0.5, up, ha="right", va="center")
    groups = by_group(records)
    for at, (label, rows) in enumerate(groups.items()):
        p, a, b, u = (rows[0][name] for name in "pabu")
        dots = np.concatenate([corners[row["model"]] + [(a, b), (beside[0] + p * a + (1 - p) * b, u)] for row in rows])
        name = style.short(label, 24) or "data"
        axes.plot(*dots.T, "o", label=name, color=style.group_colour(at), markeredgecolor="white", markeredgewidth=0.5)
    if len(groups) <= _MOST_NAMED:
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=_MOST_NAMED, borderaxespad=0)
    lowest = min(y for _, y in corners.values())
    axes.set(xlim=(-0.3, _ACROSS * _PITCH[0] - 0.6), ylim=(lowest - 0.35, 1.35), aspect="equal")
    axes.set_axis_off()
