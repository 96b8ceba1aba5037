"""Opening text, gzipped or not, in the encoding that it was saved in."""

import codecs
import gzip
import io
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from surething.core.errors import InputError
from surething.data.limits import check_limit

_BLOCK = 1 << 22
_CODE_PAGES = [f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 932, 949, 950)]
_ENCODINGS = [*_CODE_PAGES, "gb18030", "mac_roman", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


@dataclass(frozen=True)
class Text:
    """A text file. `size` and `lines` are counted after unzipping; `guessed` tells that it is not Unicode."""

    path: Path
    zipped: bool
    encoding: str
    size: int
    lines: int
    guessed: bool

    def open(self) -> IO[str]:
        """The text, with its line ends as they are."""
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(_bytes(self.path, self.zipped), encoding, newline="")

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader of a result should know about how the text was read."""
        fix = "If labels look wrong, save it as UTF-8 or give `encoding` in a study file."
        return (f"The text is not Unicode, and was read as {self.encoding}. {fix}",) if self.guessed else ()


def examine(path: Path, encoding: str | None = None) -> Text:
    """Measure a text file and settle its encoding, in one pass."""
    check_limit("bytes of text", path.stat().st_size, str(path))
    with path.open("rb") as raw:
        zipped = raw.read(2) == b"\x1f\x8b"
    size, lines, last, odd = 0, 0, b"\n", b""
    decoder = codecs.getincrementaldecoder("utf-8")()
    with _bytes(path, zipped) as stream:
        while block := stream.read(_BLOCK):
            if not size and 4 * block.count(0, 0, 400) > len(block[:400]):
                odd = block[: 1 << 16]
            size, lines, last = size + len(block), lines + block.count(b"\n"), block.rstrip(b"\0")[-1:]
            check_limit("bytes of text", size, str(path))
            if not odd and not block.isascii():
                try:
                    decoder.decode(block)
                except UnicodeDecodeError:
                    wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
                    telling = dict.fromkeys(line for line in block.splitlines() if not line.isascii())
                    odd = block[: 1 << 16] if wide else b"\n".join(list(telling)[:200])
    found = encoding or (_detect(odd, path) if odd else "utf-8")
    return Text(path, zipped, found, size, lines + (last != b"\n"), not encoding and not found.startswith("utf"))


def _bytes(path: Path, zipped: bool) -> IO[bytes]:
    return cast("IO[bytes]", gzip.open(path)) if zipped else path.open("rb")


def _detect(sample: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    matches = list(from_bytes(sample, cp_isolation=_ENCODINGS, threshold=0.5))
    if not matches:
        raise InputError(f"{path}: it is not text in a known encoding. Check the name, or save it as text in UTF-8.")
    # A few accents fit many code pages equally well, and the Western one is by far the commonest.
    western = [m for m in matches if "cp1252" in m.could_be_from_charset and m.chaos <= matches[0].chaos + 0.1]
    return "cp1252" if western else matches[0].encoding
