import csv
import json
import tomllib

import pytest

import surething
from surething.data.loading import load


def test_datasets_lists_every_study_with_its_credit(run):
    studies = {study["name"]: study for study in json.loads(run("datasets", "--json").stdout)["datasets"]}
    assert all(study["credit"] and len(study["conditions"]) > 1 for study in studies.values())
    assert studies["busemeyer2009"]["reconstructed"]
    assert not studies["shafir-tversky1992"]["reconstructed"]
    assert "Shafir & Tversky (1992)" in run("datasets").stdout
    assert "Did you mean 'busemeyer2009'" in run("read", "busemeyer209").stderr


def test_table_1_1_gives_the_papers_total_probabilities():
    printed = {
        "busemeyer2009": (0.59, 0.37),
        "busemeyer2009-reanalysed": (0.60, 0.40),
        "busemeyer2009-averaged": (0.59, 0.39),
    }
    for name, totals in printed.items():
        for counts, total in zip(load(name).groups, totals, strict=True):
            (both,) = (c for c in counts.design.conditions if c.label == "category then action")
            assert counts.table(both)[0, :, 0].sum() / counts.table(both).sum() == pytest.approx(total, abs=0.01)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("shafir-tversky1992", "st1992_pd"),
        ("tversky-shafir1992", "ts1992_within"),
        ("hawaii", "ts1992_hawaii"),
        ("clinton-gore", "moore_clinton_gore"),
        ("rose-jackson", "moore_rose_jackson"),
    ],
)
def test_bundled_counts_are_the_published_ones(shared, name, source):
    (counts,) = load(name).groups
    ours = zip(counts.design.cells, counts.values[0], counts.design.per_cell(counts.trials[0]), strict=True)
    ours = {(",".join(cell.answers).replace(" ", "_"), count, n) for cell, count, n in ours}
    with (shared / "data" / "literature.csv").open(encoding="utf-8") as file:
        theirs = {
            (r["response"], int(r["count"]), int(r["n"])) for r in csv.DictReader(file) if r["dataset_id"] == source
        }
    assert ours >= theirs != set()


def test_read_shows_the_account_and_saves_the_standard_table(run, layouts, tmp_path, cells):
    shown = run("read", layouts / "psychopy.toml", "--table", tmp_path / "table.csv").stdout
    assert "145 rows read: 126 used, 2 missed, 17 excluded." in shown
    assert "3 to 4, median 4" in shown
    assert cells(load(tmp_path / "table.csv", by="face")) == cells(load(layouts / "psychopy.toml"))
    assert surething.standard_table(layouts / "otree.toml")["count"].sum() == 126


def test_labels_stay_text(run, table, tmp_path):
    labels = {"good": "<script>", "bad": "=1+1", "attack": "[red]", "withdraw": "$x$"}
    for old, new in labels.items():
        table = table.replace(old, new)
    (path := tmp_path / "data.csv").write_text(table)
    assert all(label in run("read", path).stdout for label in labels.values())
    assert "category = &lt;script&gt;" in surething.read(path).to_html()


def test_bad_input_is_one_message_and_status_2(run, table, tmp_path):
    (path := tmp_path / "data.csv").write_text(table.replace(",7", ",-7"))
    result = run("read", path, "--json")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("psychopy", "conditions"),
        ("jspsych.csv", "screens"),
        ("qualtrics.csv", "questions"),
        ("otree.csv", "conditions"),
        ("counts.xlsx", "counts"),
    ],
)
def test_init_finds_the_layout_and_never_guesses_the_steps(run, layouts, tmp_path, name, table):
    path = tmp_path / "study.toml"
    assert run("init", layouts / name, "--out", path).exit_code == 0
    keys = tomllib.loads(path.read_text(encoding="utf-8"))
    assert table in keys
    assert set(keys["conditions" if table == "screens" else table].values()) == {"???"}
    assert "??? still stands" in run("read", path).stderr
    assert "already exists" in run("init", layouts / name, "--out", path).stderr


def test_a_draft_needs_only_its_steps(layouts, tmp_path):
    text = surething.init(layouts / "otree.csv", path := tmp_path / "deep" / "study.toml")
    path.write_text(text.replace('"CD" = "???"', '"CD" = "category then action"').replace('"???"', '"action"'))
    assert load(path).groups[0].values.sum() == 126


def test_the_draft_of_a_standard_table_is_complete(table, tmp_path, monkeypatch, study_of, cells):
    expected = cells(study_of(table))
    monkeypatch.chdir(tmp_path)
    surething.init("data.csv", "studies/study.toml")
    assert cells(load("studies/study.toml")) == expected


def test_a_draft_shows_named_blocks_but_not_numbered_trials(run, tmp_path):
    rows = [f"{trial},{block},action,{trial % 2}" for block in ("practice", "main") for trial in range(4)]
    (tmp_path / "d.csv").write_text("\n".join(["trial,block,condition,action", *rows]))
    text = run("init", tmp_path / "d.csv", "--out", "-").stdout
    assert "main, practice" in text and '"trial"' not in text


@pytest.mark.parametrize("words", [("read", "hawaii", "--table"), ("simulate", "markov2", "--out")])
def test_csv_is_not_written_under_the_name_of_a_workbook(words, run, tmp_path):
    done = run(*words, tmp_path / "table.xlsx")
    assert done.exit_code == 2 and ".csv" in done.stderr and not list(tmp_path.iterdir())


def test_an_empty_name_is_not_the_current_folder(run):
    assert "name of the data is empty" in run("read", "").stderr
