"""The text of an open document.

pygls keeps a copy too, but it breaks lines at form feeds and U+2028, where editors don't.
"""

import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from promptsize.api import BOM, Range, Source, cached_property
from promptsize_server.positions import Encoding, Positions

if TYPE_CHECKING:
    from promptsize.api.cards import ProseView

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Document:
    """One version of an open document."""

    def __init__(
        self,
        uri: str,
        path: Path,
        is_its_file: bool,
        version: int,
        lines: list[str],
        encoding: Encoding,
    ) -> None:
        self.uri = uri
        self.path = path
        self.is_its_file = is_its_file
        """If not, as for an untitled document, `path` is only a name that we gave it."""
        self.version = version
        self.lines = lines
        self.encoding = encoding

    @cached_property
    def text(self) -> str:
        return "".join(self.lines)

    @cached_property
    def data(self) -> bytes:
        return self.text.encode()

    @cached_property
    def positions(self) -> Positions:
        source = Source(self.path, self.text)
        return Positions(source, self.encoding, bom=self.text.startswith(BOM))

    @property
    def prose(self) -> "ProseView | None":
        """The card that it shows, if it is not its file's own text."""
        return None

    def file_offset(self, position: types.Position) -> int:
        """Finds a position in the text that the core reads as the document's file."""
        return self.prose.in_json(self.offset(position)) if self.prose else self.offset(position)

    def shown(self, start: int, end: int) -> Range:
        """Finds a stretch of that text in the document."""
        return self.prose.in_view(start, end) if self.prose else (start, end)

    def offset(self, position: types.Position) -> int:
        """Finds a position in the text without its BOM, and with LF for CRLF."""
        line, column = self._find(self.lines, position)
        index = sum(map(len, self.lines[:line])) + column
        dropped = self.text.count("\r\n", 0, index) if "\r" in self.text else 0
        if self.text.startswith(BOM, 0, index):
            dropped += 1
        return index - dropped

    def changed(
        self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]
    ) -> "Document":
        lines = self.lines.copy()
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                self._replace(lines, change.range, change.text)
            else:
                lines = split_lines(change.text)
        return Document(self.uri, self.path, self.is_its_file, version, lines, self.encoding)

    def _replace(self, lines: list[str], where: types.Range, text: str) -> None:
        (first, start), (last, end) = (self._find(lines, at) for at in (where.start, where.end))
        # The line above comes along, since its CR may now stand before an LF.
        above = max(0, first - 1)
        pieces = [*lines[above:first], lines[first][:start], text, lines[last][end:]]
        replacement = split_lines("".join(pieces))
        lines[above : last + 1] = replacement if last == len(lines) - 1 else replacement[:-1]

    def _find(self, lines: list[str], position: types.Position) -> tuple[int, int]:
        if position.line >= len(lines):
            return len(lines) - 1, len(lines[-1])
        line = lines[position.line].rstrip("\r\n")
        return position.line, self.encoding.index(line, position.character)


def split_lines(text: str) -> list[str]:
    """Splits text into lines with their endings. The last has none, and may be empty."""
    # Half a surrogate pair is saved as U+FFFD, which is as wide.
    lines = io.StringIO(_LONE_SURROGATE.sub("\ufffd", text), newline="").readlines()
    return [*lines, ""] if text[-1:] in ("", "\n", "\r") else lines
