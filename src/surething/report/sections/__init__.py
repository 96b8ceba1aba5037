"""The sections of a report. Each module has `section(results)`, which reads the records alone.

It returns None where its tables are absent, and imports matplotlib only inside a plot's `draw`.
"""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from itertools import count
from typing import TYPE_CHECKING

from surething.report.blocks import Block, Plot, Section
from surething.report.formats import slug

if TYPE_CHECKING:
    from surething.report.results import Results

SECTIONS: tuple[str, ...] = (
    # The answer
    "verdict",
    "observed",
    "generalisation",
    # The data and the laws
    "account",
    "laws",
    # The models
    "profiles",
    "time_courses",
    "walks",
    "comparison",
    "fits",
    "hierarchical",
    "individuals",
    # How far the comparison holds
    "bootstrap",
    "sensitivity",
    "reach",
    # Other commands
    "power",
    "recovery",
    "plan",
    "rules",
    "latent_argument",
    "predictions",
    "posteriors",
    "angles",
    "learning",
    "catalogue",
    "datasets",
    "atlas",
    "reproduce",
    # The record
    "left_out",
    "methods",
)


def sections(results: "Results") -> list[Section]:
    """The sections that these results fill, in order. Each plot gets a name of its own that is safe for a file."""
    found = (import_module(f"{__name__}.{name}").section(results) for name in SECTIONS)
    taken: set[str] = set()
    return [replace(section, blocks=list(_named(section, taken))) for section in found if section and section.blocks]


def _named(section: Section, taken: set[str]) -> Iterator[Block]:
    for block in section.blocks:
        if isinstance(block, Plot):
            stem = slug(block.name) or "figure"
            name = next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)
            taken.add(name)
            block = replace(block, name=name)
        yield block
