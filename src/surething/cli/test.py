"""`surething test`: the parameter-free tests."""

from pathlib import Path
from typing import Any

import click

from surething.cli.common import assignments, data_options, finish, json_option, out_option, seed_option


@click.command()
@data_options
@assignments("--fix", metavar="p_STATE=VALUE", value=float, help="The prior of a told belief. Equal by default.")
@seed_option
@out_option
@json_option
def command(data: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """Test total probability and the other laws, with no model.

    DATA is a table, a folder of tables, a study file or the name of a bundled study. Every law that the design allows
    is tested across participants, for each participant and on the pooled counts.
    """
    from surething.verbs.check_laws import check_laws

    finish(check_laws(data, **options), as_json, out)
