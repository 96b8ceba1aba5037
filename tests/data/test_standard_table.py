import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from surething import InputError
from surething.data import limits
from surething.data.loading import load, require_contrast
from surething.data.standard import to_frame

SHARES = "condition,opponent,action,proportion,n\n" + "".join(
    f"{condition},{action},{share},200\n"
    for condition, p in [
        ("told opponent then action,d", 0.97),
        ("told opponent then action,c", 0.84),
        ("action,", 0.63),
    ]
    for action, share in [("d", p), ("c", round(1 - p, 2))]
)


def trials(*answers):
    return "condition,action\n" + "".join(f"action,{answer}\n" for answer in answers)


def test_counts_are_matched_by_label(study_of, table):
    (counts,) = study_of(table).groups
    assert counts.design.states == {"category": ("bad", "good"), "action": ("attack", "withdraw")}
    assert [str(condition) for condition in counts.design.conditions] == ["category then action", "action"]
    assert counts.values.tolist() == [[5, 6, 3, 4, 7, 8]]


@given(st.integers(0, 2**32), st.integers(150, 400))
def test_trials_agree_with_counting_them_one_by_one(seed, size):
    rng = np.random.default_rng(seed)
    rows, expected = [], Counter()
    for _ in range(size):
        person, face = str(rng.choice(["007", "7", "p10", "p2"])), str(rng.choice(["narrow", "wide"]))
        steps = str(rng.choice(["b then a", "a then b", "told b then a", "a", "b"]))
        answers = {name: str(rng.choice(["x", "y", ""], p=[0.47, 0.47, 0.06])) for name in "ab" if name in steps}
        answers |= {"b": answers["b"] or "x"} if "told" in steps else {}
        rows.append({"participant": person, "face": face, "condition": steps, **answers})
        if all(answers.values()):
            expected[face, person, steps, answers.get("a"), answers.get("b")] += 1
    study = load(pd.DataFrame(rows), by="face")
    found = Counter()
    for counts in study.groups:
        for person, row in zip(counts.participants, counts.values, strict=True):
            for cell, value in zip(counts.design.cells, row, strict=True):
                found[counts.group["face"], person, cell.condition.label, *map(cell.responses.get, "ab")] += value
    assert +found == expected
    assert sum(fate["rows"] for fate in study.account) == size
    assert study.account[0]["trials"] == expected.total()

    for other in (pd.DataFrame(rows[::-1]), to_frame(study.groups), to_frame(study.groups, trials=True)):
        for ours, theirs in zip(study.groups, load(other, by="face").groups, strict=True):
            assert (ours.design, ours.participants) == (theirs.design, theirs.participants)
            assert np.array_equal(ours.values, theirs.values)


def test_a_blank_answer_is_missed_and_stays_in_its_condition(study_of, table, cells):
    study = study_of(table + "1,category then action,,attack,9\n1,action,,NA,2\n")
    assert cells(study) == cells(study_of(table))
    assert [(fate["status"], fate["rows"], fate["trials"]) for fate in study.account] == [
        ("used", 6, 33),
        ("missed", 1, 2),
        ("missed", 1, 9),
    ]


def test_case_and_spaces_do_not_split_a_state(study_of):
    (counts,) = study_of(trials("None", " none ", "NONE", "None", "Some", "some\u00a0")).groups
    assert counts.design.states == {"action": ("None", "some")}
    assert counts.values.tolist() == [[4, 2]]


def test_participants_stay_as_written(study_of):
    text = "participant,condition,a\n007,a,x\n7,a,y\n7.0,a,y\n10,a,x\nNA,a,x\nAB,a,y\n"
    assert study_of(text).groups[0].participants == ("007", "7", "10", "AB", "NA")


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (["go", "stop"] * 30 + ["maybe", "go", "x"], "lines 62, 64: action is 'maybe', 'x'"),
        (["go", "stop", "go", "stop", "maybe"], "line 6: action is 'maybe'"),
        (["1", "2", "-99"] * 2, "lines 4, 7: action is '-99'"),
        (["attack", "withdraw", "atack"] * 2, "lines 4, 7: action is 'atack'"),
    ],
)
def test_a_stray_label_is_an_error_that_names_its_rows(study_of, answers, message):
    with pytest.raises(InputError, match=message):
        study_of(trials(*answers))
    assert study_of(trials(*answers), states={"action": sorted(set(answers))}).groups[0].values.sum() == len(answers)


@pytest.mark.parametrize(
    "answers", [["buy", "wait", "leave"] * 4, [1, 5] * 99 + [2, 3, 4], ["key a", "key b", "key c"]]
)
def test_more_options_are_not_strays(study_of, answers):
    assert len(study_of(trials(*answers)).groups[0].design.states["action"]) == len(set(answers))


def test_proportions_with_and_without_n(study_of):
    assert study_of(SHARES).groups[0].values.tolist() == [[32, 168, 6, 194, 74, 126]]
    bare = study_of(SHARES.replace(",200", "").replace(",n\n", "\n"))
    assert not bare.groups[0].sized
    assert bare.account[0]["trials"] is None
    np.testing.assert_allclose(load(to_frame(bare.groups)).groups[0].values, [[0.16, 0.84, 0.03, 0.97, 0.37, 0.63]])


def test_the_last_proportion_follows_from_the_others(study_of):
    assert study_of(SHARES.replace("action,,c,0.37,200\n", "")).groups[0].values[0, 4] == 74


def test_covariates_tell_conditions_apart():
    frame = pd.DataFrame({"condition": "a", "a": list("xyxy"), "R": [0.7, 0.7, 0.8, 0.8], "face": list("nnww")})
    study = load(frame, covariates=["R"], optional_covariates=["face", "absent"])
    assert study.groups[0].design.conditions[1].covariates == (("R", 0.8), ("face", "w"))
    assert load(frame, by="face", optional_covariates=["face"]).groups[0].design.covariates == ()
    with pytest.raises(InputError, match="no column 'gain'"):
        load(frame, covariates=["gain"])


def test_renames(tmp_path, table, study_of, cells):
    (path := tmp_path / "own.csv").write_text(table.replace("participant", "id").replace("count", "Freq"))
    with pytest.raises(InputError, match="--rename Freq=count"):
        load(path)
    assert cells(load(path, rename={"id": "participant", "Freq": "count"})) == cells(study_of(table))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("condition", "cond", "no column 'condition'"),
        ("category,", "categry,", "Did you mean 'categry'"),
        ("1,action,,attack", "1,alone,,attack", "line 6: the condition 'alone' is unknown"),
        ("1,action,,attack", "1,,,attack", "line 6: there is an answer but no condition"),
        ("1,action,,attack", "1,action,good,attack", "line 6: category is 'good', but the condition"),
        ("1,action,,attack", "1,told action,,attack", "asks nothing"),
        ("1,action,,attack", "1,action then action,,attack", "names a variable twice"),
        ("1,action,,attack", "1,told category then action,,attack", "line 6: the condition tells category"),
        ("1,action,,attack", ",action,,attack", "line 6: participant is blank"),
        ("1,action,,attack", "NA,action,,attack", "line 6: participant is blank"),
        (",7", ",-7", "line 6: count is '-7'"),
        (",7", ",0.7", "line 6: count is '0.7'"),
        (",7", ",1e99", "line 6: count is '1e99'"),
        (",7", ",seven", "line 6: count is 'seven'"),
        (",7", ",", "line 6: count is blank"),
        (",7", ",7,7", "line 6: found 6 cells"),
        (",7", ',"7', "line 6: a quotation mark"),
    ],
)
def test_bad_counts_name_the_place(study_of, table, old, new, message):
    with pytest.raises(InputError, match=message):
        study_of(table.replace(old, new, 1))


def test_a_full_stop_founds_no_new_group(study_of):
    text = "face,condition,action\nwide,action,attack\nwide.,action,withdraw\nno. 2,action,attack\n"
    with pytest.raises(InputError, match=r"line 3: face is 'wide\.', and elsewhere 'wide'"):
        study_of(text, by="face")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.63", "0.5", "lines 6, 7: the proportions of this condition add up to 0.87"),
        ("0.63", "63", "line 6: proportion is '63'"),
        ("0.63,200", "0.63,100", "lines 6, 7: n differs"),
        ("0.63,200\naction,,c,0.37,200", "0.63,\naction,,c,0.37,", "lines 6, 7: n is blank"),
        ("action,,c", "action,,d", "lines 6, 7: a response has several proportions"),
    ],
)
def test_bad_proportions_name_the_place(study_of, old, new, message):
    with pytest.raises(InputError, match=message):
        study_of(SHARES.replace(old, new, 1))


def test_a_filler_where_nothing_was_told_is_ignored_aloud(study_of):
    study = study_of(SHARES.replace("action,,", "action,unknown,"))
    assert study.groups[0].design.states["opponent"] == ("c", "d")
    assert "opponent was ignored in 2 rows" in study.notes[0]


def test_one_condition_is_no_contrast(study_of, table):
    require_contrast(study_of(table))
    with pytest.raises(InputError, match="only one condition, 'action'"):
        require_contrast(study_of(trials("x", "y")))


@pytest.mark.parametrize(
    "limit", ["bytes of text", "columns", "rows", "states", "conditions", "participants", "groups"]
)
def test_limits(study_of, table, monkeypatch, limit):
    monkeypatch.setitem(limits.LIMITS, limit, 0)
    with pytest.raises(InputError, match=f"{limit}, and the limit is 0"):
        study_of(table)


def test_a_small_table_imports_no_heavy_library(layouts):
    code = "import sys; from surething.data.loading import load; load(sys.argv[1]); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, layouts / "trials.csv"], capture_output=True, text=True, check=True
    )
    assert not {"pandas", "pyarrow", "pydantic", "scipy", "numba"} & set(done.stdout.split())


@pytest.mark.parametrize(("old", "new"), [("participant", "Subject ID"), ("count", "Anzahl")])
def test_a_column_under_another_name_gets_a_note(old, new, table, study_of):
    text = table + "2,category then action,good,attack,3\n2,category then action,bad,attack,3\n2,action,,attack,1\n"
    assert not study_of(text).notes
    assert [f"={old}" in note for note in study_of(text.replace(old, new)).notes] == [True]


def test_a_copied_file_gets_a_note(table, tmp_path):
    for name, text in {"a.csv": table, "a - Copy.csv": table, "b.csv": table.replace("1,", "2,")}.items():
        (tmp_path / name).write_text(text)
    (note,) = load(tmp_path).notes
    assert "'a - Copy.csv'" in note and "b.csv" not in note
