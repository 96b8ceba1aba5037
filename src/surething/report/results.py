"""What every verb returns: named tables of plain records, which print, plot, save and load again."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from surething.core.errors import InputError, unknown
from surething.core.types import Record
from surething.data.output import csv_text, write_folder
from surething.report.blocks import Plot, Section
from surething.report.flat import flat_rows
from surething.report.formats import slug
from surething.report.sections import sections

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

FORMAT_VERSION = 1
_MOST_PLOTS = 16


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """Tables by their JSON key, and `about`: the verb, the study, the seed and the versions behind them.

    A table is also an attribute: `results.fits` is a flat DataFrame, and `results["fits"]` the list of records.
    """

    tables: Mapping[str, Any]
    about: Record = field(default_factory=dict)

    def __getitem__(self, key: str) -> Any:
        return self.tables[key]

    def __contains__(self, key: object) -> bool:
        return key in self.tables

    def get(self, key: str) -> Any:
        """A table's records; an empty list if there is no such table."""
        return self.tables.get(key, [])

    def __getattr__(self, key: str) -> "pd.DataFrame":
        if hasattr(type(self), key):  # A property failed with an AttributeError of its own: let that one be seen.
            object.__getattribute__(self, key)
        if key not in vars(self).get("tables", ()):
            raise AttributeError(str(unknown("table", key, vars(self).get("tables", ()), "In these results")))
        import pandas as pd

        return pd.DataFrame(flat_rows(self.tables[key]))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        from surething.report.terminal import summary

        return summary(self.about, self._sections) or f"Results with the tables {', '.join(self.tables)}"

    def _repr_html_(self) -> str:
        from surething.report.page import framed

        return framed(self.to_html())

    @property
    def figures(self) -> list[str]:
        """The names of the report's figures."""
        return list(self._plots)

    def figure(self, name: str) -> "Figure":
        """One of the report's figures, drawn afresh, to restyle and save with matplotlib."""
        if name not in self._plots:
            raise unknown("figure", name, self._plots, "In these results")
        from surething.report.figures import figure

        return figure(self._plots[name])

    def show(self) -> None:
        """Print the summary, in colour where the terminal has it."""
        from surething.report.terminal import show

        show(self.about, self._sections)

    def to_json(self) -> str:
        """One JSON object: the format version, `about`, and each table under its key."""
        content = {"format_version": FORMAT_VERSION, "about": self.about, **self.tables}
        return json.dumps(content, allow_nan=False, check_circular=False)

    def to_html(self) -> str:
        """The report, as one page that needs no other file."""
        from surething.report.page import page

        return page(self.about, self._sections, self._drawings)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write report.html, results.json, a CSV file for each table and figures/*.svg. Returns the report's path.

        Everything is written or nothing is, and never over a file that surething did not write.
        """
        files = {"report.html": self.to_html(), "results.json": self.to_json()}
        for key, table in self.tables.items():
            if table and isinstance(table, list | dict):
                files[f"{slug(key)}.csv"] = csv_text(flat_rows(table))
        write_folder(folder, files | {f"figures/{name}.svg": svg for name, svg in self._drawings.items()})
        return Path(folder) / "report.html"

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Results":
        """Read a results.json, or the one in a folder."""
        path = Path(path) / "results.json" if Path(path).is_dir() else Path(path)
        fix = "Give a results.json that surething wrote."
        try:
            content = json.loads(path.read_bytes(), parse_constant=lambda name: None)
        except OSError as error:
            raise InputError(f"{path} cannot be read ({error.strerror}). {fix}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not JSON ({error}). {fix}") from None
        if not isinstance(content, dict) or "format_version" not in content or type(content.get("about")) is not dict:
            raise InputError(f"{path} has no 'format_version' and 'about'. {fix}")
        if (version := content.pop("format_version")) != FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {version!r}, and this surething reads version {FORMAT_VERSION}. "
                "Upgrade surething, or run the analysis again."
            )
        about = content.pop("about")
        return cls(content, about)

    @cached_property
    def _sections(self) -> list[Section]:
        return sections(self)

    @cached_property
    def _plots(self) -> dict[str, Plot]:
        return {block.name: block for part in self._sections for block in part.blocks if isinstance(block, Plot)}

    @cached_property
    def _drawings(self) -> dict[str, str]:
        """The SVG of each section's first plots. With hundreds of groups, drawing all would take minutes."""
        if not self._plots:
            return {}
        from surething.report.figures import svg

        plots = ([block for block in part.blocks if isinstance(block, Plot)] for part in self._sections)
        return {plot.name: svg(plot) for some in plots for plot in some[:_MOST_PLOTS]}
