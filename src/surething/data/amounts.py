"""How many trials a row stands for: one, a count, or a proportion of n."""

import numpy as np

from surething.core.types import Bools, Floats, Ints
from surething.data.columns import Table
from surething.data.numbers import read_numbers
from surething.data.recipe import Recipe

_MOST = 1e12
_ROUNDING = 0.0051
"""How far a proportion printed with two decimals can lie from the truth."""


def read_amounts(name: str, table: Table, rows: Bools, recipe: Recipe) -> Floats | None:
    """The column `count`, `proportion` or `n`, checked in these rows. NaN is blank; None means no such column."""
    column = table.find(name) if recipe.sources(name) != [] else None
    if column is None:
        return None
    column = recipe.cleaned(name, column)
    values = read_numbers(column, name, table, rows)
    if name == "proportion":
        wrong, fix = (values < 0) | (values > 1), "Give a proportion from 0 to 1, or write a percentage as 97%."
    else:
        least = int(name == "n")
        wrong = (values < least) | (values > _MOST) | (np.abs(values - np.rint(values)) > 1e-9)
        fix = f"Give a whole number of trials, {least} or more and at most {_MOST:,.0f}."
        values = np.rint(values)
    if (wrong := wrong & rows).any():
        raise table.error(wrong, f"{name} is {column[wrong.argmax()]!r}. {fix}")
    if name != "n" and not recipe.counts and (blank := rows & np.isnan(values)).any():
        raise table.error(blank, f"{name} is blank. Give a number, or 0 for a response that nobody gave.")
    return values


def from_proportions(
    table: Table, cells: Ints, shares: Floats, sizes: Floats | None, edges: Ints, notes: list[str]
) -> Floats:
    """Counts from each row's cell, proportion and n. Each condition of each participant lies between two edges."""
    starts, widths = edges[:-1], np.diff(edges)
    block = np.searchsorted(edges, cells, side="right") - 1
    values: Floats = np.bincount(cells, shares, edges[-1]).astype(np.float64)
    given = np.bincount(cells, minlength=edges[-1])
    if (twice := given[cells] > 1).any():
        raise table.error(twice, "a response has several proportions. If these are different groups, give --by COLUMN.")
    totals, slack = np.add.reduceat(values, starts), _ROUNDING * widths
    implied = (np.add.reduceat(given, starts) == widths - 1) & (totals < 1)
    if implied.any():
        values += np.repeat(np.where(implied, 1 - totals, 0), widths) * (given == 0)
        totals = np.add.reduceat(values, starts)
        notes.append("Where one response of a condition had no row, it got the proportion that was left over.")
    if (wrong := (np.abs(totals - 1) > np.minimum(slack, 0.1))[block]).any():
        first = block[wrong.argmax()]
        raise table.error(
            block == first,
            f"the proportions of this condition add up to {totals[first]:.4g}, not 1. Give each combination of answers "
            "its joint proportion. Each told state is a condition of its own.",
        )
    scale: Floats = np.divide(1, totals, out=np.zeros(len(totals)), where=totals > 0)
    if sizes is None:
        notes.append("The table gives no sample sizes, so there are estimates but no p-values or evidence.")
        return values * np.repeat(scale, widths)
    n = np.full(len(starts), np.nan)
    np.fmax.at(n, block, sizes)
    if (unsized := np.isnan(n[block])).any():
        raise table.error(unsized, "n is blank. Give it for every condition, or for none.")
    if (differs := sizes < n[block]).any():
        problem = "n differs within this condition. Give the number of trials of the whole condition."
        raise table.error(block == block[differs.argmax()], problem)
    counts: Floats = values * np.repeat(scale * np.nan_to_num(n), widths)
    if np.abs(counts - np.rint(counts)).max() < 1e-6:
        return np.rint(counts)
    notes.append("Counts are reconstructed from rounded proportions and n, so they need not be whole.")
    return counts
