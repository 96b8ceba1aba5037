"""How well each model, fitted to a part of the data, predicts the rest."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import by_group, count, figure_name, number, titled, with_error

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

# Each column: its heading, the field without which it is left out, and how a record fills it.
_COLUMNS: tuple[tuple[str, str, Callable[[Record], str]], ...] = (
    ("Model", "model", lambda row: row["model"]),
    ("Log predictive", "log_predictive", lambda row: with_error(row["log_predictive"], row["log_predictive_error"])),
    ("Best for", "best_for", lambda row: f"{row['best_for']} of {row['participants']}"),
    ("G² held out", "fitted_g2", lambda row: "∞" if row["impossible_trials"] else number(row["g2"], 2)),
    ("RMSE held out", "rmse", lambda row: number(row["rmse"])),
    ("G² fitted", "fitted_g2", lambda row: number(row["fitted_g2"], 2)),
)


def section(results: "Results") -> Section | None:
    """For each group: what was fitted, the scores, and a plot for each model."""
    if not (records := results.get("generalisation")):
        return None
    cells = by_group(results["generalisation_cells"])
    blocks: list[Block] = []
    for label, rows in by_group(records).items():
        rows = sorted(rows, key=lambda row: row["rmse"] if row["log_predictive"] is None else -row["log_predictive"])
        columns = [column for column in _COLUMNS if rows[0][column[1]] is not None]
        table = [[fill(row) for _, _, fill in columns] for row in rows]
        blocks += [
            Text(_design(results.about, rows[0]), label=label and f"{label}:"),
            Table([column[0] for column in columns], table, titled("Predictions, best first", label), strong=[0]),
            *_warnings(rows),
            *_plots(label, rows, cells[label]),
        ]
    reading = (
        "Log predictive is ln P(held-out trials | fitted trials), averaged over the posterior, ± its Monte Carlo "
        "error; higher is better. G² and RMSE use the best-fitting values; RMSE compares the group's proportions."
    )
    return Section("Generalisation", [*blocks, Text(reading, "note")])


def _design(about: Record, row: Record) -> str:
    chosen = about.get("train") or about["hold_out"]
    part = " and ".join(f"{column} = {' or '.join(values)}" for column, values in chosen.items())
    fitted, held = (f"the trials with {part}", "the other trials")[:: 1 if "train" in about else -1]
    if row["fitted_trials"] is not None:
        fitted, held = f"{fitted} ({count(row['fitted_trials'])})", f"{held} ({count(row['held_out_trials'])})"
    who = "the pooled counts" if row["pooled"] else f"each of {row['participants']:,} participants"
    dropped = row["participants_left_out"]
    return f"For {who}, the models were fitted to {fitted}, and predict {held}." + (
        f" Participants left out for lack of trials in one part: {dropped:,}." if dropped else ""
    )


def _warnings(rows: Sequence[Record]) -> Iterator[Text]:
    if open_ended := [row["model"] for row in rows if not row["determined"]]:
        yield Text(
            f"The fitted trials do not settle what {', '.join(open_ended)} will predict. Many values fit them equally "
            "well, so G², RMSE and the plot show an arbitrary one. The log predictive score averages over them all.",
            "warning",
        )
    if ruling_out := [row["model"] for row in rows if row["impossible_trials"]]:
        yield Text(f"Under {', '.join(ruling_out)}, the best-fitting values rule out responses that occurred.", "note")


def _plots(label: str, rows: Sequence[Record], cells: Sequence[Record]) -> Iterator[Plot]:
    for row in rows:
        caption = titled(f"Observed proportions against the predictions of {row['model']}", label)
        draw = partial(_draw, titled(row["model"], label), row, cells)
        name = figure_name(f"generalisation {row['model']}", row["group"])
        yield Plot(name, draw, f"{caption}. A perfect prediction lies on the line.", size=(style.HALF, 3.4))


def _draw(title: str, row: Record, cells: Sequence[Record], figure: "Figure") -> None:
    (axes,) = style.panels(figure, top=0.52)
    colour, key = style.QUANTUM if row["quantum"] else style.CLASSICAL, {}
    for held_out, own in sorted(by_field(cells, "held_out").items()):
        predicted, ink = [cell["predicted"][row["model"]] for cell in own], colour if held_out else style.MUTED
        if own[0]["low"] is not None:
            low, high = ([cell[end] for cell in own] for end in ("low", "high"))
            axes.vlines(predicted, low, high, color=ink, linewidth=0.7, alpha=0.6)
        observed = [cell["observed"] for cell in own]
        (dots,) = axes.plot(predicted, observed, "o", color=ink, markerfacecolor=ink if held_out else "white")
        key[dots] = "held out" if held_out else "fitted"
    top = 1.08 * max(max(cell["high"] or cell["observed"], cell["predicted"][row["model"]]) for cell in cells)
    axes.plot([0, top], [0, top], color=style.MUTED, linewidth=0.8, zorder=0)
    axes.set(xlim=(0, top), ylim=(0, top), xlabel="Predicted", ylabel="Observed")
    style.heading(axes, title, key, columns=2)
