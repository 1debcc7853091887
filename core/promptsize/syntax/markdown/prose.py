"""The paragraphs, lists, tables and emphasis of a text, as CommonMark reads them."""

import re
from collections import defaultdict
from typing import Any

import pyromark

from promptsize.base.progress import checkpoint
from promptsize.base.text.ranges import Range
from promptsize.syntax.front_matter import front_matter_end

_TAG_LINE = re.compile(r"^[ \t]*+</?(?!pre\b|code\b)[^\W\d][^<>\n]*>[ \t]*(?=\r?$)", re.MULTILINE)
_OPTIONS = pyromark.Options.ENABLE_TABLES


class Element:
    __slots__ = ("end", "kind", "parent", "start")

    def __init__(self, kind: str, start: int, end: int, parent: "Element | None") -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.parent = parent

    @property
    def range(self) -> Range:
        return self.start, self.end

    def inside(self, *kinds: str) -> "Element | None":
        parent = self.parent
        while parent and parent.kind not in kinds:
            parent = parent.parent
        return parent


def elements(text: str) -> defaultdict[str, list[Element]]:
    """Groups the elements by pulldown-cmark's name for their kind, in the order of the text."""
    found: defaultdict[str, list[Element]] = defaultdict(list)
    parent: Element | None = None
    event: Any
    for event, place in pyromark.events_with_range(_masked(text), options=_OPTIONS):
        kind = _name(event)
        if kind == "End":
            checkpoint()
            parent = parent.parent if parent else None
        elif kind != "Text":
            name = _name(event[kind]) if kind == "Start" else kind
            found[name].append(Element(name, place["start"], place["end"], parent))
            if kind == "Start":
                parent = found[name][-1]
    return found


def _masked(text: str) -> str:
    """Blanks what CommonMark would misread, and makes byte offsets equal character offsets."""
    body = front_matter_end(text)
    text = "\n" * body + _TAG_LINE.sub(lambda tag: " " * len(tag[0]), text[body:])
    return re.sub(r"[^\x01-\x7f]", "x", text)


def _name(event: Any) -> str:
    return event if isinstance(event, str) else next(iter(event))
