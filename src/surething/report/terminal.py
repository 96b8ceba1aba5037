"""Sections as a summary for the terminal. Nothing in them is read as markup."""

import io
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text as Styled

from surething.core.console import printable
from surething.core.types import Record
from surething.report.blocks import Plot, Section, Table, Text

_MOST_ROWS = 400
_PROSE_WIDTH, _FILE_WIDTH = 100, 160
_STYLES = {"plain": "", "heading": "bold underline", "lead": "bold", "note": "dim", "warning": "yellow"}


def show(about: Record, sections: Sequence[Section]) -> None:
    """Print the summary on standard output."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _FILE_WIDTH
    _write(console, about, sections)


def summary(about: Record, sections: Sequence[Section]) -> str:
    """The summary as plain text."""
    buffer = io.StringIO()
    _write(Console(file=buffer, width=_FILE_WIDTH, color_system=None, force_jupyter=False), about, sections)
    return buffer.getvalue().strip()


def _write(console: Console, about: Record, sections: Sequence[Section]) -> None:
    if about.get("title"):
        _paragraph(console, Text(str(about["title"]), "lead"))
        console.line()
    for section in sections:
        blocks = [block for block in section.blocks if not isinstance(block, Plot) and block.terminal]
        if not section.terminal or not blocks:
            continue
        console.print(_styled(console, section.title, "bold cyan"))
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            if isinstance(block, Table):
                _table(console, block)
            else:
                _paragraph(console, block)
            if not _joined(block, following):
                console.line()
    if len(sections) > 3:  # The findings have scrolled out of sight by now.
        findings = [block for block in sections[0].blocks if isinstance(block, Text) and block.style == "lead"]
        for block in findings if console.is_terminal else ():
            _paragraph(console, block)


def _joined(block: Text | Table, following: Text | Table | None) -> bool:
    """Whether two blocks read as one, with no empty line between them."""
    if following is None or (isinstance(block, Text) and block.style == "heading"):
        return following is not None
    if isinstance(following, Table) or following.style in ("heading", "lead"):
        return False
    return isinstance(block, Text) or following.style == "note"


def _styled(console: Console, text: str, style: str = "") -> Styled:
    return Styled(printable(text, console.encoding), style)


def _paragraph(console: Console, block: Text) -> None:
    label = _styled(console, f"{block.label} " if block.label else "", "bold")
    text = Styled.assemble(label, _styled(console, block.text, _STYLES[block.style]))
    for line in text.wrap(console, min(console.width, _PROSE_WIDTH)):
        line.rstrip()
        console.print(line)


def _table(console: Console, table: Table) -> None:
    rows, numeric, rest = table.head(_MOST_ROWS)
    cells = [[printable(cell, console.encoding) for cell in row] for row in [table.columns, *rows]]
    widths, gap = _widths(cells, numeric, console.width)
    if table.caption:
        _paragraph(console, Text(table.caption))
    for at, row in enumerate(cells, -1):
        wrapped = [_wrapped(cell, width) for cell, width in zip(row, widths, strict=True)]
        for pieces in zip_longest(*wrapped, fillvalue=""):
            padded = (
                " " * (width - cell_len(piece)) + piece if right else piece + " " * (width - cell_len(piece))
                for piece, width, right in zip(pieces, widths, numeric, strict=True)
            )
            console.out(gap.join(padded).rstrip(), style="bold" if at in (-1, *table.strong) else None)
        if at < 0:
            console.out(printable("─" * (sum(widths) + len(gap) * (len(widths) - 1)), console.encoding), style="dim")
    if rest:
        _paragraph(console, Text(rest, "note"))


def _widths(cells: Sequence[Sequence[str]], numeric: Sequence[bool], room: int) -> tuple[list[int], str]:
    """Column widths and the gap between them. Text wraps to fit, but no word or number is ever broken or cut."""
    widths, least = [], []
    for (heading, *column), right in zip(zip(*cells, strict=True), numeric, strict=True):
        pieces = column if right else [word for cell in column for word in cell.split()]
        least.append(max(map(cell_len, [*pieces, *heading.split(), " "])))
        widths.append(max(least[-1], *map(cell_len, [heading, *column])))
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - room):
        slack, at = max((width - end, at) for at, (width, end) in enumerate(zip(widths, least, strict=True)))
        widths[at] -= slack > 0
    return widths, "  " if sum(widths) + 2 * (len(widths) - 1) <= room else " "


def _wrapped(cell: str, width: int) -> list[str]:
    if cell_len(cell) <= width and cell.isprintable():
        return [cell]
    return textwrap.wrap(cell, width, break_long_words=False, break_on_hyphens=False)
