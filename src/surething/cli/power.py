"""`surething power`: the participants and trials that a study needs."""

from pathlib import Path
from typing import Any

import click

from surething.cli import common
from surething.cli.long_work import long_work_options, resumable
from surething.cli.planning import plan_options
from surething.core.defaults import POWER, POWER_STUDIES, SPREAD


@click.command("power")
@click.option("--interference", type=float, metavar="SIZE", help="P(action alone) minus what the law allows.")
@click.option("--response", metavar="ACTION", help="The action that it concerns. The output names the default.")
@click.option("--model", metavar="MODEL", help="Detect the interference that this model predicts.")
@click.option("--rival", metavar="MODEL", help="Tell the model from this one instead.")
@plan_options(spread=SPREAD)
@click.option("--target", type=float, default=POWER, metavar="POWER", help=f"The power to reach ({POWER}).")
@click.option(
    "--studies", type=int, default=POWER_STUDIES, metavar="N", help=f"Simulated at each size ({POWER_STUDIES})."
)
@long_work_options
@common.out_option
@common.json_option
def command(as_json: bool, out: Path | None, **options: Any) -> None:
    """Find the participants and trials that a study needs.

    It also finds the best split of trials between conditions.
    """
    from surething.verbs.power import power

    with resumable("power", options) as journalled:
        common.finish(power(**journalled), as_json, out)
