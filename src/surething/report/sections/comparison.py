"""The models side by side: fit, information criteria and evidence."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, count, figure_name, number, p_value, titled, with_error

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

# Each column: its heading, the field without which it is left out, and how a record fills it.
_COLUMNS: tuple[tuple[str, str, Callable[[Record], str]], ...] = (
    ("Model", "model", lambda row: row["model"]),
    ("Log evidence", "log_evidence", lambda row: with_error(row["log_evidence"], row["log_evidence_error"])),
    ("Log likelihood", "log_likelihood", lambda row: number(row["log_likelihood"], 2)),
    ("G²", "g2", lambda row: number(row["g2"], 2)),
    ("df", "df", lambda row: count(row["df"])),
    ("p", "p", lambda row: p_value(row.get("p"))),
    ("AIC", "aic", lambda row: number(row["aic"], 1)),
    ("BIC", "bic", lambda row: number(row["bic"], 1)),
    ("NML complexity", "nml_complexity", lambda row: with_error(row.get("nml_complexity"), row.get("nml_error"))),
    ("Log NML", "log_nml", lambda row: number(row.get("log_nml"), 1)),
)


def section(results: "Results") -> Section | None:
    """A table for each group, best first, and a plot of the evidence."""
    tables: list[Block] = []
    plots: list[Block] = []
    for label, rows in by_group(results.get("models")).items():
        weighed = [row for row in ranked(rows) if row.get("log_evidence") is not None]
        columns = [column for column in _COLUMNS if any(row.get(column[1]) is not None for row in rows)]
        if not weighed:
            columns.append(("Largest error", "largest_error", lambda row: number(row["largest_error"], 4)))
        cells = [[fill(row) for _, _, fill in columns] for row in ranked(rows)]
        caption = titled("Models by evidence" if weighed else "Models by their largest error in a proportion", label)
        tables.append(Table([column[0] for column in columns], cells, caption, strong=[0] if weighed else []))
        if len(weighed) > 1:
            name = figure_name("evidence", rows[0]["group"])
            caption = titled(f"Log evidence behind the best model, {weighed[0]['model']}", label)
            size = (style.HALF, 0.9 + 0.19 * len(weighed))
            plots.append(Plot(name, partial(_draw, label, weighed), f"{caption}. Quantum models are blue.", size=size))
    return Section("Model comparison", [*tables, _reading(results), *plots]) if tables else None


def ranked(rows: Sequence[Record]) -> list[Record]:
    """One group's models, best first: by evidence, or without sample sizes by their largest error."""
    if any(row.get("log_evidence") is None for row in rows):
        return sorted(rows, key=lambda row: (round(row["largest_error"], 4), row["rank"]))
    return sorted(rows, key=lambda row: -row["log_evidence"])


def _reading(results: "Results") -> Text:
    rows = results["models"]
    if all(row.get("log_evidence") is None for row in rows):
        return Text("Without sample sizes there is no evidence and no test of fit.", "note")
    notes = ["Log evidence is in nats, ± its Monte Carlo error; higher is better."]
    if any(row.get("p") is not None for row in rows):
        notes.append("p tests G² by parametric bootstrap; a small p means misfit.")
    if any(row["quantum"] for row in rows):
        notes.append(
            "The ranking alone is no evidence of interference: between unmatched models the priors can decide."
        )
    return Text(" ".join(notes), "note")


def _draw(label: str, rows: Sequence[Record], figure: "Figure") -> None:
    names = [style.short(row["model"], 22) for row in rows]
    behind = [rows[0]["log_evidence"] - row["log_evidence"] for row in rows]
    (axes,) = style.panels(figure, left=style.room(names))
    colours = [style.QUANTUM if row["quantum"] else style.CLASSICAL for row in rows]
    axes.hlines(range(len(rows)), 0, behind, colors=colours, linewidth=8)
    axes.scatter(behind, range(len(rows)), s=64, c=colours, marker="|", clip_on=False, zorder=3)
    widest = max(behind[-1], 1)
    for at, nats in enumerate(behind):
        axes.text(nats + widest * 0.025, at, number(nats, 1) if at else "best", va="center", size=7.5)
    axes.set_yticks(range(len(rows)), names)
    axes.tick_params(axis="y", length=0)
    axes.set(xlim=(0, widest * 1.22), ylim=(len(rows) - 0.4, -0.6), xlabel="Nats behind the best")
    style.heading(axes, label or "Log evidence", {}, columns=1)
