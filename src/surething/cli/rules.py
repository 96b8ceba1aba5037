"""`surething rules`: the four rules that predict interference with no fitted phase."""

import click

from surething.cli.common import finish, json_option


@click.command()
@click.argument("a", type=float)
@click.argument("b", type=float)
@click.option("--p", type=float, default=0.5, show_default=True, help="The probability of the first belief.")
@click.option("--sign", type=click.Choice(["-1", "1"]), help="Whether the quarter law subtracts or adds a quarter.")
@click.option("--observed", type=float, help="The response's probability under uncertainty, to compare with.")
@json_option
def command(a: float, b: float, p: float, sign: str | None, observed: float | None, as_json: bool) -> None:
    """Predict interference by four rules, with nothing fitted.

    A and B are the probabilities of one response under the first and the second belief. The rules predict it for
    when the belief is unknown. The similarity rule depends on which response you choose.
    """
    from surething.verbs.rules import rules

    finish(rules(a, b, p=p, sign=None if sign is None else int(sign), observed=observed), as_json)
