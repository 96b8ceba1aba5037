"""Whether participants are alike enough to pool, and how common each model is among them."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, count, group_label, interval, number, p_value, titled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_COLUMNS = ("Model", "Frequency", "95% interval", "Exceedance", "Protected")
_READING = (
    "If each participant follows one of these models, the frequency is the share who follow it. Exceedance is the "
    "probability that it is the commonest. The protected figure allows for the omnibus risk, the probability that all "
    "are equally common. Models that predict alike share their followers, and none of this tests for interference."
)


def section(results: "Results") -> Section | None:
    """The pooling test of each group, then its model frequencies."""
    blocks: list[Block] = []
    for row in results.get("pooling"):
        group = group_label(row.get("group"))
        blocks.append(Text(_pooling(row), label=group and f"{group}:"))
    plots: list[Block] = []
    for label, found in by_group(results.get("random_effects")).items():
        rows = sorted(found, key=lambda row: -row["frequency"])
        caption = f"{titled('Model frequencies', label)}; omnibus risk {number(rows[0]['omnibus_risk'])}"
        blocks.append(Table(_COLUMNS, [_cells(row) for row in rows], caption))
        name = f"frequencies {' '.join(map(str, (rows[0].get('group') or {}).values()))}"
        caption = f"{titled('Share of participants by model', label)}, with 95% intervals. Dashed: equal shares."
        plots.append(Plot(name, partial(_draw, label, rows), caption, size=(style.HALF, 0.9 + 0.2 * len(rows))))
    blocks += [Text(_READING, "note"), *plots] if plots else []
    shown = results.about.get("verb") != "analyze"
    return Section("Individual differences", blocks, terminal=shown) if blocks else None


def _pooling(row: Record) -> str:
    bound = "≤" if row["p"] * (row["shuffles"] + 1) < 1.5 else "="
    figures = (
        f"their responses vary {number(row['dispersion'], 1)} times as much as identical people's would "
        f"(X² = {number(row['statistic'], 1)}, df = {count(row['df'])}, "
        f"p {bound} {p_value(row['p'])} by shuffling trials)"
    )
    if row["differ"]:
        return f"Participants differ: {figures}. Tests and fits of the pooled counts overstate their precision."
    return f"Pooling is defensible, as participants were not shown to differ: {figures}."


def _cells(row: Record) -> list[str]:
    chances = (number(row[key], 2) for key in ("exceedance", "protected_exceedance"))
    return [row["model"], number(row["frequency"], 2), interval(row["low"], row["high"], 2), *chances]


def _draw(label: str, rows: Sequence[Record], figure: "Figure") -> None:
    names = [style.short(row["model"], 24) for row in rows]
    (axes,) = style.panels(figure, left=style.room(names))
    places = range(len(rows))
    axes.axvline(1 / len(rows), color=style.MUTED, linestyle="--", linewidth=0.8)
    axes.hlines(places, [row["low"] for row in rows], [row["high"] for row in rows], color=style.INK, linewidth=1)
    axes.plot([row["frequency"] for row in rows], places, "o", color=style.INK)
    axes.set_yticks(places, names)
    axes.tick_params(axis="y", length=0)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xlabel="Share of participants")
    axes.set_title(style.short(label), weight="bold")
