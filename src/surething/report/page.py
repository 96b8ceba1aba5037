"""Sections as one HTML page, with its figures inside it. It has no scripts and loads nothing."""

import html
from base64 import b64encode
from collections.abc import Mapping, Sequence
from itertools import groupby

from jinja2 import Environment, PackageLoader

from surething.core.types import Record
from surething.report.blocks import Section
from surething.report.formats import slug
from surething.version import __version__

_MOST_ROWS = 1000


def page(about: Record, sections: Sequence[Section], drawings: Mapping[str, str]) -> str:
    """The report. `drawings` holds each plot's SVG document under its name."""
    pages = Environment(loader=PackageLoader("surething.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template("report.html").render(
        about=about,
        version=__version__,
        sections=[(slug(f"{at} {section.title}"), section) for at, section in enumerate(sections, 1)],
        runs=lambda blocks: [(kind, list(run)) for kind, run in groupby(blocks, lambda block: type(block).__name__)],
        images={name: b64encode(svg.encode()).decode() for name, svg in drawings.items()},
        numbers={name: at for at, name in enumerate(drawings, 1)},
        most_rows=_MOST_ROWS,
    )


def framed(document: str) -> str:
    """A page inside a notebook's cell, where neither can restyle the other."""
    return (
        f'<iframe srcdoc="{html.escape(document)}" sandbox title="surething report" '
        'style="width:100%;height:640px;border:1px solid #dde2e8;resize:vertical"></iframe>'
    )
