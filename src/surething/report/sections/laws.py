"""The parameter-free tests: a table for each group, the order reanalysis, and each participant's interference."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from surething.core.defaults import ALPHA
from surething.core.p_values import p_clause
from surething.core.records import by_field
from surething.core.types import Record
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import MISSING, by_group, interval, number, p_value, titled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from surething.report.results import Results

LAWS = {
    "total_probability": "Total probability",
    "prior_free": "Prior-free form",
    "double_stochasticity": "Double stochasticity",
    "reanalysed": "Order reanalysis",
    "khrennikov": "Khrennikov's λ",
    "order_effect": "Order effect",
    "qq": "QQ equality",
    "dynamic_consistency": "Dynamic consistency",
}
_METHODS = {  # How each is named, and the symbol of its statistic.
    "paired_t": ("paired", "t"),
    "welch_t": ("Welch", "t"),
    "mixed_t": ("everyone", "t"),
    "intersection_t": ("means", "t"),
    "summed_likelihood_ratio": ("summed", "G²"),
    "likelihood_ratio": ("pooled", "G²"),
    "two_proportions": ("pooled", "z"),
    "adjusted_wald": ("pooled", "z"),
    "mcnemar": ("pooled", "z"),
}
_SUBJECT = ("law", "variable", "contrast", "response")
_MOST_DRAWN = 400


def section(results: "Results") -> Section | None:
    """The tests of each group. Beside models, the terminal shows only the leading test of each law."""
    if "tests" not in results:
        return None
    brief = results.about.get("verb") != "test"
    people, orders = by_group(results.get("participant_tests")), by_group(results.get("reanalysis"))
    blocks: list[Block] = []
    plots: list[Block] = []
    notes: dict[str, int] = {}
    for label, tests in by_group(results["tests"]).items():
        main = next((test for test in tests if test["main"]), None)
        if label:
            blocks.append(Text(label, "heading"))
        if main:
            blocks.append(Text(_finding(main), label="Main test.", terminal=not brief or "comparisons" in main))
            if own := [record for record in people.get(label, []) if _subject(record) == _subject(main)]:
                plots.append(_plot(main, own, label))
        blocks += _tables([test for test in tests if not test["mirror"] and "comparisons" not in test], notes, brief)
        if label in orders:
            blocks.append(_reanalysis(orders[label], tests, brief))
    cited = [row[-2] for block in blocks if isinstance(block, Table) and block.terminal for row in block.rows]
    for note, mark in notes.items():
        blocks.append(Text(f"Note {mark}. {note}", "note", terminal=any(c.endswith(f"note {mark}") for c in cited)))
    if not results["tests"]:
        blocks.append(Text("This design allows no parameter-free test.", "warning"))
    return Section("Laws", blocks + plots)


def _subject(record: Record) -> tuple[str, ...]:
    return tuple(record[field] for field in _SUBJECT)


def _finding(main: Record) -> str:
    claim = f"P({main['response']}), {main['contrast']}: {number(main['estimate'], signed=True)}"
    if main["p"] is None:
        return f"{claim}. Without sample sizes there is no interval and no test."
    corrected = f", corrected for {main['comparisons']} comparisons" if "comparisons" in main else ""
    outcome = "Total probability is rejected." if main["p"] < ALPHA else "Not rejected, which is inconclusive."
    if main["p"] >= ALPHA and main["method"].startswith("summed") and main["low"] * main["high"] > 0:
        outcome += " The mean proportions do break the law, but they can do so when no person does."
    limits = interval(main["low"], main["high"])
    return f"{claim}, 95% interval {limits}, {p_clause(main['p'])}{corrected}. {outcome}"


def _tables(tests: list[Record], notes: dict[str, int], brief: bool) -> Iterator[Block]:
    """One table for the leading test of each comparison, and one for all the others."""
    leading: dict[tuple[str, ...], Record] = {}
    for test in tests:
        leading.setdefault(_subject(test), test)
    contrasts = {law: {test["contrast"] for test in part} for law, part in by_field(tests, "law").items()}

    def row(test: Record) -> list[str]:
        name = LAWS[test["law"]] + (f": {test['contrast']}" if len(contrasts[test["law"]]) > 1 else "")
        mark = f", note {notes.setdefault(test['assumption'], len(notes) + 1)}" if test["assumption"] else ""
        estimate, limits = number(test["estimate"], signed=True), interval(test["low"], test["high"])
        return [
            name,
            test["response"],
            estimate,
            limits,
            (_method(test) + mark).lstrip(", ") or MISSING,
            p_value(test["p"]),
        ]

    columns = ("Law", "Response", "Estimate", "95% interval", "Test", "p")
    yield Table(columns, [row(test) for test in leading.values()], strong=[0] if tests[0]["main"] else [])
    if meanings := [f"{LAWS[law]}: {min(texts)}." for law, texts in contrasts.items() if len(texts) == 1]:
        yield Text(" ".join(meanings), "note", terminal=not brief)
    if others := [row(test) for test in tests if test is not leading[_subject(test)]]:
        caption = "Other tests of these laws, and the participants who are significant on their own"
        yield Table(columns, others, caption, terminal=not brief, folded=True)


def _method(test: Record) -> str:
    if test["method"] == "participant_count":
        return f"{test['statistic']:,.0f} of {test['participants']:,}; chance {test['expected']:,.1f}"
    if test["law"] == "khrennikov":
        return f"θ = {number(test['theta'], 2)}" if test["theta"] is not None else test["regime"] or "undefined"
    if test["statistic"] is None:
        return "r" if test["method"] == "correlation" else ""
    name, symbol = _METHODS[test["method"].removesuffix("_bonferroni")]
    df = "" if test["df"] is None else f"({round(test['df'], 1):g})"
    return f"{name} {symbol}{df} = {number(test['statistic'], 2)}"


def _reanalysis(records: list[Record], tests: list[Record], brief: bool) -> Table:
    mirrors = {(test["variable"], test["response"]) for test in tests if test["mirror"] and test["law"] != "qq"}

    def listed(values: dict[str, float | None]) -> str:
        return ", ".join(f"{state} {number(value, 2)}" for state, value in values.items())

    rows = [
        [order, listed(r["shares"]), r["response"], listed(r["given"]), number(r["total"], 2), number(r["alone"], 2)]
        for order, part in by_field(records, "order").items()
        for r in part
        if (r["variable"], r["response"]) not in mirrors
    ]
    columns = ("Order", "First answer", "Response", "Given the first answer", "Total", "Alone")
    return Table(columns, rows, "Both orders, and action-first trials read as belief-first", terminal=not brief)


def _plot(main: Record, own: list[Record], label: str) -> Plot:
    significant = sum(record["p"] < ALPHA for record in own)
    caption = (
        f"{titled('Interference in each participant', label)}, in order, with 95% intervals. {significant:,} of "
        f"{len(own):,} are significant on their own, where chance would give up to {ALPHA * len(own):,.1f}. "
        "The band is the group's interval."
    )
    if len(own) > _MOST_DRAWN:
        caption += f" {_MOST_DRAWN} evenly spaced participants are drawn."
    return Plot(f"interference {label}", partial(_draw, main, own, label), caption, size=(style.HALF, 2.7))


def _draw(main: Record, own: list[Record], label: str, figure: "Figure") -> None:
    (axes,) = style.panels(figure, left=0.68)
    ranked = list(enumerate(sorted(own, key=lambda record: record["estimate"]), start=1))
    if len(ranked) > _MOST_DRAWN:
        ranked = [ranked[round(step * (len(ranked) - 1) / (_MOST_DRAWN - 1))] for step in range(_MOST_DRAWN)]
    few = len(ranked) < 40
    looks = {False: ("not significant", style.MUTED, style.FAINT), True: ("p < 0.05", style.QUANTUM, style.PALETTE[5])}
    for significant, (name, dot, bar) in looks.items():
        if shown := [
            (rank, r["estimate"], r["low"], r["high"]) for rank, r in ranked if (r["p"] < ALPHA) == significant
        ]:
            rank, estimate, low, high = zip(*shown, strict=True)
            axes.vlines(rank, low, high, color=bar, linewidth=1.6 if few else 0.7)
            axes.plot(rank, estimate, "o", color=dot, markersize=4 if few else 1.8, label=name, zorder=3)
    axes.axhspan(main["low"], main["high"], color=style.PALETTE[4], alpha=0.4, linewidth=0, label="group", zorder=2)
    axes.axhline(0, color=style.INK, linewidth=0.7)
    axes.locator_params(axis="x", integer=True)
    axes.set(title=style.short(label), xlabel="Participants, in order")
    axes.set_ylabel(f"Interference in P({style.short(main['response'], 18)})")
    axes.legend(loc="upper left", handlelength=1)
