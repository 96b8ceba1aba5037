"""Published tables that come with the package. Each is a study file with a standard table beside it."""

import os
from pathlib import Path

from surething.core.errors import unknown

_FOLDER = Path(__file__).with_name("studies")


def bundled_studies() -> dict[str, Path]:
    """The study file of each bundled study, by name."""
    return {path.stem: path for path in sorted(_FOLDER.glob("*.toml"), key=lambda path: path.stem)}


def bundled_file(path: Path) -> Path | None:
    """The study file that a bare name stands for. None means a path: one that exists, or one that is no bare name."""
    name = str(path)
    if os.path.lexists(path) or not name.replace("-", "").replace("_", "").isalnum():
        return None
    studies = bundled_studies()
    if name.lower() not in studies:
        raise unknown("file, folder or bundled study", name, studies)
    return studies[name.lower()]
