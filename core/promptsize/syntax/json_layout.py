"""Where the members of a JSON value stand, in a form that outlives edits to other values."""

import json
import re
from collections.abc import Hashable
from typing import Any

Place = tuple[int, int, int]
"""Where a member's key starts, and where its value starts and ends."""

decode_at = json.JSONDecoder().raw_decode
_PUNCTUATION = re.compile(r"[\s,:]*")


class Layout:
    """What is known of one value. Offsets count from its start, and are found when asked for."""

    __slots__ = ("_inner", "known_places", "notes")

    def __init__(self) -> None:
        self.known_places: dict[str | int, Place] | None = None
        self.notes: dict[Hashable, Any] = {}
        """What a reader has worked out from this value and its key alone."""
        self._inner: dict[str | int, Layout] = {}

    def places(self, text: str, start: int) -> dict[str | int, Place]:
        """Finds the members of an object or a list, given where it starts in a text."""
        if self.known_places is None:
            self.known_places = _find_places(text, start)
        return self.known_places

    def of_member(self, key: str | int) -> "Layout":
        return self._inner.get(key) or self._inner.setdefault(key, Layout())

    def with_member(self, key: str | int, inner: "Layout", growth: int) -> "Layout":
        """Returns the layout after an edit inside one member's value."""
        assert self.known_places
        first, start, end = self.known_places[key]
        edited = Layout()
        edited._inner = self._inner | {key: inner}
        edited.known_places = {
            name: (at + growth, begin + growth, stop + growth) if at > first else (at, begin, stop)
            for name, (at, begin, stop) in self.known_places.items()
        }
        edited.known_places[key] = first, start, end + growth
        return edited


def skip_punctuation(text: str, offset: int) -> int:
    match = _PUNCTUATION.match(text, offset)
    assert match
    return match.end()


def _find_places(text: str, base: int) -> dict[str | int, Place]:
    places: dict[str | int, Place] = {}
    at = skip_punctuation(text, base + 1)
    while text[at] not in "]}":
        key, start = len(places), at
        if text[base] == "{":
            key, key_end = decode_at(text, at)
            start = skip_punctuation(text, key_end)
        _, end = decode_at(text, start)
        places[key] = at - base, start - base, end - base
        at = skip_punctuation(text, end)
    return places
