"""The fitted parameters: of the pooled counts with their intervals, and across participants."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from surething.core.records import by_field
from surething.core.types import Record
from surething.report.blocks import Block, Section, Table, Text
from surething.report.formats import by_group, count, interval, number, titled

if TYPE_CHECKING:
    from surething.report.results import Results

_FEW, _MOST_LISTED = 8, 500
_STATISTICS = {"log_likelihood": "Log likelihood", "g2": "G²", "df": "df", "aic": "AIC", "bic": "BIC"}


def section(results: "Results") -> Section | None:
    """In full where fitting was the job. Beside a comparison it is left to the report, and more compact."""
    if results.about.get("hierarchical"):  # Its own section shows the estimates.
        return None
    alone = "models" not in results
    groups = by_group([*results.get("fits"), *results.get("pooled_fits")])
    blocks: list[Block] = []
    for label, fits in groups.items():
        people = by_field((fit for fit in fits if fit["participant"] is not None), "model")
        pooled = list({fit["model"]: fit for fit in fits if fit["participant"] is None}.values())
        if people:
            blocks += _participants(label, people, alone)
        if pooled:
            blocks += _pooled(label, pooled, alone)
    if any(fit.get("intervals") for fits in groups.values() for fit in fits):
        meaning = (
            "Each interval spans the values whose profile likelihood is within the 95% limit, other peaks included."
        )
        blocks.append(Text(meaning, "note"))
    return Section("Fits", blocks, terminal=alone)


def _pooled(label: str, fits: Sequence[Record], alone: bool) -> Iterator[Block]:
    rows = []
    for fit in fits:
        for at, (name, value) in enumerate(fit["parameters"].items()):
            ends = (fit.get("intervals") or {}).get(name) or (None, None)
            marks = {"on a boundary": fit["boundary"], "not identified": fit.get("unidentified") or ()}
            note = "; ".join(mark for mark, names in marks.items() if name in names)
            rows.append(["" if at else fit["model"], name, number(value, 4), interval(*ends), note])
    if rows:
        columns = ["Model", "Parameter", "Estimate", "95% interval", "Note"]
        yield Table(columns, rows, titled("Parameters for the pooled counts", label), folded=not alone)
    if fits[0]["log_likelihood"] is None:  # There are no sample sizes.
        rows = [[fit["model"], number(fit["largest_error"], 4), count(fit["df"]), _notes(fit)] for fit in fits]
        columns = ["Model", "Largest error in a proportion", "df", "Note"]
    else:
        rows = [[fit["model"], *_statistics([fit]), _notes(fit)] for fit in fits]
        columns = ["Model", *_STATISTICS.values(), "Note"]
    yield Table(columns, rows, titled("Fit to the pooled counts", label), folded=not alone)


def _participants(label: str, models: dict[str, list[Record]], alone: bool) -> Iterator[Block]:
    totals, spreads = [], []
    for model, fits in models.items():
        flags = [(bool(fit["boundary"]), not fit["identified"], fit["saturating"]) for fit in fits]
        tallies = [count(sum(column)) for column in zip(*flags, strict=True)]
        totals.append([model, count(len(fits)), *(_statistics(fits)[:3] if alone else ()), *tallies])
        for at, name in enumerate(fits[0]["parameters"]):
            values = [value for fit in fits if (value := fit["parameters"].get(name)) is not None]
            low, middle, high = np.quantile(values, [0.25, 0.5, 0.75]) if values else (None, None, None)
            spreads.append(["" if at else model, name, number(middle), interval(low, high)])
    summed = list(_STATISTICS.values())[:3] if alone else []
    columns = ["Model", "Participants", *summed, "On a boundary", "Not identified", "No df left"]
    yield Table(columns, totals, titled("Fits to each participant" + (", summed" if alone else ""), label))
    few = alone and all(len(fits) <= _FEW for fits in models.values())
    if spreads and not few:
        columns = ["Model", "Parameter", "Median", "Quartiles"]
        yield Table(columns, spreads, titled("Parameters across participants", label), folded=not alone)
    for model, fits in models.items() if alone else ():
        names = list(fits[0]["parameters"])
        rows = [
            [
                fit["participant"],
                *(number(fit["parameters"].get(n)) for n in names),
                *_statistics([fit])[:3],
                _notes(fit),
            ]
            for fit in fits[:_MOST_LISTED]
        ]
        caption = titled(f"{model}, participant by participant", label)
        yield Table(
            ["Participant", *names, *summed, "Note"], rows, caption, terminal=few, folded=not few, total=len(fits)
        )


def _statistics(fits: Sequence[Record]) -> list[str]:
    columns = {field: [fit[field] for fit in fits] for field in _STATISTICS}
    sums = {field: None if None in column else sum(column) for field, column in columns.items()}
    return [count(total) if field == "df" else number(total, 2) for field, total in sums.items()]


def _notes(fit: Record) -> str:
    notes = {
        f"on a boundary: {', '.join(fit['boundary'])}": fit["boundary"],
        f"not identified: {', '.join(fit.get('unidentified') or ())}".removesuffix(": "): not fit["identified"],
        "no degrees of freedom left": fit["saturating"],
    }
    return "; ".join(note for note, holds in notes.items() if holds)
