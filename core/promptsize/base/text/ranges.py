"""Stretches of a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

Range = tuple[int, int]


class Ranges:
    """Stretches of a text, kept in order and apart from each other however they were given."""

    def __init__(self, ranges: Iterable[Range] = ()) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(ranges):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def __iter__(self) -> Iterator[Range]:
        return zip(self._starts, self._ends, strict=True)

    def __len__(self) -> int:
        return len(self._starts)

    def __contains__(self, offset: int) -> bool:
        return self.covers(offset, offset + 1)

    def covers(self, start: int, end: int) -> bool:
        index = bisect_right(self._starts, start)
        return index > 0 and end <= self._ends[index - 1]

    def overlaps(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end

    def straddles(self, offset: int) -> bool:
        """Tells whether a range has text on both sides of an offset."""
        return self.overlaps(offset, offset)

    def within(self, start: int, end: int) -> Iterator[Range]:
        """Yields what these have in common with one stretch."""
        for index in range(bisect_right(self._ends, start), bisect_left(self._starts, end)):
            yield max(start, self._starts[index]), min(end, self._ends[index])

    def outside(self, start: int, end: int) -> Iterator[Range]:
        """Yields a stretch's gaps before, between and after the ranges. Some may be empty."""
        for first, last in self.within(start, end):
            yield start, first
            start = last
        yield start, end
