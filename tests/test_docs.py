"""Runs the manual: each page's examples in order, in a temporary folder that holds a copy of examples/.

A `python` block runs in its page's namespace. If its first line is `# NAME.py` it is also saved under that name, as a
`toml` block is after `# NAME.toml`. In a `console` block each `$ surething …` line runs; it must succeed, or
end with status 2 if the line below it starts with `Error:`.
"""

import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def run_commands(text, run):
    for line, below in re.findall(r"^\$ surething (.*)\n?(?=(.*))", text.replace("\\\n", " "), re.MULTILINE):
        words, target = shlex.split(line, comments=True), None
        if words[-2:-1] == [">"]:
            *words, _, target = words
        result = run(*words)
        assert result.exit_code == (2 if below.startswith("Error:") else 0), f"surething {line}\n{result.output}"
        if target:
            Path(target).write_text(result.stdout, encoding="utf-8")


@each_page
def test_examples_run(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    namespace = {"__name__": "__main__"}
    for block in (token for token in tokens(page) if token.type == "fence"):
        if named := re.match(r"# ([\w-]+\.(?:py|toml))\n", block.content):
            Path(named[1]).write_text(block.content, encoding="utf-8")
        if block.info == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)
        elif block.info == "console":
            run_commands(block.content, run)


@each_page
def test_links_lead_somewhere(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [
        token.attrs.get("href") or token.attrs["src"] for token in inline if token.type in ("link_open", "image")
    ]
    files = [unquote(target).partition("#")[0] for target in targets if ":" not in target]
    assert [file for file in files if not (page.parent / file).exists()] == []
