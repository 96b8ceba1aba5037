import csv
import json
from pathlib import Path

import pytest

from surething import Results, infer, make_network, read_network, write_network

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PRISONERS = EXAMPLES / "prisoners.bif"


@pytest.fixture
def weather(tmp_path):
    rows = {"None": {"Größe": 0.9, "<5": 0.1}, "1": {"Größe": 0.5, "<5": 0.5}, "2.5": {"Größe": 0.0, "<5": 1.0}}
    network = make_network({"rainfall": {"None": 0.5, "1": 0.25, "2.5": 0.25}, "crop | rainfall": rows})
    write_network(network, tmp_path / "weather.bifxml")
    return tmp_path / "weather.bifxml"


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_json_has_posteriors_by_variable_and_state(run):
    found = json.loads(run("infer", PRISONERS, "--target", "action", "--interfere", "opponent=2.8151", "--json").stdout)
    assert found["posteriors"] == {"action": pytest.approx({"defect": 0.63, "cooperate": 0.37}, abs=1e-4)}
    assert found["classical"]["action"]["defect"] == pytest.approx(0.905)
    assert found["interference"]["action"]["defect"] == pytest.approx(-0.275, abs=1e-4)


def test_the_report_the_plot_and_the_drawing(run, tmp_path):
    files = ["--out", tmp_path / "out", "--plot", tmp_path / "curve.png", "--draw", tmp_path / "net.svg"]
    done = run("infer", PRISONERS, "--target", "action", "--observed", "defect=0.63", *files)
    assert "Interference through opponent gives P(action = defect) = 0.63 at θ = 2.8151." in done.stdout
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert "opponent" in (tmp_path / "net.svg").read_text(encoding="utf-8")
    assert Results.load(tmp_path / "out").figures == ["angle-defect"]
    again = run("infer", PRISONERS, "--target", "action", "--observed", "defect=0.63", *files)
    assert again.exit_code == 2 and "--overwrite" in again.stderr


def test_a_notebook_shows_the_network_and_the_paths():
    assert "<svg" in infer(PRISONERS, quantum=True)._repr_html_()
    assert "opponent = cooperate" in repr(infer(PRISONERS, "action", path_phases=[0, 1]))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,rainfall,crop\n=a,None,\nb,,Größe\nb,,Größe\n,,\nd,2.5,<5\n", "utf-8"),
        ("id;Rainfall ;CROP\r\n=a;none;NA\r\nb;?;größe\r\nb;*;Größe\r\n;;\r\nd;2,5;<5", "cp1252"),
        ("Harvest\n\nid\tcrop\trainfall\n=a\t\tNone\nb\tGröße\t\nb\tGröße\t\n\t\t\nd\t<5\t2.5\n", "utf-16"),
    ],
)
def test_a_row_for_each_case_however_the_table_was_saved(run, weather, tmp_path, text, encoding):
    (tmp_path / "cases.csv").write_bytes(text.encode(encoding))
    run("infer", weather, "--target", "rainfall", "--cases", tmp_path / "cases.csv", "--out", tmp_path / "out.csv")
    rows = rows_of(tmp_path / "out.csv")
    assert list(rows[0]) == ["id", "rainfall=None", "rainfall=1", "rainfall=2.5"]
    assert [row["id"] for row in rows] == ["'=a", "b", "b", "", "d"]
    assert [float(row["rainfall=None"]) for row in rows] == pytest.approx([1, 18 / 23, 18 / 23, 0.5, 0])


def test_an_empty_line_of_a_single_column_is_a_case(run, weather, tmp_path):
    (tmp_path / "cases.csv").write_text("rainfall\n1\n\nNone\n")
    rows = infer(weather, "crop", cases=tmp_path / "cases.csv")["cases"]
    assert [row["crop=Größe"] for row in rows] == pytest.approx([0.5, 0.575, 0.9])


def test_an_impossible_case_names_its_line_and_writes_nothing(run, weather, tmp_path):
    (tmp_path / "cases.csv").write_text("rainfall,crop\n1,<5\n2.5,Größe\n", encoding="utf-8")
    command = ["infer", weather, "--target", "crop", "--cases", tmp_path / "cases.csv", "--out", tmp_path / "out.csv"]
    done = run(*command)
    assert done.exit_code == 2 and "line 3: the evidence is impossible" in done.stderr
    assert not (tmp_path / "out.csv").exists()
    assert "line 3" in " ".join(run(*command, "--blank-impossible").stdout.split())
    assert [row["crop=<5"] for row in rows_of(tmp_path / "out.csv")] == ["1.0", ""]


def test_a_misspelt_column_does_not_pass_for_an_unobserved_variable(run, weather, tmp_path):
    (tmp_path / "cases.csv").write_text("rainfal,crop\n1,<5\n")
    done = run("infer", weather, "--cases", tmp_path / "cases.csv")
    assert done.exit_code == 2 and "holds states of 'rainfall'" in done.stderr


def test_learn_writes_a_network_that_loads_again(run, tmp_path):
    (tmp_path / "games.csv").write_text(
        "opponent,action\ndefect,defect\ncooperate,defect\ncooperate,cooperate\n,defect\n"
    )
    command = ["learn", PRISONERS, tmp_path / "games.csv", "--out", tmp_path / "learned.bif", "--iterations", "7"]
    found = json.loads(run(*command, "--json").stdout)
    assert found["iterations"] == 7 and found["log_likelihood"] > found["trace"][0]["log_likelihood"]
    assert infer(read_network(tmp_path / "learned.bif"))["posteriors"]["action"]["defect"] == pytest.approx(0.75)
    assert run(*command).exit_code == 2
    assert "EM on 4 cases in 4 rows" in run(*command, "--overwrite").stdout


def test_an_angle_that_looks_like_degrees_gets_a_note(run):
    notes = [run("infer", PRISONERS, "--target", "action", "--interfere", f"opponent={a}").stdout for a in (180, 3)]
    assert ["For 180 degrees, give 3.1416" in " ".join(text.split()) for text in notes] == [True, False]
