"""Searches whole source files quickly, which spares reading most of their code."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

import regex

from promptsize.base.lazy import cached_property
from promptsize.base.text.source import Location


class AnyOf:
    """Some patterns, each with fixed text in it.

    `regex` skips ahead to a pattern's fixed text, even in any case, but not among alternatives. So
    to search for each apart is some ten times as quick as to search for all with `re`.
    """

    def __init__(self, *patterns: str, any_case: bool = False) -> None:
        self._patterns = [f"(?i:{each})" if any_case else each for each in patterns]

    @cached_property
    def joined(self) -> re.Pattern[str]:
        """All as one pattern, which is the quicker way for a text as short as a name."""
        return re.compile("|".join(self._patterns))

    @cached_property
    def _apart(self) -> list[regex.Pattern[str]]:
        return [regex.compile(each) for each in self._patterns]

    def is_in(self, code: Location) -> bool:
        return any(each.search(code.source.text, code.start, code.end) for each in self._apart)

    def matches(self, text: str) -> Iterator[regex.Match[str]]:
        """Yields the matches of one pattern after those of another."""
        return (match for each in self._apart for match in each.finditer(text))

    def places(self, text: str) -> "Places":
        return Places(each.start() for each in self.matches(text))


class Places:
    """Offsets in a file, found once and then asked for by range."""

    def __init__(self, offsets: Iterable[int]) -> None:
        self._offsets = sorted(offsets)

    def __iter__(self) -> Iterator[int]:
        return iter(self._offsets)

    def __bool__(self) -> bool:
        return bool(self._offsets)

    def any_in(self, code: Location) -> bool:
        index = bisect_left(self._offsets, code.start)
        return index < len(self._offsets) and self._offsets[index] < code.end
