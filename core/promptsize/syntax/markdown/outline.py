"""The sections of a text: Markdown headings, and XML-style tags on lines of their own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from promptsize.base.guards import NESTING, require_nesting
from promptsize.base.lazy import cached_property
from promptsize.base.text.incremental import occurrences
from promptsize.base.text.ranges import Range, Ranges

if TYPE_CHECKING:
    from promptsize.syntax.markdown.code import NearbyCode
    from promptsize.syntax.markdown.rescan import Blocks

SectionKind = Literal["heading", "tag", "front-matter", "example", "text"]

_BLANK_LINES = re.compile(r"(?:[ \t\r]*+\n)*+")
_CLOSING_TAGS = occurrences("</")


class Section:
    __slots__ = ("body", "end", "kind", "level", "sections", "start", "title")

    def __init__(
        self, title: str, kind: SectionKind, start: int, body: int, end: int, level: int = 0
    ) -> None:
        self.title = title
        self.kind = kind
        self.start = start
        self.body = body
        """Where the text below the heading or opening tag starts."""
        self.end = end
        self.level = level
        self.sections: list[Section] = []

    def descendants(self) -> list["Section"]:
        found = []
        for section in self.sections:
            found.append(section)
            if section.sections:
                found += section.descendants()
        return found

    def gaps(self) -> Iterator[Range]:
        """Yields the ranges of its own text, as opposed to its subsections'."""
        done = self.start
        for section in self.sections:
            if done < section.start:
                yield done, section.start
            done = section.end
        if done < self.end:
            yield done, self.end


class Outline:
    def __init__(self, text: str, sections: list[Section], fences: Sequence[Range] = ()) -> None:
        self.text = text
        self.root = Section("", "text", 0, 0, len(text))
        self.root.sections = sections
        self.fences = fences

    @cached_property
    def sections(self) -> list[Section]:
        """The sections at every depth, in the order of the text."""
        return self.root.descendants()

    @cached_property
    def code(self) -> Ranges:
        from promptsize.syntax.markdown.code import code_in

        return code_in(self.text, self.fences)

    @cached_property
    def nearby_code(self) -> "NearbyCode":
        """Far quicker than `code`, to ask about a few places in a long text."""
        from promptsize.syntax.markdown.code import NearbyCode

        return NearbyCode(self.text, self.fences)

    @cached_property
    def title(self) -> Section | None:
        """The only H1, which names the document more than it opens a section."""
        top = [section for section in self.sections if section.level == 1]
        return top[0] if len(top) == 1 else None


def outline(text: str) -> Outline:
    # A prompt that fits needs no outline, nor the time that compiling the scanner takes.
    from promptsize.syntax.markdown.rescan import BLOCKS

    blocks, size = BLOCKS.of(text), len(text)
    paired = _paired_tags(blocks)
    stack, fences = [Section("", "text", 0, 0, size)], []
    for start, end, (kind, title, level) in zip(*blocks, strict=True):
        if kind == "heading" or (kind == "open" and start in paired):
            while 0 < level <= stack[-1].level:
                stack.pop().end = start
            section = Section(title, "heading" if level else "tag", start, end, size, level)
            stack[-1].sections.append(section)
            stack.append(section)
            if len(stack) > NESTING:
                require_nesting(len(stack) - 1)
        elif kind == "close" and start in paired:
            while stack[-1].level:
                stack.pop().end = start
            stack.pop().end = after_blank_lines(text, end)
        elif kind == "fence":
            fences.append((start, end))
        elif kind == "front-matter":
            stack[0].sections.append(Section(title, kind, start, end, end))
    return Outline(text, stack[0].sections, fences)


def may_nest_too_deep(text: str) -> bool:
    """Tells quickly whether sections could nest too deep. Each tag can hold six heading levels."""
    return "<" in text and (len(_CLOSING_TAGS.of(text)) + 1) * 7 > NESTING


def after_blank_lines(text: str, offset: int) -> int:
    match = _BLANK_LINES.match(text, offset)
    assert match
    return match.end()


def _paired_tags(blocks: "Blocks") -> set[int]:
    """Finds the starts of the tags that nest properly. The others, such as `<br>`, are text."""
    paired = set()
    waiting: list[tuple[str, int]] = []
    open_count: Counter[str] = Counter()
    for start, (kind, title, _) in zip(blocks.starts, blocks.labels, strict=True):
        if kind == "open":
            waiting.append((title, start))
            open_count[title] += 1
        elif kind == "close" and open_count[title]:
            opened = None
            while opened != title:
                opened, opening = waiting.pop()
                open_count[opened] -= 1
            paired |= {opening, start}
    return paired
