from pathlib import Path
from typing import Any

import click

from surething.cli import common


@click.command("compare")
@common.data_options
@common.models_option
@common.pool_option
@common.model_options
@common.seed_option
@common.out_option
@common.json_option
def command(as_json: bool, out: Path | None, **options: Any) -> None:
    """Compare models by G², AIC, BIC and log evidence."""
    from surething.verbs.compare import compare

    common.finish(compare(**options), as_json, out)
