"""`surething latent`: the latent-variable argument."""

from pathlib import Path
from typing import Any

import click

from surething.cli.common import finish, json_option, layout_options, out_option
from surething.core.defaults import LATENT_STUDY


@click.command()
@click.argument("data", default=LATENT_STUDY)
@layout_options
@out_option
@json_option
def command(data: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """See whether hidden variables can explain the choices.

    Fits the networks of Moreira & Wichert (2018) to the conditions where the belief is observed, to the one where it
    is not, and to both. Without DATA it uses the paper's example, Shafir & Tversky's prisoner's dilemma.
    """
    from surething.verbs.latent_argument import latent_argument

    finish(latent_argument(data, **options), as_json, out)
