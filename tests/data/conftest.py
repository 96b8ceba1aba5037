from pathlib import Path

import pytest

from surething.data.loading import load

TABLE = """\
participant,condition,category,action,count
1,category then action,good,attack,3
1,category then action,good,withdraw,4
1,category then action,bad,attack,5
1,category then action,bad,withdraw,6
1,action,,attack,7
1,action,,withdraw,8
"""


@pytest.fixture
def table():
    """A small standard table, as text."""
    return TABLE


@pytest.fixture
def layouts():
    return Path(__file__).parents[2] / "examples" / "layouts"


@pytest.fixture
def study_of(tmp_path):
    """Load the text of a table, with the keys of a study file if any are given."""

    def study_of(text, **keys):
        path = tmp_path / "data.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load({"data": path, **keys} if keys else path)

    return study_of


@pytest.fixture
def cells():
    """A study's counts by label, whatever their order."""
    return lambda study: {
        (*counts.group.values(), person, str(cell.condition), *cell.answers): value
        for counts in study.groups
        for person, row in zip(counts.names, counts.values.tolist(), strict=True)
        for cell, value in zip(counts.design.cells, row, strict=True)
        if value
    }
