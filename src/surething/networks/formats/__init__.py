"""Reading and writing network files."""

import gzip
import os
import re
import zlib
from collections.abc import Callable
from pathlib import Path

from surething.core.errors import InputError, listing
from surething.data.limits import check_limit
from surething.data.output import check_file, write_file
from surething.data.readers.encoding import examine
from surething.data.tables import suffix
from surething.networks.formats import bif, hugin, uai, xdsl, xmlbif
from surething.networks.formats.markup import declared_encoding, parse_xml
from surething.networks.network import Network

_FIRST_WORD = re.compile(r"(?:\s++|(?://|%|#)[^\n]*+|/\*.*?\*/)*+(<|\w*)", re.DOTALL)
_READERS = {
    **dict.fromkeys(("network", "variable", "probability"), bif.read),
    **dict.fromkeys(("net", "potential", *hugin.KINDS), hugin.read),
    **dict.fromkeys(("bayes", "markov"), uai.read),
}
_XML_READERS = {"bif": xmlbif.read, "smile": xdsl.read}
_WRITERS = {".bif": bif.write, ".bifxml": xmlbif.write, ".xmlbif": xmlbif.write, ".xml": xmlbif.write}

SUFFIXES = (*_WRITERS, ".net", ".xdsl", ".uai")
"""How the names of network files usually end, before any `.gz`."""


def read_network(path: str | os.PathLike[str]) -> Network:
    """Read a BIF, XMLBIF, Hugin NET, GeNIe XDSL or UAI file, gzipped or not. The content tells the format."""
    text, name = _text(Path(path)), Path(path).name.partition(".")[0] or "network"
    first = match[1] if (match := _FIRST_WORD.match(text)) else ""
    try:
        if first == "<":
            root = parse_xml(text)
            first = root.tag
            if first in _XML_READERS:
                return _XML_READERS[first](root, name)
        elif first.lower() in _READERS:
            return _READERS[first.lower()](text, name)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    found = f"It starts with {text.lstrip()[:30]!r}" if text.strip() else "It is empty"
    raise InputError(f"{path}: {found}. Give a network as BIF, XMLBIF, Hugin NET, GeNIe XDSL or UAI.")


def write_network(network: Network, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write BIF (`.bif`) or XMLBIF (`.bifxml`, `.xmlbif`, `.xml`), gzipped if the name ends in `.gz`."""
    content = _writer(path)(network).encode()
    zipped = Path(path).suffix.lower() == ".gz"
    write_file(path, gzip.compress(content, 6, mtime=0) if zipped else content, overwrite=overwrite)


def check_destination(path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Raise the error that `write_network` would, so that long work need not be done first."""
    _writer(path)
    check_file(path, overwrite=overwrite)


def _writer(path: str | os.PathLike[str]) -> Callable[[Network], str]:
    if suffix(path) not in _WRITERS:
        raise InputError(f"{path}: networks are written as BIF or XMLBIF. End the name in one of {listing(_WRITERS)}.")
    return _WRITERS[suffix(path)]


def _text(path: Path) -> str:
    try:
        check_limit("bytes of a network file", path.stat().st_size, str(path), "Give a smaller network.")
        source = examine(path)
        check_limit("bytes of a network file", source.size, str(path), "Give a smaller network.")
        if source.guessed:
            with source.open() as stream:
                source = examine(path, declared_encoding(stream.readline(200)))
        with source.open() as stream:
            text = stream.read().removeprefix("\ufeff")
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror or error}). Give a network file.") from None
    except (EOFError, zlib.error):
        raise InputError(f"{path}: the gzipped data are damaged or cut short. Copy the file again.") from None
    except (UnicodeError, LookupError):
        raise InputError(f"{path}: it is not text in one known encoding. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
