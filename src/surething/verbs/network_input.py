"""What `infer` and `learn` share: a network from a path, and a table of cases for it."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias

from surething.core.errors import InputError
from surething.data.tables import read_table
from surething.networks.engine.factors import Flat
from surething.networks.evidence import Cases, table_cases
from surething.networks.formats import read_network
from surething.networks.network import Network

if TYPE_CHECKING:
    import pandas as pd

PathLike: TypeAlias = str | os.PathLike[str]


def as_network(network: Network | PathLike) -> Network:
    """The network itself, or the one in this file."""
    if isinstance(network, Network):
        return network
    if not isinstance(network, str | os.PathLike):
        raise InputError(f"The network is of type {type(network).__name__}. Give a Network or the path of a file.")
    return read_network(network)


def read_cases(
    flat: Flat, data: object, given: Mapping[str, object] | None = None
) -> tuple["pd.DataFrame", Cases, list[str]]:
    """A file's or frame's table, its cases, and its columns that name no variable. A row of blanks is a case too."""
    table = read_table(data, expect=flat.names, keep_blank=True)
    return table, *table_cases(flat, table, given)
