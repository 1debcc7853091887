"""Tells code from prose, since a marker or an import inside code is only text."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

Range = tuple[int, int]

_PARAGRAPH = re.compile(r"^[ \t]*\S.*(?:\n(?![ \t]*(?:[-*+] |\d+[.)] |#|<!--))[ \t]*\S.*)*", re.M)
_LIST_ITEM = re.compile(r" {0,3}(?:[-*+]|\d+[.)])[ \t]|[ \t]*<[^!]")
_BACKTICKS = re.compile(r"(?<!\\)`+")


class Code:
    """Fenced blocks, indented blocks and code spans: `offset in code`."""

    def __init__(self, text: str, fences: Sequence[Range]) -> None:
        self.ranges = list(fences)
        edges = [0, *(edge for fence in fences for edge in fence), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            self.ranges += _unfenced_code(text, start, end)
        self.ranges.sort()

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self.ranges, offset, key=lambda each: each[0])
        return index > 0 and offset < self.ranges[index - 1][1]


def _unfenced_code(text: str, start: int, end: int) -> Iterator[Range]:
    # Below a list item, a tag or a fence, indentation is nesting and not code.
    nested = start > 0
    for paragraph in _PARAGRAPH.finditer(text, start, end):
        if not paragraph[0].startswith((" ", "\t")):
            nested = bool(_LIST_ITEM.match(paragraph[0]))
        if not nested and paragraph[0].startswith(("    ", "\t")):
            yield paragraph.span()
        elif "`" in paragraph[0]:
            yield from _spans(text, *paragraph.span())


def _spans(text: str, start: int, end: int) -> Iterator[Range]:
    runs = [run.span() for run in _BACKTICKS.finditer(text, start, end)]
    ends_by_length = defaultdict(list)
    for first, last in runs:
        ends_by_length[last - first].append(last)
    for first, last in runs:
        ends = ends_by_length[last - first]
        if first >= start and (closing := bisect_right(ends, last)) < len(ends):
            start = ends[closing]
            yield first, start
