"""The look of every figure. Importing this module does not import matplotlib."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

# The colours of Okabe and Ito, which colour-blind readers can tell apart.
QUANTUM, CLASSICAL = "#0072b2", "#d55e00"
PALETTE = (QUANTUM, CLASSICAL, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
INK, MUTED, FAINT = "#1c2430", "#6b7480", "#dde2e8"
"""For observed data, for reference lines, and for bands and backgrounds."""

HALF, FULL = 3.5, 7.2
"""Widths in inches: a journal's column, and its page."""

RC: dict[str, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "surething",
    "pdf.fonttype": 42,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "font.size": 8,
    "text.color": INK,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "figure.facecolor": "white",
    "savefig.bbox": "standard",
    "axes.facecolor": "white",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "axes.prop_cycle": f"cycler(color={list(PALETTE)})".replace("#", ""),
    "lines.linewidth": 1.5,
    "lines.markersize": 4.5,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.1,
}


def colour(index: int) -> str:
    """A colour of the palette, which repeats."""
    return PALETTE[index % len(PALETTE)]


def group_colour(index: int) -> str:
    """A colour for a group or a condition, which leaves the colours of the two kinds of model until last."""
    colours = (INK, *PALETTE[2:6], QUANTUM, CLASSICAL)
    return colours[index % len(colours)]


def short(label: str, most: int = 40) -> str:
    """A label cut to fit in a figure. It keeps both ends, where labels usually differ."""
    return label if len(label) <= most else f"{label[: most // 2]}…{label[len(label) - (most - 1) // 2 :]}"


def room(labels: Iterable[str]) -> float:
    """The margin in inches that these tick labels need on the left."""
    return 0.2 + 0.064 * max((len(line) for label in labels for line in label.splitlines()), default=0)


def panels(
    figure: "Figure",
    rows: int = 1,
    columns: int = 1,
    *,
    left: float = 0.6,
    right: float = 0.12,
    top: float = 0.3,
    bottom: float = 0.48,
    gap: tuple[float, float] = (0.6, 0.7),
    sharex: bool = False,
    sharey: bool = False,
) -> "list[Axes]":
    """A grid of axes, row by row, with margins and gaps in inches. An automatic layout would draw everything twice."""
    width, height = figure.get_size_inches()
    each_width = (width - left - right - gap[0] * (columns - 1)) / columns
    each_height = (height - top - bottom - gap[1] * (rows - 1)) / rows
    layout = {
        "left": left / width,
        "right": 1 - right / width,
        "top": 1 - top / height,
        "bottom": bottom / height,
        "wspace": gap[0] / each_width,
        "hspace": gap[1] / each_height,
    }
    grid = figure.subplots(rows, columns, sharex=sharex, sharey=sharey, squeeze=False, gridspec_kw=layout)
    for axes in grid.flat:
        axes.locator_params(nbins=5)
    return list(grid.flat)


def heading(axes: "Axes", title: str, key: "Mapping[Line2D, str]", columns: int) -> None:
    """A title in the figure's top corner, and under it a legend of these lines, in the margin above the axes."""
    figure = axes.figure
    inch = figure.dpi / figure.bbox.height
    figure.text(0.02, 1 - 0.06 * inch, short(title, 48), va="top", weight="bold", size=8.5)
    if key:
        place: dict[str, Any] = {"bbox_to_anchor": (0.02, 1 - 0.24 * inch), "bbox_transform": figure.transFigure}
        axes.legend(
            list(key), list(key.values()), ncols=columns, borderaxespad=0, borderpad=0, loc="upper left", **place
        )
