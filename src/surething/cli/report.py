"""`surething report`: the summary and the report again, from saved results."""

from pathlib import Path

import click

from surething.cli.common import finish, json_option, out_option
from surething.core.errors import InputError


@click.command()
@click.argument("path", metavar="RESULTS", type=click.Path(path_type=Path))
@out_option
@json_option
def command(path: Path, out: Path | None, as_json: bool) -> None:
    """Rebuild a report from results.json, without refitting.

    RESULTS is a results.json, the saved output of --json, or a folder that holds a results.json. Without --out, the
    report goes back into the folder that surething wrote, or else into a new one beside the file.
    """
    from surething.data.output import MANIFEST
    from surething.report.results import Results

    results = Results.load(path)
    try:
        results.to_html()
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{path} has a record that is not as surething wrote it ({type(error).__name__}: {error}). "
            "Use the file unedited, or run the analysis again."
        ) from None
    file = path / "results.json" if path.is_dir() else path
    ours = file.name == "results.json" and (file.parent / MANIFEST).exists()
    finish(results, as_json, out or (file.parent if ours else file.with_name(f"{file.stem}-report")))
