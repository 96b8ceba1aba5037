"""Reference values that need each participant's data, which their owners have not licensed for bundling."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from surething.comparison.evidence import log_evidence
from surething.core.errors import InputError
from surething.core.types import Record
from surething.data.design import TIMES
from surething.data.loading import load
from surething.fitting.fits import fit_counts
from surething.laws.battery import main_test
from surething.literature.checks.sheet import Sheet, predicted
from surething.models.bound import bind
from surething.models.registry import find_model

_FITTED = ("saturated", "markov2", "quantum4")
_WEIGHED = ("markov2", "quantum2", "qlbn", "quantum4", "quantum4-twin")
_FACES = {  # The published t; the estimate; the log-likelihoods, summed and pooled; the log evidence.
    "narrow": (
        "2.24",
        "0.0327",
        "-5282.424 -5559.43 -5503.98",
        "-6433.358 -6429.826",
        "-6301.56 -6331.90 -6298.74 -6276.21 -6280.30",
    ),
    "wide": (
        "0.61",
        "0.0080",
        "-5442.454 -5664.81 -5619.03",
        "-6581.608 -6581.451",
        "-6402.12 -6445.32 -6405.72 -6377.23 -6377.33",
    ),
}
_WALKS = (
    ("1", "markov-walk", {"alpha": 377.5646, "beta": 389.0362}, "895.1946"),
    ("1", "quantum-walk", {"mu": 103.8009, "sigma": 227.9163}, "405.7753"),
    ("2", "markov-walk", {"alpha": 239.1234, "beta": 258.1181}, "395.5386"),
    ("2", "quantum-walk", {"mu": 164.1413, "sigma": 140.1246}, "311.9198"),
)


def _faces(path: Path, seed: int) -> Iterator[Record]:
    source = "Data of Wang & Busemeyer (2016), experiment 1"
    sheet, study = Sheet(source, "reference"), load(path, by="face", belief="category", pair={"bad": "attack"})
    groups = {counts.group["face"]: counts for counts in study.groups}
    for face, (t, estimate, summed, pooled, evidence) in _FACES.items():
        counts = groups.get(face)
        test = counts and main_test(counts, study.roles, seed=seed)
        if counts is None or not test or test["statistic"] is None:
            raise InputError(f"{path} allows no test of total probability for {face} faces. Give the whole experiment.")
        yield from Sheet(source).compare(f"Total probability, {face}", "t(168)", t, [test["statistic"]])
        yield from sheet.compare(f"Total probability, {face}", "estimate", estimate, [test["estimate"]])
        models = {name: bind(find_model(name), counts.design, study.roles) for name in {*_FITTED, *_WEIGHED}}
        for how, names, stated, data in (
            ("Summed", _FITTED, summed, counts),
            ("Pooled", _FITTED[1:], pooled, counts.pooled()),
        ):
            fits = (fit_counts(models[name], data).log_likelihood.sum() for name in names)
            yield from sheet.compare(f"{how} log-likelihood, {face}", "; ".join(names), stated, fits, 0.1)
        totals = (log_evidence(models[name], counts.values, seed=seed, tolerance=0.07).total for name in _WEIGHED)
        note = "Both numbers have Monte Carlo error."
        yield from sheet.compare(f"Log evidence, {face}", "; ".join(_WEIGHED), evidence, totals, 0.3, note)


def _ratings(path: Path, seed: int) -> Iterator[Record]:
    sheet, study = Sheet("Walks, on double confidence ratings", "reference"), load(path, covariates=TIMES)
    counts = study.groups[0]
    for person, model, values, stated in _WALKS:
        if person not in counts.names:
            raise InputError(f"{path} has no participant {person!r}. Give the whole experiment.")
        row = counts.values[counts.names.index(person)]
        # The source of these values keeps every probability 10⁻⁵ away from 0 and 1.
        shares = 1e-5 + (1 - 2e-5) * np.array(
            [counts.design.proportions(row), predicted(model, counts.design, study.roles, values)]
        )
        yield from sheet.compare(
            f"Person {person}, {model}", "G²", stated, [2 * row @ np.log(shares[0] / shares[1])], 1e-3
        )


FILES: dict[str, tuple[Callable[[Path, int], Iterator[Record]], str]] = {
    "wang_busemeyer_2016.csv": (_faces, "t-tests, log-likelihoods and log evidence for 169 participants"),
    "double_confidence.csv": (_ratings, "G² of the Markov and quantum walks for two participants"),
}
"""The checks of each file, and what they cover."""
