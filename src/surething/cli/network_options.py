"""The options that `infer` and `learn` share."""

import click

from surething.core.defaults import NETWORK_MEMORY

memory_option = click.option(
    "--memory", metavar="GB", default=NETWORK_MEMORY, help=f"Refuse work that needs more ({NETWORK_MEMORY:g})."
)
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace files that exist.")
