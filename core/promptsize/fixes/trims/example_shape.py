"""Splits an example into segments: its blocks, and the lines in them that may say something new."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from promptsize.base.text.ranges import Range
from promptsize.base.text.source import line_start
from promptsize.fixes.trims.trimmable import Trimmable

_LABEL = re.compile(r"[*_]*(\w+(?: \w+)?)[*_]*:")
_CLOSING = re.compile(
    r"(?i)[*_]*(?:now|remember|important|note|always|never|do not|don't|finally|make sure)\b"
)
_UNINDENTED_WORDS = re.compile(r"(?<=\n)(?!\s|</[^<>\n]*>\s*$)(?=.*\w).+", re.MULTILINE)
# Markdown takes a line without its block's mark into the block all the same.
_MARKS = {
    "List": re.compile(r"(?:[-*+]|\d+[.)])\s"),
    "BlockQuote": re.compile(">"),
    "Table": re.compile(r".*\|"),
}
_WRAPPED = re.compile(r".{40,}[\w,]")


class Shape(NamedTuple):
    kind: str
    """The kind of block that it opens, or "Line" further down in one."""
    label: str
    """A heading's title, or what opens it before a colon, such as the name of a speaker."""
    sets_apart: bool
    """It follows another segment, and is a rule line or opens as closing words do."""


class Segment(NamedTuple):
    start: int
    end: int
    shape: Shape


def segments_of(text: Trimmable, example: Range) -> list[Segment]:
    """Lists an example's segments, without its own heading."""
    segments: list[Segment] = []
    for kind, start, end in _blocks(text, example):
        if kind == "Heading" and start == example[0]:
            continue
        for span in pairwise([start, *_new_lines(text.text, kind, start, end), end]):
            shape = _shape(text.text[slice(*span)], kind if span[0] == start else "Line")
            segments.append(Segment(*span, shape if segments else shape._replace(sets_apart=False)))
    return segments


def _blocks(text: Trimmable, example: Range) -> Iterator[tuple[str, int, int]]:
    """Yields each block as far as it lies in the example, which may be one item of a list."""
    start, end = example
    first = bisect_right(text.blocks, start, key=lambda block: block.end)
    last = bisect_left(text.blocks, end, key=lambda block: block.start)
    for block in text.blocks[first:last]:
        yield block.kind, max(start, block.start), min(end, block.end)


def _new_lines(text: str, kind: str, start: int, end: int) -> Iterator[int]:
    if kind in ("CodeBlock", "Heading"):
        return
    for line in _UNINDENTED_WORDS.finditer(text, start + 1, end):
        above = text[line_start(text, line.start() - 1) : line.start()].rstrip()
        is_marked = kind in _MARKS and _MARKS[kind].match(line[0])
        goes_on = _WRAPPED.fullmatch(above) and re.match(r"[a-z\d]", line[0])
        if not (is_marked or (goes_on and not _CLOSING.match(line[0]))):
            yield line.start()


def _shape(written: str, kind: str) -> Shape:
    if kind == "Heading":
        label = written.partition("\n")[0].strip("#*_: \r")
    else:
        label = match[1] if (match := _LABEL.match(written)) else ""
    closes = kind in ("Paragraph", "Line") and _CLOSING.match(written)
    return Shape(kind, label.lower().rstrip("0123456789"), bool(closes or kind == "Rule"))
