"""The options that `simulate`, `recover` and `power` share."""

from collections.abc import Callable
from typing import Any

import click

from surething.cli import common
from surething.core.defaults import DESIGN


def _one_or_named(*names: str, metavar: str, value: Any, default: Any = None, help: str) -> Callable[[Any], Any]:
    """An option that takes one value for everything, or is repeated as NAME=VALUE."""

    def gather(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
        pairs = [text.rpartition("=") for text in texts]
        given = {name.strip(): click.types.convert_type(value).convert(text, option, ctx) for name, _, text in pairs}
        if len(given) < len(texts) or ("" in given and len(given) > 1):
            raise click.BadParameter(
                f"give one value for all, or name each once, as in {metavar.strip('[').replace(']', '')}."
            )
        return given.get("", given) if given else default

    return click.option(*names, multiple=True, metavar=metavar, callback=gather, help=help)


def plan_options(spread: float) -> Callable[[Any], Any]:
    """The design, its size, the people, and the options for reading data and constraining models."""
    designs = "faces-2009, faces-2016, prisoners-dilemma or two-stage-gamble"
    return common.stacked(
        click.option("--design", "--preset", "design", metavar="NAME", help=f"{designs} ({DESIGN})."),
        click.option("--like", metavar="DATA", help="Take the conditions, participants and trials from these data."),
        click.option("--participants", type=int, metavar="N", help="The number of participants."),
        _one_or_named("--trials", metavar="[CONDITION=]N", value=int, help="Trials in each condition, or in one."),
        common.assignments("--set", value=float, help="The mean of a parameter. Others are drawn from their priors."),
        click.option("--fitted", is_flag=True, help="Take the other means from the pooled fit to the --like data."),
        _one_or_named(
            "--spread",
            metavar="[NAME=]SD",
            value=float,
            default=spread,
            help=f"The sd between people about a mean, as a share of the parameter's range ({spread:g}).",
        ),
        common.layout_options,
        common.model_options,
        common.seed_option,
    )
