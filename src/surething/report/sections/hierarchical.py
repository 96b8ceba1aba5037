"""Hierarchical fits: whether they converged, the population, its members, and how well they predict."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from surething.core.defaults import ALPHA
from surething.core.types import Record
from surething.report import hierarchical_plots as plots
from surething.report import style
from surething.report.blocks import Block, Plot, Section, Table, Text
from surething.report.formats import MISSING, by_group, group_label, interval, number, p_value, titled, with_error

if TYPE_CHECKING:
    from surething.report.results import Results

_MOST_PANELS, _MOST_CHECKS = 8, 24
_UNSETTLED_RHAT = 1.05
_METHOD = (
    "Each participant's parameters were drawn independently from a population that is normal on the probit of each "
    "parameter's prior quantile, with a standard normal prior on its location and a half-normal one on its scale. "
    "Chains started from the prior. A fit counts as converged if every group quantity has a rank-normalised split "
    "R-hat under 1.01 and a bulk effective sample size (ESS) of at least 400. Intervals are central and hold 95%."
)
_MODEL_BOUND = (
    "Interference is the probability of the response when asked alone, minus that after the belief, as the model has "
    "it. It is only as good as the model: `surething test` checks the law without one."
)


def section(results: "Results") -> Section | None:
    """A part for each fit, then the comparison of each group's models."""
    if not (runs := results.get("sampling")):
        return None
    blocks = [block for run in runs for block in _fit(results, run)]
    if any(row["possible"] for row in results.get("group_interference")):
        blocks.append(Text(_MODEL_BOUND, "note"))
    if len({run["model"] for run in runs}) > 1:
        blocks.append(Text("Predicting each participant from the others", "heading"))
        scored = by_group(results.get("cross_validation"))
        for label, fitted in by_group(runs).items():
            blocks += _comparison(label, scored.get(label, []), fitted)
    return Section("Hierarchical fits", [*blocks, Text(_METHOD, "note", terminal=False)])


def _fit(results: "Results", run: Record) -> Iterator[Block]:
    population, interference, people, checks = (
        [row for row in results.get(key) if (row["group"], row["model"]) == (run["group"], run["model"])]
        for key in ("population", "group_interference", "shrunken", "predictive_checks")
    )
    title = titled(run["model"], group_label(run["group"]))
    yield Text(title, "heading")
    yield _status(run)
    if run["converged"]:
        yield from (
            Text(_interference(row, len(interference) > 1), "lead") for row in interference[:4] if row["possible"]
        )
    free = [row for row in interference if row["possible"]]
    rows = [[row["parameter"], row["quantity"], *_estimate(row)] for row in population]
    rows += [
        ["interference" + (f" in {row['condition']}" if free[1:] else ""), "mean", *_estimate(row)] for row in free
    ]
    caption = "The population" + ("" if run["converged"] else " (not converged: do not report)")
    yield Table(("Parameter", "Group's", "Estimate", "95% interval", "R-hat", "ESS"), rows, caption)
    if not run["converged"]:
        return
    if interference and not free:
        yield Text("This model obeys total probability: its interference is 0 by construction.")
    yield _misses(checks)
    if unsettled := sum((row["rhat"] or 0) > _UNSETTLED_RHAT for row in people):
        yield Text(f"The own estimates of {unsettled} participants are unsettled (R-hat over 1.05).", "warning")
    yield from _details(
        title, " ".join([run["model"], *map(str, run["group"].values())]), population, free, people, checks
    )


def _details(
    title: str, stem: str, population: list[Record], free: list[Record], people: list[Record], checks: list[Record]
) -> Iterator[Block]:
    names = list(people[0]["parameters"])
    drawn, shown = names[:_MOST_PANELS], [row for row in checks if row["statistic"] == "mean"][:_MOST_CHECKS]
    yield Plot(
        f"population {stem}",
        partial(plots.population, drawn, population, free[:1]),
        f"{title}: posteriors of the group's means and spreads, with their 95% intervals darker.",
        size=(style.FULL, 3.1),
    )
    yield Plot(
        f"shrunken {stem}",
        partial(plots.shrunken, drawn, population, people),
        f"{title}: each participant's posterior mean and 95% interval, in rank order. Dashed: the group's mean.",
        size=(style.FULL, 2.0),
    )
    yield Plot(
        f"predictive {stem}",
        partial(plots.checks, shown, checks),
        f"{title}: the observed proportions (dots; crosses if outside) and 95% of replicated studies (bars).",
        size=(style.FULL, 0.9 + 0.22 * len(shown)),
    )
    cells = [
        [
            plots.cell_name(row),
            row["statistic"],
            number(row["observed"]),
            interval(row["low"], row["high"]),
            p_value(row["p"]),
        ]
        for row in checks
    ]
    columns = ("Response", "Participants'", "Observed", "95% of replicates", "p")
    yield Table(columns, cells, "Posterior predictive checks", terminal=False, folded=True)
    estimates = [
        [
            row["participant"],
            *(_with_interval(row["parameters"][name], *row["intervals"][name]) for name in names),
        ]
        for row in people
    ]
    yield Table(("Participant", *names), estimates, "Shrunken estimates", terminal=False, folded=True)


def _with_interval(value: float, low: float, high: float) -> str:
    return f"{number(value, 2)} {interval(low, high, 2)}"


def _status(run: Record) -> Text:
    figures = (
        f"R-hat up to {number(run['rhat'])} and ESS from {number(run['ess'], 0)}, in {run['chains']} chains of "
        f"{run['draws']:,} draws for {run['participants']:,} participants"
    )
    if not run["converged"]:
        return Text(
            f"Not converged, so there is no verdict: {figures}. R-hat must be under 1.01 and ESS at least 400. "
            "Raise --draws, or fix a parameter that the design does not identify.",
            "warning",
        )
    error = run["integration_error"]
    accuracy = "" if error is None else f" Participants were integrated out to ± {number(error, 2)} nats."
    return Text(f"Converged: {figures}.{accuracy}")


def _interference(row: Record, named: bool) -> str:
    where = f" in {row['condition']}" if named else ""
    verb = "excludes" if row["excludes_zero"] else "includes"
    return (
        f"The group's interference on {row['response']}{where} is {number(row['estimate'], signed=True)}. Its 95% "
        f"credible interval, {interval(row['low'], row['high'])}, {verb} 0."
    )


def _estimate(row: Record) -> list[str]:
    return [number(row["estimate"]), interval(row["low"], row["high"]), number(row["rhat"]), number(row["ess"], 0)]


def _misses(checks: Sequence[Record]) -> Text:
    missed = sorted((row for row in checks if row["p"] <= ALPHA), key=lambda row: row["p"])
    if not missed:
        return Text(f"All {len(checks)} posterior predictive checks pass.")
    worst = missed[0]
    return Text(
        f"{len(missed)} of {len(checks)} posterior predictive checks fail at 5%. The worst is the participants' "
        f"{worst['statistic']} for {plots.cell_name(worst)}: {number(worst['observed'])} observed, "
        f"{interval(worst['low'], worst['high'])} predicted."
    )


def _comparison(label: str, rows: Sequence[Record], runs: Sequence[Record]) -> Iterator[Block]:
    if rows:
        cells = [
            [
                row["model"],
                with_error(row["elpd"], row["elpd_error"], 1),
                with_error(row["difference"], row["difference_error"], 1) if at else MISSING,
                number(row["pareto_k"], 2),
                "unreliable"
                if row["worse"] is None
                else "worse"
                if row["worse"]
                else "not clearly worse"
                if at
                else "highest",
            ]
            for at, row in enumerate(rows)
        ]
        columns = ("Model", "Log density ± se", "Difference ± se", "Pareto k", "Reading")
        yield Table(columns, cells, titled("Leave one participant out", label), strong=[0])
    if any(row["unreliable"] for row in rows):
        yield Text("A Pareto k over 0.7 means that some participant sways the fit too much for this estimate.", "note")
    if missing := [run["model"] for run in runs if not run["converged"]]:
        yield Text(f"{titled('Not compared, for want of convergence', label)}: {', '.join(missing)}.", "warning")
