"""Drafting a study file. What was told or asked, and in which order, is never guessed: it is left for the user."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from surething.core.errors import InputError
from surething.data.columns import Column, Table, distinct
from surething.data.labels import fold, spellings, tidy
from surething.data.readers.request import Request
from surething.data.states import MISSING_LOOKALIKES
from surething.data.steps import parse_steps
from surething.data.study_file import UNSETTLED, VERSION
from surething.data.survey import USUAL_NAMES, Field, fields_of, maker, playing
from surething.data.tables import read

_MOST = 40
_STEPS = (
    '# Say what happened, in order: "category then action", "action", or "told opponent then action".',
    "# The data cannot tell whether something was told or asked, or which came first.",
)


def draft(data: Path, folder: Path) -> str:
    """The text of a study file for these data, to be saved in `folder`."""
    table = read(data, Request(frozenset(name for names in USUAL_NAMES.values() for name in names) - {"id", "part"}))
    if not len(table):
        raise InputError(f"{table.source}: there is a header but no rows. Save or export the data again.")
    fields, program = fields_of(table), maker(table)
    person, condition, count = (playing(part, fields) for part in ("participant", "condition", "count"))
    screens = program == "jsPsych"
    condition = None if screens and condition is playing("screen", fields) else condition
    path, by_file = _data_path(data, folder, table, person)
    choices = [field for field in fields if field.choice_like and field not in (person, condition, count)]
    one_each = table.files is None and (person is None or len(person.values) == len(table))
    tallies = [field for field in fields if field.count_like and field is not person]
    counts = (
        one_each
        and not (program or condition or count)
        and 3 * sum(len(f.values) > 2 for f in tallies) > 2 * len(fields)
    )
    questions = not (condition or counts or screens or program == "oTree") and one_each and bool(person or program)

    lines = [f"# Drafted from {len(table):,} rows{f' of {program} output' if program else ''}."]
    lines += [f"version = {VERSION}", _line("data", path, "participants are named after their files" * by_file)]
    lines += [*_missing(choices, program), _line("# by", "COLUMN", "to analyse groups separately"), "", "[columns]"]
    if person and not by_file:
        lines.append(_line("participant", person.pattern, f"{len(person.values):,} different values"))
    elif not by_file:
        otherwise = "each row is one person" if counts or questions else "all rows are pooled"
        lines.append(_line("# participant", "COLUMN", f"none was recognised; without one, {otherwise}"))
    lines += [_line("count", count.pattern)] if count else []
    if counts:
        lines += _counts(tallies)
    elif questions:
        lines += _questions(choices)
    else:
        lines += _conditions(table, condition, choices, screens)
        lines += _screens(fields) if screens else []
    lines += [
        "",
        "# [codes.NAME]  # labels for a column's codes, under its name in [columns] if it has one",
        '# f = "attack"',
    ]
    lines += ["", "# [exclude]  # or [keep]", '# phase = "practice"']
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _line(key: str, value: str, comment: str = "") -> str:
    return f"{key} = {_quoted(value)}" + (f"  # {tidy(comment)}" if comment else "")


def _some(values: Sequence[str]) -> str:
    return ", ".join(value[:30] for value in values[:8]) + ", ..." * (len(values) > 8)


def _data_path(data: Path, folder: Path, table: Table, person: Field | None) -> tuple[str, bool]:
    """How the study file names the data, and whether that takes participants from file names."""
    endings = {Path(file).suffix for file in table.files.labels[1:]} if table.files else set()
    by_file = len(endings) == 1 and data.is_dir() and not _names_files(person, table)
    data = data / f"{{participant}}{endings.pop()}" if by_file else data
    with suppress(ValueError):  # On Windows, there is no relative path to another drive.
        data = (
            data
            if data.is_absolute() and not data.is_relative_to(folder.absolute())
            else Path(os.path.relpath(data, folder))
        )
    return data.as_posix(), by_file or "{participant}" in str(data)


def _names_files(person: Field | None, table: Table) -> bool:
    return person is not None and bool(person.cells.codes.all()) and len(person.values) > (table.files is not None)


def _missing(choices: Sequence[Field], program: str) -> Iterator[str]:
    labels = {label for field in choices for label in field.values}
    if program == "PsychoPy" and "None" in labels:
        yield 'missing = ["None"]  # what PsychoPy writes when no key was pressed'
    elif odd := sorted(label for label in labels if fold(label) in MISSING_LOOKALIKES | {"none"}):
        yield f"# missing = [{', '.join(map(_quoted, odd))}]  # if these stand for no answer"


def _counts(tallies: Sequence[Field]) -> Iterator[str]:
    yield from (
        "",
        "[counts]",
        *_STEPS[1:],
        '# Say what each column counts: "category=good then action=attack, face=wide".',
    )
    yield "# If the columns hold answers, not counts, this table should be [questions]."
    yield '# A response without a column is a difference: "17 - COLUMN" = "action=attack". Delete other columns.'
    for field in tallies[: 5 * _MOST]:
        yield _line(_quoted(field.pattern), UNSETTLED, f"from {field.values[0]} to {field.values[-1]}")


def _questions(choices: Sequence[Field]) -> Iterator[str]:
    yield from ("", "[questions]", *_STEPS)
    yield "# If the columns hold counts, not answers, this table should be [counts]."
    yield '# Join the columns of one trial: "Q1 then Q2" = "category then action". Delete other columns.'
    for field in choices[: 5 * _MOST]:
        answers = np.count_nonzero(field.cells.codes)
        yield _line(_quoted(field.pattern), UNSETTLED, f"{answers:,} answers: {_some(field.values)}")
    if not choices:
        yield _line(_quoted(UNSETTLED), UNSETTLED, "no column looks like a choice")


def _conditions(table: Table, condition: Field | None, choices: Sequence[Field], screens: bool) -> Iterator[str]:
    yield _line("condition", condition.pattern if condition else UNSETTLED, "the column that tells conditions apart")
    yield "# Columns that may hold answers or groups. A condition may name one as it is, or by a name given here."
    names = [field.name for field in choices]
    for field in choices[:_MOST]:
        usable = field.numbered and names.count(field.name) == 1
        yield _line(_quoted(field.name) if usable else "# NAME", field.pattern, _some(field.values))
    labels = list(spellings(condition.cells.uses().items()).values()) if condition else []
    known = {fold(name) for name in (*table.names, *names)}
    # A bare column name is itself a condition, but beside labels of the user's own it may be just another label.
    if labels and all(set(parse_steps(label).keys) <= known for label in labels):
        yield from ("", f"# The conditions are already written as steps: {_some(sorted(labels))}")
        yield "# Check them: a variable counts as asked unless it follows `told`."
        return
    yield from ("", "[conditions]", *_STEPS)
    for label in sorted(labels)[: 5 * _MOST]:
        assert condition is not None
        filled = "" if screens else _filled(condition.cells, label, choices)
        yield _line(_quoted(label), UNSETTLED, filled)
    if not labels:
        yield _line(_quoted(UNSETTLED), UNSETTLED, "a line for each label of the condition column")


def _filled(condition: Column, label: str, choices: Iterable[Field]) -> str:
    """Which of the columns that are blank somewhere are filled in a condition."""
    rows = condition.where(lambda other: fold(other) == fold(label))
    alike = [field for field in choices if len(field.cells.codes) == len(rows)]
    names = [field.name for field in alike if 2 * np.count_nonzero(field.cells.codes[rows]) > rows.sum()]
    return f"{rows.sum():,} rows" + (f", mostly with values in {_some(names)}" if names else "")


def _screens(fields: Sequence[Field]) -> Iterator[str]:
    screen, answer = playing("screen", fields), playing("answer", fields)
    yield from ("", "[screens]", _line("column", screen.pattern if screen else UNSETTLED, "tells the screens apart"))
    yield _line("answer", answer.pattern if answer else UNSETTLED, "holds each screen's answer")
    yield _line("# trial", "COLUMN", "numbers the trials; without it, they follow from the order of the rows")
    yield from ("", "[screens.variables]", "# Name the variable that each screen asks. Delete screens that ask none.")
    if not (screen and answer):
        yield _line(_quoted(UNSETTLED), UNSETTLED)
        return
    pairs = distinct([screen.cells.codes, answer.cells.codes])[1]
    for label in screen.values[:_MOST]:
        given = [answer.cells[row] for row in pairs if screen.cells[row] == label and answer.cells[row]]
        yield _line(_quoted(label), UNSETTLED, f"answers: {_some(given) or 'none'}")
