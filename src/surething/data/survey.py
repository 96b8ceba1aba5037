"""What can be told about an unknown table from its names and values: the clues for a draft of its study file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from surething.data.columns import Column, Table, base_name
from surething.data.labels import NOT_AVAILABLE, fold, state_order

USUAL_NAMES = {
    "participant": (
        *("participant", "participant.code", "participant_id", "subject", "subject_id", "subject_nr", "subj", "sub"),
        *("responseid", "prolific_pid", "workerid", "run_id", "pid", "id"),
    ),
    "condition": ("condition", "cond", "trial_condition", "block_type", "treatment", "order", "trialtype", "task"),
    "count": ("count", "counts", "freq", "frequency"),
    "screen": ("task", "screen", "question", "part", "phase", "trial_type"),
    "answer": ("response", "key_press", "button_pressed", "answer"),
}
"""Column names that usually play each part, the likeliest first."""

_BOOKKEEPING = re.compile(
    r".*\.(rt|started|stopped|duration|this\w+|routine\w+|id_in_\w+|payoff|round_number)|(participant|session)\..*"
    r"|.*(date|latitude|longitude)|recipient.*|psychopyversion|expname|framerate|session|status|ipaddress|progress"
    r"|duration.*|distributionchannel|userlanguage|externalreference|rt|time_elapsed|trial_index|internal_node_id"
    r"|plugin_version|trial_type|stimulus|column \d+"
)
_COUNTER = re.compile(r"(trial|block|round)([ _]?(n|no|nr|num|number|index))?")
_ROUND = re.compile(r"(?<=\.)\d+(?=\.)|^\d+(?=_)")
_MOST_STATES = 11


@dataclass(frozen=True, eq=False)
class Field:
    """A column, or a run of numbered ones as oTree and Qualtrics loops write them, with all of its cells."""

    pattern: str
    cells: Column

    @property
    def numbered(self) -> bool:
        """Whether there is a column for each round."""
        return "{round}" in self.pattern

    @property
    def name(self) -> str:
        """A short name: the last part of a numbered column's."""
        return re.split(r"\.|\{round\}_", self.pattern)[-1] if self.numbered else self.pattern

    @property
    def values(self) -> list[str]:
        """Its different values, in order."""
        labels = {fold(label): label for label in self.cells.labels[1:] if fold(label) not in NOT_AVAILABLE}
        return sorted(labels.values(), key=state_order)

    @property
    def choice_like(self) -> bool:
        """Whether it has few enough values to be an answer, a condition or a group."""
        few = len(self.cells.labels) <= 4 * _MOST_STATES and 2 <= len(self.values) <= _MOST_STATES
        name = base_name(self.pattern)
        return few and not (_BOOKKEEPING.fullmatch(name) or (_COUNTER.fullmatch(name) and self.count_like))

    @property
    def count_like(self) -> bool:
        """Whether it holds small whole numbers and nothing else."""
        return 2 < len(self.cells.labels) < 1000 and all(fold(v).isdecimal() for v in self.values)


def fields_of(table: Table) -> list[Field]:
    """The table's columns, with numbered runs joined."""
    runs: dict[str, list[str]] = {}
    for name in table.names:
        runs.setdefault(_ROUND.sub("{round}", name, count=1), []).append(name)
    return [
        Field(pattern if len(names) > 1 else names[0], Column.stack([table.columns[name] for name in names]))
        for pattern, names in runs.items()
    ]


def playing(part: str, fields: Iterable[Field]) -> Field | None:
    """The field whose name is the most usual one for a part."""
    named = {fold(field.name): field for field in fields if len(field.cells.labels) > 1}
    return next((named[name] for name in USUAL_NAMES[part] if name in named), None)


def maker(table: Table) -> str:
    """The program that wrote a table, where its columns give it away."""
    signs = {"psychopyVersion": "PsychoPy", "participant.code": "oTree", "ResponseId": "Qualtrics"}
    signs |= {"expName": "PsychoPy", "time_elapsed": "jsPsych", "trial_index": "jsPsych"}
    return next((program for name, program in signs.items() if table.named(name)), "")
