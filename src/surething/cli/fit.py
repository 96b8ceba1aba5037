from pathlib import Path
from typing import Any

import click

from surething.cli import common


@click.command("fit")
@common.data_options
@common.models_option
@common.pool_option
@click.option("--hierarchical", is_flag=True, help="Fit a Bayesian model of the group and its members.")
@common.model_options
@common.seed_option
@common.out_option
@common.json_option
def command(models: tuple[str, ...], as_json: bool, out: Path | None, **options: Any) -> None:
    """Fit a model to each participant, or to the pooled counts."""
    from surething.verbs.fit import fit

    common.finish(fit(model=models, **options), as_json, out)
