"""The public names, the commands and the manual's API page agree."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import surething
from surething.cli import COMMANDS

PAGE = (Path(__file__).resolve().parents[1] / "docs" / "reference" / "api.md").read_text(encoding="utf-8")


def test_the_page_lists_each_public_name_once():
    assert sorted(re.findall(r"^\| `(\w+)` \|", PAGE, re.MULTILINE)) == sorted(surething.__all__)


def test_the_page_lists_every_command():
    assert set(re.findall(r"^\| `\w+` \| `(\w+)[^`]*` \|", PAGE, re.MULTILINE)) == set(COMMANDS)


@pytest.mark.parametrize("name", sorted(set(surething.__all__) - {"__version__"}))
def test_each_name_loads_and_is_documented(name):
    found = getattr(surething, name)
    assert callable(found)
    assert found.__doc__


def test_importing_the_package_or_the_command_loads_no_numerics():
    script = "import sys, surething.cli; surething.__version__; print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == "False"
