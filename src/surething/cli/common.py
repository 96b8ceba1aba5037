"""What the subcommands share: their options, and how results leave the program."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from surething.core.defaults import SEED

if TYPE_CHECKING:
    from surething.report.results import Results

F = TypeVar("F", bound=Callable[..., Any])


def assignments(*names: str, metavar: str = "NAME=VALUE", value: Any = str, help: str) -> Callable[[F], F]:
    """An option that may be repeated, whose NAME=VALUE settings arrive as one dict. `value` is their click type."""

    def gather(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for text in texts:
            at = text.find("=", 1) if value is str else text.rfind("=")  # A label such as >=7.5 holds one too.
            name, setting = text[: max(at, 0)].strip(), text[at + 1 :].strip()
            if not name or not setting:
                raise click.BadParameter(f"found {text!r}. Write it as {metavar}.")
            converted = click.types.convert_type(value).convert(setting, option, ctx)
            if settings.setdefault(name, converted) is not converted and settings[name] != converted:
                raise click.BadParameter(f"{name!r} is given two values. Give it one.")
        return settings

    return click.option(*names, multiple=True, metavar=metavar, callback=gather, help=help)


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def _free_folder(ctx: click.Context, option: click.Parameter, folder: Path | None) -> Path | None:
    """Refuse a folder that holds someone else's report before the work, not after it."""
    if folder is not None:
        from surething.data.output import check_folder

        check_folder(folder, ["report.html", "results.json"])
    return folder


def _out(**settings: Any) -> Callable[[F], F]:
    purpose = "Write report.html, results.json, CSV tables and SVG figures to this folder."
    folder = click.Path(path_type=Path)
    return click.option("--out", metavar="DIR", type=folder, callback=_free_folder, help=purpose, **settings)


layout_options = stacked(
    click.option("--by", multiple=True, metavar="COLUMN", help="Analyse each group of this column separately."),
    click.option("--belief", metavar="COLUMN", help="The belief variable, where both orders occur."),
    assignments("--pair", metavar="BELIEF=ACTION", help="Pair a belief with an action. By default the data decide."),
    assignments("--rename", metavar="OLD=NEW", help="Read a column under another name."),
)
"""Gives `by`, `belief`, `pair` and `rename`."""

data_options = stacked(click.argument("data"), layout_options)
"""Gives `data`, from the argument DATA, and the layout options."""

model_options = stacked(
    assignments("--fix", value=float, help="Hold a parameter at a value."),
    assignments("--tie", metavar="NAME=OTHER", help="Make a parameter equal OTHER, -OTHER or 1-OTHER."),
    assignments("--prior", "priors", metavar="NAME=PRIOR", help="Change a prior, as in 'gamma=uniform(-2, 2)'."),
    click.option("--free", multiple=True, metavar="NAME", help="Fit a parameter that the model holds by default."),
)
"""Gives `fix`, `tie`, `priors` and `free`."""

models_option = stacked(
    click.option("--model", "models", multiple=True, metavar="MODEL", help="A name, FILE.py:NAME or a network file.")
)
"""Gives `models`."""

pool_option = stacked(click.option("--pool", is_flag=True, help="Fit the counts summed over participants."))

seed_option = stacked(
    click.option(
        "--seed", type=click.IntRange(min=0), metavar="N", default=SEED, help=f"Seed of every simulation ({SEED})."
    )
)
json_option = stacked(click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."))
"""Gives `as_json`."""

overwrite_option = stacked(click.option("--overwrite", is_flag=True, help="Replace files that exist."))
out_option = stacked(_out())
"""Gives `out`, a folder or None."""

default_out_option = stacked(_out(default="surething-results", show_default=True))
"""Gives `out`, for a command that always writes its report."""


def finish(results: "Results", as_json: bool = False, out: Path | str | None = None) -> None:
    """Save the results if a folder is given, and print them as JSON or as a summary."""
    report = None if out is None else results.save(out)
    if as_json:
        click.echo(results.to_json())
    else:
        results.show()
    if report:
        click.echo(f"Report: {click.format_filename(report)}", err=as_json)
