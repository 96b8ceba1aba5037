import json
import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from surething import Results
from surething.cli import COMMANDS
from surething.cli.common import data_options, model_options
from surething.cli.display import displayed
from surething.core.compiled import compiled
from surething.core.console import printable
from surething.core.progress import task


@click.command()
@data_options
@model_options
def echo(**options):
    click.echo(json.dumps(options))


@pytest.fixture
def saved(tmp_path):
    verdict = {"group": {"名": "é"}, "headline": "γ ≥ 0 and G² is small", "parts": []}
    (tmp_path / "saved.json").write_text(Results({"verdicts": [verdict]}).to_json())
    return [sys.executable, "-m", "surething", "report", tmp_path / "saved.json"]


def test_settings_arrive_as_dicts():
    words = ["d.csv", "--by", "face", "--fix", "gamma = -1", "--prior", "mu=uniform(0, 1)", "--pair", "bad=a=b"]
    options = json.loads(CliRunner().invoke(echo, words).stdout)
    assert (options["by"], options["fix"], options["tie"]) == (["face"], {"gamma": -1.0}, {})
    assert (options["priors"], options["pair"]) == ({"mu": "uniform(0, 1)"}, {"bad": "a=b"})


@pytest.mark.parametrize(
    ("settings", "message"), [(["gamma"], "NAME=VALUE"), (["gamma=x"], "not a valid"), (["g=1", "g=2"], "two values")]
)
def test_bad_settings_are_usage_errors(settings, message):
    result = CliRunner().invoke(echo, ["d.csv", *(f"--fix={setting}" for setting in settings)])
    assert result.exit_code == 2
    assert message in result.stderr


def test_help_lists_every_command_and_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "surething", "-h"], capture_output=True, text=True)
    assert [name for name in COMMANDS if f"\n  {name} " not in done.stdout] == []
    assert not {"numpy", "rich", "pydantic"} & {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_a_mistyped_command_gets_the_nearest(run):
    result = run("analyse")
    assert result.exit_code == 2
    assert "'analyze'" in result.stderr


def test_an_ascii_console_gets_symbols_spelled_out(saved):
    output = subprocess.check_output(saved, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert b"\\u540d = e: gamma >= 0 and G2 is small" in output


def test_control_characters_are_shown_and_not_obeyed():
    assert printable("a\x1b[2J\rb\n") == "a\\x1b[2J\\rb\n"


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_leaves_no_traceback(saved, options):
    with subprocess.Popen([*saved, *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_ctrl_c_ends_with_one_line(run, monkeypatch):
    def interrupt(path):
        raise KeyboardInterrupt

    monkeypatch.setattr(Results, "load", interrupt)
    result = run("report", "results.json")
    assert (result.exit_code, result.stderr) == (130, "Interrupted.\n")


def test_compiling_is_announced_once(capsys):
    with displayed():
        assert [compiled(eval(f"lambda x: x + {n}"))(1) for n in (1, 2)] == [2, 3]
    captured = capsys.readouterr()
    assert (captured.out, captured.err.count("Compiling")) == ("", 1)


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_in_a_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    with displayed(), task("Fitting [red]", 2) as advance:
        advance(2)
    captured = capsys.readouterr()
    assert (captured.out, "Fitting [red]" in captured.err) == ("", terminal)


def test_labels_may_hold_an_equals_sign():
    options = json.loads(CliRunner().invoke(echo, ["d.csv", "--fix", "p_>=7.5=0.3", "--pair", "=1+1=go"]).stdout)
    assert (options["fix"], options["pair"]) == ({"p_>=7.5": 0.3}, {"=1+1": "go"})
