"""A field's lines, and the names by which it may speak of the two people in the chat."""

import re
from typing import NamedTuple

_LINE = re.compile(r"[^\r\n]+")
_ORDER = re.compile(
    r"(?i:\b(?:must|should|shall|do not|don't)\b"
    r"|(?:^|[.!:])(?:[^\w.!:\n]|_)*+(?:never|always)\b)"
    r"|\b(?:NEVER|ALWAYS)\b",
    re.MULTILINE,
)
_QUOTATION = re.compile(r'"[^"\n]*"|“[^“”\n]*”')
_WORD = re.compile(r"[^\W_]{2,}")


class Line(NamedTuple):
    start: int
    end: int
    text: str
    """It has no space at either end."""
    after_gap: bool
    """A blank line, or nothing at all, stands above it."""
    is_indented: bool


class Cast(NamedTuple):
    char: str
    user: str

    @property
    def words(self) -> set[str]:
        """The words of both names, in lower case."""
        return set(words_of(f"{self.char} {self.user} user char")) - {"the", "of"}


def lines_of(text: str) -> list[Line]:
    """Lists the lines that aren't blank."""
    lines: list[Line] = []
    for match in _LINE.finditer(text):
        if stripped := match[0].strip():
            after_gap = not lines or text.count("\n", lines[-1].end, match.start()) > 1
            lines.append(Line(*match.span(), stripped, after_gap, match[0][0].isspace()))
    return lines


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def gives_order(text: str) -> bool:
    """Tells whether a text, outside its quotations, says what the model must or mustn't do."""
    return bool(_ORDER.search(_QUOTATION.sub("", text)))
