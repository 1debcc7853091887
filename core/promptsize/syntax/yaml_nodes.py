"""YAML values that know where they stand, with the interface of `json_nodes`."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import yaml

from promptsize.base.errors import Unreadable
from promptsize.base.guards import EXPANDED_BYTES, NESTING, require_nesting, require_size
from promptsize.base.lazy import cached_property
from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location, Source, line_end, line_start
from promptsize.syntax.json_nodes import Node
from promptsize.syntax.yaml_strings import yaml_string

_TYPED = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float")}
_LONGEST_NUMBER = 100
# Written out in full, an item has a line and its indentation too.
ITEM_SIZE = 16


class InvalidYaml(Unreadable):
    """YAML that is malformed, as opposed to YAML that is past an input limit."""


class _Item(NamedTuple):
    value: Any
    start: int
    end: int
    size: int
    """Its size, roughly in characters, with aliases expanded."""
    height: int = 0
    style: str = ""
    members: "Mapping[str | int, tuple[int, _Item]]" = MappingProxyType({})
    """Where each member's key starts, and its value."""
    shared: bool = False
    """It has an anchor, so an edit here could change the file elsewhere."""


def parse_yaml(source: Source, start: int = 0, end: int | None = None) -> "YamlNode":
    """Parses the whole text or a stretch of it. Several documents come as a list.

    Keys and dates stay strings, and tags construct nothing.
    """
    text = source.text[start:end]
    try:
        root = _Composer(source, start, text).documents()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml looks ahead, and may get there first.
            require_nesting(NESTING + 1)
        mark = error.problem_mark
        place = source.at(start + min(mark.index if mark else 0, len(text)))
        raise InvalidYaml(f"Invalid YAML: {error.problem}.", place) from None
    except yaml.reader.ReaderError as error:
        place = source.at(start + len(text.encode()[: error.position].decode(errors="ignore")))
        raise InvalidYaml(f"Invalid YAML: {error.reason}.", place) from None
    node = YamlNode(source, root.value)
    node._item = root
    return node


class YamlNode(Node):
    parent: "YamlNode | None"

    @property
    def location(self) -> Location:
        """Where the value stands. An alias stands where its anchor does."""
        return Location(self.source, self._item.start, self._item.end)

    @property
    def member(self) -> Location:
        start = self.parent._item.members[self.key][0] if self.parent else self._item.start
        return self.location._replace(start=min(start, self._item.start))

    def passage(self) -> Passage:
        passage = yaml_string(self.location, self._item.style, self.value)
        passage.editable &= not self._is_shared
        return passage

    def removal(self) -> Edit:
        if self.parent and self.parent._item.style == "flow":
            return super().removal()
        text, start, end = self.source.text, *self.member[1:]
        if isinstance(self.key, int):
            start = text.rfind("-", 0, start)
        margin, after = line_start(text, start), min(line_end(text, end - 1) + 1, len(text))
        return Edit(start, end) if text[margin:start].strip() else Edit(margin, after)

    @cached_property
    def _item(self) -> _Item:
        assert self.parent
        return self.parent._item.members[self.key][1]

    @property
    def _is_shared(self) -> bool:
        return self._item.shared or bool(self.parent and self.parent._is_shared)


class _Composer:
    """Builds items from the parser's events.

    PyYAML's own composer is slower, and would expand a bomb or overflow the stack before we knew.
    """

    def __init__(self, source: Source, base: int, text: str) -> None:
        self._source = source
        self._base = base
        self._loader: Any = yaml.CSafeLoader(text)
        self._anchors: dict[str, _Item] = {}
        self._expanded = 0

    def documents(self) -> _Item:
        documents = []
        while event := self._loader.get_event():
            if isinstance(event, yaml.NodeEvent):
                documents.append(self._item(event, 0))
        documents = [each for each in documents if each.value is not None]
        if len(documents) > 1:
            return _collection(documents, False, documents[0].start, documents[-1].end, "")
        return documents[0] if documents else _Item(None, self._base, self._base, 0)

    def _item(self, event: Any, depth: int) -> _Item:
        start, end = self._base + event.start_mark.index, self._base + event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", Location(self._source, start, end), depth)
        if isinstance(event, yaml.ScalarEvent):
            item = _Item(
                self._scalar(event), start, end, len(event.value) + ITEM_SIZE, 0, event.style or ""
            )
        else:
            require_nesting(depth + 1)
            items = []
            while isinstance(inner := self._loader.get_event(), yaml.NodeEvent):
                items.append(self._item(inner, depth + 1))
            # A block's end mark lies after the comments that lead the next one.
            end = self._base + inner.end_mark.index if event.flow_style else items[-1].end
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            if is_mapping:
                items[::2] = map(self._key, items[::2])
            item = _collection(items, is_mapping, start, end, "flow" if event.flow_style else "")
        if event.anchor:
            item = self._anchors[event.anchor] = item._replace(shared=True)
        return item

    def _alias(self, anchor: str, location: Location, depth: int) -> _Item:
        if anchor not in self._anchors:
            raise Unreadable(f"Invalid YAML: no complete &{anchor} comes before this.", location)
        item = self._anchors[anchor]
        self._expanded += item.size
        require_size(self._expanded, EXPANDED_BYTES, "With its YAML aliases expanded, the file")
        require_nesting(depth + item.height)
        return item

    def _scalar(self, event: Any) -> Any:
        if event.style or event.tag or len(event.value) > _LONGEST_NUMBER:
            return event.value
        tag = self._loader.resolve(yaml.ScalarNode, event.value, event.implicit)
        # As in YAML 1.2, which the programs that read prompts mostly follow, `no` is a word.
        if tag not in _TYPED or event.value.lower() in ("yes", "no", "on", "off"):
            return event.value
        try:
            return self._loader.construct_object(yaml.ScalarNode(tag, event.value))
        except ValueError:
            return event.value

    def _key(self, item: _Item) -> _Item:
        if isinstance(item.value, str):
            return item
        return item._replace(value=self._source.text[item.start : item.end])


def _collection(items: list[_Item], is_mapping: bool, start: int, end: int, style: str) -> _Item:
    members: dict[str | int, tuple[int, _Item]] = {}
    value: object
    if is_mapping:
        for key, item in zip(items[::2], items[1::2], strict=True):
            if key.value == "<<" and not key.style:
                members = _merged(item) | members
            else:
                members[key.value] = key.start, item
        value = {name: item.value for name, (_, item) in members.items()}
    else:
        members = {index: (item.start, item) for index, item in enumerate(items)}
        value = [item.value for item in items]
    size = ITEM_SIZE + sum(item.size for item in items)
    height = 1 + max((item.height for item in items), default=0)
    end = max([end, *(item.end for item in items)])
    return _Item(value, start, max(start, end), size, height, style, members)


def _merged(item: _Item) -> dict[str | int, tuple[int, _Item]]:
    """Returns the members that a `<<` key brings in. The first mapping of several wins."""
    listed = [each for _, each in item.members.values()] if isinstance(item.value, list) else [item]
    return {
        name: (start, member._replace(shared=True))
        for mapping in reversed(listed)
        if isinstance(mapping.value, dict)
        for name, (start, member) in mapping.members.items()
    }
