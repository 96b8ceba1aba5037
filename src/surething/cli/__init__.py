"""The `surething` command. Each subcommand is a thin file here that imports its verb only when it runs."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from surething.core.console import SPELL, printable
from surething.core.errors import InputError, unknown
from surething.version import __version__

COMMANDS = (
    "analyze",
    "test",
    "fit",
    "compare",
    "predict",
    "generalise",
    "infer",
    "learn",
    "simulate",
    "recover",
    "power",
    "init",
    "read",
    "datasets",
    "models",
    "atlas",
    "reproduce",
    "report",
    "rules",
    "latent",
)


class _Commands(click.Group):
    """Finds `command` in the module of the subcommand's name, and turns bad input into exit status 2."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"surething.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[Any, Any, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(str(unknown("command", args[0], COMMANDS)))
        return super().resolve_command(ctx, args)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Run as a process of its own. Most objects here live until its end, so the collector should look seldom."""
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        return super().__call__(*args, **kwargs)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors=SPELL)
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> object:
        from surething.cli.display import displayed

        try:
            with displayed():
                return super().invoke(ctx)
        except InputError as error:
            click.echo(printable(f"Error: {error}"), err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="surething")
def main() -> None:
    """Do these choices break classical probability, and does a quantum-like model explain them better?"""
