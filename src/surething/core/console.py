"""Text that any console can show. This module imports nothing heavy, so that the command's help stays instant."""

import codecs
import re
import unicodedata

SPELL = "surething.spell"
"""An error handler for encodings: what the console lacks is spelled out, as `gamma` for γ."""

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SIGNS = {"−": "-", "–": "-", "—": "-", "─": "-", "±": "+/-", "×": "x", "·": "*", "≤": "<=", "≥": ">=", "≈": "~"}
_SIGNS |= {"→": "->", "∞": "inf", "√": "sqrt", "½": "1/2", "‘": "'", "’": "'", "“": '"', "”": '"', "•": "*"}


def printable(text: str, encoding: str = "utf-8") -> str:
    """Text in which control characters, which a terminal would obey, are shown as their escapes."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text).encode(encoding, SPELL).decode(encoding)


def _spelled(character: str) -> str:
    name = unicodedata.name(character, "")
    if re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER \w+", name):
        word = name.split()[-1].replace("LAMDA", "LAMBDA")
        return word.lower() if character.islower() else word.title()
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _SIGNS.get(character) or plain or ascii(character)[1:-1]


def _spell(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spelled, error.object[error.start : error.end])), error.end


codecs.register_error(SPELL, _spell)
