"""`surething simulate`: an experiment's table, drawn from a model."""

from pathlib import Path
from typing import Any

import click

from surething.cli.common import json_option
from surething.cli.planning import plan_options


@click.command("simulate")
@click.argument("model")
@plan_options(spread=0.0)
@click.option("--counts", is_flag=True, help="Write a row per response with its count, not a row per trial.")
@click.option("--truth", is_flag=True, help="Add each participant's parameters, as columns true_NAME.")
@click.option("--out", metavar="FILE", type=click.Path(path_type=Path), help="Write the CSV here, not to the screen.")
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
@json_option
def command(out: Path | None, overwrite: bool, as_json: bool, **options: Any) -> None:
    """Simulate an experiment from a model, as a standard table."""
    from surething.data.output import check_csv, csv_text, write_file
    from surething.verbs.simulate import simulate

    if out:
        check_csv(out, overwrite=overwrite)
    table = simulate(**options)
    if out:
        write_file(out, csv_text(table), overwrite=overwrite)
        click.echo(f"Wrote {len(table):,} rows to {click.format_filename(out)}", err=as_json)
    if as_json:
        click.echo(f'{{"trials": {table.to_json(orient="records")}}}')
    elif not out:
        click.echo(csv_text(table).encode(), nl=False)
