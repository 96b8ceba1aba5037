"""Turning plots into matplotlib figures and SVG text, without pyplot and without touching the user's settings."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from surething.report.blocks import Plot
from surething.report.style import RC

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def figure(plot: Plot) -> Figure:
    """The plot as a figure to restyle and save."""
    with _styled():
        drawn = _drawn(plot)
        drawn.draw_without_rendering()  # Ticks take their style when they are first drawn.
    return drawn


def svg(plot: Plot) -> str:
    """The plot as an SVG document whose text stays text."""
    buffer = io.StringIO()
    with _styled():
        _drawn(plot).savefig(buffer, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return _NOT_XML.sub("\ufffd", buffer.getvalue())


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(RC), warnings.catch_warnings():  # type: ignore[arg-type, unused-ignore]
        # The viewer's own fonts draw the text, so a script that matplotlib's font lacks is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _drawn(plot: Plot) -> Figure:
    drawn = Figure(figsize=plot.size)
    plot.draw(drawn)
    for axis in (axis for axes in drawn.axes for axis in (axes.xaxis, axes.yaxis)):
        # Logarithmic ticks are written as mathematics, which is switched off so that users' labels stay text.
        if type(axis.get_major_formatter()).__name__.startswith("Log"):
            axis.set_major_formatter(StrMethodFormatter("{x:g}"))
            axis.set_minor_formatter(NullFormatter())
    return drawn
