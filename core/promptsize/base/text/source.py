"""Decoded documents and places in them.

Every offset in the core counts code points in text that has no BOM and LF line ends. That keeps
lines and columns equal to the file's, however it was saved.
"""

import re
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.lazy import cached_property
from promptsize.base.text.incremental import Change, Incremental

BOM = "\ufeff"
LINE_TAIL = re.compile(r"[ \t\r]*+(?:\n|\Z)")
"""The rest of a line, if it is blank."""


class Source:
    """The text of a file or, when `contained`, of a document inside a PNG or an archive."""

    def __init__(self, path: Path, text: str, *, contained: bool = False) -> None:
        self.path = path
        self.text = normalise(text)
        self.contained = contained

    @classmethod
    def decode(cls, path: Path, data: bytes, *, contained: bool = False) -> "Source":
        try:
            return cls(path, data.decode(), contained=contained)
        except UnicodeDecodeError as error:
            before = cls(path, data[: error.start].decode(), contained=contained)
            raise Unreadable(
                f"The byte at offset {error.start} is not UTF-8. Save the file as UTF-8.",
                before.at(len(before.text)),
            ) from None

    @cached_property
    def line_starts(self) -> list[int]:
        return LINE_STARTS.of(self.text)

    def position(self, offset: int) -> tuple[int, int]:
        """Returns the line and column of an offset, both from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def at(self, offset: int) -> "Location":
        return Location(self, offset, offset)

    @property
    def whole(self) -> "Location":
        return Location(self, 0, len(self.text))


class Location(NamedTuple):
    source: Source
    start: int
    end: int

    @classmethod
    def of_file(cls, path: Path) -> "Location":
        """Makes a location for a file that has no text to point at."""
        return Source(path, "").whole

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def last_line(self) -> int:
        return self.source.position(max(self.start, self.end - 1))[0]

    def first_line(self) -> "Location":
        return self._replace(end=min(self.end, line_end(self.source.text, self.start)))


def normalise(text: str) -> str:
    text = text.removeprefix(BOM)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _line_starts(text: str, first: int = 0) -> list[int]:
    return list(accumulate([len(line) + 1 for line in text.split("\n")[:-1]], initial=first))


def _line_starts_again(old: list[int], change: Change) -> list[int]:
    _, *typed = _line_starts(change.new[change.start : change.new_end], change.start)
    kept, moved = bisect_right(old, change.start), bisect_right(old, change.old_end)
    return [*old[:kept], *typed, *change.shifted(old[moved:])]


LINE_STARTS = Incremental(_line_starts, _line_starts_again)
