"""From the core's offsets to LSP's positions."""

from itertools import accumulate

from lsprotocol import types

from promptsize.api import BOM, Source, cached_property

_BLOCK = 512


class Encoding:
    """The unit in which a client counts columns."""

    def __init__(self, name: str) -> None:
        self._codec, self._bytes = {
            "utf-8": ("utf-8", 1),
            "utf-16": ("utf-16-le", 2),
            "utf-32": ("utf-32-le", 4),
        }[name]

    def width(self, text: str) -> int:
        return len(text.encode(self._codec)) // self._bytes

    def index(self, line: str, column: int) -> int:
        """Counts the characters before a column. A column inside a character goes to its start."""
        before = line[:column].encode(self._codec)[: column * self._bytes]
        return len(before.decode(self._codec, "ignore"))


class Positions:
    def __init__(self, source: Source, encoding: Encoding, *, bom: bool = False) -> None:
        """`bom` says that the client's copy starts with one, which takes up columns."""
        self.source = source
        self._encoding = encoding
        self._bom_width = encoding.width(BOM) if bom else 0

    def position(self, offset: int) -> types.Position:
        line, column = self.source.position(offset)
        width = self.width(offset - column + 1, offset)
        if line == 1:
            width += self._bom_width
        return types.Position(line - 1, width)

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def width(self, start: int, end: int) -> int:
        if end - start <= _BLOCK:
            return self._encoding.width(self.source.text[start:end])
        return self._width_before(end) - self._width_before(start)

    def _width_before(self, offset: int) -> int:
        blocks, rest = divmod(offset, _BLOCK)
        return self._widths_before_blocks[blocks] + self.width(offset - rest, offset)

    @cached_property
    def _widths_before_blocks(self) -> list[int]:
        """The width of the text before each block.

        Many cards are a single line, which must not be encoded again for each position.
        """
        starts = range(0, len(self.source.text), _BLOCK)
        return [0, *accumulate(self.width(start, start + _BLOCK) for start in starts)]
