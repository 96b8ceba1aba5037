"""`surething atlas`: the literature, tested alike."""

from pathlib import Path
from typing import Any

import click

from surething.cli.common import finish, json_option, layout_options, out_option, seed_option


@click.command()
@click.argument("data", required=False)
@click.option("--paradigm", metavar="NAME", help="List your study under this paradigm, such as prisoners_dilemma.")
@click.option("--response", metavar="STATE", help="The response whose probability is followed, such as defect.")
@click.option("--sign", type=int, metavar="-1|1", help="Whether the quarter law lowers or raises that response.")
@layout_options
@seed_option
@out_option
@json_option
def command(data: str | None, out: Path | None, as_json: bool, **options: Any) -> None:
    """Test the published studies alike, and place yours among them.

    Gives the interference in each published table, a random-effects summary by paradigm, and the errors of the rules
    that predict interference with no fitted phase. With --out, the report has the forest plot.
    """
    from surething.verbs.atlas import atlas

    finish(atlas(data, **options), as_json, out)
