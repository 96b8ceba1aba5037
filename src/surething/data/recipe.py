"""How a researcher's layout maps to the standard table: what a study file says, or the options of a command."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from re import split

from surething.data.columns import Column, Table, base_name
from surething.data.labels import NOT_AVAILABLE, fold, state_order
from surething.data.patterns import expression, placeholders
from surething.data.readers.request import Request
from surething.data.steps import THEN, parse_steps

COUNT_LOOKALIKES = (
    "n",
    "counts",
    "freq",
    "frequency",
    "trials",
    "total",
    "percent",
    "prop",
    "proportions",
    "probability",
)
STANDARD = ("condition", "participant", "count", "proportion", "n")


@dataclass(frozen=True)
class Screens:
    """A row per screen: `column` tells the screens apart, and `variables` which variable each `answer` belongs to."""

    column: str
    answer: str
    variables: dict[str, str]
    trial: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Recipe:
    """The keys of a study file, as docs/reference/study-file.md describes them. The defaults read a standard table."""

    data: list[str] = field(default_factory=list)
    sheet: str | None = None
    header: int | None = None
    encoding: str | None = None
    decimal: str | None = None
    title: str = ""
    credit: str = ""
    notes: list[str] = field(default_factory=list)
    condition: str | None = None
    columns: dict[str, list[str]] = field(default_factory=dict)
    conditions: dict[str, str] = field(default_factory=dict)
    questions: dict[str, str] = field(default_factory=dict)
    counts: dict[str, str] = field(default_factory=dict)
    screens: Screens | None = None
    states: dict[str, list[str]] = field(default_factory=dict)
    codes: dict[str, dict[str, str]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    ignore_unasked: bool = False
    keep: dict[str, list[str]] = field(default_factory=dict)
    exclude: dict[str, list[str]] = field(default_factory=dict)
    by: list[str] = field(default_factory=list)
    covariates: list[str] = field(default_factory=list)
    belief: str | None = None
    pair: dict[str, str] = field(default_factory=dict)
    models: list[str] = field(default_factory=list)
    priors: dict[str, str] = field(default_factory=dict)

    def sources(self, name: str) -> list[str] | None:
        """The file's columns that were given for a name."""
        return next((columns for key, columns in self.columns.items() if fold(key) == fold(name)), None)

    def recoding(self, name: str) -> dict[str, str]:
        """What each of a column's codes stands for, by the folded code."""
        tables = (codes for key, codes in self.codes.items() if fold(key) == fold(name))
        return {fold(code): label for codes in tables for code, label in codes.items()}

    def declared(self, name: str) -> list[str]:
        """A variable's states, where the study file settles them: by listing them, or by codes for two or more."""
        listed = next((states for key, states in self.states.items() if fold(key) == fold(name)), None)
        coded = list({fold(label): label for label in self.recoding(name).values() if label}.values())
        return listed or (sorted(coded, key=state_order) if len(coded) == 2 else coded if len(coded) > 2 else [])

    def cleaned(self, name: str, column: Column, blanks: Collection[str] = NOT_AVAILABLE) -> Column:
        """A column with its codes translated and its missing values blank."""
        codes = dict.fromkeys(set(blanks) - set(map(fold, self.declared(name))), "")
        codes |= dict.fromkeys(map(fold, self.missing), "") | self.recoding(name)
        return column.mapped(lambda label: codes.get(fold(label), label)) if codes else column

    def request(self, optional: Iterable[str] = ()) -> Request:
        """What to ask of a reader: the columns that are named here, and those that the conditions name."""
        names = self._mentions | {fold(name) for name in (*optional, *COUNT_LOOKALIKES)}
        patterns = [expression(name) for name in names if placeholders(name)]
        condition = {fold(name) for name in self.sources("condition") or ["condition"]}
        variables = lru_cache(maxsize=None)(lambda label: parse_steps(label).keys)
        spelled = lru_cache(maxsize=None)(lambda name: {fold(name), base_name(name)})

        def needed(table: Table) -> list[str]:
            labels = (column.labels for name, column in table.columns.items() if spelled(name) & condition)
            wanted = names.union(*(variables(label) for some in labels for label in some[:1000]))
            return [n for n in table.names if spelled(n) & wanted or any(shape.fullmatch(n) for shape in patterns)]

        return Request(self._mentions - {"n"}, needed, self.sheet, self.header, self.encoding)

    @cached_property
    def _mentions(self) -> frozenset[str]:
        screens = [self.screens.column, self.screens.answer, *self.screens.trial] if self.screens else []
        columns = [*(name for names in self.columns.values() for name in names), *self.questions, *self.counts]
        pieces = [piece for name in columns for step in THEN.split(name) for piece in (step, *split(" [-+/] ", step))]
        pieces += [piece for name in self.counts for piece in name.split(" - ", 1)]
        steps = [self.condition or "", *self.conditions.values(), *self.questions.values()]
        variables = [name for text in steps for name in parse_steps(text).variables]
        others = [*STANDARD, *self.keep, *self.exclude, *self.by, *self.covariates]
        names = [*screens, *columns, *pieces, *variables, *others]
        return frozenset(fold(name) for name in names if placeholders(name) != [name[1:-1]]) - {""}
