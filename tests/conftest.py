from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from surething.cli import main

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and networks beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data in ../shared are not here")
    return folder


@pytest.fixture
def run():
    """Run the command in this process: run("test", path, "--json").stdout."""
    return lambda *arguments: CliRunner().invoke(main, [str(part) for part in arguments], catch_exceptions=False)
