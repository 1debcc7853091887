"""Which ranges of which files a prompt protects.

Text is protected if it is so where it is written, or in the prompt as it is sent, or if protected
text includes it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.base.lazy import cached_property
from promptsize.base.text.passage import Passage
from promptsize.base.text.ranges import Range, Ranges
from promptsize.base.text.source import Location
from promptsize.base.text.spans import Origin, Span, text_of
from promptsize.model.measuring.never_trim import NeverTrim, ProtectedNames
from promptsize.model.prompt import Filled, Inclusion
from promptsize.syntax.markdown.outline import may_nest_too_deep, outline

if TYPE_CHECKING:
    from promptsize.model.measuring.text import MeasuredText

FileOf = Callable[[Path], Path]
"""Gives one path for all the names of a file."""


def _as_spelt(path: Path) -> Path:
    return path


class Protection:
    def __init__(self, inclusions: Sequence[Inclusion], names: ProtectedNames) -> None:
        self.texts: list[MeasuredText] = []
        """All the prompt's texts. They are added before any range is asked for."""
        self._inclusions = inclusions
        self._names = names
        self._in_passages: dict[Passage, Ranges] = {}

    @cached_property
    def ranges(self) -> Mapping[Path, Ranges]:
        return spread(self._protected_directly(), self._inclusions)

    def require_readable(self) -> None:
        """Outlines now any text that might nest too deep, so that it is refused now."""
        sent = map(_text_of, self._sent_texts())
        for text in filter(may_nest_too_deep, (*sent, *(each.text for each in self._included))):
            outline(text)

    def touches(self, location: Location) -> bool:
        return _overlaps(self.ranges, location)

    def in_passage(self, passage: Passage) -> Ranges:
        if passage not in self._in_passages:
            in_file = self.ranges.get(passage.location.source.path, Ranges())
            self._in_passages[passage] = passage.part_of(in_file)
        return self._in_passages[passage]

    def in_sent_text(self, filled: Filled) -> Ranges:
        found: list[Range] = []
        for offset, span, (passage, start, end) in _placed([filled]):
            inside = list(self.in_passage(passage).within(start, end))
            if _is_verbatim(span):
                found += ((offset + a - start, offset + b - start) for a, b in inside)
            elif inside:
                found.append((offset, offset + len(span.text)))
        return Ranges(found)

    @property
    def _included(self) -> set[Passage]:
        """The included passages that aren't parts of the prompt too."""
        return {each.passage for each in self._inclusions} - {text.passage for text in self.texts}

    def _protected_directly(self) -> Iterator[Location]:
        for text in self.texts:
            yield from (text.passage.locate(*each) for each in text.protected_as_written)
        for pieces in self._sent_texts():
            yield from self._protected_as_sent(pieces)
        for passage in self._included:
            yield from (passage.locate(*each) for each in self._in_text(passage.text))

    def _sent_texts(self) -> list[list[Filled]]:
        """Lists the texts as sent. Each is one part's text, and those that are appended to it."""
        texts: list[list[Filled]] = []
        for filled in filter(None, (text.parsed.filled for text in self.texts)):
            if not (filled.continues and texts):
                texts.append([])
            texts[-1].append(filled)
        return texts

    def _protected_as_sent(self, pieces: Sequence[Filled]) -> Iterator[Location]:
        """Yields the places whose text is protected in the prompt as it is sent.

        A heading from one place can stand over text from another, as with a Jinja block.
        """
        sent = self._in_text(_text_of(pieces))
        if not sent:
            return
        for offset, span, origin in _placed(pieces):
            for start, end in sent.within(offset, offset + len(span.text)):
                if _is_verbatim(span):
                    shift = origin.start - offset
                    yield origin.passage.locate(start + shift, end + shift)
                else:
                    yield origin.location

    def _in_text(self, text: str) -> Ranges:
        return NeverTrim(outline(text), self._names).ranges


def spread(
    protected: Iterable[Location], inclusions: Sequence[Inclusion], file_of: FileOf = _as_spelt
) -> dict[Path, Ranges]:
    """Adds to some protected places all that they include, at any depth."""
    ranges = by_file(protected, file_of)
    while reached := {each for each in inclusions if _overlaps(ranges, each.at, file_of)}:
        inclusions = [each for each in inclusions if each not in reached]
        for path, more in by_file((each.passage.location for each in reached), file_of).items():
            ranges[path] = Ranges([*ranges.get(path, ()), *more])
    return ranges


def by_file(locations: Iterable[Location], file_of: FileOf = _as_spelt) -> dict[Path, Ranges]:
    found: defaultdict[Path, list[Range]] = defaultdict(list)
    for location in locations:
        found[file_of(location.source.path)].append((location.start, location.end))
    return {path: Ranges(ranges) for path, ranges in found.items()}


def _overlaps(
    ranges: Mapping[Path, Ranges], location: Location, file_of: FileOf = _as_spelt
) -> bool:
    in_file = ranges.get(file_of(location.source.path))
    return in_file is not None and in_file.overlaps(location.start, location.end)


def _text_of(pieces: Sequence[Filled]) -> str:
    return text_of(span for filled in pieces for span in filled.spans)


def _placed(pieces: Sequence[Filled]) -> Iterator[tuple[int, Span, Origin]]:
    """Yields each span with its offset in the sent text, and the place that it came from."""
    offset = 0
    for template, spans, _ in pieces:
        for span in spans:
            yield offset, span, span.origin_in(template)
            offset += len(span.text)


def _is_verbatim(span: Span) -> bool:
    origin = span.origin
    return origin.end - origin.start == len(span.text) if origin else span.literal
