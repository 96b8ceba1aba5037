"""`surething infer`: posteriors from a network."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from surething.cli.common import assignments, finish, json_option
from surething.cli.network_options import memory_option, overwrite_option
from surething.core.errors import InputError

if TYPE_CHECKING:
    from surething.report.results import Results

_PATH = click.Path(path_type=Path)
_PLOT_FORMATS = (".svg", ".png", ".pdf")


def _radians(ctx: click.Context, option: click.Parameter, text: str | None) -> list[float] | None:
    return None if text is None else [click.FLOAT(part, option, ctx) for part in text.split(",")]


@click.command()
@click.argument("network", metavar="NET")
@click.option("--target", "targets", multiple=True, metavar="X", help="A variable to ask about. By default, all.")
@assignments("--given", metavar="VARIABLE=STATE", help="Evidence.")
@click.option("--joint", is_flag=True, help="Give the targets' joint posterior, not one for each.")
@click.option("--quantum", is_flag=True, help="Sum amplitudes over every unobserved variable.")
@assignments("--interfere", metavar="VARIABLE=ANGLE", value=float, help="Let a variable's paths interfere. In radians.")
@click.option("--path-phases", metavar="A,B,...", callback=_radians, help="A phase for each path.")
@click.option(
    "--pair-angles", metavar="A,B,...", callback=_radians, help="An angle for each pair of paths, or for all."
)
@click.option("--vary", multiple=True, metavar="VARIABLE", help="Show the answers that this variable's angle reaches.")
@assignments("--observed", metavar="STATE=P", value=float, help="Find the variables and angles that give this answer.")
@click.option("--cases", metavar="FILE", help="A table with a row for each case. A blank cell is unobserved.")
@click.option("--blank-impossible", is_flag=True, help="Leave the rows of impossible cases blank, and go on.")
@click.option("--out", metavar="PATH", type=_PATH, help="With --cases, a CSV file. Otherwise a folder for the report.")
@click.option("--draw", metavar="FILE", type=_PATH, help="Draw the network with its posteriors, as SVG.")
@click.option("--plot", metavar="FILE", type=_PATH, help="Plot the answer against the angle, as SVG, PNG or PDF.")
@memory_option
@overwrite_option
@json_option
def command(
    out: Path | None, draw: Path | None, plot: Path | None, overwrite: bool, as_json: bool, **query: Any
) -> None:
    """Ask a classical or quantum-like Bayesian network, exactly.

    NET is a BIF, XMLBIF, Hugin NET, GeNIe XDSL or UAI file. A quantum result shows the classical answer and the
    interference beside it.
    """
    from surething.data.output import check_csv, check_file, check_folder, csv_text, write_file
    from surething.report.results import Results
    from surething.verbs.infer import infer

    table, folder = (None, out) if query["cases"] is None else (out, None)
    if draw and draw.suffix.lower() != ".svg":
        raise InputError(f"{draw}: the drawing is SVG. End the name in .svg.")
    if plot and not (plot.suffix.lower() in _PLOT_FORMATS and (query["vary"] or query["observed"])):
        raise InputError(f"{plot}: --plot needs --vary or --observed, and a name that ends in .svg, .png or .pdf.")
    if table:
        check_csv(table, overwrite=overwrite)
    for file in filter(None, (draw, plot)):
        check_file(file, overwrite=overwrite)
    if folder:
        check_folder(folder, ["report.html", "results.json"])

    results = infer(**query)
    if draw:
        write_file(draw, results.drawing(), overwrite=overwrite)
    if plot:
        _save_plot(results, plot, overwrite)
    if table:
        write_file(table, csv_text(results["cases"]), overwrite=overwrite)
        written = [{"file": str(table), "rows": len(results["cases"])}]
        finish(Results({"written": written}, results.about), as_json)
    else:
        finish(results, as_json, folder)


def _save_plot(results: "Results", path: Path, overwrite: bool) -> None:
    from surething.data.output import writing

    with writing(path, overwrite=overwrite) as temporary:
        results.figure(results.figures[0]).savefig(temporary, dpi=300)
