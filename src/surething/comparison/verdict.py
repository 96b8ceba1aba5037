"""The verdict, in three parts, from the records of the tests and the Bayes factors."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from surething.core.defaults import ALPHA
from surething.core.p_values import p_clause
from surething.core.types import Record

QUESTIONS = ("Is there interference?", "Does a quantum model explain it?", "Is the explanation specifically quantum?")
_CLEAR_LEAD = math.log(3)
_PRIOR_DECIDES = "The prior decides this comparison"
_LAWS = {
    "total_probability": "the law of total probability",
    "prior_free": "the prior-free law of total probability",
    "order_effect": "the law that the order of the questions does not matter",
}


class _Part(NamedTuple):
    holds: bool | None
    answer: str
    text: str


_NOTHING_TO_ASSESS = _Part(None, "Not assessed", "That needs interference, and a quantum explanation of it.")


def verdict(
    group: Mapping[str, str], test: Record | None, cases: Sequence[Record], sensitivity: Sequence[Record]
) -> Record:
    """Judge one group, from its main test of the law, the case for each quantum model, and how priors move those."""
    first = _interference(test)
    case = leading_case(cases)
    widths = [record for record in sensitivity if case and record["model"] == case["model"]]
    second = _explanation(case, widths) if first.holds else _nothing_to_explain(case)
    third = _specificity(case, widths, bool(second.holds)) if first.holds else _NOTHING_TO_ASSESS
    parts, name = [first, second, third], case and case["model"]
    if first.holds is None:
        headline = "No verdict: these data allow no test of classical probability."
    elif not first.holds:
        headline = "Inconclusive: these data do not show that classical probability is broken."
    elif case is None:
        headline = "There is interference. No quantum model was fitted to explain it."
    elif not second.holds:
        headline = "There is interference, but no quantum model was shown to explain it."
    elif not third.holds:
        headline = f"There is interference, and {name} explains it, but is not shown to beat a classical rival."
    else:
        headline = f"There is interference, and {name} explains it better than its classical rivals."
    prior_decides = any(_PRIOR_DECIDES in part.text for part in parts)
    if prior_decides and second.holds:
        headline += " The prior decides part of this."
    answers = [
        {"question": q, "answer": part.answer, "text": part.text} for q, part in zip(QUESTIONS, parts, strict=True)
    ]
    return {
        "group": dict(group),
        "interference": bool(first.holds),
        "explained": second.holds,
        "specifically_quantum": third.holds,
        "prior_decides": prior_decides,
        "model": name,
        "headline": headline,
        "parts": answers,
        "text": " ".join(
            [headline, *(" ".join([part["question"], part["answer"] + ".", part["text"]]) for part in answers)]
        ),
    }


def leading_case(cases: Sequence[Record]) -> Record | None:
    """The model that the verdict speaks of: one that explains the data if any does, and then by evidence."""
    return max(cases, key=lambda case: (explains(case), case["log_evidence"]), default=None)


def could_explain(case: Record) -> bool:
    """Whether the model passes what needs no simulation."""
    return case["against_twin"] > 0 and not case["untested"]


def explains(case: Record) -> bool:
    """Whether the model fits, and beats its twin by more than classical data would let it."""
    return could_explain(case) and _fits(case) and _beats_twin(case)


def _fits(case: Record) -> bool:
    return case["p_fit"] is not None and case["p_fit"] >= ALPHA


def _beats_twin(case: Record) -> bool:
    return case["null_critical"] is not None and case["against_twin"] > max(case["null_critical"], 0)


def _interference(test: Record | None) -> _Part:
    if test is None:
        return _Part(None, "Not testable", "The design never asks a question both alone and after another.")
    law = _LAWS.get(test["law"], "classical probability")
    size = f"For {test['variable']} = {test['response']} the departure is {test['estimate']:+.3f}"
    if test["p"] is None:
        return _Part(None, "Not testable", f"{size}, but without sample sizes it has no test. Add a column n.")
    interval = f"95% interval {test['low']:+.3f} to {test['high']:+.3f}, " if test["low"] is not None else ""
    figures = f"{size} ({interval}{p_clause(test['p'])})."
    assumption = f" {test['assumption']}" if test.get("assumption") else ""
    if test["p"] < ALPHA:
        return _Part(True, "Yes", f"The choices break {law}. {figures}{assumption}")
    caution = "That does not show that interference is absent: any size inside the interval remains possible."
    return _Part(False, "Inconclusive", f"The test does not reject {law}. {figures} {caution}{assumption}")


def _nothing_to_explain(case: Record | None) -> _Part:
    text = "No interference has been shown, so there is none to explain."
    if case and case["against_twin"] > _CLEAR_LEAD:
        text += (
            f" {case['model']} leads {case['twin']} by {case['against_twin']:.1f} nats, but such a lead also arises "
            "from misfit in purely classical data, and is no evidence of interference."
        )
    return _Part(None, "Not assessed", text)


def _explanation(case: Record | None, widths: Sequence[Record]) -> _Part:
    if case is None:
        return _Part(None, "Not assessed", "No quantum model with a twin was fitted to this design.")
    name, factor = case["model"], case["against_twin"]
    sentences = [
        f"{name} is the quantum model with the best case. Its log Bayes factor against {case['twin']}, which lacks "
        f"the interference, is {factor:+.2f} ± {case['against_twin_error']:.2f}."
    ]
    if factor <= 0:
        sentences.append("That is no lead.")
    elif case["null_critical"] is not None:
        sentences.append(
            f"That is {'more' if _beats_twin(case) else 'no more'} than chance gives: in data simulated from "
            f"{case['null_model']} it is {case['null_mean']:+z.1f} ± {case['null_sd']:.1f}, and below "
            f"{case['null_critical']:+.1f} in 95% of studies."
        )
    if factor > 0 and case["strongest_share"] is not None:
        rest = factor - case["strongest_share"]
        fragile = _beats_twin(case) and rest <= max(case["null_critical"], 0)
        sentences.append(
            f"Without participant {case['strongest_participant']}, who favours it most, it would be {rest:+.1f}"
            + (", so the lead rests on that one person." if fragile else ".")
        )
    sentences += _prior_decides(widths, case["twin"], max(case["null_critical"] or 0, 0), factor)
    if case["untested"]:
        sentences.append(
            f"{name} meets the interference exactly, but it is free enough to have met other nearby values too, so "
            "that earns it nothing. These data describe the effect without testing the model."
        )
        return _Part(False, "Not shown", " ".join(sentences))
    if case["p_fit"] is not None:
        outcome = "It fits the data" if _fits(case) else "It does not fit the data"
        sentences.append(f"{outcome} (bootstrap test of G², {p_clause(case['p_fit'])}).")
    return _Part(explains(case), "Yes" if explains(case) else "No", " ".join(sentences))


def _specificity(case: Record | None, widths: Sequence[Record], explained: bool) -> _Part:
    if case is None or case["against_hidden"] is None:
        return _Part(None, "Not assessed", "There is no matched classical model that can break the same law here.")
    factor, error = case["against_hidden"], case["against_hidden_error"]
    figures = (
        f"Against {case['hidden']}, a classical model that can also break the law, the log Bayes factor of "
        f"{case['model']} is {factor:+.2f} ± {error:.2f}."
    )
    if not explained:
        return _Part(None, "Not assessed", f"That needs a quantum explanation first. {figures}")
    needed = max(_CLEAR_LEAD, 2 * error)
    answer = "Yes" if factor > needed else "No" if factor < -needed else "Undecided"
    meaning = {
        "Yes": "Other classical models with a hidden context remain possible.",
        "No": "The classical model does better.",
        "Undecided": "The data do not tell the two apart.",
    }
    return _Part(
        factor > needed,
        answer,
        " ".join([figures, meaning[answer], *_prior_decides(widths, case["hidden"], needed, factor)]),
    )


def _prior_decides(widths: Sequence[Record], rival: str, needed: float, factor: float) -> list[str]:
    """A sentence on the nearest other width of prior at which the comparison clearly falls the other way."""
    side = 1 if factor > needed else -1
    reversing = [
        record
        for record in widths
        if record["rival"] == rival
        and side * (record["log_bayes_factor"] - needed) < -record["error"]
        and record["width"] != 1
    ]
    return [
        f"{_PRIOR_DECIDES}: with {record['parameter']} from {record['low']:.3g} to "
        f"{record['high']:.3g} the factor is {record['log_bayes_factor']:+.1f}."
        for record in sorted(reversing, key=lambda record: abs(math.log(record["width"])))[:1]
    ]
