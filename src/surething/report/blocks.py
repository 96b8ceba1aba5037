"""What a section is made of. The terminal, the notebook, the HTML report and the figures all come from these.

Every string is plain text, whatever it holds: each output escapes it in its own way.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NUMERIC = re.compile(r"[-−+±<>≤≥=–—\d\s.,%()\[\]/e∞*]*(?:to [-−+\d.∞]+\]?)?")


@dataclass(frozen=True)
class Text:
    """A paragraph, after a bold `label` if it has one. With `terminal=False` it is shown only in the report.

    A "heading" starts a part of the section, a "lead" is a finding that stands out, and a "note" is small print.
    """

    text: str
    style: Literal["plain", "heading", "lead", "note", "warning"] = "plain"
    _: KW_ONLY
    label: str = ""
    terminal: bool = True


@dataclass(frozen=True)
class Table:
    """Rows of formatted cells. With `terminal=False` it is shown only in the report.

    Each output cuts a very long table short and says so; `total` is the number of rows, if `rows` holds only the first.
    A `folded` table starts closed in the report, under its caption. `strong` lists the rows to set in bold.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    _: KW_ONLY
    terminal: bool = True
    folded: bool = False
    strong: Sequence[int] = ()
    total: int = 0

    def head(self, most: int) -> tuple[list[list[str]], list[bool], str]:
        """The first rows, whether each column holds numbers, and what to say of the other rows."""
        rows = [[str(cell) for cell in row] for row in self.rows[:most]]
        numeric = [all(_NUMERIC.fullmatch(row[at]) for row in rows) for at in range(len(self.columns))]
        rest = max(self.total, len(self.rows)) - len(rows)
        return rows, numeric, f"… and {rest:,} more, all in the JSON and CSV output." if rest else ""


@dataclass(frozen=True)
class Plot:
    """A figure, shown only in the report, saved as `figures/NAME.svg` and returned by `results.figure(NAME)`.

    `draw` fills an empty figure of `size` inches, usually through `style.panels`. Plots up to 3.6 inches wide stand
    side by side on a desk and stay legible on a phone. `alt` says what the figure shows to someone who cannot see it,
    if the caption does not.
    """

    name: str
    draw: "Callable[[Figure], object]"
    caption: str
    _: KW_ONLY
    alt: str = ""
    size: tuple[float, float] = (7.2, 2.8)


Block: TypeAlias = Text | Table | Plot


@dataclass(frozen=True)
class Section:
    """A titled run of blocks. With `terminal=False` all of it is shown only in the report."""

    title: str
    blocks: Sequence[Block]
    _: KW_ONLY
    terminal: bool = True
