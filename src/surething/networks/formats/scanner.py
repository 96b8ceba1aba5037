"""Walking through text one pattern at a time, with errors that give the line."""

import re

from surething.core.errors import InputError

_SPACE = re.compile(r"\s*+")


class Scanner:
    """A position in a text. Patterns take whole statements, so that a large table costs one match."""

    def __init__(self, text: str, comments: re.Pattern[str]) -> None:
        """`comments` matches a comment as its group `comment`, and else whatever may hide one, such as a string."""
        self.text = comments.sub(_without_comment, text)
        self.position = 0
        self._skip(0)

    @property
    def done(self) -> bool:
        return self.position == len(self.text)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Step over the pattern and the space after it, if it comes next."""
        if match := pattern.match(self.text, self.position):
            self._skip(match.end())
        return match

    def expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        """Step over the pattern, which must come next."""
        if match := self.take(pattern):
            return match
        rest = self.text[self.position : self.position + 50].partition("\n")[0]
        found = repr(rest) if rest else "the end of the file"
        raise self.error(self.position, f"Found {found} where {what} should be. Correct the file there.")

    def error(self, position: int, message: object) -> InputError:
        """An error about the line that holds this position."""
        line = self.text.count("\n", 0, position) + 1
        return InputError(f"line {line}: {message}")

    def _skip(self, start: int) -> None:
        self.position = space.end() if (space := _SPACE.match(self.text, start)) else start


def _without_comment(match: re.Match[str]) -> str:
    return match[0] if match["comment"] is None else " " + "\n" * match[0].count("\n")
