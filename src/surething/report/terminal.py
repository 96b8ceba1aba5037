"""Sections as a summary for the terminal. Nothing in them is read as markup."""

import io
from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text as Styled

from surething.core.console import printable
from surething.core.types import Record
from surething.report.blocks import Plot, Section, Table, Text

_MOST_ROWS = 400
_PROSE_WIDTH, _FILE_WIDTH = 100, 160
_STYLES = {"plain": "", "heading": "bold underline", "lead": "bold", "note": "dim", "warning": "yellow"}
_RULE = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")
_ASCII_RULE = box.Box(str(_RULE).replace("─", "-"), ascii=True)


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
    return "\n".join(line.rstrip() for line in buffer.getvalue().splitlines()).strip()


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
    console.print(text, width=min(console.width, _PROSE_WIDTH))


def _table(console: Console, table: Table) -> None:
    rows, numeric, rest = table.head(_MOST_ROWS)
    cells = [[_styled(console, cell) for cell in row] for row in [table.columns, *rows]]
    grid = Grid(box=_ASCII_RULE if console.options.ascii_only else _RULE, show_edge=False, padding=(0, 1, 0, 0))
    grid.pad_edge = False
    # Words and numbers are never broken: in a narrow terminal the table runs over the edge instead.
    narrowest = []
    for (heading, *column), right in zip(zip(*cells, strict=True), numeric, strict=True):
        pieces = [piece for cell in column for piece in ([cell.plain] if right else cell.plain.split())]
        narrowest.append(min(max(map(cell_len, [*pieces, *heading.plain.split(), " "])), 40))
        grid.add_column(heading, justify="right" if right else "left", overflow="fold")
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    for _ in range(sum(widths) + 2 * len(widths) - 2 - console.width):
        slack, at = max((width - least, at) for at, (width, least) in enumerate(zip(widths, narrowest, strict=True)))
        widths[at] -= slack > 0
    for grid_column, width in zip(grid.columns, widths, strict=True):
        grid_column.width = width
    for at, row in enumerate(cells[1:]):
        grid.add_row(*row, style="bold" if at in table.strong else "")
    if table.caption:
        _paragraph(console, Text(table.caption))
    usual, console.width = console.width, sum(widths) + 2 * len(widths)
    console.print(grid)
    console.width = usual
    if rest:
        _paragraph(console, Text(rest, "note"))
