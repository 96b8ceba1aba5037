from pathlib import Path
from typing import Any

import click

from surething.cli import common
from surething.core.defaults import CHAINS, DRAWS
from surething.core.errors import InputError


@click.command("fit")
@common.data_options
@common.models_option
@common.pool_option
@click.option("--hierarchical", is_flag=True, help="Fit a Bayesian model of the group and its members.")
@click.option("--draws", default=DRAWS, show_default=True, help="Draws kept from each chain of a hierarchical fit.")
@click.option("--chains", default=CHAINS, show_default=True, help="Chains of a hierarchical fit.")
@click.option("--arviz", type=Path, metavar="DIR", help="Save a hierarchical fit's draws here, as NetCDF for ArviZ.")
@common.model_options
@common.seed_option
@common.out_option
@common.json_option
def command(models: tuple[str, ...], as_json: bool, out: Path | None, arviz: Path | None, **options: Any) -> None:
    """Fit a model to each participant, or to the pooled counts."""
    from surething.verbs.fit import fit

    if arviz:
        _check_export(arviz, out, options["hierarchical"])
    results: Any = fit(model=models, **options)
    common.finish(results, as_json, out)
    if arviz:
        results.save_draws(arviz)


def _check_export(folder: Path, out: Path | None, hierarchical: bool) -> None:
    """Refuse before the sampling what would fail after it."""
    from surething.data.output import check_folder
    from surething.fitting.hierarchical.export import require_arviz

    if not hierarchical:
        raise InputError("--arviz saves the draws of a hierarchical fit. Add --hierarchical.")
    if out and out.resolve() == folder.resolve():
        raise InputError(f"--arviz and --out both name {folder}. Give the draws a folder of their own.")
    check_folder(folder)
    require_arviz()
