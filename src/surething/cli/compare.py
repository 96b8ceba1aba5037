from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from surething.cli import common
from surething.cli.long_work import long_work_options, resumable


@click.command("compare")
@common.data_options
@common.models_option
@common.pool_option
@click.option("--bootstrap", type=int, metavar="N", help="Test fits, and models against their twins, by N replicates.")
@click.option("--nml", is_flag=True, help="Add NML complexity, and what each model can reach.")
@click.option("--sensitivity", is_flag=True, help="Show the Bayes factors as the prior on gamma or theta widens.")
@click.option("--sensitivity-of", metavar="NAME", help="The same, for another parameter.")
@common.model_options
@common.seed_option
@long_work_options
@common.out_option
@common.json_option
def command(as_json: bool, out: Path | None, sensitivity_of: str | None, **options: Any) -> None:
    """Compare models by G², AIC, BIC and log evidence."""
    from surething.verbs.compare import compare

    options["sensitivity"] = sensitivity_of or options["sensitivity"]
    long = options["bootstrap"] or options["nml"] or options["sensitivity"]
    with resumable("compare", options) if long else nullcontext(options) as journalled:
        common.finish(compare(**journalled), as_json, out)
