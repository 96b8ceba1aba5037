"""`surething recover`: parameter recovery and model confusion."""

from pathlib import Path
from typing import Any

import click

from surething.cli import common
from surething.cli.long_work import long_work_options, resumable
from surething.cli.planning import plan_options


@click.command("recover")
@common.models_option
@plan_options(spread=0.0)
@click.option("--studies", type=int, metavar="N", help="Studies to simulate from each model (20 to 100, by size).")
@long_work_options
@common.out_option
@common.json_option
def command(as_json: bool, out: Path | None, **options: Any) -> None:
    """See whether a design recovers parameters and models.

    Studies are simulated from each model, and every model is fitted to them.
    """
    from surething.verbs.recover import recover

    with resumable("recover", options) as journalled:
        common.finish(recover(**journalled), as_json, out)
