import subprocess
import sys

import pytest

from surething import Results
from surething.report.formats import count, number, p_value


def test_the_summary_starts_with_the_verdict_and_ranks_models_by_evidence(results):
    text = repr(results)
    assert text.startswith("Faces: narrow\n\nVerdict\nface = narrow: Interference.\n1. Is there interference? Yes.")
    assert text.index("-25.00 ± 0.05") < text.index("-30.00 ± 0.05")
    assert "bae: It needs reward rates." in text


def test_the_methods_give_priors_seed_versions_and_sources(results):
    methods = results.to_html().rpartition("<h2>Methods</h2>")[2]
    for fact in ("gamma ~ uniform(-5, 5); t = 1.5", "seed 2009", "surething 0.1.0 (numpy 2.0)", "Someone (2009)."):
        assert fact in methods


def test_figures_plot_the_records(results):
    (axes,) = results.figure("observed-narrow").axes
    drawn = {line.get_label(): list(line.get_xdata()) for line in axes.lines}
    assert (drawn["observed"], drawn["quantum4"], drawn["markov2"]) == ([0.3] * 2, [0.31] * 2, [0.25] * 2)
    drawn = {line.get_label(): line.get_xdata()[0] for line in results.figure("residuals-narrow").axes[0].lines}
    assert drawn == pytest.approx({"observed": 0, "quantum4": 0.01, "markov2": -0.05})
    curve = results.figure("profile-quantum4-gamma").axes[0].lines[0]
    assert (curve.get_xdata()[curve.get_ydata().argmax()], curve.get_ydata().max()) == (0, 0)
    assert [name for name in results.figures if "time" in name] == ["time-markov4-narrow", "time-quantum4-narrow"]


def test_many_cells_become_a_scatter(results):
    (axes,) = Results({"cells": results["cells"] * 20}).figure("observed-narrow").axes
    assert axes.get_xlabel() == "Predicted probability"


def test_long_labels_stay_apart_in_a_legend(make_results):
    profiles = [make_results(f"a very long name of a group, number {n}")["profiles"][0] for n in (1, 2)]
    legend = Results({"profiles": profiles}).figure("profile-quantum4-gamma").axes[0].get_legend()
    assert [text.get_text() for text in legend.texts] == ["face = a ve…, number 1", "face = a ve…, number 2"]


def test_a_few_fits_are_listed_and_many_are_summarised(results):
    assert "on a boundary: gamma" in repr(Results({"fits": results["fits"]}))
    many = Results({"fits": results["fits"] * 1000})
    assert len(repr(many).splitlines()) < 20
    assert "-41000.00" in repr(many)
    assert "and 1,500 more" in many.to_html()


def test_a_narrow_terminal_breaks_no_number(results, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setenv("FORCE_COLOR", "1")
    results.show()
    assert "-25.00 ± 0.05" in capsys.readouterr().out


def test_a_summary_imports_no_plotting(results, tmp_path):
    (tmp_path / "results.json").write_text(results.to_json())
    code = "import sys, surething; repr(surething.Results.load('.')); print({'matplotlib', 'pandas'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (number(-1e-9), "0.000"),
        (number(None), "–"),
        (count(1200.0), "1,200"),
        (count(12.34), "12.3"),
        (p_value(0.0004), "< 0.001"),
        (p_value(0.0496), "0.0496"),
    ],
)
def test_formats(written, expected):
    assert written == expected
