"""The stretches of a text that a model may be asked to shorten. The manual calls them passages."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from promptsize.base.text.ranges import Range, Ranges
from promptsize.base.text.source import Location, line_start
from promptsize.fixes.draft import Draft
from promptsize.fixes.goal import BrokenLimit
from promptsize.fixes.trims.examples import example_sections
from promptsize.fixes.trims.live_text import COMMENT
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.fixes.unfenced_data import unfenced_data
from promptsize.model.measuring.parts import MeasuredSection
from promptsize.syntax.markdown.prose import Element, elements

USUAL_SHARE = 0.3
"""About so much of an excerpt is what a strong model saves."""
_FEWEST_TOKENS = 12
_LONGEST_LIST = 300
"""In tokens. A longer list goes in several parts, since long rewrites seldom pass the check."""
_NOT_PROSE = ("CodeBlock", "Heading", "Table", "BlockQuote", "HtmlBlock")
_TEMPLATE_CONTROL = re.compile(
    r"\n|\{[%#]|\{\{[~\s-]*(?:[#/^>!]|(?:if|else|end|range|with|define|template)\b)"
)
_LINE = re.compile(r".*\n?")
_MARGIN = re.compile(r"\n([ \t]*)\S")
_DATA = re.compile(r"""\s*(?:\{\s*["']|\[\s*[\[{"'])""")


class Excerpt(NamedTuple):
    """A paragraph, or a list with its lead-in."""

    text: Trimmable
    start: int
    end: int

    @property
    def written(self) -> str:
        return self.text.text[self.start : self.end]

    @property
    def tokens(self) -> int:
        return self.text.measured.tokens_between(self.start, self.end)

    @property
    def location(self) -> Location:
        return self.text.passage.locate(self.start, self.end)

    @property
    def margin(self) -> str:
        """The indentation of its first line."""
        before = self.text.text[line_start(self.text.text, self.start) : self.start]
        return before if before.isspace() else ""

    @property
    def placeholders(self) -> Sequence[Range]:
        return list(self.text.kept.within(self.start, self.end))


def counted_excerpts(draft: Draft, limit: BrokenLimit) -> list[Excerpt]:
    """Lists the excerpts that count towards a limit."""
    return list(dict.fromkeys(_counted_excerpts(draft, limit)))


def excerpts_of(draft: Draft, section: MeasuredSection) -> list[Excerpt]:
    text, first, last = draft.trimmable(section.text), section.section.start, section.section.end
    return [each for each in _excerpts_in(text) if first <= each.start < last] if text else []


def _counted_excerpts(draft: Draft, limit: BrokenLimit) -> Iterator[Excerpt]:
    for part in limit.counted(draft):
        if isinstance(part, MeasuredSection):
            yield from excerpts_of(draft, part)
        else:
            # The total's parts are listed one by one. A section's own limit covers those inside it.
            inside = part.loaded() if limit.section else [part]
            texts = [each.text for each in inside if each.text]
            texts += [inner for outer in texts for inner in outer.included]
            for text in filter(None, map(draft.trimmable, texts)):
                yield from _excerpts_in(text)


def _excerpts_in(text: Trimmable) -> Iterator[Excerpt]:
    found = elements(_without_margin(text))
    unsent = Ranges(_unsent(text, [each.range for kind in _NOT_PROSE for each in found[kind]]))
    for start, end in _blocks(text, found):
        lines = (
            each.span() for each in _LINE.finditer(text.text, line_start(text.text, start), end)
        )
        for is_unsent, run in groupby(lines, lambda line: unsent.overlaps(*line)):
            if not is_unsent:
                spans = list(run)
                yield from filter(
                    _is_worth_sending, _between_comments(text, spans[0][0], spans[-1][1])
                )


def _between_comments(text: Trimmable, start: int, end: int) -> Iterator[Excerpt]:
    """Splits a stretch where a program comments on it, since a rewrite would take the comment."""
    seams = (each for each in text.passage.commented_seams() if start < each < end)
    return (_stripped(text, *each) for each in pairwise([start, *seams, end]))


def _is_worth_sending(excerpt: Excerpt) -> bool:
    return excerpt.tokens >= _FEWEST_TOKENS and not _DATA.match(excerpt.written)


def _blocks(text: Trimmable, found: dict[str, list[Element]]) -> list[Range]:
    """Lists the paragraphs and lists at the top level, each list with its lead-in."""
    top = (each for kind in ("Paragraph", "Item") for each in found[kind] if _is_top(each))
    blocks: list[Range] = []
    previous = None
    for block in sorted(top, key=lambda each: each.start):
        if previous and _belongs_with(block, previous, text.text):
            size = text.measured.tokens_between(blocks[-1][0], block.end)
            if size <= _LONGEST_LIST or previous.kind == "Paragraph":
                blocks[-1], previous = (blocks[-1][0], block.end), block
                continue
        blocks.append(block.range)
        previous = block
    return blocks


def _is_top(block: Element) -> bool:
    holder = block.parent.parent if block.parent and block.kind == "Item" else block.parent
    return holder is None


def _belongs_with(block: Element, previous: Element, text: str) -> bool:
    if block.kind != "Item" or previous.kind == "Item":
        return block.kind == "Item" and block.parent is previous.parent
    lead_in, gap = text[previous.start : previous.end].rstrip(), text[previous.end : block.start]
    return not gap.strip() and (lead_in.rstrip("*_").endswith((":", "：")) or "\n" not in gap)


def _unsent(text: Trimmable, not_prose: Sequence[Range]) -> Iterator[Range]:
    """Yields what no model is shown. Examples are among it, since their wording is their point."""
    yield from (*not_prose, *text.protected, *text.quoted, *text.outline.fences)
    yield from unfenced_data(text.text, text.code)
    yield from (each.span() for each in COMMENT.finditer(text.text))
    yield from ((each.start, each.end) for each in example_sections(text))
    yield from (each for each in text.kept if _TEMPLATE_CONTROL.search(text.text, *each))


def _without_margin(text: Trimmable) -> str:
    """Keeps the indentation of a string in a program from making it a block of code.

    Each line's margin goes to the end of the line above, so that no offset changes.
    """
    margin = min(_MARGIN.findall(text.text), key=len, default="")
    return text.text.replace(f"\n{margin}", f"{margin}\n") if is_in_program(text) else text.text


def is_in_program(text: Trimmable) -> bool:
    """Tells a string in code or data from a file of its own and from a card's field."""
    return text.passage.location.start > 0 and text.measured.parsed.kind != "field"


def _stripped(text: Trimmable, start: int, end: int) -> Excerpt:
    written = text.text[start:end]
    first = start + len(written) - len(written.lstrip())
    return Excerpt(text, first, first + len(written.strip()))
