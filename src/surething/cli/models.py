import click

from surething.cli import common


@click.command("models")
@common.json_option
def command(as_json: bool) -> None:
    """List the built-in models."""
    from surething.verbs.catalogue import catalogue

    common.finish(catalogue(), as_json)
