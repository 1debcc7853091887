"""What some ranges leave of a stretch of text."""

from collections.abc import Iterator

from promptsize.base.text.ranges import Range, Ranges


def outside(ranges: Ranges, start: int, end: int) -> Iterator[Range]:
    """Yields the gaps before, between and after the ranges. Some may be empty."""
    for first, last in ranges.within(start, end):
        yield start, first
        start = last
    yield start, end
