"""Writes one simulated experiment in each layout and format. The study files beside this script read them back."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

HERE = Path(__file__).parent
BOTH, ALONE = "category then action", "action"
SHORT = {BOTH: "CD", ALONE: "D"}
KEYS = {"good": "g", "bad": "b", "attack": "f", "withdraw": "j"}
NUMBERS = {"good": 1, "bad": 2, "attack": 1, "withdraw": 2}


def simulate() -> pd.DataFrame:
    """Eight people, four trials for each face and condition, in random order. Two actions are missed."""
    rng = np.random.default_rng(4)
    plan = [(face, condition) for face in ("narrow", "wide") for condition in (BOTH, ALONE)] * 4
    rows = []
    for person in range(1, 9):
        for trial, (face, condition) in enumerate(rng.permutation(plan).tolist(), 1):
            category = "good" if rng.random() < (0.25 if face == "narrow" else 0.75) else "bad"
            chance = 0.8 if (face, condition) == ("narrow", ALONE) else 0.35 if category == "good" else 0.6
            action = "attack" if rng.random() < chance else "withdraw"
            rows.append((f"p{person}", trial, face, condition, category if condition == BOTH else None, action))
    trials = pd.DataFrame(rows, columns=["participant", "trial", "face", "condition", "category", "action"])
    trials.loc[trials.index[trials.condition == BOTH][[5, 40]], "action"] = None
    return trials


def save(rows: list[dict] | pd.DataFrame, name: str, **options: object) -> None:
    (HERE / name).parent.mkdir(exist_ok=True)
    pd.DataFrame(rows, dtype=object).to_csv(HERE / name, index=False, lineterminator="\n", **options)


def formats(trials: pd.DataFrame) -> None:
    save(trials, "trials.csv")
    save(trials, "trials.tsv.gz", sep="\t", compression={"method": "gzip", "mtime": 0})
    trials.to_excel(HERE / "trials.xlsx", index=False)
    trials.to_parquet(HERE / "trials.parquet")
    trials.to_json(HERE / "trials.jsonl", orient="records", lines=True)
    coded = trials.assign(category=trials.category.map(NUMBERS), action=trials.action.map(NUMBERS))
    labels = {"category": {1: "good", 2: "bad"}, "action": {1: "attack", 2: "withdraw"}}
    pyreadstat.write_sav(coded, str(HERE / "trials.sav"), variable_value_labels=labels)
    pyreadstat.write_dta(coded, str(HERE / "trials.dta"), variable_value_labels=labels)


def psychopy(trials: pd.DataFrame) -> None:
    for person, own in trials.groupby("participant"):
        rows = [{"welcome.keys": "space"}, {"phase": "practice", "face": "wide", "task": "D", "act.keys": "f"}]
        for t in own.itertuples():
            keys = {"cat.keys": KEYS.get(t.category), "act.keys": KEYS.get(t.action, "None")}
            rows.append(
                {"phase": "main", "face": t.face, "task": SHORT[t.condition], "trials.thisN": t.trial - 1, **keys}
            )
        if person == "p3":
            rows.append({"debrief.keys": "space"})
        save([row | {"expName": "faces"} for row in rows], f"psychopy/{person}_faces.csv", encoding="utf-8-sig")


def jspsych(trials: pd.DataFrame) -> None:
    rows = []
    for t in trials.itertuples():
        screens = [("fixation", None), ("categorize", t.category), ("decide", t.action)]
        for task, answer in screens if t.condition == BOTH else screens[::2]:
            row = {
                "subject": t.participant,
                "trial_index": len(rows),
                "task": task,
                "response": KEYS.get(answer, "null"),
            }
            rows.append(row | {"block_type": SHORT[t.condition], "face": t.face})
    save(rows, "jspsych.csv")


def qualtrics(trials: pd.DataFrame) -> None:
    people: dict[str, dict] = {}
    loops = trials.groupby(["participant", "face", "condition"]).cumcount() + 1
    for t, loop in zip(trials.itertuples(), loops, strict=True):
        row = people.setdefault(t.participant, {"ResponseId": t.participant, "Status": "IP Address"})
        answers = {"Q1": t.category, "Q2": t.action} if t.condition == BOTH else {"Q3": t.action}
        row |= {f"{loop}_{t.face}_{q}": a.title() if isinstance(a, str) else None for q, a in answers.items()}
    names = ["ResponseId", "Status", *sorted(set(people["p1"]) - {"ResponseId", "Status"})]
    wording = {name: "Good or bad?" if name.endswith("Q1") else "What do you do?" for name in names[2:]}
    heads = [{"ResponseId": "Response ID", "Status": "Response Type"} | wording]
    heads.append({name: json.dumps({"ImportId": name}, separators=",:") for name in names})
    preview = people["p1"] | {"ResponseId": "test", "Status": "Survey Preview"}
    save([*heads, preview, *people.values()], "qualtrics.csv")


def otree(trials: pd.DataFrame) -> None:
    people: dict[str, dict] = {}
    for t in trials.itertuples():
        row = people.setdefault(t.participant, {"participant.code": t.participant, "session.code": "k3x9"})
        fields = {"treatment": SHORT[t.condition], "face": t.face}
        fields |= {"category": NUMBERS.get(t.category), "action": NUMBERS.get(t.action)}
        row |= {f"faces.{t.trial}.player.{name}": value for name, value in fields.items()}
    save(list(people.values()), "otree.csv")


def counts(trials: pd.DataFrame) -> None:
    done = trials[trials.action.notna() & ((trials.condition == BOTH) | (trials.action == "attack"))]
    response = (done.category.str.title() + "&" + done.action.str.title()).fillna("Attack alone")
    table = pd.crosstab(done.participant, [done.face, response]).reindex(
        columns=pd.MultiIndex.from_product([["narrow", "wide"], sorted(set(response))]), fill_value=0
    )
    heads = [["", *(face if name == "Attack alone" else "" for face, name in table.columns)]]
    heads.append(["Subject", *(name for _, name in table.columns)])
    rows = [[person, *values] for person, values in zip(table.index, table.to_numpy().tolist(), strict=True)]
    pd.DataFrame([*heads, *rows]).to_excel(HERE / "counts.xlsx", index=False, header=False)


if __name__ == "__main__":
    for write in (formats, psychopy, jspsych, qualtrics, otree, counts):
        write(simulate())
