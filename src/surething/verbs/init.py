"""`init`: a first draft of a study file."""

import os
from pathlib import Path

from surething.data.drafting import draft
from surething.data.output import check_file, write_file


def init(data: str | os.PathLike[str], out: str | os.PathLike[str] | None = None, *, overwrite: bool = False) -> str:
    """Draft the study file for a table, folder or pattern, and return its text. With `out`, also write it there.

    Whatever the data cannot tell is left as `???`, with a comment. The draft cannot be used until each is filled in.
    """
    if out is None:
        return draft(Path(data), Path())
    check_file(out, overwrite=overwrite)
    text = draft(Path(data), Path(out).parent)
    write_file(out, text, overwrite=overwrite)
    return text
