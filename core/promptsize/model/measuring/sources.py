"""Where the text that a prompt counts stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from promptsize.base.text.ranges import Range, Ranges
from promptsize.base.text.source import Location
from promptsize.model.measuring.parts import MeasuredPart


class SourceLines(NamedTuple):
    path: Path
    line: int
    end_line: int
    """The last line, itself included."""


def sources_of(parts: Iterable[MeasuredPart]) -> list[SourceLines]:
    """Lists files in the order of their first use, and joins lines that meet."""
    lines: defaultdict[Path, list[Range]] = defaultdict(list)
    for location in _locations(parts):
        if location.start < location.end:
            lines[location.source.path].append((location.line, location.last_line + 1))
    return [
        SourceLines(path, first, after - 1)
        for path, ranges in lines.items()
        for first, after in Ranges(ranges)
    ]


def _locations(parts: Iterable[MeasuredPart]) -> Iterator[Location]:
    for part in parts:
        if part.text:
            yield part.text.passage.location
        if filled := part.parsed.filled:
            origins = dict.fromkeys(span.origin for span in filled.spans if span.origin)
            yield from (origin.location for origin in origins)
