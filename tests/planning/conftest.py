import click
import pytest


@pytest.fixture(autouse=True)
def app_folder(tmp_path, monkeypatch):
    """Keep the commands' journals out of the real application folder."""
    monkeypatch.setattr(click, "get_app_dir", lambda name: tmp_path)
