"""`surething datasets`: the bundled studies."""

import click

from surething.cli.common import finish, json_option


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the bundled studies.

    Any command takes one of their names as DATA. `surething read NAME` shows a study's figures.
    """
    from surething.verbs.datasets import datasets

    finish(datasets(), as_json)
