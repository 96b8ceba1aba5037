"""The atlas: interference in each published table, the summaries, the no-fit rules and the provenance."""

from functools import partial
from typing import TYPE_CHECKING

from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import MISSING, count, interval, number, p_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

_MEANING = (
    "Interference is the probability of the response alone, minus its total probability after the other variable; a "
    "told belief is given a prior of ½, and the prior-free column shows what no prior could explain. For question "
    "order it is the share of yes to the second-named question when asked first, minus when asked second, so its "
    "sign depends on which is named second."
)
_CAUTION = (
    "Intervals of published tables treat trials as independent, which they are not where people answered more than "
    "once. Tables of one sample are averaged first, so that no sample counts twice. Many tables, several null "
    "replications among them, have no counts: only the plain mean includes them. This is no systematic review, and "
    "some figures are second-hand: each table's source is listed in the report and the JSON."
)
_FOREST = (
    "Interference in each table, with its 95% interval where counts are known. Open circles have no counts. "
    "Diamonds are random-effects means, with each sample counted once."
)
_REACH = 0.6


def section(results: "Results") -> Section | None:
    """The forest plot and the tables behind it."""
    if not (tables := results.get("atlas")):
        return None
    parts = by_field(tables, "paradigm_title")
    summaries = {summary["title"]: summary for summary in results["atlas_paradigms"]}
    rows = _forest_rows(parts, summaries)
    blocks: list[Block] = [
        Text(_MEANING),
        Plot("forest", partial(_draw, rows), _FOREST, size=(style.FULL, 0.65 + 0.16 * len(rows))),
        _summaries(list(summaries.values())),
        Text(_CAUTION, "note"),
        *(_laws(title, part) for title, part in parts.items()),
        Text("Rules that predict the interference with no fitted phase", "heading"),
        *_rules(tables, results["atlas_rules"], results["atlas_rule_errors"]),
        _provenance(tables),
    ]
    return Section("Atlas", blocks)


def _name(table: Record) -> str:
    authors, _, year = table["study"].rpartition(" ")
    study = f"{authors.partition(',')[0]} et al. {year}" if "," in authors and not table["yours"] else table["study"]
    return study + (f", {table['part']}" if table["part"] else "")


def _summaries(summaries: list[Record]) -> Table:
    rows = [
        [
            summary["title"],
            str(summary["samples"]),
            number(summary["plain_mean"], signed=True),
            str(summary["samples_with_counts"]),
            number(summary["estimate"], signed=True),
            interval(summary["low"], summary["high"]),
            number(summary["tau"]),
        ]
        for summary in summaries
    ]
    return Table(("Paradigm", "Samples", "Plain mean", "With counts", "Random effects", "95% interval", "τ"), rows)


def _laws(title: str, tables: list[Record]) -> Table:
    def tested(law: str, table: Record) -> str:
        significant = table[f"{law}_p"] is not None and table[f"{law}_p"] < 0.05
        return number(table[law], 2, signed=True) + ("*" if significant else "")

    columns = {
        "Study": [_name(table) for table in tables],
        "Interference": [number(table["estimate"], signed=True) for table in tables],
        "95% interval": [interval(table["low"], table["high"], 2) for table in tables],
        "p": [p_value(table["p"]) for table in tables],
        "Prior-free": [tested("prior_free", table) for table in tables],
        "a + b − 1": [tested("double_stochasticity", table) for table in tables],
        "λ": [number(table["khrennikov"], 2, signed=True) for table in tables],
        "QQ": [tested("qq", table) for table in tables],
    }
    shown = {name: cells for name, cells in columns.items() if set(cells) != {MISSING}}
    starred = " (* p < 0.05)" if any(cell.endswith("*") for cells in shown.values() for cell in cells) else ""
    yours = [row for row, table in enumerate(tables) if table["yours"]]
    caption = f"{title}: P({tables[0]['response']}){starred}"
    return Table(list(shown), list(zip(*shown.values(), strict=True)), caption, strong=yours)


def _rules(tables: list[Record], predictions: list[Record], summaries: list[Record]) -> list[Block]:
    names = [summary["rule"].replace("_", " ").capitalize() for summary in summaries]
    means = [
        [
            name,
            f"{summary['tables']} of {summary['tables'] + summary['not_applicable']}",
            number(summary["mean_error"]),
            number(summary["classical_mean_error"]),
            f"{summary['samples_better']} of {summary['samples']}",
        ]
        for name, summary in zip(names, summaries, strict=True)
    ]
    columns = ("Rule", "Tables it applies to", "Mean absolute error", "Classical, same tables", "Samples it wins")
    blocks: list[Block] = [
        Table(columns, means),
        Text("The quarter law's sign is the direction first reported in each paradigm, which favours it.", "note"),
    ]
    by_id = by_field(predictions, "id")
    for yours, caption in ((True, "Predicted minus observed, in your study"), (False, "Predicted minus observed")):
        rows = [
            [_name(table), *(number(error, signed=True) for error in _errors(by_id[table["id"]]))]
            for table in tables
            if table["yours"] == yours and table["id"] in by_id
        ]
        if rows:
            blocks.append(Table(("Study", "Classical", *names), rows, f"{caption} ({MISSING} does not apply)"))
    return blocks


def _errors(predictions: list[Record]) -> list[float | None]:
    return [predictions[0]["classical_error"], *(prediction["error"] for prediction in predictions)]


def _provenance(tables: list[Record]) -> Table:
    rows = [
        [
            ", ".join(filter(None, (table["study"], table["part"]))),
            table["design"] or MISSING,
            count(table["participants"]),
            table["counts"],
            ". ".join(filter(None, (table["source"], table["note"]))),
        ]
        for table in tables
    ]
    columns = ("Study", "Design", "People", "Counts", "Figures taken from")
    return Table(columns, rows, "Where each table comes from", terminal=False, folded=True)


def _forest_rows(parts: dict[str, list[Record]], summaries: dict[str, Record]) -> list[tuple[str, str, Record]]:
    """The kind, the label and the record of each line of the plot."""
    rows: list[tuple[str, str, Record]] = []
    for title, tables in parts.items():
        rows.append(("heading", title, {}))
        rows += [("table", _name(table), table) for table in tables if not table["yours"]]
        if (summary := summaries.get(title)) and summary["estimate"] is not None:
            rows.append(("summary", f"Random effects, {summary['samples_with_counts']} samples", summary))
        rows += [("yours", _name(table), table) for table in tables if table["yours"]]
    return rows


def _draw(rows: list[tuple[str, str, Record]], figure: "Figure") -> None:
    (axes,) = style.panels(figure, left=3.1, right=1.35, top=0.1)
    reach = max(_REACH, *(abs(record["estimate"]) + 0.05 for *_, record in rows if record))
    beside = partial(axes.text, transform=axes.get_yaxis_transform(), va="center", fontsize=7)
    for y, (kind, label, record) in enumerate(rows):
        colour = {"yours": style.CLASSICAL, "summary": style.QUANTUM}.get(kind, style.INK)
        if kind == "heading":
            beside(-1.1, y, label, fontweight="bold", fontsize=7.5)
            continue
        estimate, low, high = record["estimate"], record["low"], record["high"]
        beside(-1.06, y, style.short(label, 55), color=colour)
        beside(1.03, y, number(estimate, 2, signed=True), color=colour)
        if low is not None:
            beside(1.47, y, interval(low, high, 2), color=colour, ha="right")
            axes.plot([low, high], [y, y], color=colour, linewidth=1)
            for end, arrow in ((low, "<"), (high, ">")):
                if abs(end) > reach:
                    axes.plot(end / abs(end) * reach, y, arrow, color=colour, markersize=3, clip_on=False)
        marker = "D" if kind == "summary" else "o"
        axes.plot(estimate, y, marker, color=colour, markerfacecolor="white" if low is None else colour, markersize=4)
    axes.axvline(0, color=style.MUTED, linewidth=0.7, zorder=0)
    axes.spines["left"].set_visible(False)
    axes.set(xlim=(-reach, reach), ylim=(len(rows) - 0.3, -0.7), yticks=[], xlabel="Interference")
