"""Summaries over published tables in which each sample of people counts once."""

from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np
from scipy.special import stdtrit

from surething.core.defaults import ALPHA
from surething.core.records import by_field
from surething.core.types import Floats, Record


def random_effects(estimates: Floats, errors: Floats) -> Record:
    """The mean effect of two samples or more, with the spread `tau` between them and its share `i2` of the variance.

    The spread is DerSimonian and Laird's. The interval is Hartung and Knapp's, never narrowed below the usual standard
    error, since the usual normal interval covers too seldom with so few samples.
    """
    weights, df = errors**-2, len(estimates) - 1
    q = float(weights @ (estimates - np.average(estimates, weights=weights)) ** 2)
    excess = max(q - df, 0)
    spread = excess / (weights.sum() - weights @ weights / weights.sum())
    weights = 1 / (errors**2 + spread)
    mean = np.average(estimates, weights=weights)
    variance = max(float(weights @ (estimates - mean) ** 2) / df, 1) / weights.sum()
    half = stdtrit(df, 1 - ALPHA / 2) * np.sqrt(variance)
    found = {"estimate": mean, "low": max(mean - half, -1), "high": min(mean + half, 1), "tau": np.sqrt(spread)}
    return {name: float(value) for name, value in found.items()} | {"i2": float(excess / q) if excess else 0.0}


def by_paradigm(tables: Sequence[Record]) -> list[Record]:
    """For each paradigm, the random-effects mean of the samples with counts, and the plain mean of all samples.

    The tables of one sample are averaged, and so are their standard errors, as if they were perfectly correlated.
    """
    summaries = []
    for paradigm, part in by_field((table for table in tables if table["summarised"]), "paradigm").items():
        counted = [table for table in part if table["error"] is not None]
        estimates, errors = (np.array(_sample_means(counted, field)) for field in ("estimate", "error"))
        everything = _sample_means(part, "estimate")
        summary: Record = {"paradigm": paradigm, "title": part[0]["paradigm_title"], "tables": len(part)}
        summary |= {"samples": len(everything), "plain_mean": fmean(everything), "samples_with_counts": len(estimates)}
        empty = dict.fromkeys(("estimate", "low", "high", "tau", "i2"))
        summaries.append(summary | (random_effects(estimates, errors) if len(estimates) > 1 else empty))
    return summaries


def by_rule(predictions: Iterable[Record]) -> list[Record]:
    """Each rule's mean absolute error over the samples where it applies, and total probability's on the same ones."""
    summaries = []
    for rule, part in by_field((record for record in predictions if record["summarised"]), "rule").items():
        applied = [record for record in part if record["error"] is not None]
        errors, classical = (_sample_means(applied, field, absolute=True) for field in ("error", "classical_error"))
        summaries.append(
            {
                "rule": rule,
                "tables": len(applied),
                "not_applicable": len(part) - len(applied),
                "samples": len(errors),
                "mean_error": fmean(errors),
                "classical_mean_error": fmean(classical),
                "samples_better": sum(ours < theirs for ours, theirs in zip(errors, classical, strict=True)),
            }
        )
    return summaries


def _sample_means(records: Iterable[Record], field: str, absolute: bool = False) -> list[float]:
    samples = by_field(records, "sample").values()
    return [fmean(abs(record[field]) if absolute else record[field] for record in sample) for sample in samples]
