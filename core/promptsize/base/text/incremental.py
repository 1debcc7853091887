"""Reuses what was worked out from a long text for its next version, as at a keystroke."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from promptsize.base.text.edits import shared_ends

LONG = 65_536
_Value = TypeVar("_Value")


class Change(NamedTuple):
    """Two versions of a text, which are equal before `start` and from their ends on."""

    old: str
    new: str
    start: int
    old_end: int
    new_end: int

    @property
    def growth(self) -> int:
        return self.new_end - self.old_end

    def shifted(self, offsets: list[int]) -> list[int]:
        """Carries offsets that lie after the change into the new text."""
        growth = self.growth
        return [offset + growth for offset in offsets]


_last_change: ContextVar[Change | None] = ContextVar("last_change", default=None)


class Incremental(Generic[_Value]):
    """A function of a text, with a quicker way to its value from that of an earlier version.

    Both ways must give the same, and nothing may alter a value, since versions share its parts.
    Each thread remembers its own last long text, so one's work doesn't undo another's.
    """

    def __init__(
        self, afresh: Callable[[str], _Value], after: Callable[[_Value, Change], _Value]
    ) -> None:
        self.afresh = afresh
        self.after = after
        self._last: ContextVar[tuple[str, _Value] | None] = ContextVar("last", default=None)

    def of(self, text: str) -> _Value:
        if len(text) < LONG:
            return self.afresh(text)
        if (last := self._last.get()) is None:
            value = self.afresh(text)
        else:
            old, value = last
            if old is not text:
                change = _change_between(old, text)
                if change.start < change.old_end or change.growth:
                    value = self.after(value, change)
        self._last.set((text, value))
        return value


def occurrences(word: str) -> Incremental[list[int]]:
    """Makes a search for the offsets of a word that can't overlap itself."""
    return Incremental(partial(_find, word), partial(_find_again, word))


def _change_between(old: str, new: str) -> Change:
    """Several functions follow one text, and comparing it takes longer than most of them."""
    change = _last_change.get()
    if not (change and change.old is old and change.new is new):
        head, tail = shared_ends(old, new)
        change = Change(old, new, head, len(old) - tail, len(new) - tail)
        _last_change.set(change)
    return change


def _find(word: str, text: str, start: int = 0, end: int | None = None) -> list[int]:
    found = re.compile(re.escape(word)).finditer(text, start, len(text) if end is None else end)
    return list(map(re.Match.start, found))


def _find_again(word: str, old: list[int], change: Change) -> list[int]:
    reach = len(word) - 1
    return [
        *old[: bisect_right(old, change.start - len(word))],
        *_find(word, change.new, change.start - reach, change.new_end + reach),
        *change.shifted(old[bisect_left(old, change.old_end) :]),
    ]
