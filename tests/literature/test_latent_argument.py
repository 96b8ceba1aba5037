import json

import pandas as pd
import pytest

from surething import InputError, latent_argument
from surething.report.results import Results


def table(a, b, u, **size):
    rows = [
        {"condition": condition, "opponent": told, "action": action, "proportion": chance, **size}
        for told, condition, defect in (
            ("D", "told opponent then action", a),
            ("C", "told opponent then action", b),
            (None, "action", u),
        )
        for action, chance in (("defect", defect), ("cooperate", 1 - defect))
    ]
    return pd.DataFrame(rows)


def by_fit(results):
    return {
        (row["network"], row["fitted_to"], row["context"], row["phi"] and round(row["phi"], 2)): pytest.approx(
            (row["given"]["D"], row["given"]["C"], row["alone"]), abs=2e-4
        )
        for row in results["latent_argument"]
    }


def test_the_papers_argument_has_these_closed_forms():
    results = latent_argument(table(0.97, 0.84, 0.63))
    fits = by_fit(results)
    for network in ("Figure 2", "Figure 3"):
        assert fits[network, "observed", None, None] == (0.97, 0.84, 0.84)
        assert fits[network, "unobserved", None, None] == (0.97, 0.63, 0.63)
        assert fits[network, "both", None, None] == (0.97, 0.735, 0.735)
    assert fits["Figure 4", "each half", "hidden", 1] == (0.97, 0.84, 0.905)
    assert fits["Figure 4", "each half", "hidden", 0.67] == tuple((2 * x + 0.63) / 3 for x in (0.97, 0.84, 0.905))
    assert fits["Figure 4", "each half", "known", 0.67] == (0.97, 0.84, 0.63)
    assert fits["Figure 4", "both", "hidden", None] == (0.97, 0.735, 0.735)
    assert fits["Figure 5", "both", None, None] == (0.97, 0.84, 0.63)
    assert all(row["g2"] is None for row in results["latent_argument"])


def test_classical_data_need_one_context():
    results = latent_argument(table(0.9, 0.6, 0.7, n=100))
    assert by_fit(results)["Figure 2", "both", None, None] == (0.9, 0.6, 0.7)
    assert "One context is enough" in repr(results)


def test_certain_responses():
    fits = by_fit(latent_argument(table(1, 1, 0.6, n=50)))
    assert fits["Figure 3", "both", None, None] in [(1, 0.8, 0.8), (0.8, 1, 0.8)]
    assert fits["Figure 4", "each half", "known", 0.67] == (1, 1, 0.6)


def test_the_command_and_its_report(run, tmp_path):
    records = json.loads(run("latent", "--json", "--out", tmp_path).stdout)["latent_argument"]
    classical = [row["g2"] for row in records if row["fitted_to"] == "both"][:-1]
    assert classical == pytest.approx([48.62] * 3, abs=0.01)
    assert Results.load(tmp_path).figures == ["latent-argument"]


def test_the_unobserved_condition_is_needed():
    with pytest.raises(InputError, match="needs 'action' asked alone"):
        latent_argument(table(0.9, 0.6, 0.7)[:4])
