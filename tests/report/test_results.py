import csv
import json
from xml.etree import ElementTree

import matplotlib
import pytest

from surething import InputError, Results
from surething.report.flat import flat_rows


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def svg_text(path):
    return [element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_saved_results_rebuild_the_same_files(results, run, tmp_path):
    assert results.save(tmp_path / "first") == tmp_path / "first" / "report.html"
    assert run("report", tmp_path / "first" / "results.json", "--out", tmp_path / "second").exit_code == 0
    written = files(tmp_path / "first")
    assert {"report.html", "results.json", "fits.csv", "figures/observed-narrow.svg"} <= set(written)
    assert written == files(tmp_path / "second")


def test_a_report_is_rebuilt_beside_a_results_file_that_was_copied(results, run, tmp_path):
    (tmp_path / "results.json").write_text(json.dumps(json.loads(results.to_json()), indent=1))
    before = (tmp_path / "results.json").read_bytes()
    assert run("report", tmp_path / "results.json").exit_code == 0
    assert (tmp_path / "results.json").read_bytes() == before
    assert "Interference." in next(tmp_path.rglob("report.html")).read_text(encoding="utf-8")


def test_nothing_is_written_over_a_foreign_file(results, tmp_path):
    (tmp_path / "fits.csv").write_text("mine")
    with pytest.raises(InputError, match=r"fits\.csv"):
        results.save(tmp_path)
    assert files(tmp_path) == {"fits.csv": b"mine"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        (b"\xff\x00a,b", "not JSON"),
        (b"[1]", "format_version"),
        (b'{"format_version": 2, "about": {}}', "format version 2"),
        (b'{"format_version": 1, "about": {}, "verdicts": [{}]}', "not as surething wrote it"),
    ],
)
def test_a_file_that_is_not_results_is_refused(run, tmp_path, content, message):
    if content:
        (tmp_path / "results.json").write_bytes(content)
    result = run("report", tmp_path / "results.json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_tables_are_flat_frames(results):
    assert results.fits.loc[0, ["face", "participant", "gamma"]].tolist() == ["narrow", "007", 1.0]
    assert results.pooled_fits.loc[0, ["gamma_low", "gamma_high"]].tolist() == [0.5, 1.5]
    assert results.cells.predicted_markov2.tolist() == [0.25, 0.25]
    assert Results({"posteriors": {"X": {"a": 0.2}}}).posteriors.to_numpy().tolist() == [["X", "a", 0.2]]
    with pytest.raises(AttributeError, match="Did you mean 'fits'"):
        _ = results.fit


def test_a_nested_name_never_hides_another_column():
    record = {"group": {"model": "a", "x": "b"}, "model": "m", "responses": {"x": "c"}}
    assert flat_rows([record]) == [{"group_model": "a", "x": "b", "model": "m", "responses_x": "c"}]


def test_labels_stay_text_in_files(awkward, tmp_path):
    page = awkward.save(tmp_path).read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;x" in page
    with (tmp_path / "fits.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert next(csv.DictReader(stream))["participant"] == "'=1+1"
    texts = {text for path in (tmp_path / "figures").iterdir() for text in svg_text(path)}
    assert {"$x$ [red], attack", "face = <script>x</script>", "_$\\no$\ufffd[2J"} <= texts
    assert Results.load(tmp_path)["fits"][0]["participant"] == "=1+1"


def test_labels_stay_text_in_a_terminal_and_a_notebook(awkward):
    assert "It shows after $x$ [red]." in repr(awkward)
    assert "\x1b" not in repr(awkward)
    assert awkward._repr_html_().count("<") == 2


@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_figure_can_be_restyled_without_changing_the_users_settings(awkward, tmp_path):
    before = dict(matplotlib.rcParams)
    figure = awkward.figure(awkward.figures[0])
    assert dict(matplotlib.rcParams) == before
    figure.axes[0].set_xlabel("Share")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(tmp_path / "mine.svg")
    text = (tmp_path / "mine.svg").read_text(encoding="utf-8")
    assert ">Share<" in text
    assert ">$x$ [red], attack<" in text
    with pytest.raises(InputError, match="no figure 'nope'"):
        awkward.figure("nope")


def test_groups_whose_names_differ_only_in_symbols_keep_their_own_figures(make_results):
    cells = [cell for group in ("a+", "a-", "../..") for cell in make_results(group)["cells"]]
    assert Results({"cells": cells}).figures[::2] == ["observed-a", "observed-a-2", "observed"]
