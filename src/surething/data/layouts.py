"""From a file's own columns to named ones, and from a row per person to a row per trial or count."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from surething.core.errors import InputError, unknown
from surething.data.columns import Column, Table
from surething.data.labels import as_text, fold
from surething.data.limits import check_limit
from surething.data.numbers import read_numbers
from surething.data.patterns import filled, matches, placeholders
from surething.data.recipe import Recipe
from surething.data.steps import THEN, parse_steps


def lengthen(table: Table, recipe: Recipe) -> Table:
    """The table under the names of the recipe. A row per person is repeated for each round, question or count."""
    sources = {name: columns for name, columns in recipe.columns.items() if columns}
    varying = {name: columns for name, columns in sources.items() if any(map(placeholders, columns))}
    for name, columns in sources.items():
        for column in columns:
            _require(table, column, f"{table.source} (looking for {name})")
    named = {name: _merged(table, columns, {}) for name, columns in sources.items() if name not in varying}
    if recipe.condition is not None:
        named["condition"] = Column.constant(recipe.condition, len(table))
    if not (varying or recipe.questions or recipe.counts):
        return table.with_columns(named)

    blocks, spent = [], set()
    for key, steps in (recipe.questions | recipe.counts).items() or [("", "")]:
        terms = _terms(table, key) if recipe.counts else THEN.split(key) if key else []
        own = [term for term in terms if not (recipe.counts and term.isdecimal())]
        patterns = [*(_require(table, term, table.source) for term in own), *(c for cs in varying.values() for c in cs)]
        for values in _rounds(table, patterns):
            spent |= {name for pattern in patterns for name in table.named(filled(pattern, values))}
            block = {name: Column.constant(value, len(table)) for name, value in values.items()}
            block |= {name: _merged(table, columns, values) for name, columns in varying.items()}
            if recipe.counts:
                block["count"] = _difference(table, [filled(term, values) for term in terms], recipe)
            elif key:
                block |= {v: _merged(table, [term], values) for v, term in zip(_asked(key, steps), terms, strict=True)}
            if key:
                block["condition"] = Column.constant(filled(steps, values), len(table))
            blocks.append({fold(name): column for name, column in block.items()})
            check_limit("rows", len(blocks) * len(table), table.source)
    spent -= {name for rule in (*recipe.keep, *recipe.exclude) for name in table.named(rule)}
    rest = replace(table, columns={name: c for name, c in table.columns.items() if name not in spent})
    return _repeated(rest.with_columns(named), blocks)


def _repeated(table: Table, blocks: Sequence[Mapping[str, Column]]) -> Table:
    if not table.find("participant"):
        table = table.with_columns({"participant": Column.from_cells([str(i + 1) for i in range(len(table))])})
    columns = {}
    for name in dict.fromkeys(name for block in blocks for name in block):
        otherwise = table.find(name) or Column.constant("", len(table))
        columns[name] = Column.stack([block.get(name, otherwise) for block in blocks])
    return table.take(np.tile(np.arange(len(table), dtype=np.int32), len(blocks))).with_columns(columns)


def _exists(table: Table, pattern: str) -> bool:
    return bool(matches(pattern, table.names) if placeholders(pattern) else table.named(pattern))


def _require(table: Table, pattern: str, place: str) -> str:
    if not _exists(table, pattern):
        raise unknown("column", pattern, table.names, place)
    return pattern


def _merged(table: Table, patterns: Sequence[str], values: Mapping[str, str]) -> Column:
    """The columns as one. A round that lacks them is blank."""
    names = [name for pattern in patterns for name in table.named(filled(pattern, values))]
    return table.merged(names) or Column.constant("", len(table))


def _rounds(table: Table, patterns: Sequence[str]) -> list[dict[str, str]]:
    """Each combination of values that the placeholders take among the columns."""
    names = {name for pattern in patterns for name in placeholders(pattern)}
    if not names:
        return [{}]
    full = [pattern for pattern in patterns if set(placeholders(pattern)) == names]
    if not full:
        raise InputError(f"{table.source}: no column pattern holds all of {sorted(names)}. Use the same names in each.")
    found = (values for pattern in full for values in matches(pattern, table.names))
    return list({tuple(fold(values[name]) for name in sorted(names)): values for values in found}.values())


def _asked(key: str, text: str) -> tuple[str, ...]:
    """The variables that the columns of a question hold: those that it asks, or all of its steps."""
    steps, size = parse_steps(text), len(THEN.split(key))
    if size not in (len(steps.asked), len(steps.keys)):
        raise InputError(
            f"[questions]: {key!r} names {size} columns, but {text!r} asks {len(steps.asked)} variables. Give a column "
            "for each, joined by 'then'."
        )
    return steps.asked if size == len(steps.asked) else steps.keys


def _terms(table: Table, key: str) -> list[str]:
    """A column, or the parts of a difference such as `17 - Friendly`. A column's own name may hold a dash."""
    first, _, rest = key.partition(" - ")
    if not rest or (not first.isdecimal() and _exists(table, key)):
        return [key]
    return [first, rest] if _exists(table, rest) else key.split(" - ")


def _difference(table: Table, terms: Sequence[str], recipe: Recipe) -> Column:
    first, *others = (
        read_numbers(recipe.cleaned(term, table.require(term)), term, table)
        if len(terms) == 1 or not term.isdecimal()
        else np.full(len(table), float(term))
        for term in terms
    )
    values, codes = np.unique(first - sum(others), return_inverse=True)
    return Column.of(codes, map(as_text, values.tolist()))
