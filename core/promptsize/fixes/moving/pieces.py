"""The stretches of a text that could each move to a file of their own."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from promptsize.base.progress import checkpoint
from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import line_start
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model.measuring.never_trim import title_key
from promptsize.syntax.front_matter import front_matter_end
from promptsize.syntax.markdown.outline import Section, after_blank_lines

_CLOSING_RULE = re.compile(r"\n\n(?:[-*_] ?){3,}\Z")
_LEAD_IN = re.compile(r"\*\*([^*]{2,40})\*\*:?|(\w+(?: \w+){0,2}):")
_BLOCK_NAMES = {"CodeBlock": "code block", "Table": "table", "List": "list"}
_LEAST_SHARE = 0.15
"""Of its section. To move many smaller blocks would leave the section in shreds."""
_MOST_LIST_ENDS = 8
REST = "rest"
"""The `part` that is the last items of a list."""


class Piece(NamedTuple):
    """What gives way to a pointer: all that is below a heading or inside a tag, or a part of it."""

    text: Trimmable
    lineage: tuple[Section, ...]
    """The sections that hold it, from the outermost."""
    start: int
    end: int
    part: str = ""
    """What it is, such as "table", unless it is all of its section."""

    @property
    def section(self) -> Section:
        return self.lineage[-1]

    @property
    def label(self) -> str:
        """The few words that lead in to a part, as "Routers:" does to a table."""
        above = self.text.text[self.section.body : self.start].rstrip().rpartition("\n")[2]
        found = _LEAD_IN.fullmatch(above)
        return found[1] or found[2] if found and self.part != REST else ""

    @property
    def title(self) -> str:
        return self.label or self.section.title

    @property
    def written(self) -> str:
        return self.text.text[self.start : self.end]

    @property
    def tokens(self) -> int:
        return self.text.measured.tokens_between(self.start, self.end)

    @property
    def subsections(self) -> list[Section]:
        return [each for each in self.section.sections if self.start <= each.start < self.end]

    def holds(self, other: "Piece") -> bool:
        return self.text is other.text and self.start <= other.start and other.end <= self.end


def pieces_in(text: Trimmable, pinned: Ranges) -> Iterator[Piece]:
    """Yields all that may move, each before the pieces inside it. What is `pinned` must stay."""
    titles = Counter(title_key(each.title) for each in text.outline.sections)
    waiting: list[tuple[Section, ...]] = [(each,) for each in reversed(text.outline.root.sections)]
    seen = set()
    while waiting:
        checkpoint()
        lineage = waiting.pop()
        section = lineage[-1]
        # A tag that comes again and again, such as <example>, marks an item and not a subject.
        if section.kind == "heading" or titles[title_key(section.title)] == 1:
            for piece in _of_section(text, lineage):
                span = piece.start, piece.end
                # A table that is all of its section has been yielded as that section.
                if span not in seen and text.stands_alone(*span) and not pinned.overlaps(*span):
                    seen.add(span)
                    yield piece
            waiting += ((*lineage, each) for each in reversed(section.sections))


def list_ends(piece: Piece) -> Iterator[Piece]:
    """Yields some ways to cut a list in the piece's own text short. The longest ends come first."""
    text, inner = piece.text, piece.subsections
    own_end = inner[0].start if inner else piece.end
    for block in text.blocks_between(piece.start, own_end):
        later = text.items[block][1:]
        for item in later[:: 1 + len(later) // _MOST_LIST_ENDS]:
            start, end = line_start(text.text, item.start), min(block.end, own_end)
            rest = _trimmed(piece._replace(start=start, end=end, part=REST))
            if text.stands_alone(rest.start, rest.end):
                yield rest


def _of_section(text: Trimmable, lineage: tuple[Section, ...]) -> Iterator[Piece]:
    section = lineage[-1]
    end = section.end
    if section.kind == "tag":
        end = line_start(text.text, len(text.text[:end].rstrip()))
    own_end = section.sections[0].start if section.sections else end
    if not _is_the_document(text, section):
        yield _trimmed(Piece(text, lineage, section.body, end))
        if section.sections:
            yield _trimmed(Piece(text, lineage, section.body, own_end, "opening"))
    for block in text.blocks_between(section.body, own_end):
        is_large = block.end - block.start >= _LEAST_SHARE * (own_end - section.body)
        if block.kind in _BLOCK_NAMES and is_large and block.end <= own_end:
            start = line_start(text.text, block.start)
            yield _trimmed(Piece(text, lineage, start, block.end, _BLOCK_NAMES[block.kind]))


def _is_the_document(text: Trimmable, section: Section) -> bool:
    """Tells whether a section is the file itself. To move that is only to rename it."""
    is_last = section.end == len(text.text)
    is_all = is_last and not text.text[front_matter_end(text.text) : section.start].strip()
    return is_all or (section is text.outline.title and bool(section.sections))


def _trimmed(piece: Piece) -> Piece:
    """Leaves the blank lines around a piece where they are, and a rule line below it."""
    start = min(after_blank_lines(piece.text.text, piece.start), piece.end)
    inside = _CLOSING_RULE.sub("", piece.text.text[start : piece.end].rstrip()).rstrip()
    return piece._replace(start=start, end=start + len(inside))
