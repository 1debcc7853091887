"""Tells code from prose, since a marker or an import inside code is only text."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from promptsize.base.text.ranges import Range, Ranges

_PARAGRAPH = re.compile(r"^[ \t]*\S.*(?:\n(?![ \t]*(?:[-*+] |\d+[.)] |#|<!--))[ \t]*\S.*)*", re.M)
_LIST_ITEM = re.compile(r" {0,3}(?:[-*+]|\d+[.)])[ \t]|[ \t]*<[^!]")
_BACKTICKS = re.compile(r"(?<!\\)`+")
# Nothing above a paragraph that starts at the margin has a say in what is code from there on.
_FRESH_START = re.compile(r"\n\n(?=\S)")


def code_in(text: str, fences: Sequence[Range]) -> Ranges:
    """Finds the fenced blocks, indented blocks and code spans."""
    edges = [0, *(edge for fence in fences for edge in fence), len(text)]
    between = zip(edges[::2], edges[1::2], strict=True)
    return Ranges([*fences, *(each for gap in between for each in _unfenced_code(text, *gap))])


class NearbyCode:
    """Answers as `code_in` does for a few offsets, by reading only the paragraphs around them."""

    def __init__(self, text: str, fences: Sequence[Range]) -> None:
        self._text = text
        self._edges = [0, *(edge for fence in fences for edge in fence), len(text)]
        self._read, self._found = range(0), Ranges()

    def __contains__(self, offset: int) -> bool:
        after = bisect_right(self._edges, offset, hi=len(self._edges) - 1)
        is_fenced = after % 2 == 0
        if not is_fenced and offset not in self._read:
            start, end = self._around(offset, *self._edges[after - 1 : after + 1])
            self._read = range(start, end)
            self._found = Ranges(_unfenced_code(self._text, start, end))
        return is_fenced or offset in self._found

    def _around(self, offset: int, first: int, last: int) -> Range:
        text = self._text
        above = text.rfind("\n\n", first, offset)
        while above >= 0 and not _FRESH_START.match(text, above):
            above = text.rfind("\n\n", first, above)
        below = _FRESH_START.search(text, offset, last)
        return first if above < 0 else above + 2, below.end() if below else last


def _unfenced_code(text: str, start: int, end: int) -> Iterator[Range]:
    # Below a list item, a tag or a fence, indentation is nesting and not code.
    nested = start > 0
    for paragraph in _PARAGRAPH.finditer(text, start, end):
        is_indented = paragraph[0].startswith(("    ", "\t"))
        if not is_indented:
            goes_on = nested and paragraph[0].startswith(" ")
            nested = goes_on or bool(_LIST_ITEM.match(paragraph[0]))
        if is_indented and not nested:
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
