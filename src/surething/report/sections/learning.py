"""How a network's tables were learned, and how well they fit."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from surething.core.errors import listing
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import count, number, yes_no

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """The data used, the fit, and for EM each start and the climb of the best."""
    if "learning" not in results:
        return None
    (summary,), starts = results["learning"], results["starts"]
    data = f"{count(summary['cases'])} cases in {summary['rows']:,} rows"
    if summary["method"] == "counting":
        method = f"Counted {data}, all complete."
    else:
        hidden = f" Hidden: {listing(summary['hidden'])}." if summary["hidden"] else ""
        method = (
            f"EM on {data}, with {summary['blank_cells']:,} blank cells.{hidden} Iterations: {results['iterations']:,}."
        )
    fit = f"Log-likelihood {results['log_likelihood']:.3f} with {summary['parameters']:,} free table entries"
    blocks: list[Block] = [Text(method), Text(f"{fit}; BIC {summary['bic']:.2f}.")]
    if not summary["converged"]:
        blocks.append(Text("EM had not converged: more iterations would still raise the likelihood.", "warning"))
    if len(starts) > 1:
        rows = [
            [
                f"random {start['start']}" if start["start"] else "the network's tables",
                number(start["log_likelihood"]),
                count(start["iterations"]),
                yes_no(start["converged"]),
            ]
            for start in starts
        ]
        strong = [start["start"] for start in starts if start["best"]]
        blocks.append(Table(["Start", "Log-likelihood", "Iterations", "Converged"], rows, strong=strong))
    if len(trace := results["trace"]) > 2:
        caption = "The log-likelihood after each iteration, from the best start."
        blocks.append(Plot("learning", partial(_draw, trace[1:]), caption, size=(style.HALF, 2.4)))
    return Section("Learning", blocks)


def _draw(trace: Sequence[Record], figure: "Figure") -> None:
    (axes,) = style.panels(figure, left=0.85)
    axes.plot([step["iteration"] for step in trace], [step["log_likelihood"] for step in trace], color=style.CLASSICAL)
    axes.ticklabel_format(useOffset=False)
    axes.set(xlabel="Iteration", ylabel="Log-likelihood")
