import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ttest_rel

from surething import InputError
from surething.data.loading import load

STUDY_FILES = Path(__file__).with_name("study_files")
ROWS = {"psychopy.toml": 145, "jspsych.toml": 320, "qualtrics.toml": 9, "otree.toml": 8, "counts.toml": 8}
ROWS |= {f"trials.{ending}": 128 for ending in ("tsv.gz", "xlsx", "sav", "dta", "parquet", "jsonl")}
SCREENS = {"column": "task", "answer": "response", "variables": {"c": "category", "d": "action"}}
STATES = {"category": ["good", "bad"], "action": ["go", "stop"]}


def rows(study):
    return {
        status: sum(f["rows"] for f in study.account if f["status"] == status)
        for status in ("used", "missed", "excluded")
    }


@pytest.fixture
def edited(layouts, tmp_path):
    """Load an example's study file with one change."""

    def edited(name, old, new):
        copy = shutil.copytree(layouts, tmp_path / "layouts") / name
        assert old in copy.read_text()
        copy.write_text(copy.read_text().replace(old, new, 1))
        return load(copy)

    return edited


@pytest.mark.parametrize("name", ROWS)
def test_every_layout_gives_the_same_results(name, layouts, run):
    ours, standard = (
        json.loads(run("test", layouts / f, "--by", "face", "--json").stdout) for f in (name, "trials.csv")
    )
    assert ours["tests"] == standard["tests"] != []
    study = load(layouts / name, by="face")
    for a, b in zip(study.groups, load(layouts / "trials.csv", by="face").groups, strict=True):
        assert (a.design, a.participants, a.group) == (b.design, b.participants, b.group)
        assert np.array_equal(a.values, b.values)
    assert sum(rows(study).values()) == ROWS[name]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("otree.toml", "version = 1", "", "there is no version"),
        ("otree.toml", "version = 1", "version = 2", "it has version 2"),
        ("otree.toml", "conditions =", "conditons =", "Did you mean 'conditions'"),
        ("otree.toml", '"otree.csv"', "otree.csv", "this is not TOML"),
        ("otree.toml", '"otree.csv"', '"other.csv"', "no such file"),
        ("otree.toml", "player.action", "player.act", "there is no column 'faces.{round}.player.act'"),
        ("otree.toml", ', D = "action"', "", "the condition 'D' is unknown"),
        ("otree.toml", 'D = "action"', 'D = "???"', r"\?\?\? still stands at 'conditions.D'"),
        ("otree.toml", '2 = "bad"', '3 = "bad"', "category is '2', where its states are 'bad', 'good'"),
        ("otree.toml", "category = { 1", "categry = { 1", "no column 'categry'"),
        ("otree.toml", 'by = "face"', 'by = "action"', "cannot be a group"),
        ("otree.toml", 'by = "face"', "header = [1]", "header is"),
        ("psychopy.toml", 'missing = "None"', "", "action is 'None'"),
        ("psychopy.toml", '"main"', '"mian"', "no trial is left"),
        ("qualtrics.toml", " then {loop}_{face}_Q2", "", "names 1 columns"),
        ("jspsych.toml", "decide =", "decid =", "no row has task 'decid'"),
        ("counts.toml", '"4 - ', '"3 - ', "count is '-1'"),
        ("counts.toml", '"4 - ', '# "4 - ', "nothing counts action=withdraw"),
    ],
)
def test_mistakes_in_a_study_file(edited, name, old, new, message):
    with pytest.raises(InputError, match=message):
        edited(name, old, new)


def test_a_round_can_be_excluded_and_models_named(edited):
    more = 'exclude = { round = 1, participant = ["p1", "p9"] }\nmodels = "qlbn"\npriors = { a = "beta(2, 2)" }\nby'
    study = edited("otree.toml", "by", more)
    excluded = [fate for fate in study.account if fate["status"] == "excluded"]
    assert (sum(fate["rows"] for fate in excluded), sum(fate["trials"] for fate in excluded)) == (1, 8 + 15)
    assert "No row has participant 'p9'" in study.notes[0]
    assert (study.models, study.priors) == (("qlbn",), {"a": "beta(2, 2)"})


def test_conditions_can_give_what_was_told(study_of, cells):
    conditions = {"D": "told other=defect then move", "C": "told other=cooperate then move", "": "move"}
    study = study_of("known,move\nD,d\nC,c\n,c\n", columns={"condition": "known"}, conditions=conditions)
    assert list(cells(study)) == [
        (None, "told other=cooperate then move", "c"),
        (None, "told other=defect then move", "d"),
        (None, "move", "c"),
    ]


def test_screens_join_by_trial_and_keep_their_order(study_of, cells):
    text = "trial,task,response\n1,c,good\n2,c,bad\n1,d,go\n3,c,bad\n3,d,stop\n"
    keys = {"screens": SCREENS | {"trial": "trial"}, "states": STATES}
    study = study_of(text, condition="category then action", **keys)
    assert [key[2:] for key in cells(study)] == [("good", "go"), ("bad", "stop")]
    assert rows(study) == {"used": 4, "missed": 1, "excluded": 0}
    with pytest.raises(InputError, match="lines 4, 6: the screens are not in the order"):
        study_of(text, condition="action then category", **keys)
    with pytest.raises(InputError, match="several screens for category"):
        study_of(text.replace("2,c", "1,c"), condition="category then action", **keys)


def test_screens_in_another_order_than_their_condition_are_not_paired_across_trials(study_of):
    text = "task,response\n" + "d,go\nc,good\nd,stop\nc,bad\n" * 3
    with pytest.raises(InputError, match="not in the order"):
        study_of(text, condition="category then action", screens=SCREENS, states=STATES)


def test_a_screen_can_show_what_is_told(study_of, cells):
    text = "task,category,response\nshow,good,\nd,,go\nshow,bad,\nd,,stop\n"
    screens = SCREENS | {"variables": {"show": "category", "d": "action"}}
    study = study_of(text, condition="told category then action", screens=screens)
    assert [key[1:] for key in cells(study)] == [
        ("told category=bad then action", "stop"),
        ("told category=good then action", "go"),
    ]


def test_the_authors_own_sheet(shared):
    standard = load(shared / "data" / "wang_busemeyer_2016.csv", by="face")
    sheet = load(STUDY_FILES / "wang_busemeyer_2016_wide.toml")
    for ours, theirs, published in zip(sheet.groups, standard.groups, (2.24, 0.61), strict=True):
        assert np.array_equal(ours.values, theirs.values[:, :6])
        test = ttest_rel(ours.values[:, 4], ours.values[:, 0] + ours.values[:, 2])
        assert (test.df, round(test.statistic, 2)) == (168, published)


def test_the_trolley_counts(shared):
    (counts,) = load(STUDY_FILES / "trolley_order.toml").groups
    first, second = (counts.table(condition)[0] for condition in counts.design.conditions)
    assert (first.ravel().tolist(), second.T.ravel().tolist()) == ([71, 1, 57, 65], [95, 3, 35, 45])


@pytest.mark.parametrize(
    ("name", "used", "missed", "excluded", "trials"),
    [
        ("psychopy", 149, 31, 13, 149),
        ("otree_wide", 45, 0, 0, 360),
        ("barkan_busemeyer_2003", 3200, 0, 100, 3200),
        ("double_confidence", 825, 0, 0, 10413),
    ],
)
def test_every_row_of_the_real_exports_is_accounted_for(shared, name, used, missed, excluded, trials):
    study = load(STUDY_FILES / f"{name}.toml")
    assert rows(study) == {"used": used, "missed": missed, "excluded": excluded}
    assert study.groups[0].values.sum() == trials


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("psychopy.toml", "action = { f", '"act.keys" = { f', "'act.keys', but that column is read as 'action'"),
        ("jspsych.toml", "action = { f", "response = { f", "read as 'category', 'action'"),
        ("psychopy.toml", "[columns]", '[columns]\nby = "face"', r"by stands under \[columns\]"),
        ("psychopy.toml", "[conditions]", '[conditions]\ncovariates = "face"', "Move it above"),
    ],
)
def test_lines_that_would_have_no_effect_are_refused(name, old, new, message, edited):
    with pytest.raises(InputError, match=message):
        edited(name, old, new)
