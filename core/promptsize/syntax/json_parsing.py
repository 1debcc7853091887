"""Parses JSON. After an edit to a long text, it parses again only the value that holds the edit."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from promptsize.base.guards import require_nesting
from promptsize.base.text.incremental import Change, Incremental
from promptsize.syntax.json_layout import Layout, decode_at


class Parsed(NamedTuple):
    value: Any
    layout: Layout


def root_start(text: str) -> int:
    return len(text) - len(text.lstrip())


def _parse(text: str) -> Parsed:
    value = json.loads(text)
    _require_shallow(value, 0)
    return Parsed(value, Layout())


def _parse_again(old: Parsed, change: Change) -> Parsed:
    return _inside(old, root_start(change.old), change, 1) or _parse(change.new)


def _inside(old: Parsed, base: int, change: Change, depth: int) -> Parsed | None:
    """Takes in a change to one member of the value at `base`, if that is all that it is."""
    for key, (_, start, end) in (old.layout.known_places or {}).items():
        if base + start <= change.start and change.old_end <= base + end:
            member = Parsed(old.value[key], old.layout.of_member(key))
            new = _inside(member, base + start, change, depth + 1)
            if new := new or _whole(change.new, base + start, base + end + change.growth, depth):
                value = old.value.copy()
                value[key] = new.value
                return Parsed(value, old.layout.with_member(key, new.layout, change.growth))
    return None


def _whole(text: str, start: int, end: int, depth: int) -> Parsed | None:
    """Parses a stretch, if it is just one value."""
    with suppress(ValueError):
        value, stop = decode_at(text, start)
        if stop == end:
            _require_shallow(value, depth)
            return Parsed(value, Layout())
    return None


def _require_shallow(value: object, depth: int) -> None:
    """`depth` is the number of objects and lists around the value."""
    level = [value] if isinstance(value, dict | list) else []
    while level:
        depth += 1
        require_nesting(depth)
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) is dict or type(child) is list
        ]


JSON = Incremental(_parse, _parse_again)
