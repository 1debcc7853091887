"""JSON values that know where they stand. Ranges are found only when asked for."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from promptsize.base.errors import Unreadable
from promptsize.base.guards import NESTING, require_nesting
from promptsize.base.lazy import cached_property
from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location, Source
from promptsize.syntax.key_path import KeyPath

_PUNCTUATION = re.compile(r"[\s,:]*")
_ESCAPE = re.compile(r"\\u(?i:d[89ab]..)\\u(?i:d[c-f]..)|\\u....|\\.")
_COMMENT = re.compile(r"(?://|/\*|#).*")
_FENCE = re.compile(r"^(?:```|~~~).*", re.MULTILINE)
_decode_at = json.JSONDecoder().raw_decode


def parse_json(source: Source) -> "Node":
    try:
        value = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise _invalid(source, error) from None
    except ValueError:
        raise Unreadable("Invalid JSON: a number has too many digits.") from None
    except RecursionError:
        require_nesting(NESTING + 1)
    _require_shallow(value)
    return Node(source, value)


def dump_json(value: object, **layout: Any) -> str:
    """Writes JSON with readable text. A lone surrogate stays an escape, as UTF-8 can't hold it."""
    return (
        json.dumps(value, ensure_ascii=False, **layout).encode(errors="backslashreplace").decode()
    )


class Node:
    """A value in a file. Other syntaxes subclass it and say where their members stand."""

    def __init__(
        self, source: Source, value: Any, parent: "Node | None" = None, key: str | int = 0
    ) -> None:
        self.source = source
        self.value = value
        self.parent = parent
        self.key = key

    def __getitem__(self, key: str | int) -> "Node":
        return type(self)(self.source, self.value[key], self, key)

    def get(self, key: str) -> "Node | None":
        """Returns an object's member. Anything but an object has none."""
        if isinstance(self.value, dict) and key in self.value:
            return type(self)(self.source, self.value[key], self, key)
        return None

    @property
    def path(self) -> KeyPath:
        return (*self.parent.path, self.key) if self.parent else ()

    def children(self) -> Iterator["Node"]:
        if isinstance(self.value, dict | list):
            members = self.value.items() if isinstance(self.value, dict) else enumerate(self.value)
            for key, value in members:
                yield type(self)(self.source, value, self, key)

    def passage(self) -> Passage:
        """Returns the text of this value, which must be a string."""
        return JsonString(self)

    @property
    def location(self) -> Location:
        if self.parent is None:
            text = self.source.text
            return Location(self.source, len(text) - len(text.lstrip()), len(text.rstrip()))
        _, start, end = self.parent._ranges[self.key]
        return Location(self.source, start, end)

    @property
    def member(self) -> Location:
        """The value with its key."""
        if self.parent is None:
            return self.location
        start, _, end = self.parent._ranges[self.key]
        return Location(self.source, start, end)

    @property
    def space_before(self) -> str:
        """The white space in front of this member, such as a line break and its indentation."""
        before = self.source.text[: self.member.start]
        return before[len(before.rstrip()) :]

    def removal(self) -> Edit:
        """Returns the edit that takes this member out of its parent, with one comma."""
        text, start, end = self.source.text, *self.member[1:]
        following = _skip(text, end)
        if text[following] not in "]}":
            return Edit(start, following)
        return Edit(len(text[:start].rstrip().removesuffix(",")), end)

    @cached_property
    def _ranges(self) -> dict[str | int, tuple[int, int, int]]:
        """Where each member's key starts, and where its value starts and ends."""
        text = self.source.text
        ranges: dict[str | int, tuple[int, int, int]] = {}
        at = _skip(text, self.location.start + 1)
        while text[at] not in "]}":
            key, start = len(ranges), at
            if isinstance(self.value, dict):
                key, key_end = _decode_at(text, at)
                start = _skip(text, key_end)
            _, end = _decode_at(text, start)
            ranges[key] = at, start, end
            at = _skip(text, end)
        return ranges


class ValueNode(Node):
    """A value in memory, which stands nowhere."""

    @property
    def location(self) -> Location:
        return self.source.whole

    @property
    def member(self) -> Location:
        return self.source.whole


class JsonString(Passage):
    def __init__(self, node: Node) -> None:
        self._node = node
        self.text = node.value

    @cached_property
    def location(self) -> Location:  # type: ignore[override]
        source, start, end = self._node.location
        return Location(source, start + 1, end - 1)

    def escapes(self) -> Sequence[Edit]:
        found = _ESCAPE.finditer(self.location.text)
        return [Edit(*match.span(), json.loads(f'"{match[0]}"')) for match in found]

    def escape(self, text: str) -> str:
        return dump_json(text)[1:-1]


def _invalid(source: Source, error: json.JSONDecodeError) -> Unreadable:
    text, at = source.text, error.pos
    # A model's answer often has a line of prose above the fence.
    find_fence = _FENCE.match if text[:at].strip() else _FENCE.search
    if fence := find_fence(text, at):
        message = "Invalid JSON: this is a Markdown fence. Keep only what is inside it."
        return Unreadable(message, Location(source, *fence.span()))
    if comment := _COMMENT.match(text, at):
        message = "Invalid JSON: this is a comment, which JSON doesn't allow. Remove it."
        return Unreadable(message, Location(source, *comment.span()))
    reason = error.msg.removesuffix(" at").removesuffix(" starting")
    return Unreadable(f"Invalid JSON: {reason}.", source.at(at))


def _skip(text: str, offset: int) -> int:
    match = _PUNCTUATION.match(text, offset)
    assert match
    return match.end()


def _require_shallow(value: object) -> None:
    depth, level = 0, [value] if isinstance(value, dict | list) else []
    while level:
        depth += 1
        require_nesting(depth)
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) is dict or type(child) is list
        ]
