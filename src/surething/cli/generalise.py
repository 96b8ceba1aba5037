from pathlib import Path
from typing import Any

import click

from surething.cli import common


def _gather(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, list[str]]:
    chosen: dict[str, list[str]] = {}
    for text in texts:
        column, _, value = (part.strip() for part in text.partition("="))
        if not column or not value:
            raise click.BadParameter(f"found {text!r}. Write it as COLUMN=VALUE, such as condition=action.")
        chosen.setdefault(column, []).append(value)
    return chosen


_PART: dict[str, Any] = {"multiple": True, "metavar": "COLUMN=VALUE", "callback": _gather}


@click.command("generalise")
@common.data_options
@common.models_option
@click.option("--train", help="Fit these trials and predict the others. Repeat it for more values.", **_PART)
@click.option("--hold-out", help="Predict these trials from the others.", **_PART)
@common.pool_option
@common.model_options
@common.seed_option
@common.out_option
@common.json_option
def command(as_json: bool, out: Path | None, **options: Any) -> None:
    """Fit some conditions or groups, and predict the others."""
    from surething.verbs.generalise import generalise

    common.finish(generalise(**options), as_json, out)
