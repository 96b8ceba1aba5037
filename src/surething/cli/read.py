"""`surething read`: the data as every other command sees them."""

from pathlib import Path
from typing import Any

import click

from surething.cli.common import data_options, finish, json_option


@click.command()
@data_options
@click.option("--table", metavar="FILE", type=click.Path(path_type=Path), help="Save the standard table as CSV.")
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
@json_option
def command(data: str, table: Path | None, overwrite: bool, as_json: bool, **options: Any) -> None:
    """Read data, account for every row, and show the counts.

    DATA is a table, a folder of tables, a study file or the name of a bundled study.
    """
    from surething.data.loading import load
    from surething.data.output import check_csv, csv_text, write_file
    from surething.data.standard import to_frame
    from surething.verbs.read import described

    if table:
        check_csv(table, overwrite=overwrite)
    study = load(data, **options)
    if table:
        write_file(table, csv_text(to_frame(study.groups)), overwrite=overwrite)
    finish(described(study), as_json)
