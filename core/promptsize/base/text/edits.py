"""Replacements in a text, and how they move offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_STEPS = (32_768, 1024, 32, 1)


class Edit(NamedTuple):
    start: int
    end: int
    text: str = ""


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Applies edits, which must be in order and must not overlap."""
    pieces: list[str] = []
    done = 0
    for start, end, replacement in edits:
        pieces += text[done:start], replacement
        done = end
    return "".join([*pieces, text[done:]])


class OffsetMap:
    """Carries offsets across ordered edits. One inside an edit goes to that edit's start."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._old: list[int] = []
        self._new: list[int] = []
        growth = 0
        for start, end, text in edits:
            self._old += start, end
            self._new += start + growth, start + growth + len(text)
            growth += len(text) - (end - start)

    def forward(self, offset: int) -> int:
        return _carry(offset, self._old, self._new, bisect_right(self._old, offset))

    def back(self, offset: int) -> int:
        """Finds where the edited text's character at `offset` came from, after any deletion."""
        return _carry(offset, self._new, self._old, bisect_right(self._new, offset))

    def back_end(self, offset: int) -> int:
        """Does as `back` for the end of a range, which stays before any deletion there."""
        index = bisect_left(self._new, offset)
        if index < len(self._new) and self._new[index] == offset:
            return self._old[index]
        return self.back(offset)


def _carry(offset: int, here: list[int], there: list[int], passed: int) -> int:
    if not passed:
        return offset
    inside_edit = passed % 2
    return there[passed - 1] + (0 if inside_edit else offset - here[passed - 1])


def shared_ends(one: str, other: str) -> tuple[int, int]:
    """Returns how much the texts have in common at the start and then at the end."""
    head = tail = 0
    room = min(len(one), len(other))
    for step in _STEPS:
        while head + step <= room and one.startswith(other[head : head + step], head):
            head += step
    for step in _STEPS:
        while head + tail + step <= room and one.endswith(
            other[-tail - step : -tail or None], 0, len(one) - tail
        ):
            tail += step
    return head, tail


def merged(edits: Iterable[Edit]) -> list[Edit]:
    """Puts edits in order and apart: deletions that meet join up, and otherwise the wider wins."""
    result: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if result and edit.start <= result[-1].end and not (edit.text or result[-1].text):
            result[-1] = Edit(result[-1].start, max(edit.end, result[-1].end))
        elif not result or result[-1].end <= edit.start:
            result.append(edit)
    return result
