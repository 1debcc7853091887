"""Text in pieces that each know the place that they came from."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location


class Origin(NamedTuple):
    """A stretch of a passage."""

    passage: Passage
    start: int
    end: int

    @property
    def location(self) -> Location:
        return self.passage.locate(self.start, self.end)


class Span(NamedTuple):
    """A piece of text. `start` and `end` are in the passage that is being put together."""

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
    origin: Origin | None = None
    """Where the text stands, if what is at that place only brought it in."""

    def origin_in(self, template: Passage) -> Origin:
        """Returns where its text stands, given the passage that is being put together."""
        return self.origin or Origin(template, self.start, self.end)


def text_of(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)


def align(spans: Iterable[Span], start: int, end: int) -> list[Edit]:
    """Returns the edits that turn a stretch into the spans' text, with offsets from its start.

    A span that is out of order, as in a loop's second round, joins the edit before it.
    """
    edits: list[Edit] = []
    strays: list[str] = []
    done = start

    def catch_up(offset: int) -> None:
        first = done
        if text := "".join(strays):
            # Over one character where there is one, so that the text stays in its section.
            edits.append(Edit(done - start, min(done + 1, offset) - start, text))
            first += 1
        if first < offset:
            edits.append(Edit(first - start, offset - start))
        strays.clear()

    for span in spans:
        if span.text and done <= span.start and span.end <= end:
            catch_up(span.start)
            if not span.literal:
                edits.append(Edit(span.start - start, span.end - start, span.text))
            done = span.end
        else:
            strays.append(span.text)
    catch_up(end)
    return edits


class Cutter:
    """Cuts spans by offsets in their joined text."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._spans = spans
        self._offsets = list(accumulate((len(span.text) for span in spans), initial=0))
        self.text = text_of(spans)

    def cut(self, start: int, end: int) -> list[Span]:
        """Returns the spans between two offsets.

        An empty span goes with the text after it or, if there is none, before it.
        """
        index = max(0, bisect_right(self._offsets, start - 1) - 1)
        found = []
        while index < len(self._spans) and (base := self._offsets[index]) <= end:
            span = self._spans[index]
            first, last = max(start - base, 0), min(end - base, len(span.text))
            if first < last and span.literal:
                found.append(
                    Span(span.text[first:last], span.start + first, span.start + last, True)
                )
            elif first < last:
                found.append(span._replace(text=span.text[first:last]))
            elif not span.text and start <= base and (base < end or end == len(self.text)):
                found.append(span)
            index += 1
        return found


def strip_start(spans: Sequence[Span], characters: str | None = None) -> list[Span]:
    """Strips as `str.lstrip` does.

    A variable ends the stripping, since its value may be missing.
    """
    for index, span in enumerate(spans):
        if (text := span.text.lstrip(characters)) or span.variable:
            start = span.end - len(text) if span.literal else span.start
            return [span._replace(text=text, start=start), *spans[index + 1 :]]
    return []


def strip_end(spans: Sequence[Span], characters: str | None = None) -> list[Span]:
    for index in reversed(range(len(spans))):
        span = spans[index]
        if (text := span.text.rstrip(characters)) or span.variable:
            end = span.start + len(text) if span.literal else span.end
            return [*spans[:index], span._replace(text=text, end=end)]
    return []
