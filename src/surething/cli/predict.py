from pathlib import Path
from typing import Any

import click

from surething.cli import common

_MOST_TIMES = 10_000


def _times(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[float] | None:
    times: list[float] = []
    for text in texts:
        try:
            start, stop, count = text.split(":") if ":" in text else (text, text, "1")
            if not 1 <= (steps := int(count)) <= _MOST_TIMES:
                raise ValueError
            times += [float(start) + (float(stop) - float(start)) * i / max(steps - 1, 1) for i in range(steps)]
        except ValueError:
            fix = f"Write a number, or START:STOP:N with N from 1 to {_MOST_TIMES:,}."
            raise click.BadParameter(f"found {text!r}. {fix}") from None
    return times or None


@click.command("predict")
@click.argument("model")
@click.option("--like", required=True, metavar="DATA", help="Data whose conditions and labels to predict for.")
@common.assignments("--set", value=float, help="The value of a parameter.")
@click.option("--time", "times", multiple=True, callback=_times, metavar="T|START:STOP:N", help="Deliberation times.")
@common.layout_options
@common.model_options
@common.out_option
@common.json_option
def command(as_json: bool, out: Path | None, **options: Any) -> None:
    """Give a model's probabilities at chosen parameter values."""
    from surething.verbs.predict import predict

    common.finish(predict(**options), as_json, out)
