"""`surething reproduce`: the papers, recomputed."""

from pathlib import Path

import click

from surething.cli.common import finish, json_option, out_option, seed_option


@click.command()
@click.option("--data", metavar="DIR", help="A folder of the individual data that cannot be bundled.")
@seed_option
@out_option
@json_option
def command(data: str | None, seed: int, out: Path | None, as_json: bool) -> None:
    """Recompute the published tables and worked numbers.

    Prints each stated number beside the computed one, with the papers' errata and what cannot be checked. The exit
    status is 1 if any disagree.
    """
    from surething.verbs.reproduce import reproduce

    results = reproduce(data, seed=seed)
    finish(results, as_json, out)
    if not all(check["agrees"] for check in results["checks"]):
        click.get_current_context().exit(1)
