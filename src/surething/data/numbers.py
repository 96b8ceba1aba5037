"""Numbers as people write them, with a decimal point or comma. A column that could be read both ways is refused."""

import re
import unicodedata

import numpy as np

from surething.core.types import Bools, Floats
from surething.data.columns import Column, Table


def _form(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d{{1,2}})?(?: ?%)?")


_FORMS = {".": _form(".", ","), ",": _form(",", ".")}


def number(label: str, decimal: str = ".") -> float:
    """The value of a label, or NaN."""
    if label.isdecimal():
        return float(label)
    label = unicodedata.normalize("NFKC", label).replace("−", "-")
    if not _FORMS[decimal].fullmatch(label):
        return np.nan
    value = float(re.sub(rf"[^\deE+\-{decimal}]", "", label).replace(",", "."))
    return value / 100 if label.endswith("%") else value


def label_values(column: Column, name: str, table: Table) -> Floats:
    """The value of each of a column's labels, NaN where it is no number. One decimal mark holds for the column."""
    point, comma = (np.array([number(label, mark) for label in column.labels]) for mark in ".,")
    only_point, only_comma = np.isnan(comma) & ~np.isnan(point), np.isnan(point) & ~np.isnan(comma)
    twofold = np.abs(point - comma) > 0
    if only_point.any() != only_comma.any():
        return point if only_point.any() else comma
    if twofold.any() and (not table.decimal or only_point.any()):
        code = int(twofold.argmax())
        raise table.error(
            twofold[column.codes],
            f"{name} {column.labels[code]!r} could mean {point[code]:g} or {comma[code]:g}. Write numbers without "
            'thousands marks, or give the decimal mark in a study file: decimal = "," or ".".',
        )
    first, second = (comma, point) if table.decimal == "," else (point, comma)
    return np.where(np.isnan(first), second, first)


def read_numbers(column: Column, name: str, table: Table, rows: Bools | None = None) -> Floats:
    """Each row's value, NaN where it is blank. Text in these rows, or in any row, is an error."""
    values = label_values(column, name, table)
    text = np.isnan(values)
    text[0] = False
    if text.any() and (wrong := text[column.codes] & (True if rows is None else rows)).any():
        raise table.error(wrong, f"{name} is {column[wrong.argmax()]!r}. Give a number.")
    return values[column.codes]
