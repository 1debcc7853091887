"""Text in pieces that each know the place that they came from."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from promptsize.base.text.edits import Edit


class Chunk(NamedTuple):
    text: str
    start: int
    end: int
    literal: bool = False
    """The text stands at that place as it is. Otherwise something there gave rise to it."""
    variable: str = ""
    """The variable whose value it is."""
    allowance: int = 0
    """Tokens that stand in for that value."""
    role: str = ""
    """A message with this role starts here."""


def text_of(chunks: Iterable[Chunk]) -> str:
    return "".join(chunk.text for chunk in chunks)


def align(chunks: Iterable[Chunk], start: int, end: int) -> list[Edit]:
    """The edits that turn a stretch into the chunks' text, with offsets from its start.

    A chunk that is out of order, as in a loop's second round, joins the edit before it.
    """
    edits: list[Edit] = []
    strays: list[str] = []
    done = start

    def catch_up(offset: int) -> None:
        if text := "".join(strays):
            # Over one character where there is one, so that the text stays in its section.
            edits.append(Edit(done - start, min(done + 1, offset) - start, text))
        if (first := done + bool(text)) < offset:
            edits.append(Edit(first - start, offset - start))
        strays.clear()

    for chunk in chunks:
        if chunk.text and done <= chunk.start and chunk.end <= end:
            catch_up(chunk.start)
            if not chunk.literal:
                edits.append(Edit(chunk.start - start, chunk.end - start, chunk.text))
            done = chunk.end
        else:
            strays.append(chunk.text)
    catch_up(end)
    return edits


class Cutter:
    """Cuts chunks by offsets in their joined text."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self._chunks = chunks
        self._offsets = list(accumulate((len(chunk.text) for chunk in chunks), initial=0))
        self.text = text_of(chunks)

    def cut(self, start: int, end: int) -> list[Chunk]:
        """An empty chunk goes with the text after it or, if there is none, before it."""
        index = max(0, bisect_right(self._offsets, start - 1) - 1)
        found = []
        while index < len(self._chunks) and (base := self._offsets[index]) <= end:
            chunk = self._chunks[index]
            first, last = max(start - base, 0), min(end - base, len(chunk.text))
            if first < last and chunk.literal:
                found.append(
                    Chunk(chunk.text[first:last], chunk.start + first, chunk.start + last, True)
                )
            elif first < last:
                found.append(chunk._replace(text=chunk.text[first:last]))
            elif not chunk.text and start <= base and (base < end or end == len(self.text)):
                found.append(chunk)
            index += 1
        return found


def strip_start(chunks: Sequence[Chunk], characters: str | None = None) -> list[Chunk]:
    """As `str.lstrip`. A variable ends the stripping, since its value may be missing."""
    for index, chunk in enumerate(chunks):
        if (text := chunk.text.lstrip(characters)) or chunk.variable:
            start = chunk.end - len(text) if chunk.literal else chunk.start
            return [chunk._replace(text=text, start=start), *chunks[index + 1 :]]
    return []


def strip_end(chunks: Sequence[Chunk], characters: str | None = None) -> list[Chunk]:
    for index in reversed(range(len(chunks))):
        chunk = chunks[index]
        if (text := chunk.text.rstrip(characters)) or chunk.variable:
            end = chunk.start + len(text) if chunk.literal else chunk.end
            return [*chunks[:index], chunk._replace(text=text, end=end)]
    return []
