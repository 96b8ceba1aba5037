"""The options of long simulation studies, and the journal that lets an interrupted command resume by itself."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from surething.cli.common import stacked
from surething.core.errors import InputError

long_work_options = stacked(
    click.option("--scheduler", metavar="ADDRESS", help="Simulate on this Dask cluster, not on this machine's cores."),
    click.option(
        "--resume",
        metavar="FILE",
        type=click.Path(path_type=Path),
        help="Keep finished work in this file. Without it, an interrupted command still resumes when it is run again.",
    ),
)
"""Gives `scheduler` and `resume`."""


@contextmanager
def resumable(verb: str, options: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The options with a journal: the user's, or one in their application folder that lasts until the work is done."""
    name = repr([verb, Path.cwd(), sorted(item for item in options.items() if item[0] != "scheduler")])
    path = Path(click.get_app_dir("surething"), "unfinished", hashlib.sha256(name.encode()).hexdigest()[:24])
    journal, earlier = None, False
    if not options["resume"]:
        with suppress(OSError):  # Where nothing can be written, the work simply runs without a journal.
            path.parent.mkdir(parents=True, exist_ok=True)
            earlier = path.exists()
            path.touch()
            journal = path
    if earlier:
        logging.getLogger("surething").info("Resuming where this command was interrupted.")
    finished = False
    try:
        yield {**options, "resume": options["resume"] or journal}
        finished = True
    except InputError as error:
        finished = not earlier and not isinstance(error, ConnectionError)
        raise
    finally:
        if journal and finished:
            with suppress(OSError):
                journal.unlink()
