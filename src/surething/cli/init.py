"""`surething init`: a first draft of a study file."""

import json

import click


@click.command()
@click.argument("data", metavar="FILE")
@click.option("--out", metavar="FILE", default="study.toml", show_default=True, help="Where to write; - only prints.")
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
def command(data: str, out: str, overwrite: bool, as_json: bool) -> None:
    """Draft a study file for your own data.

    FILE is a table, a folder of tables or a pattern. What the data cannot tell is left as ???, for you to fill in.
    """
    from surething.data.study_file import UNSETTLED
    from surething.verbs.init import init

    path = None if out == "-" else out
    text = init(data, path, overwrite=overwrite)
    complete = f'"{UNSETTLED}"' not in text
    click.echo(json.dumps({"path": path, "text": text, "complete": complete}) if as_json else text.rstrip())
    if path:
        todo = "Check it" if complete else f"Fill in each {UNSETTLED}"
        click.echo(f"\nWrote {path}. {todo}, then run: surething read {path}", err=True)
