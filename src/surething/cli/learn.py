"""`surething learn`: a network's tables from data."""

from pathlib import Path
from typing import Any

import click

from surething.cli.common import finish, json_option, seed_option
from surething.cli.network_options import memory_option, overwrite_option


@click.command()
@click.argument("network", metavar="NET")
@click.argument("data")
@click.option("--out", metavar="NET", type=click.Path(path_type=Path), help="Save the network as BIF or XMLBIF.")
@click.option("--iterations", metavar="N", type=int, help="Run exactly N iterations. By default, until EM converges.")
@click.option("--restarts", metavar="N", type=int, help="Random starts beside NET's tables (4 with hidden variables).")
@click.option("--pseudo-count", metavar="A", default=0.0, help="Add this to the count of every table entry (0).")
@click.option("--keep", multiple=True, metavar="VARIABLE", help="Leave this variable's table as it is.")
@seed_option
@memory_option
@overwrite_option
@json_option
def command(out: Path | None, overwrite: bool, as_json: bool, **options: Any) -> None:
    """Learn a network's tables from data, by counting or EM.

    NET gives the variables, states and arcs. DATA has a row for each case and a column for each observed variable.
    A blank cell is missing, and a variable with no column is hidden.
    """
    from surething.networks.formats import check_destination, write_network
    from surething.verbs.learn import learn

    if out:
        check_destination(out, overwrite=overwrite)
    results = learn(**options)
    if out and results.network:
        write_network(results.network, out, overwrite=overwrite)
    finish(results, as_json)
    click.echo(f"Network: {click.format_filename(out)}" if out else "Give --out NET to save the tables.", err=as_json)
