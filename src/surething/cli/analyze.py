from pathlib import Path
from typing import Any

import click

from surething.cli import common


@click.command("analyze")
@common.data_options
@common.models_option
@common.pool_option
@click.option("--bootstrap", type=int, metavar="N", help="Replicates of each participant in the tests of fit.")
@common.model_options
@common.seed_option
@common.default_out_option
@common.json_option
def command(as_json: bool, out: Path, **options: Any) -> None:
    """Test the laws, compare the models and give a verdict.

    DATA is a table, a folder of tables, a study file or the name of a bundled study.
    """
    from surething.verbs.analyze import analyze

    common.finish(analyze(**options), as_json, out)
