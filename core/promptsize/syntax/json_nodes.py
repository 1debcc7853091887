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
from promptsize.syntax.json_layout import Layout, Place, skip_punctuation
from promptsize.syntax.json_parsing import JSON, root_start
from promptsize.syntax.key_path import KeyPath

_ESCAPE = re.compile(r"\\u(?i:d[89ab]..)\\u(?i:d[c-f]..)|\\u....|\\.")
_COMMENT = re.compile(r"(?://|/\*|#).*")
_FENCE = re.compile(r"^(?:```|~~~).*", re.MULTILINE)


def parse_json(source: Source) -> "Node":
    try:
        value, layout = JSON.of(source.text)
    except json.JSONDecodeError as error:
        raise _invalid(source, error) from None
    except ValueError:
        raise Unreadable("Invalid JSON: a number has too many digits.") from None
    except RecursionError:
        require_nesting(NESTING + 1)
    root = Node(source, value)
    root.layout = layout
    return root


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

    def at(self, *keys: str) -> "Node | None":
        """Follows the keys of objects. Returns None if nothing is there."""
        node: Node | None = self
        for key in keys:
            node = node and node.get(key)
        return node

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
            return Location(self.source, root_start(text), len(text.rstrip()))
        _, start, end = self.parent._place_of(self.key)
        return Location(self.source, start, end)

    @property
    def member(self) -> Location:
        """The value with its key."""
        if self.parent is None:
            return self.location
        start, _, end = self.parent._place_of(self.key)
        return Location(self.source, start, end)

    @property
    def space_before(self) -> str:
        """The white space in front of this member, such as a line break and its indentation."""
        before = self.source.text[: self.member.start]
        return before[len(before.rstrip()) :]

    def removal(self) -> Edit:
        """Returns the edit that takes this member out of its parent, with one comma."""
        text, start, end = self.source.text, *self.member[1:]
        following = skip_punctuation(text, end)
        if text[following] not in "]}":
            return Edit(start, following)
        return Edit(len(text[:start].rstrip().removesuffix(",")), end)

    @cached_property
    def layout(self) -> Layout:
        """All nodes of one value share it, even across edits elsewhere in a long text."""
        return self.parent.layout.of_member(self.key) if self.parent else Layout()

    def _place_of(self, key: str | int) -> Place:
        base = self._start
        first, start, end = self.layout.places(self.source.text, base)[key]
        return base + first, base + start, base + end

    @cached_property
    def _start(self) -> int:
        return self.location.start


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
